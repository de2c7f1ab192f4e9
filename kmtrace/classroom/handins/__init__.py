"""What a class handed in: its files, and whose each one is.

Start at files.py. owners.py matches sheets to students, and submissions.py does so for programs.
"""
