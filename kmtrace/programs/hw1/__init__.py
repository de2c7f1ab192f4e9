"""A course's `java HW1`: what it must print, why a student's differs, and tests for it."""
