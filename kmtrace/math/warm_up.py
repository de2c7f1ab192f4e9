"""Generating a warm-up exercise of three parts: a derivative, a dice problem and a limit."""

from kmtrace.errors import InputError
from kmtrace.framework.maker import Keys, Maker, Order
from kmtrace.framework.random_search import Draw

TRIES = 20

# In the patterns, a, b and c are different whole numbers from 2 to 6, and s is a sum of two dice.
CHAINS = [
    "ln({a} + x^2)",
    "ln({a} + sin^2 x)",
    "sin({a}x^2)",
    "({a}x + {b})^{c}",
    "sqrt({a}x^2 + 1)",
    "e^(cos({a}x))",
]
PRODUCTS = [
    "e^({b}x) cos x",
    "x^{b} sin({c}x)",
    "x^{b} e^({c}x)",
    "x ln({b}x^2 + 1)",
    "x/(x^2 + {b})",
]
LIMITS = [
    ("sin({a}x)/({b}x)", "0"),
    ("(e^({a}x) - 1)/sin({b}x)", "0"),
    ("(1 - cos({a}x))/({b}x^2)", "0"),
    ("ln(1 + {a}x)/(e^({b}x) - 1)", "0"),
    ("(sqrt(1 + {a}x) - 1)/({b}x)", "0"),
    ("(x^2 - {a}x)/(x^2 - {aa})", "{a}"),
    ("({a}x^2 + {c}x)/({b}x^2 + 1)", "inf"),
]
EVENTS = [
    "sum < {s}",
    "sum >= {s}",
    "max = {a}",
    "min >= {a}",
    "sum > {s} or first = {a}",
    "sum >= {s} given first is even",
    "sum <= {s} and max >= {a}",
]


def exercise(order: Order, draw: Draw) -> Keys:
    """Return the contents of an exercise file with a random derivative, dice problem and limit.

    `draw` supplies the random choices. A warm-up has no options, so `order` is not used.
    """
    from kmtrace.math import Derivative, Dice, Limit, solve  # SymPy is slow to load

    def filled(*patterns: str) -> list[str]:
        """Return the patterns with one random set of numbers put in for their placeholders."""
        left = [2, 3, 4, 5, 6]
        a, b, c = (left.pop(draw.between(0, len(left) - 1)) for _ in range(3))
        numbers = {"a": a, "b": b, "c": c, "aa": a * a, "s": draw.between(5, 10)}
        return [pattern.format(**numbers) for pattern in patterns]

    function = draw.one_of([" + ", " - "]).join(filled(draw.one_of(CHAINS), draw.one_of(PRODUCTS)))
    quotient, at = filled(*draw.one_of(LIMITS))
    for _ in range(TRIES):
        (event,) = filled(draw.one_of(EVENTS))
        if solve(Dice(event)).decimal not in (0, 1):
            break
    # A slow machine must not end with other problems than a fast one, so there is no second draw.
    if not all(solve(p, seconds=60).answer for p in (Derivative(function), Limit(quotient, at))):
        raise InputError("The problems of this seed could not be settled. Try another seed.")
    return {
        "question": "Show your working.",
        "part": [
            {"kind": "derivative", "title": "A derivative", "expression": function},
            {"kind": "dice", "title": "Two dice", "event": event},
            {"kind": "limit", "title": "A limit", "expression": quotient, "at": at},
        ],
    }


MAKER = Maker("Warm-up mathematics", (), exercise)
