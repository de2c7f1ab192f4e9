"""Running a student's program, confined and within limits."""
