"""Generating a warm-up exercise of three parts: a derivative, a dice problem and a limit."""

from itertools import count

from kmtrace.errors import InputError
from kmtrace.framework.classic_mistakes import are_far_apart
from kmtrace.framework.maker import Keys, Maker, Order
from kmtrace.framework.random_search import Draw

LEAST_GAP = 0.02  # between a right probability and a wrong one: under one roll in 36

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
    ("({b}x^2 - {ab}x)/(x^2 - {aa})", "{a}"),
    ("({a}x^2 + {c}x)/({b}x^2 + 1)", "inf"),
]
EVENTS = [
    "sum < {s}",
    "sum >= {s}",
    "max >= {a}",
    "min >= {a}",
    "sum > {s} or first = {a}",
    "sum >= {s} given first is even",
    "sum <= {s} and max >= {a}",
]


def exercise(order: Order, draw: Draw) -> Keys:
    """Return the contents of an exercise file with a random derivative, dice problem and limit.

    `draw` supplies the random choices. A warm-up has no options, so `order` is not used.
    """
    from kmtrace.math import Derivative, Limit, solve  # Lark and mpmath are slow to load

    def filled(*patterns: str) -> list[str]:
        """Return the patterns with one random set of numbers put in for their placeholders."""
        left = [2, 3, 4, 5, 6]
        a, b, c = (left.pop(draw.between(0, len(left) - 1)) for _ in range(3))
        numbers = {"a": a, "b": b, "c": c, "aa": a * a, "ab": a * b, "s": draw.between(5, 10)}
        return [pattern.format(**numbers) for pattern in patterns]

    function = draw.one_of([" + ", " - "]).join(filled(draw.one_of(CHAINS), draw.one_of(PRODUCTS)))
    event = next(filter(_exposes_slips, (filled(draw.one_of(EVENTS))[0] for _ in count())))
    while True:
        quotient, at = filled(*draw.one_of(LIMITS))
        limit = solve(Limit(quotient, at), seconds=60)
        if limit.decimal not in (0, 1):  # which is what a student might take 0/0 or ∞/∞ to be
            break
    # A slow machine must not end with other problems than a fast one, so there is no second draw.
    if not (limit.answer and solve(Derivative(function), seconds=60).answer):
        raise InputError("The problems of this seed could not be settled. Try another seed.")
    return {
        "question": "Show your working.",
        "part": [
            {"kind": "derivative", "title": "A derivative", "expression": function},
            {"kind": "dice", "title": "Two dice", "event": event},
            {"kind": "limit", "title": "A limit", "expression": quotient, "at": at},
        ],
    }


def _exposes_slips(event: str) -> bool:
    """Return whether an event is uncertain, and each slip that it allows changes its chance."""
    from kmtrace.math.dice.counting import probability
    from kmtrace.math.dice.marking import BOUNDARY, slips_with_results
    from kmtrace.math.dice.problem import Dice
    from kmtrace.math.dice.solving import counted

    problem = Dice(event)
    right = float(probability(counted(problem), problem.wanted, problem.given) or 0)
    has_boundary = "<" in event or ">" in event
    return 0 < right < 1 and all(
        are_far_apart(right, float(wrong), LEAST_GAP)
        for slip, wrong in slips_with_results(problem)
        if wrong is not None and (has_boundary or slip is not BOUNDARY)
    )


MAKER = Maker("Warm-up mathematics", (), exercise)
