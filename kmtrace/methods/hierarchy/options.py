"""The options of hierarchical clustering, and how a question sheet states each."""

from collections.abc import Iterator
from dataclasses import replace

from kmtrace.explain.numbers import as_constant
from kmtrace.framework.any_metric import METRIC
from kmtrace.framework.options import Amount, Choice, Option, Whole
from kmtrace.framework.statements import STANDARDIZE, metric_in_words
from kmtrace.framework.task import Task
from kmtrace.methods.hierarchy.linkages import DEFAULT_LINKAGE, LINKAGES
from kmtrace.words import count


def _state_distance(task: Task) -> Iterator[str]:
    """Yield the sentences of a question sheet that state the linkage and the metric."""
    linkage, metric = f"Use {task['linkage']} linkage", task["metric"]
    if task.data.holds == "points":
        yield f"{linkage} and {metric_in_words(metric)}."
    elif task.data.holds == "similarities":
        yield f"{linkage}. The most similar pair merges, and heights are similarities."
    else:
        yield f"{linkage}."
    rule = LINKAGES[task["linkage"]]
    if not rule.picks:
        noun = "similarity" if task.data.holds == "similarities" else "distance"
        yield f"The {noun} between two clusters is {rule.meaning}."


def _state_cut(task: Task) -> Iterator[str]:
    """Yield the sentences of a question sheet that state the cut and how ties are broken."""
    if task["cut"] is not None:
        yield f"Cut the tree into {count(task['cut'], 'cluster')}."
    if task["cut_height"] is not None:
        height = as_constant(task["cut_height"])
        yield f"Cut the tree at {height}; a merge at just that height is kept."
    if not task.any_tie:
        yield "In a tie, the pair with the lowest ids merges."


LINKAGE = Option(
    "linkage", Choice(LINKAGES), "The distance between clusters.", DEFAULT_LINKAGE, _state_distance
)
OPTIONS = (
    LINKAGE,
    replace(METRIC, states=_state_distance),
    Option("cut", Whole(1), "Cut the tree into K clusters.", states=_state_cut, metavar="K"),
    Option(
        "cut_height",
        Amount(is_signed=True),
        "Cut the tree at this distance, or similarity.",
        states=_state_cut,
        metavar="H",
    ),
    STANDARDIZE,
)
