"""Working a part of an exercise."""

from dataclasses import replace
from weakref import WeakKeyDictionary

from kmtrace.coursework.exercise import Part, blaming
from kmtrace.explain.story import Story
from kmtrace.framework.method import Progress, Worked, quietly

_done: "WeakKeyDictionary[Part, Worked[Story]]" = WeakKeyDictionary()


def work(part: Part, progress: Progress = quietly) -> Worked[Story]:
    """Each part is worked once, however often it is asked for."""
    if part.worked:
        return part.worked
    if part not in _done:
        handed_on = work(part.follows, progress).hands_on if part.follows else {}
        with blaming(part.place):
            task = replace(part, settings={**part.settings, **handed_on})
            _done[part] = part.method.work(task, progress)
    return _done[part]
