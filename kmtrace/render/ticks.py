"""Round values to mark along an axis."""

from decimal import Decimal
from math import ceil, floor


def round_ticks(low: float, high: float, most: int, is_whole: bool = False) -> dict[float, str]:
    """Return up to about `most` round values in a range, each with its label.

    They are worked out as decimals, so that labels far from 0 keep the digits that tell them apart.
    """
    rough = Decimal(high - low) / max(2, most)
    steps = (Decimal(multiple).scaleb(rough.adjusted()) for multiple in (1, 2, 5, 10))
    step = next(step for step in steps if step >= rough)
    if is_whole:
        step = max(step, Decimal(1))
    values = (i * step for i in range(ceil(Decimal(low) / step), floor(Decimal(high) / step) + 1))
    return {float(value): _label(value.normalize()) for value in values}


def _label(value: Decimal) -> str:
    """Write a tick's value in full, or with an exponent if it is huge or tiny."""
    return format(value, "f" if -7 <= value.adjusted() < 15 else "e")
