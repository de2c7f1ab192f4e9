"""Testing a student's k-means program for the HW1 assignment, and finding its mistakes.

The program is run as `java HW1 data centroids threshold flag`. Flag 1 prints the centroids, 2 the
labels and 3 the distortions. Start at `grader.py`, which runs it on the tests in `battery.py`.
`diagnosis.py` judges output that was saved from a single run.
"""
