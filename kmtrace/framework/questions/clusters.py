"""Reading and marking answers that say which points are in a set, or in each cluster."""

import re
from collections.abc import Callable, Collection, Sequence
from itertools import chain, permutations
from operator import getitem
from typing import Any

import numpy as np

from kmtrace.errors import InputError
from kmtrace.framework.catalogue import Suspect
from kmtrace.framework.questions.names import Names
from kmtrace.framework.questions.phrases import is_everything, is_none
from kmtrace.framework.questions.question import Line, Mark, Question, right, wrong
from kmtrace.framework.questions.quoting import placeholder
from kmtrace.framework.questions.working import Parsed
from kmtrace.words import listing

_ABOUT_A_SET = re.compile(
    r"^N\w*\([^()]*\) *[=:]|\(\d+ points?\)"
    r"|\b(core|border|noise|(an )?outliers?|neighbou?rs?|medoids?|only|just)\b( points?)?",
    re.IGNORECASE,
)


def set_question(
    line: Line,
    rule: str,
    step: int,
    names: Names,
    rows: Collection[int],
    hint: str,
    suspects: Callable[[frozenset[int]], Sequence[Suspect[Any]]] = lambda given: (),
    implied: Collection[int] = (),
) -> Question:
    """Return a question whose right answer is the set of points in `rows`, in any order.

    Points that are `implied` need not be written. `suspects` returns the known mistakes that would
    give a wrong set.
    """

    def read(text: str) -> Parsed:
        text = _ABOUT_A_SET.sub(
            lambda word: word[0] if word[0] in names.shown else " ", text
        ).strip()
        is_empty = is_none(text) or re.fullmatch(r"∅|[{(\[] ?[])}]", text)
        if implied and "itself" not in names.shown:
            text = re.sub(r"(?i)\bitself\b", placeholder(min(implied)), text)
        if is_everything(text) and text not in names.shown:
            named = list(range(len(names.shown)))
        elif is_empty:
            named = []
        else:
            named = names.points(text)
            if not named:
                raise InputError("Name the points, or write none.")
        return Parsed(frozenset([*named, *implied]), written({*named, *implied}), is_open=True)

    def written(members: Collection[int]) -> str:
        return names.braced([sorted(members)]) if members else "none"

    def judge(given: frozenset[int]) -> Mark:
        if not (differing := given ^ set(rows)):
            return right(given)
        return wrong(given, hint, suspects(given), f"Look again at {names.shown[min(differing)]}.")

    return Question(line, rule, step, written(rows), read, judge)


def read_labels(text: str, names: Names, allowed: Sequence[Collection[int]], k: int) -> Parsed:
    """Parse a clustering, as groups of names or a cluster id for each point, into labels from 0.

    `allowed` holds each point's right clusters, which say what groups with no label stand for.
    """
    words = re.findall(r"[^\s,;()\[\]]+", text.lower())
    labels = np.empty(len(allowed), dtype=int)
    are_values = sorted(words) in (sorted(names.values), sorted(names.bare_ids))
    if (
        len(words) == len(allowed)
        and not (are_values and re.search(r"[{;]|[)\]].*[(\[]", text))
        and all(re.fullmatch(r"c?[0-9]{1,6}", word) for word in words)
        and not set(words) <= {name.lower() for name in names.shown}
    ):
        labels[:] = [int(word.lstrip("c")) - names.first_id for word in words]
        used = set(labels.tolist())
    else:
        groups = names.groups(text)
        for label, rows in _number_groups(groups, allowed, k).items():
            labels[rows] = label
        used = {label for label, _ in groups if label is not None}
    if used in (set(range(1, k + 1)), set(range(-1, k - 1))):  # counted from 1, or from 0
        labels -= min(used)
    if not 0 <= labels.min() <= labels.max() < k:
        raise InputError(f"The clusters are {listing(map(names.cluster, range(k)))}.")
    return Parsed(labels, names.labelled(labels, k))


def _number_groups(
    groups: list[tuple[int | None, list[int]]], allowed: Sequence[Collection[int]], k: int
) -> dict[int, list[int]]:
    """Return each group's rows by its cluster id, choosing ids for groups that have no label.

    Such groups go by their order, unless another order puts more points in an `allowed` cluster.
    """
    given = [
        (i if label is None else label, rows) for i, (label, rows) in enumerate(groups) if rows
    ]
    in_order, members = zip(*given, strict=True)
    if len(set(in_order)) < len(in_order):
        raise InputError("Put each cluster's members in one pair of braces.")
    if any(label is not None for label, _ in groups) or max(in_order) >= k:
        return dict(given)
    agreeing = [[sum(j in allowed[row] for row in rows) for j in range(k)] for rows in members]
    ways = chain([in_order], permutations(range(k), len(members)))

    def points_right(ids: Sequence[int]) -> int:
        """Return how many points are in a right cluster if the groups get these ids."""
        return sum(map(getitem, agreeing, ids))

    return dict(zip(max(ways, key=points_right), members, strict=True))
