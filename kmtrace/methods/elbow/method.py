"""Choosing k, as the rest of kmtrace sees it."""

from collections.abc import Iterator

from kmtrace.framework.method import Method, Progress, Worked
from kmtrace.framework.options import Choice, Kind, Option, Whole
from kmtrace.framework.statements import STANDARDIZE, seed_option
from kmtrace.framework.task import Task
from kmtrace.methods.elbow.api import DEFAULT_RESTARTS, find_elbow
from kmtrace.methods.elbow.story import ElbowStory
from kmtrace.methods.kmeans.options import drawn_start
from kmtrace.methods.kmeans.seeding import DEFAULT_INIT, INITS, SEEDED
from kmtrace.methods.kmeans.stopping import StopRule
from kmtrace.methods.kmeans.story.distortion import stop_rule
from kmtrace.tables.lists import number_list
from kmtrace.words import listing


class Ranges(Kind):
    """Such as 1-50 or 2,4,8. A lone 8 means 1-8."""

    wanted, metavar = "a list of numbers and ranges, such as 1,4-6", "LIST"

    def read(self, value: object) -> list[int]:
        text = str(value).strip()
        return number_list(f"1-{text}" if text.isdecimal() else text.strip("[]"), "it")


def _runs(task: Task) -> Iterator[str]:
    ks = task["k"] and sorted(set(task["k"]))
    is_range = ks and len(ks) == ks[-1] - ks[0] + 1 > 2
    if not ks:
        yield "Try k from 1 to 10, or to the number of different points."
    else:
        yield f"Try k from {ks[0]} to {ks[-1]}." if is_range else f"Try k = {listing(ks, len(ks))}."
    yield drawn_start("k", task["init"], task["seed"])
    if task["init"] in SEEDED and task["restarts"] > 1:
        yield f"Keep the best of {task['restarts']} runs, each with the next seed."
    yield f"Stop when {stop_rule(StopRule(None, task['max_iter']))}."


class ChoosingK(Method):
    """Choose k by the sum of squares and the silhouette.

    \b
    Example:
      kmtrace elbow countries -k 1-8 --plot elbow.png
    """

    name, topics = "elbow", ("k",)
    options = (
        Option(
            "k",
            Ranges(),
            "The values of k: 1-50, or 2,4,8; a lone 8 means 1-8 (default 1-10).",
            states=_runs,
        ),
        Option("init", Choice(INITS), "How each run starts.", DEFAULT_INIT, _runs),
        Option(
            "restarts", Whole(1), "Keep the best of N runs for each k.", DEFAULT_RESTARTS, _runs
        ),
        Option(
            "max_iter", Whole(1), "Stop each run after N iterations at the latest.", states=_runs
        ),
        seed_option(_runs),
        STANDARDIZE,
    )

    def work(self, task: Task, progress: Progress) -> Worked[ElbowStory]:
        elbow = find_elbow(
            **self.arguments(task), on_run=lambda k, *count: progress(f"k = {k}", *count)
        )
        best = elbow.suggested_run().start
        again = {"k": len(best.centroids), "init": elbow.init, "seed": best.seed or 0}
        shared = {name: task[name] for name in ("max_iter", "standardize") if task[name]}
        return Worked(ElbowStory(elbow, task.notation), elbow.to_dict, hands_on=again | shared)


METHOD = ChoosingK()
