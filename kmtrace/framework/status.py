"""The one definition of right, wrong and undecided: for an answer, a sheet or a program."""

from enum import StrEnum


class Status(StrEnum):
    """What was found about a piece of a student's work. Only what is proved wrong is WRONG."""

    RIGHT = "right"
    WRONG = "wrong"
    UNDECIDED = "undecided"  # it has no score, and a person must look
    UNREADABLE = "unreadable"  # a typed answer that was not understood
    BLANK = "blank"  # a line of a sheet with no answer
