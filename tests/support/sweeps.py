"""Seeded sweeps are longer in CI, which sets the variable CI, as `.ci/run` does."""

import os

IS_FULL = bool(os.environ.get("CI"))


def sweep(cases):
    """Return how many seeded cases to try: all of them in CI, and otherwise a tenth."""
    return cases if IS_FULL else max(min(cases, 3), cases // 10)
