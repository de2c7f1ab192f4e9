"""Work on a student's own program.

sandbox/   runs it, confined and within limits
debug/     `kmtrace debug`: finds the first wrong step in Python code
hw1/       `kmtrace run`, `diagnose` and `grade`: one course's k-means program

`all_mistakes.py` gathers every known mistake, on paper or in code, for the manual's page of them.
"""
