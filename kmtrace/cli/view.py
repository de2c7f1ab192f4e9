"""`kmtrace view`, which replays an exercise or a saved trace in the TUI, or prints it."""

import click

from kmtrace.cli.exercises import open_exercise, swap_options
from kmtrace.cli.output import ONE_BASED, PLOT, STEPS, Output, output_options
from kmtrace.cli.progress import ProgressBar
from kmtrace.cli.replay import replay_exercise
from kmtrace.cli.solve import print_solution
from kmtrace.coursework import work
from kmtrace.tables import ReadOptions


@click.command("view")
@click.argument("exercise_or_trace")
@output_options(STEPS, ONE_BASED, PLOT)
@swap_options
def command(
    exercise_or_trace: str,
    data: str | None,
    centroids: str | None,
    output: Output,
    reading: ReadOptions,
) -> None:
    """Replay an exercise or a saved trace, step by step.

    Without a terminal, or with an option for output, it prints the steps. --one-based is for a
    trace that was saved without it: an exercise sets its own ids.

    \b
    Example:
      kmtrace view hw1-cities
    """
    exercise = open_exercise(exercise_or_trace, data, centroids, reading, output.one_based)
    output.check(*exercise.files)
    first = exercise.parts[0]
    with ProgressBar("working") as bar:  # a fault is better told here than on an empty screen
        work(first, bar.show)
    if output == Output(one_based=output.one_based) and replay_exercise(exercise):
        return
    if first.worked:  # a saved trace prints as its run did
        output.show_worked(first, first.worked)
    else:
        print_solution(exercise, output)
