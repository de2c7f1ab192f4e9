"""Textbook formulas for the distribution of one measure, such as the maximum, of identical dice."""

from collections.abc import Iterator
from math import comb

from kmtrace.expressions.text import RAISED
from kmtrace.math.dice.events import Statistic

KINDS = ("count", "max", "min", "distinct")


def distribution(measure: Statistic, dice: int, sides: int) -> Iterator[tuple[int, int, str]]:
    """Yield each value of the measure, its number of outcomes, and the formula for that number."""
    if measure.kind == "count":
        hits, misses = len(measure.faces), sides - len(measure.faces)
        for k in range(dice + 1):
            how = f"C({dice}, {k}) × {_power_text(hits, k)} × {_power_text(misses, dice - k)}"
            yield k, comb(dice, k) * hits**k * misses ** (dice - k), how
    elif measure.kind == "distinct":
        yield from ((k, ways, "") for k, ways in enumerate(_different_faces(dice, sides)))
    else:
        for value in range(1, sides + 1):
            allowed = value if measure.kind == "max" else sides + 1 - value
            how = f"{_power_text(allowed, dice)} − {_power_text(allowed - 1, dice)}"
            yield value, allowed**dice - (allowed - 1) ** dice, how


def _different_faces(dice: int, sides: int) -> list[int]:
    """Return a list whose item k counts the rolls that show exactly k different faces.

    Each new die either repeats one of the k faces so far, or shows a new one.
    """
    ways = [1]
    for _ in range(dice):
        pairs = zip([*ways, 0], [0, *ways], strict=True)
        ways = [same * k + fewer * (sides - k + 1) for k, (same, fewer) in enumerate(pairs)]
    return ways


def _power_text(base: int, exponent: int) -> str:
    """Return a power as text with a superscript exponent, such as 6³."""
    return f"{base}{str(exponent).translate(RAISED)}"
