"""`kmtrace exercises`, which lists the bundled exercises, and how other commands open one."""

from dataclasses import replace

import click

from kmtrace.cli.options import Command, table_option
from kmtrace.cli.output import Output, output_options
from kmtrace.cli.progress import ProgressBar
from kmtrace.cli.reading import reading_options, refuse_two_stdins, report_readings
from kmtrace.coursework import Exercise, bundled_exercises, load_exercise
from kmtrace.coursework.inputs import OwnTables
from kmtrace.coursework.loading import lesson_of
from kmtrace.coursework.runs import exercise_of_run
from kmtrace.errors import InputError
from kmtrace.explain.document import Section, Table, cells
from kmtrace.tables import ReadOptions
from kmtrace.traces.saved import is_saved_trace, load_run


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
    """Add --data, --centroids and the options for reading them to a command.

    The command gets them as `data`, `centroids` and `reading`, to pass to `open_exercise`.
    """
    data = table_option("--data", "TABLE", "Use this table in place of the exercise's own.")
    centroids = table_option("--centroids", "TABLE", "Start its k-means from these centroids.")
    decorated: Command = data(centroids(reading_options(command)))
    return decorated


def open_exercise(
    name: str,
    data: str | None,
    centroids: str | None,
    reading: ReadOptions,
    one_based: bool = False,
) -> Exercise:
    """Open an exercise, or a saved trace as one, and report on the tables that were read."""
    if is_saved_trace(name) or name.lower().endswith(".json"):
        if data or centroids:
            raise InputError("A saved trace has its own data. Leave out --data and --centroids.")
        with ProgressBar("reading"):
            run = load_run(name)
            exercise = exercise_of_run(replace(run, one_based=one_based or run.one_based))
        exercise = replace(exercise, files=(name,))
    elif one_based:
        raise InputError("--one-based is for a saved trace. In an exercise, set one_based = true.")
    else:
        refuse_two_stdins(data, centroids)
        exercise = load_exercise(name, OwnTables(data, centroids, reading))
        readings = {x.headline: x for part in exercise.parts for x in part.readings}.values()
        exercise = replace(exercise, readings=tuple(x for x in readings if data or not x.is_plain))
    report_readings(exercise.readings)
    return exercise
