"""`kmtrace exercises`, and how other commands open one."""

from collections.abc import Callable
from dataclasses import replace

import click

from kmtrace.cli.options import Command, table_option
from kmtrace.cli.output import Output, output_options
from kmtrace.cli.progress import ProgressBar
from kmtrace.cli.reading import reading_options, refuse_two_stdins, report
from kmtrace.coursework import Exercise, bundled_exercises, load_exercise
from kmtrace.coursework.inputs import OwnTables
from kmtrace.coursework.loading import lesson_of
from kmtrace.coursework.runs import exercise_of_trace
from kmtrace.errors import InputError
from kmtrace.explain.document import Section, Table, cells
from kmtrace.explain.story import Notation
from kmtrace.saved import is_saved_trace, load
from kmtrace.tables import ReadOptions


@click.command("exercises")
@output_options()
def command(output: Output) -> None:
    """List the bundled exercises.

    \b
    Example:
      kmtrace exercises
    """
    output.check()
    found = [load_exercise(str(path)) for path in bundled_exercises().values()]
    lessons = {name: lesson_of(path) for name, path in bundled_exercises().items()}
    table = Table("", cells("name", "teaches"), [cells(*pair) for pair in lessons.items()])
    advice = "Replay one with kmtrace view NAME, or print its solution with kmtrace solve NAME."
    records = [
        {
            "name": e.name,
            "title": e.title,
            "teaches": lessons[e.name],
            "kinds": [p.method.name for p in e.parts],
        }
        for e in found
    ]
    output.show([Section("Exercises", advice, [table])], lambda: {"exercises": records})


def swap_options(command: Command) -> Command:
    """Gives a command `data`, `centroids` and `reading`, for `open_exercise`."""
    data = table_option("--data", "TABLE", "Use this table in place of the exercise's own.")
    centroids = table_option("--centroids", "TABLE", "Start its k-means from these centroids.")
    decorated: Callable[..., Command] = data(centroids(reading_options(command)))
    return decorated


def open_exercise(
    name: str,
    data: str | None,
    centroids: str | None,
    reading: ReadOptions,
    one_based: bool = False,
) -> Exercise:
    """Or a saved trace, as an exercise. Says what was read from the user's table, and what was set
    aside from any other."""
    if is_saved_trace(name):
        if data or centroids:
            raise InputError("A saved trace has its own data. Leave out --data and --centroids.")
        with ProgressBar("reading"):
            return replace(exercise_of_trace(load(name), Notation(one_based)), files=(name,))
    if one_based:
        raise InputError("--one-based is for a saved trace. In an exercise, set one_based = true.")
    refuse_two_stdins(data, centroids)
    exercise = load_exercise(name, OwnTables(data, centroids, reading))
    tables = {id(part.table): part.table for part in exercise.parts if part.table}.values()
    report(
        *(
            t
            for t in tables
            if data or any(note.startswith(("Set aside", "Kept")) for note in t.notes)
        )
    )
    return exercise
