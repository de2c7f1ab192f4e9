"""A whole class: handing work out, taking it in, and writing the marks.

roster + recipe ─> folder, handout        `assign`
handins ─> sheets ─> marks, feedback      `check --each`
handins ─> submissions ─> marks           `grade --each` and `debug --each`
"""
