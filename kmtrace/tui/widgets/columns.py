"""Choosing which columns of a wide table to show, and how wide to make each."""

from collections.abc import Sequence

GAP = 2
ARROW = 1  # the room for the sign that more columns follow


def fit_columns(widths: Sequence[int], room: int, cursor: int, left: int) -> dict[int, int]:
    """Return the width of each column to show in `room`: column 0, and a run around the cursor.

    The run starts at `left` if it can, so that the view holds still, and then takes all that fit.
    Only the widths of columns in or beside the view are looked at.
    """
    end = len(widths) - 1
    if end == 0:
        return {0: widths[0]}
    names_width = min(widths[0], max(4, room // 3))  # long ones give way to the numbers

    def spare(first: int, last: int) -> int:
        """Return the room left beside column 0 and these columns; negative if they overflow."""
        used = names_width + sum(GAP + width for width in widths[first : last + 1])
        return room - used - (ARROW if last < end else 0)

    first = last = max(1, cursor)
    while first > left and spare(first - 1, last) >= 0:
        first -= 1
    while last < end and spare(first, last + 1) >= 0:
        last += 1
    while first > 1 and spare(first - 1, last) >= 0:
        first -= 1

    if (over := spare(first, last)) < 0:  # not even one column fits
        return {0: names_width, first: max(1, widths[first] + over)}
    return {0: min(widths[0], names_width + over)} | {c: widths[c] for c in range(first, last + 1)}
