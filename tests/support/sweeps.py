"""Seeded sweeps are longer in CI, which sets the variable CI, as `.ci/run` does."""

import os

IS_FULL = bool(os.environ.get("CI"))


def sweep(cases, short=None):
    """Return how many seeded cases to try: all in CI, and otherwise `short`, or a tenth.

    Where the seed also picks from a hand-written grid, the short sweep must reach all of it.
    """
    return cases if IS_FULL else short or max(min(cases, 3), cases // 10)
