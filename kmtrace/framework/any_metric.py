"""What the methods share that take points with any metric, or a table of distances."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, ClassVar

from kmtrace.engine.metrics import DEFAULT_METRIC, METRICS
from kmtrace.framework.method import StoryType, Traced, TraceType
from kmtrace.framework.options import Choice, Option
from kmtrace.framework.statements import metric_in_words
from kmtrace.framework.task import Task

if TYPE_CHECKING:
    from kmtrace.framework.catalogue import Catalogue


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


class InSpace(Traced[TraceType, StoryType]):
    """Its first snapshot has a `space`."""

    matrices: ClassVar[tuple[str, ...]] = ("distances",)

    def what_if_options(self, story: StoryType) -> list[Option]:
        of_points = () if "points" in self.arguments_of(story) else ("metric", "standardize")
        return [option for option in super().what_if_options(story) if option.name not in of_points]
