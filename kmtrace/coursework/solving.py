"""Solving a part of an exercise, by running its method on its data."""

from dataclasses import replace
from weakref import WeakKeyDictionary

from kmtrace.coursework.exercise import Part, blaming
from kmtrace.explain.story import Story
from kmtrace.framework.method import Progress, Worked, ignore_progress

_cache: "WeakKeyDictionary[Part, Worked[Story]]" = WeakKeyDictionary()


def work(part: Part, progress: Progress = ignore_progress) -> Worked[Story]:
    """Run a part's method on its data, and return the worked solution. The result is cached."""
    if part.worked:
        return part.worked
    if part not in _cache:
        handed_on = work(part.follows, progress).hands_on if part.follows else {}
        with blaming(part.place):
            task = replace(part, settings={**part.settings, **handed_on})
            _cache[part] = part.method.work(task, progress)
    return _cache[part]
