"""How k-means plugs into the commands, the exercises and the TUI.

They know every method only as a `Method` (see framework/method.py). The docstring of `KMeans` is
the help of `kmtrace kmeans`.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from kmtrace.engine.frozen import Floats
from kmtrace.errors import InputError
from kmtrace.framework.method import Traced, Worked
from kmtrace.framework.options import Choice, Kind, Option
from kmtrace.framework.task import Task
from kmtrace.methods.kmeans import steps
from kmtrace.methods.kmeans.api import trace_kmeans
from kmtrace.methods.kmeans.conventions import Conventions
from kmtrace.methods.kmeans.options import OPTIONS
from kmtrace.methods.kmeans.placement import Placement
from kmtrace.methods.kmeans.seeding import INITS
from kmtrace.methods.kmeans.stopping import StopRule
from kmtrace.methods.kmeans.story.description import describe
from kmtrace.methods.kmeans.story.story import KMeansStory
from kmtrace.tables import read_table
from kmtrace.tables.cells import is_number
from kmtrace.words import count


class KMeans(Traced[steps.KMeansTrace, KMeansStory]):
    """Trace k-means: every assignment and every update.

    A small problem is worked in full, and a large one is summed up. The run ends when no label
    changes, unless you give --threshold.

    \b
    Examples:
      kmtrace kmeans "A(1,1) B(2,1) C(4,3) D(5,4)" --start A --start B
      kmtrace kmeans "[0 1 10 13]" --centroids "[0 11 100]" --threshold 1e-4
      kmtrace kmeans "[1 2 3 9 20]" -k 2 --init farthest --metric manhattan --centre median
      kmtrace kmeans words --row-names words-names -k 8 --seed 1
      kmtrace kmeans countries -k 4 --profile --about Peru
    """

    name = "kmeans"
    options = OPTIONS
    function = staticmethod(trace_kmeans)
    trace_type = steps.KMeansTrace
    story_type = KMeansStory
    task_in_words = "Run k-means."
    topics = ("start", "clusters", "repairs", "centroids", "distortion", "stop", "iterations")
    records = {  # noqa: RUF012
        "placement": Placement,
        "conventions": Conventions,
        "rule": StopRule,
        "start": steps.Start,
        "assign": steps.Assign,
        "orphan": steps.Orphan,
        "update": steps.Update,
    }

    def worked(self, trace: steps.KMeansTrace, task: Task) -> Worked[KMeansStory]:
        """Return a finished run with its explanation, and any --profile or --about report."""
        worked = super().worked(trace, task)
        story = worked.story
        sections, json = describe(story.board(story.trace.end), task["profile"], task["about"])
        return replace(worked, more=tuple(sections), to_dict=lambda: story.trace.to_dict() | json)

    def arguments_of(self, story: KMeansStory) -> dict[str, Any]:
        """Return the arguments of `trace_kmeans` that reproduce the run this story explains."""
        start = story.trace.start
        arguments = {**start.points.arguments(), **vars(start.rule), **vars(start.conventions)}
        arguments["k"] = len(start.centroids)
        if start.method in INITS:
            given = start.rows[: start.given] or None
            return arguments | {"init": start.method, "seed": start.seed or 0, "start": given}
        if start.method == "centroids":
            return arguments | {"centroids": start.points.unscaled(start.centroids)}
        if start.labels is not None:
            return arguments | {"labels": start.labels}
        return arguments | {"start": start.rows}

    def movable(self, story: KMeansStory) -> dict[str, Any]:
        """Return arguments for the same run, from its centroids however they were picked."""
        centroids = story.points.unscaled(story.trace.start.centroids)
        return _starting_from(centroids, self.arguments_of(story))

    def what_if_options(self, story: KMeansStory) -> list[Option]:
        """Return the options that a user may change in a finished run, with moving a centroid."""
        names = [story.notation.cluster(j) for j in range(len(story.trace.start.centroids))]
        return [
            Option("move_to", Kind(), "Coordinates, or a point's name. It goes on from this step."),
            Option("centroid", Choice(names), "The centroid to move.", names[0]),
            *super().what_if_options(story),
        ]

    def varied(self, story: KMeansStory, step: int, changes: Mapping[str, Any]) -> dict[str, Any]:
        """Return the arguments of `trace_kmeans` for this run again, with some options changed.

        If `changes` moves a centroid, the new run starts from the centroids as they are at `step`.
        """
        changes = dict(changes)
        destination = changes.pop("move_to", None)
        name = changes.pop("centroid", story.notation.cluster(0))
        arguments = super().varied(story, step, changes)
        if (start := story.trace.start).given:
            arguments["start"] = start.rows[: min(start.given, arguments["k"])]
        if destination is not None:
            centroids = story.points.unscaled(story.trace[step].centroids).copy()
            cluster = int(name.removeprefix("c")) - story.notation.id(0)
            centroids[cluster] = _parse_position(destination, story)
            return _starting_from(centroids, arguments)
        return arguments


def _starting_from(centroids: Floats, arguments: dict[str, Any]) -> dict[str, Any]:
    """Return the arguments of `trace_kmeans`, with these centroids in place of any other start."""
    kept = {name: x for name, x in arguments.items() if name not in ("labels", "start", "init")}
    return kept | {"centroids": centroids}


def _parse_position(text: str, story: KMeansStory) -> Floats:
    """Read typed coordinates or a point's name, and return that position in the data's units."""
    points = story.points
    words = text.strip("([])").replace(",", " ").split()
    if text in story.names or not (words and all(map(is_number, words))):
        return np.array(points.numbers[story.notation.find_row(text, story.names, len(points))])
    if len(words) != points.dimensions:
        raise InputError(
            f"A centroid has {count(points.dimensions, 'coordinate')}, not {len(words)}."
        )
    shown = read_table(f"[{' '.join(words)}]").values.T  # in the units of the screen
    return points.unscaled(shown).ravel()


METHOD = KMeans()
