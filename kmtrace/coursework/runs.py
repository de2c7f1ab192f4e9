"""Any run as an exercise of one part, so that it can be stated, practised and marked."""

from dataclasses import replace
from typing import Any

from kmtrace.coursework.exercise import Exercise, Part
from kmtrace.engine.trace import Trace
from kmtrace.explain.story import Notation, Story
from kmtrace.framework.method import Worked
from kmtrace.framework.task import SecondTable, Task
from kmtrace.methods.registry import method_of
from kmtrace.tables import Dataset
from kmtrace.traces.saved import SavedRun


def exercise_of(task: Task, worked: Worked[Story], title: str = "") -> Exercise:
    """Return a finished run, with the task that it solved, as an exercise of one part.

    As in an exercise file that sets no rule for ties, a student may break one either way.
    """
    title = title or worked.story.title
    part = Part(
        task.method,
        task.settings,
        task.table,
        task.notation,
        any_tie=True,
        readings=task.readings,
        title=title,
        worked=worked,
    )
    return Exercise(task.method.name, title, "", (part,), readings=task.readings)


def exercise_of_run(run: SavedRun, title: str = "") -> Exercise:
    """Return a saved run as an exercise, with the ids and the reports that it was saved with."""
    exercise = exercise_of_trace(run.trace, Notation(run.one_based))
    (part,) = exercise.parts
    task = replace(part, settings={**part.settings, **run.reports}, readings=run.readings)
    return exercise_of(task, method_of(run.trace).worked(run.trace, task), title)


def exercise_of_trace(
    trace: Trace[Any], notation: Notation | None = None, title: str = ""
) -> Exercise:
    """Return a trace as an exercise of one part, with the data and settings that made it."""
    method = method_of(trace)
    worked = Worked(method.story(trace, notation), trace.to_dict, trace)
    arguments = method.arguments_of(worked.story)
    settings = {
        option.name: option.kind.as_given(value) if isinstance(option.kind, SecondTable) else value
        for option in method.options
        if (value := arguments.get(option.name)) is not None
    }
    task = Task(method, settings, _data(arguments), worked.story.notation)
    return exercise_of(task, worked, title)


def _data(arguments: dict[str, Any]) -> Dataset | None:
    """Return the points or the matrix among a trace function's arguments as a table, or None."""
    names, columns = arguments.get("names"), arguments.get("column_names")
    for holds in ("points", "distances", "similarities"):
        if holds in arguments:
            return Dataset("the run", arguments[holds], names, columns, holds=holds)
    return None
