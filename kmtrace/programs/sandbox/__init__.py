"""Running a student's program, confined and within limits.

Start at `process.py`, which starts the program and watches it. `clock.py` and `usage.py` measure
what it uses, `confinement.py` hides the rest of the machine from it, and `blame.py` decides whether
a failure is the program's own.
"""
