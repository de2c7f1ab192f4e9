"""A way to call a program, as the few lines of Python that do it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from textwrap import dedent
from typing import NamedTuple

import numpy as np

from kmtrace.engine.frozen import Floats
from kmtrace.programs.debug.examiner import Sample

OURS = "_km_"  # starts the name of each value that we supply, so that none hides the student's

# How the points are given: in words, and as an expression of `rows`.
FORMS = {
    "array": ("a NumPy array", "numpy.array(rows)"),
    "tuples": ("a list of tuples", "list(map(tuple, rows))"),
    "lists": ("a list of lists", "rows"),
    "frame": ("a data frame", "pandas.DataFrame(rows)"),
    "named": ("a data frame", "pandas.DataFrame(rows, columns=columns[: len(rows[0])])"),
    "matrix": ("a NumPy matrix", "numpy.asmatrix(rows)"),
    "turned": ("an array with a column for each point", "numpy.array(rows).T"),
    "flat array": ("a NumPy array of numbers", "numpy.array(rows).ravel()"),
    "flat list": ("a list of numbers", "[x for (x,) in rows]"),
    "csv": ("a CSV file", "saved(rows, ',')"),
    "headed csv": ("a CSV file with a header", "saved([columns[: len(rows[0])], *rows], ',')"),
    "spaced": ("a file with spaces between its numbers", "saved(rows, ' ')"),
    "distances": ("an array of their distances", "numpy.array(distances)"),
    "distance lists": ("lists of their distances", "distances"),
}
_SETUP = """
{imports}
def saved(rows, gap):
    with open("points.csv", "w") as file:
        file.writelines(gap.join(map(str, row)) + "\\n" for row in rows)
    return "points.csv"
rows, columns, distances = {rows}, {columns}, {distances}
X, start, (k, n, d) = {data}, {start}, {sizes}
"""


class Statement(NamedTuple):
    text: str
    line: int = 0  # in the student's file; 0 if it is ours
    is_needed: bool = True  # or else its failure is passed over
    is_stale: bool = False  # the file sets its value again, from outside, and that was left out


@dataclass(frozen=True)
class Call:
    entry: str
    steps: tuple[Statement, ...]
    results: tuple[str, ...]  # the variables that hold them
    text: str  # of the code that it runs
    form: str = "array"
    columns: tuple[str, ...] = ()  # the headings that the code asks for
    variant: str = ""
    has_iterations: bool = False

    @property
    def is_faithful(self) -> bool:
        return not any(step.is_stale for step in self.steps)

    def gives(self, name: str) -> bool:
        return any(re.search(rf"{OURS}{name}\b", step.text) for step in self.steps)

    def in_words(self) -> list[str]:
        """As a student would write it."""
        lines: list[str] = []
        for step in self.steps:
            text = re.sub(rf"{OURS}start\['(\w+)'\]", r"start_\1", step.text).replace(OURS, "")
            first, *rest = dedent(text.removeprefix("if True:\n")).splitlines()
            lines += [f"{first} ..."] if step.line and rest else [first, *rest]
        return [line for line in lines if line not in ("X = X", "k = k")]

    def setup(self, sample: Sample, start: Mapping[str, Floats]) -> str:
        points, data = sample.points, FORMS[self.form][1]
        is_whole = sample.trait != "plain" and not (points % 1).any()
        rows = (points.astype(int) if is_whole else points).tolist()
        is_plain = not re.search("numpy|pandas", data) and "saved" not in data
        values = (
            f"{role!r}: {x.tolist() if is_plain else f'numpy.array({x.tolist()})'}"
            for role, x in self._shaped(start).items()
        )
        given = f"{{{', '.join(values)}}}" if self.gives("start") else "{}"
        apart = np.linalg.norm(points[:, None] - points, axis=2).tolist() if "dist" in data else []
        return _SETUP.format(
            imports="; ".join(f"import {x}" for x in ("numpy", "pandas") if x in data + given),
            data=data,
            start=given,
            rows=rows,
            columns=[*dict.fromkeys([*self.columns, *"xyzwv", *map(str, range(points.shape[1]))])],
            distances=apart,
            sizes=(sample.k, *points.shape),
        )

    def _shaped(self, start: Mapping[str, Floats]) -> dict[str, Floats]:
        """Like the points: flat if they are, and turned if they are."""
        if self.form.startswith("flat"):
            return {role: x if role == "shares" else x.ravel() for role, x in start.items()}
        return {
            role: x.T if self.form == "turned" and x.ndim == 2 else x for role, x in start.items()
        }


def in_each_form(call: Call, has_distances: bool) -> list[tuple[Call, int]]:
    """With each width of data that suits the form, the likeliest first."""
    if call.form != "array":
        kin = [
            form
            for form in FORMS
            if ("saved" in FORMS[form][1]) == ("saved" in FORMS[call.form][1])
        ]
        kin = [form for form in kin if ("dist" in form) == ("dist" in call.form)]
        return [(replace(call, form=form), d) for d in (2, 3, 4, 5) for form in kin]
    forms = ["array", "tuples", "lists", "frame", "named", "matrix"]
    if not re.search(r"\.shape|\.T\b|\[:,|np\.|numpy", call.text):
        forms = ["tuples", "lists", "array", *forms[3:]]
    elif re.search(r"\.(i?loc|iterrows|columns)\b", call.text):
        forms = [*forms[3:5], *forms[:3], forms[5]]
    elif re.search(r"(?:np\.|numpy\.|\W)mat\(|asmatrix", call.text):
        forms = [forms[5], *forms[:5]]
    ways = [(form, 2) for form in forms] + [("flat array", 1), ("flat list", 1), ("array", 1)]
    ways += [(form, d) for d in (3, 4, 5) for form in forms] + [("turned", 2)]
    ways += [("distances", 2), ("distance lists", 2)] if has_distances else []
    return [(replace(call, form=form), d) for form, d in ways]
