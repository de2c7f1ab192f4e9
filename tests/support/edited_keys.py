"""Three small exercises that were worked by hand, and a way to mark an edited copy of a key."""

import re
from functools import cache

from kmtrace.coursework import parse_exercise
from kmtrace.coursework.sheets.report import Report
from kmtrace.coursework.sheets.sheet import open_sheet
from kmtrace.coursework.sheets.template import answer_key

# C and D merge at 2, leaving A at 8 and B at 6; A and B merge at 3; the two pairs at 7.
TREE = """kind = "hierarchy"
linkage = "average"
names = ["A", "B", "C", "D"]
distances = [[0, 3, 7, 9], [3, 0, 4, 8], [7, 4, 0, 2], [9, 8, 2, 0]]"""
# The weights are 0.4 and 0.6. c0 has the mean 6.5 and the variance 4.5.
EM = """kind = "gmm"
points = [5, 8, 11, 14]
responsibilities = [[1, 0], [0.4, 0.6], [0.2, 0.8], [0, 1]]
max_iter = 1"""
# First {A, B, C} {D, E, F}, with centroids (3, 3) and (9, 4) and a distortion of 52 + 2. Then C
# moves: (1, 4.5) and (8.5, 3), with 14.5 + 17. The third iteration changes nothing.
MEANS = """kind = "kmeans"
points = "A(0,2) B(2,7) C(7,0) D(9,3) E(9,4) F(9,5)"
centroids = [[5, 1], [9, 5]]"""


@cache
def exercise_and_key(text):
    exercise = parse_exercise(text, "test")
    return exercise, answer_key(exercise)


def marked(text, change):
    exercise, key = exercise_and_key(text)
    sheet = open_sheet(change(key).encode(), "mine")
    return Report(exercise, sheet, "me")


def with_line(key, line):
    return lambda sheet: re.sub(rf"(?m)^{key} = .*", lambda _: line, sheet)
