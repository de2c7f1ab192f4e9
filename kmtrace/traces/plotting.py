"""`kmtrace.plot`, which draws a trace with matplotlib."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

from matplotlib.figure import Figure

from kmtrace.engine.trace import Trace
from kmtrace.errors import InputError
from kmtrace.explain.scenes import final_scene, panels
from kmtrace.methods.registry import story_of
from kmtrace.render.figure import figure_of_scenes


def plot(trace: Trace[Any], step: int | slice | Iterable[int] | None = None) -> Figure:
    """Return a matplotlib figure of how things stand after a step, or by default of the result.

    Steps count as in `trace[step]`. Several are drawn as panels on shared axes.
    """
    if not isinstance(trace, Trace):
        raise InputError("Give plot a whole trace, and then the step: plot(trace, 2).")
    story = story_of(trace)
    if isinstance(step, slice):
        step = range(len(trace))[step]
    wanted: list[object]
    if step is None:
        wanted = []
    elif isinstance(step, Iterable) and not isinstance(step, str):
        wanted = list(step)
    else:
        wanted = [step]
    steps = [_index(each, len(trace)) for each in wanted]
    return figure_of_scenes(panels(story, steps) or final_scene(story))


def _index(step: Any, length: int) -> int:
    """Validate a step's number, which may count from the end, and return it counted from 0."""
    if not isinstance(step, Integral) or not -length <= int(step) < length:
        raise InputError(f"There is no step {step!r}: the steps run from 0 to {length - 1}.")
    return int(step) % length
