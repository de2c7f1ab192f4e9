"""What keeps `make test` quick. With CI set, as in `.ci/run`, everything runs in full."""

import os

import pytest

IS_FULL = bool(os.environ.get("CI"))

long = pytest.mark.long  # it runs only in full
sampled = pytest.mark.sampled  # in a slow file: each test runs every sixth of its cases


def sweep(cases):
    """How many seeded cases to try: all of them, or the first tenth."""
    return cases if IS_FULL else max(min(cases, 3), cases // 10)
