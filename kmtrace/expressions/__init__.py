"""Expressions: their tree, their values, how they are written, and when two are equal."""
