"""The form that asks for a newly generated exercise, and the exercise that it leads to."""

from kmtrace.coursework import Exercise, parse_exercise
from kmtrace.coursework.generating import MAKERS, generate, order_for
from kmtrace.tui.screens.form import Field, Filled, field_for

ABOUT = "The same seed always gives the same exercise. Leave a number empty for our choice."


def fields(seed: int) -> list[Field]:
    """Return the fields of the "fresh exercise" form: method, seed, and each method's options."""
    option_fields = [
        field_for(option, only_for=[kind]) for kind in MAKERS for option in MAKERS[kind].options
    ]
    return [Field("method", next(iter(MAKERS)), MAKERS), Field("seed", seed), *option_fields]


def exercise_for(answers: Filled) -> Exercise:
    """Generate the exercise that the filled-in "fresh exercise" form asks for."""
    kind = answers["method"]
    order = order_for(kind, **answers.settings(MAKERS[kind].options))
    return parse_exercise(generate(order, answers["seed"]), "fresh")
