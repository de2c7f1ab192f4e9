"""The `kmtrace elbow` command: its options, and how it runs."""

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
    """The kind of option that lists values of k, such as 1-50 or 2,4,8. A lone 8 means 1-8."""

    wanted, metavar = "a list of numbers and ranges, such as 1,4-6", "LIST"

    def read(self, value: object) -> list[int]:
        """Parse a text such as "1,4-6" into its list of numbers. A lone "8" means 1 to 8."""
        text = str(value).strip()
        return number_list(f"1-{text}" if text.isdecimal() else text.strip("[]"), "it")


def _state_runs(task: Task) -> Iterator[str]:
    """Yield the sentences that tell a student which k to try, and how each run starts and stops."""
    ks = sorted(set(task["k"] or ()))
    if not ks:
        yield "Try k from 1 to 10, or to the number of different points."
    elif len(ks) > 2 and len(ks) == ks[-1] - ks[0] + 1:
        yield f"Try k from {ks[0]} to {ks[-1]}."
    else:
        yield f"Try k = {listing(ks, len(ks))}."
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
            states=_state_runs,
        ),
        Option("init", Choice(INITS), "How each run starts.", DEFAULT_INIT, _state_runs),
        Option(
            "restarts",
            Whole(1),
            "Keep the best of N runs for each k.",
            DEFAULT_RESTARTS,
            _state_runs,
        ),
        Option(
            "max_iter",
            Whole(1),
            "Stop each run after N iterations at the latest.",
            states=_state_runs,
        ),
        seed_option(_state_runs),
        STANDARDIZE,
    )

    def work(self, task: Task, progress: Progress) -> Worked[ElbowStory]:
        """Find the elbow, and pass the suggested run's settings on to an exercise's later parts."""
        elbow = find_elbow(
            **self.arguments(task), on_run=lambda k, *count: progress(f"k = {k}", *count)
        )
        best = elbow.suggested_run().start
        again = {"k": len(best.centroids), "init": elbow.init, "seed": best.seed or 0}
        shared = {name: task[name] for name in ("max_iter", "standardize") if task[name]}
        return Worked(ElbowStory(elbow, task.notation), elbow.to_dict, hands_on=again | shared)


METHOD = ChoosingK()
