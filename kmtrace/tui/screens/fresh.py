"""The form that orders a fresh exercise, and the exercise that its answers lead to."""

from kmtrace.coursework import Exercise, parse_exercise
from kmtrace.coursework.generating import MAKERS, generate, order_for
from kmtrace.tui.screens.form import Field, Filled, field_for

ABOUT = "The same seed always gives the same exercise. Leave a number empty for our choice."


def fields(seed: int) -> list[Field]:
    wishes = [
        field_for(option, only_for=[kind]) for kind in MAKERS for option in MAKERS[kind].options
    ]
    return [Field("method", next(iter(MAKERS)), MAKERS), Field("seed", seed), *wishes]


def exercise_for(answers: Filled) -> Exercise:
    kind = answers["method"]
    order = order_for(kind, **answers.settings(MAKERS[kind].options))
    return parse_exercise(generate(order, answers["seed"]), "fresh")
