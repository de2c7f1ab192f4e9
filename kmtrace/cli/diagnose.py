"""`kmtrace diagnose`, which finds where the output of a k-means program first goes wrong."""

import click

from kmtrace.cli.options import AMOUNT
from kmtrace.cli.output import TUI, Output, output_options
from kmtrace.cli.progress import ProgressBar
from kmtrace.cli.reading import (
    TABLE_HELP,
    read_hw1_inputs,
    reading_options,
    refuse_two_stdins,
)
from kmtrace.cli.replay import replay_trace
from kmtrace.errors import InputError
from kmtrace.framework.status import Status
from kmtrace.methods.kmeans.api import trace_kmeans
from kmtrace.programs.hw1.diagnosis import Diagnosis, diagnose
from kmtrace.programs.hw1.outputs import Listing, read_listing
from kmtrace.tables import ReadOptions
from kmtrace.tables.sources import decode, read_bytes, source_name
from kmtrace.words import quoted


@click.command("diagnose", epilog=TABLE_HELP)
@click.argument("data")
@click.argument("centroids")
@click.argument("threshold", type=AMOUNT)
@click.option("--output1", metavar="FILE", help="What flag 1 printed: the centroids.")
@click.option("--output2", metavar="FILE", help="What flag 2 printed: the labels.")
@click.option("--output3", metavar="FILE", help="What flag 3 printed: the distortions.")
@output_options(TUI)
@reading_options
def command(
    data: str,
    centroids: str,
    threshold: float,
    output1: str | None,
    output2: str | None,
    output3: str | None,
    output: Output,
    reading: ReadOptions,
) -> None:
    """Find where a program for HW1 first goes wrong, and why.

    Give the program's own DATA, CENTROIDS and THRESHOLD, and any of its three outputs. An output
    is a file, - for standard input, or its lines in brackets. --tui opens at the wrong step.

    \b
    Examples:
      kmtrace diagnose "[0 2 3 10]" "[0 3]" 1e-4 --output3 "[38 26.5 4.667 4.667]"
      kmtrace diagnose "[0 1 10 13]" "[0 11 100]" 0 --output1 "[0.5 11.5 NaN]"
    """
    given = {flag: name for flag, name in enumerate((output1, output2, output3), 1) if name}
    if not given:
        raise InputError("Give what your program printed, with --output1, --output2 or --output3.")
    refuse_two_stdins(data, centroids, *given.values())
    output.check(data, centroids, *given.values())
    points, start = read_hw1_inputs(data, centroids, reading)
    listings = [_read_output(name, flag, points.width) for flag, name in given.items()]
    with ProgressBar("k-means") as bar:
        trace = trace_kmeans(points.values, start.values, threshold=threshold, on_step=bar.follow)
        bar.show("trying the known mistakes")
        found = diagnose(trace, listings)
    output.show(found.document(), found.to_dict, replay=lambda: _replay(found))
    click.get_current_context().exit(0 if found.verdict is Status.RIGHT else 1)


def _replay(found: Diagnosis) -> bool:
    """Open the right run in the TUI where the program first differs. Return whether it opened."""
    first = found.difference
    note = " ".join([first.message if first else "Right.", *(p.text for p in found.findings())])
    return replay_trace(found.trace, first.step if first else len(found.trace) - 1, note)


def _read_output(argument: str, flag: int, dimensions: int) -> Listing:
    """Parse what the program printed for this flag, from a file, standard input or brackets."""
    if (content := read_bytes(argument)) is not None:
        source = source_name(argument)
        return read_listing(decode(content, source), flag, dimensions, source)
    if not argument.startswith("["):
        raise InputError(f"There is no file {quoted(argument, 200)}, given for --output{flag}.")
    lines = "\n".join(argument.replace(", ", ",").split())
    if flag != 1 or dimensions == 1:
        lines = lines.replace(",", "\n")
    typed = read_listing(lines.replace("],", "\n"), flag, dimensions, f"--output{flag}")
    return Listing(flag, typed.rows)
