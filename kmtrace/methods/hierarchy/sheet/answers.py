"""Reading answers that speak of the clusters as they stand: a merge, and the labels of a row."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from kmtrace.errors import InputError
from kmtrace.framework.questions.names import Names
from kmtrace.framework.questions.phrases import is_everything
from kmtrace.methods.hierarchy.steps import Pair

Members = Mapping[int, list[int]]  # each cluster's rows, by its first

_WITH_HEIGHT = re.compile(
    r"(.+?),? ?\(?(?:@|\bat\b|(?:\bat |\bwith )?(?:a )?\b(?:height|distance)(?: of)?)"
    r"[ =:]*([\d.]*\d)\)?\.?"
)


class Merged(NamedTuple):
    pair: Pair | None  # the two clusters that it names members of, if they are two
    is_whole: bool  # it gives their members rightly
    height: str = ""  # if it goes on to give one


def read_merge(text: str, names: Names, members: Members) -> Merged:
    """The two clusters, the one that they make, a member of each, or all that are left after."""
    if len(members) == 2 and is_everything(text):
        return Merged((min(members), max(members)), True)
    text, height = found.groups() if (found := _WITH_HEIGHT.fullmatch(text)) else (text, "")
    sides = [set(side) for side in names.sides(text)]
    named = set().union(*sides)
    if len(named) < 2 or len(named) < sum(map(len, sides)):
        raise InputError("Name the members of the two clusters, once each.")
    new = [side for side in sides if sorted(side) not in members.values()]
    if len(named) == len(names.shown) and len(new) == 1 and len(members) > 2:
        if len(sides) == 2 and len(_touched(new[0], members)) == 2:
            raise InputError("Are these the clusters that merge, or what is left? Give the first.")
        sides, named = (new, new[0]) if len(sides) > 2 else (sides, named)
    if len(touched := _touched(named, members)) != 2:
        return Merged(None, False)
    is_mixed = len(sides) > 1 and any(len(_touched(side, members)) > 1 for side in sides)
    is_complete = len(named) == sum(len(members[first]) for first in touched)
    stand_for_theirs = len(sides) == len(named) == 2 and "{" not in text  # as in A + C
    is_whole = not is_mixed and (is_complete or stand_for_theirs)
    return Merged((touched[0], touched[1]), is_whole, height)


def place_in_row(label: str, names: Names, members: Members, new: int) -> int | None:
    """Which of the other clusters a label such as 'C' or 'd(AB, C)' means, if it names any."""
    try:
        named = set(names.points(re.sub(r"^(?:[dD]|dist|distance|sim|s)_?(?=[({])", "", label)))
    except InputError:
        return None
    others = [first for first in members if first != new]
    touched = [first for first in _touched(named, members) if first != new]
    return others.index(touched[0]) if len(touched) == 1 else None


def _touched(rows: set[int], members: Members) -> list[int]:
    return [first for first, own in members.items() if rows & set(own)]
