"""`kmtrace run`, which prints what a right k-means program for CS 540's HW1 prints."""

import sys

import click

from kmtrace.cli.options import AMOUNT
from kmtrace.cli.progress import ProgressBar
from kmtrace.cli.reading import (
    TABLE_HELP,
    read_hw1_inputs,
    reading_options,
    refuse_two_stdins,
)
from kmtrace.errors import InputError
from kmtrace.methods.kmeans.api import trace_kmeans
from kmtrace.programs.hw1.printing import hw1_output
from kmtrace.tables import ReadOptions
from kmtrace.words import quoted


@click.command(
    "run",
    epilog=TABLE_HELP,
    context_settings={"ignore_unknown_options": True},  # so that -1 is a threshold, not an option
)
@click.argument("data")
@click.argument("centroids")
@click.argument("threshold", type=AMOUNT)
@click.argument("flag")
@reading_options
def command(data: str, centroids: str, threshold: float, flag: str, reading: ReadOptions) -> None:
    """Print what a right program for CS 540's HW1 prints.

    Runs k-means on the table DATA from the table CENTROIDS, until the distortion's relative change
    is below THRESHOLD. FLAG 1 prints the centroids, 2 each point's cluster, and 3 the distortion
    of each iteration.

    \b
    Example:
      kmtrace run words words-centroids 1e-4 3
    """
    if flag not in ("1", "2", "3"):
        raise InputError(
            f"FLAG must be 1 (centroids), 2 (labels) or 3 (distortions), not {quoted(flag)}."
        )
    refuse_two_stdins(data, centroids)
    points, start = read_hw1_inputs(data, centroids, reading)
    with ProgressBar("k-means") as bar:
        trace = trace_kmeans(points.values, start.values, threshold=threshold, on_step=bar.follow)
    sys.stdout.write(hw1_output(trace, int(flag)))
