"""Read and write the answers that name clusters: a merge, and a labelled row of distances."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from kmtrace.errors import InputError
from kmtrace.framework.questions.names import Names
from kmtrace.framework.questions.numbers import written
from kmtrace.framework.questions.phrases import is_everything
from kmtrace.methods.hierarchy.steps import Pair

Members = Mapping[int, list[int]]  # the rows in each cluster, keyed by its smallest row

_WITH_HEIGHT = re.compile(
    r"(.+?),? ?\(?(?:@|\bat\b|(?:\bat |\bwith )?(?:a )?\b(?:height|distance)(?: of)?)"
    r"[ =:]*([\d.]*\d)\)?\.?"
)


class Merged(NamedTuple):
    """A student's answer to "Which two clusters merge?", as it was understood."""

    pair: Pair | None  # the clusters whose members it names; None unless there are just two
    is_whole: bool  # it identifies both in full, and does not mix up their members
    height: str = ""  # the height, if the answer gives one too
    sides: Sequence[set[int]] = ()  # the groups of rows that it names


def read_merge(text: str, names: Names, members: Members) -> Merged:
    """Parse a student's answer that says which two clusters merge.

    The answer may give the two clusters, the one that they make, one member of each, or all the
    clusters that are left afterwards.
    """
    if len(members) == 2 and is_everything(text):
        return Merged((min(members), max(members)), True)
    height = ""
    if found := _WITH_HEIGHT.fullmatch(text):
        text, height = found.groups()
    sides = [set(side) for side in names.sides(text)]
    named = set().union(*sides)
    if len(named) < 2 or len(named) < sum(map(len, sides)):
        raise InputError("Name the members of the two clusters, once each.")
    new = [side for side in sides if sorted(side) not in members.values()]
    if len(named) == len(names.shown) and len(new) == 1 and len(members) > 2:
        if len(sides) == 2 and len(_clusters_containing(new[0], members)) == 2:
            raise InputError("Are these the clusters that merge, or what is left? Give the first.")
        if len(sides) > 2:  # it lists all the clusters that are left, so the new one is the merge
            sides, named = new, new[0]
    clusters = _clusters_containing(named, members)
    if len(clusters) != 2:
        return Merged(None, False, sides=sides)
    is_mixed = len(sides) > 1 and any(
        len(_clusters_containing(side, members)) > 1 for side in sides
    )
    is_complete = len(named) == sum(len(members[first]) for first in clusters)
    names_one_of_each = len(sides) == len(named) == 2 and "{" not in text  # as in A + C
    is_whole = not is_mixed and (is_complete or names_one_of_each)
    return Merged((clusters[0], clusters[1]), is_whole, height, sides)


def labelled_row(names: Names, clusters: list[list[int]], row: list[float]) -> str:
    """Return the distances to some clusters as the answer key writes them: 'C: 3, {D, E}: 5'."""
    labels = (names.braced([c]) if len(c) > 1 else names.written(c[0]) for c in clusters)
    return ", ".join(f"{label}: {written(x)}" for label, x in zip(labels, row, strict=True))


def place_in_row(label: str, names: Names, members: Members, new: int) -> int | None:
    """Return the index, in the new cluster's row of distances, that a label refers to.

    A label is text such as 'C' or 'd(AB, C)'. Return None unless it names just one other cluster.
    """
    label = re.sub(r" (?:min|max|mean)?\([\d\W]*\)[\d\W]*$", "", label)  # as in 'C (3+4)/2'
    try:
        named = set(names.points(re.sub(r"^(?:[dD]|dist|distance|sim|s)_?(?=[({])", "", label)))
    except InputError:
        return None
    others = [first for first in members if first != new]
    clusters = [first for first in _clusters_containing(named, members) if first != new]
    return others.index(clusters[0]) if len(clusters) == 1 else None


def _clusters_containing(rows: set[int], members: Members) -> list[int]:
    """Return the ids of the clusters that contain any of these rows."""
    return [first for first, own in members.items() if rows & set(own)]
