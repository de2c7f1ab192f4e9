"""What the methods share that take points with any metric, or a table of distances."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, ClassVar

from kmtrace.engine.metrics import DEFAULT_METRIC, METRICS
from kmtrace.methods.method import Traced
from kmtrace.methods.options import Choice, Option
from kmtrace.methods.stating import metric_in_words
from kmtrace.methods.task import Task

if TYPE_CHECKING:
    from kmtrace.marking.catalogue import Catalogue


def _metric(task: Task) -> Iterator[str]:
    if task.table and task.table.holds == "points":
        yield f"Use {metric_in_words(task['metric'])}."


METRIC = Option("metric", Choice(METRICS), "The distance between points.", DEFAULT_METRIC, _metric)


def another_metric(
    catalogue: "Catalogue[Any]", rule: str, when: Callable[[Any], bool]
) -> Callable[[type], type]:
    """A class decorator for a mistake that any such method knows. It sets the class's `metric`."""
    return catalogue.add(
        "another-metric",
        rule,
        "The points are measured by another metric than the exercise asks for.",
        "Look again at which distance the rules name.",
        [{"metric": "euclidean"}, {"metric": "manhattan"}],
        when,
    )


class InSpace(Traced):
    """Its first snapshot has a `space`."""

    matrices: ClassVar[tuple[str, ...]] = ("distances",)

    def what_if_options(self, story: Any) -> list[Option]:
        space = story.trace.start.space
        of_points = () if space and space.metric else ("metric", "standardize")
        return [option for option in super().what_if_options(story) if option.name not in of_points]
