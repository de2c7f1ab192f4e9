"""Finding the first wrong step in a student's work, and naming the mistake.

    catalogue.py  what a mistake is: one rule of a method, changed
    sheets/       `check`: work done by hand, one question at a time
    practice.py   the same questions, asked one by one
    grading/      running a student's program safely, for `grade` and `debug`

A mistake is named only when making it reproduces the student's numbers.
"""
