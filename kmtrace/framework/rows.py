"""Rows as a user names them: one, several, or in groups."""

import re
from typing import TYPE_CHECKING

from kmtrace.errors import InputError
from kmtrace.explain.numbers import given
from kmtrace.tables import read_table
from kmtrace.words import folded, listing

if TYPE_CHECKING:
    from kmtrace.framework.task import Task

# Brackets, with any label before them, as in c1 = {A, B}. They may hold coordinates.
_GROUP = re.compile(r"(?:(\w+)\s*[=:]\s*)?(?:\{([^{}]*)\}|\[([^][{}]*)\]|\(([^(){}]*)\))")


def named_in(text: str, task: "Task") -> list[str]:
    """The names or ids in 'A, B and C', 'A B' or '(1,2) (3,4)'."""
    names = task.names
    if text in names or folded(text) in map(folded, names):
        return [text]
    known = sorted((name for name in names if name.lower() in text.lower()), key=len, reverse=True)
    whole = "|".join([*map(re.escape, known), r"p?\d+"])
    unknown = r"[^\s,;][^,;]*?(?=\s*(?:[,;]|\sand\s|$))"
    item = rf'"([^"]+)"|((?:{whole})(?![^\s,;])|\([^()]*\))|(?:and|&)\s|({unknown})'
    found = ["".join(parts) for parts in re.findall(item, text, re.IGNORECASE) if any(parts)]
    return [name if name in known else _name_at(name, task) for name in found] or [text]


def _name_at(text: str, task: "Task") -> str:
    """The name of the first row at '(9, 2)'. Any other text is left as it is."""
    if not re.fullmatch(r"\([-−+\d\s.,/]*\d\s*\)", text):
        return text
    place = read_table(f"[{text[1:-1]}]").values.ravel().tolist()
    for name, row in zip(task.names, task.data.values.tolist(), strict=True):
        if row == place:
            return name
    raise InputError(f"No row is at {text}.")


def labels_of_groups(text: str, task: "Task") -> str:
    """'{A, B} {C}' as a label on each line. Text that is no list of groups is left as it is."""
    groups = [(found[1], "".join(found.groups("")[1:])) for found in _GROUP.finditer(text)]
    if not groups or re.search(r"[^\s,;{}\[\]()]", _GROUP.sub("", text).replace("and", "")):
        return text
    rows = len(task.data.values) if task.table else None
    if len(groups) == 1 or (rows in (None, len(groups)) and not re.search(r"\w[\s,]+\w", text)):
        return "[" + "\n".join(members for _, members in groups) + "]"  # brackets round labels
    if rows is None:
        raise InputError("With no table, groups name nobody. Give a label for each point.")
    labels: dict[int, str] = {}
    for j, (label, members) in enumerate(groups):
        for name in named_in(members, task) if members.strip() else ():
            if (row := _row(name, task, labels)) in labels:
                raise InputError(f"{task.names[row]} is in the groups twice.")
            labels[row] = label or str(task.notation.id(j))
    if missing := [name for row, name in enumerate(task.names) if row not in labels]:
        raise InputError(f"The groups leave out {listing(missing)}. List every point once.")
    return "\n".join(labels[row] for row in range(rows))


def _row(name: str, task: "Task", taken: dict[int, str]) -> int:
    """Points on a line that have no names go by their values, as kmtrace lists them."""
    data = task.data
    if data.names is None and data.width == 1 and not name.startswith("p"):
        holders = [row for row, (x,) in enumerate(data.values) if given(x) == name]
        if not holders:
            raise InputError(f"No point is at {name}. List values, or ids such as p0.")
        return next((row for row in holders if row not in taken), holders[0])
    return task.notation.find_row(name, data.names, len(data.values))
