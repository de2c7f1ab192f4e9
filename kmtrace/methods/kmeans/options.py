"""The options of k-means, and how a question sheet states each."""

from collections.abc import Iterator

from kmtrace.explain import numbers
from kmtrace.explain.document import Block, Paragraph
from kmtrace.explain.formulas import letter
from kmtrace.framework.options import Amount, Choice, Option, Role, Switch, Whole
from kmtrace.framework.statements import (
    MOST_ROWS,
    STANDARDIZE,
    given_rows,
    metric_in_words,
    seed_option,
)
from kmtrace.framework.task import Labels, OneRow, Rows, SecondTable, Task
from kmtrace.methods.kmeans.api import trace_kmeans
from kmtrace.methods.kmeans.conventions import CHOICES, USUAL, Conventions
from kmtrace.methods.kmeans.seeding import DEFAULT_INIT, INITS, SEEDED
from kmtrace.methods.kmeans.stopping import StopRule
from kmtrace.methods.kmeans.story.distortion import stop_rule
from kmtrace.words import listing

_CENTRES = {
    "mean": "the mean of its points",
    "median": "the median of each coordinate, midway between the middle two of an even count",
    "medoid": "the medoid: the member with the least total distance to its cluster",
}


def _start(task: Task) -> Iterator[str | Block]:
    if task["centroids"] is not None:
        yield from given_rows(task, lambda j: letter("c", j), task["centroids"])
    elif task["labels"] is not None:
        labels = (x if isinstance(x, str) else numbers.given(x) for x in task["labels"])
        listed = listing(labels, MOST_ROWS)
        centres = f"{task['centre']}s"
        yield Paragraph(
            f"Start from the {centres} of these labels, in the points' order: {listed}."
        )
    elif task["start"] is not None:
        rows = task.listing(task["start"])
        yield Paragraph(f"Start with the centroids on {rows}.")
        if "init" in task.settings:
            yield f"Go on until there are {task['k']}, {_picking(task['init'], task['seed'])}."
            yield from _draws(task, len(task["start"]))
    elif task["k"] is not None:
        yield drawn_start(task["k"], task["init"], task["seed"])
        yield from _draws(task, 0)


def _draws(task: Task, given: int) -> Iterator[str]:
    """Nobody can follow a seed by hand, so the sheet says what was drawn."""
    if task["init"] in SEEDED and given < task["k"] <= MOST_ROWS:
        arguments = task.method.arguments(task)
        arguments["max_iter"] = 1
        rows = trace_kmeans(**arguments).start.rows[given:]
        yield f"That gives {task.listing(rows)}."
        if given and task["init"] == "kmeans++":
            yield "For each draw, work out every point's chance."


def drawn_start(k: int | str, init: str, seed: int) -> str:
    if init == "first":
        return f"Start from the first {k} rows."
    if init == "farthest":
        return f"Start from the first row, and go on until there are {k}, {_picking(init, seed)}."
    return f"Start from {k} rows {_picking(init, seed)}."


def _picking(init: str, seed: int) -> str:
    return {
        "first": "taking the other rows in order",
        "random": f"drawn at random with seed {seed}",
        "kmeans++": f"drawn by kmeans++ with seed {seed}",
        "farthest": "each time taking the point farthest from its nearest centroid",
    }[init]


def _moves(task: Task) -> Iterator[str]:
    conventions = Conventions(task["metric"], task["centre"])
    yield f"Use {metric_in_words(conventions.metric)}."
    yield f"A centroid moves to {_CENTRES[conventions.centre]}."
    if not conventions.squares:
        yield "The distortion adds up distances, not their squares."
        yield "A run that comes back to an earlier state ends there."


def _loop(task: Task) -> Iterator[str]:
    if task["empty"] == "keep":
        yield "An empty cluster's centroid stays where it is."
    else:
        yield (
            "An empty cluster's centroid moves onto the point farthest from its own centroid, and "
            "all points are assigned again."
        )
    yield "Break a tie either way." if task.any_tie else "Every tie goes to the smaller id."
    yield f"Stop when {stop_rule(StopRule(task['threshold'], task['max_iter']))}."


OPTIONS = (
    Option(
        "centroids",
        SecondTable(is_centres=True),
        "Start from these centroids.",
        states=_start,
        role=Role.START,
    ),
    Option(
        "labels",
        Labels(),
        "Start from the centres of these labels, one for each row.",
        states=_start,
        role=Role.START,
    ),
    Option(
        "start",
        Rows(),
        "Start on these rows, by name or id: A, B.",
        states=_start,
        role=Role.START,
    ),
    Option(
        "k",
        Whole(1),
        "Start from K rows, picked by --init after any that --start gives.",
        states=_start,
        role=Role.START,
        metavar="K",
        suggested=3,
        from_part="elbow",
    ),
    Option("init", Choice(INITS), "How to pick them.", DEFAULT_INIT, _start, Role.WITH_START),
    seed_option(_start),
    Option(
        "metric", Choice(CHOICES["metric"]), "The distance to a centroid.", USUAL.metric, _moves
    ),
    Option(
        "centre",
        Choice(CHOICES["centre"]),
        "Where a centroid moves to.",
        USUAL.centre,
        _moves,
        alias="center",
    ),
    Option(
        "empty",
        Choice(CHOICES["empty"]),
        "Move a centroid that has no point onto the farthest point, or keep it in place.",
        USUAL.empty,
        _loop,
    ),
    Option(
        "threshold",
        Amount(),
        "Stop when the distortion's relative change is below this.",
        states=_loop,
    ),
    Option("max_iter", Whole(1), "Stop after N iterations at the latest.", states=_loop),
    STANDARDIZE,
    Option(
        "profile",
        Switch(),
        "Describe each cluster: its size, its members and what sets it apart.",
        default=False,
        role=Role.REPORT,
    ),
    Option("about", OneRow(), "Describe one row's place among the clusters.", role=Role.REPORT),
)
