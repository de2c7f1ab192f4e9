"""Every number is used, or is set aside for a recognised reason, or the user gets a question.

Each table is built from numbers that all differ, so each can be traced to where it was planted.
"""

import re

from hypothesis import given, settings
from hypothesis import strategies as st
from sweeps import sweep

from kmtrace import InputError
from kmtrace.tables import ReadOptions, read_table

DISGUISES = [
    "{}kg",
    "<{}",
    "~{}",
    "{}k",
    "about {}",
    "x={}",
    "{}*",
    "({})",
    "{}±",
    "EUR {}",
    "√{}",
]
DAMAGE = ["", "NA", "?", "#DIV/0!", "oops", "{}?", "{}.1"]
EXTRAS = {  # a heading, and the cell for a row and a number that measures nothing
    "name": "{word}",
    "Customer ID": "{whole}",
    "label": "{row}",
    "date": "2021-03-1{row}",
    "note": "ok",
}
TITLES = ["Survey of {whole} towns\n", "Table {whole}: the data\n"]
COMMENTS = ["# seed {whole}", "// {whole} {whole}"]
BELOW = ["\nSource: page {whole}", "# end {whole}"]


class Planted:
    """A table's text, its measurements by row, and the lines and columns of its other numbers."""

    def __init__(self, draw):
        rows, width = draw(st.integers(3, 9)), draw(st.integers(1, 3))
        wholes = iter(draw(st.permutations(range(301, 400))))
        has_header, separator = draw(st.booleans()), draw(st.sampled_from(",;\t| "))
        self.rows = [[next(wholes) + 0.25 for _ in range(width)] for _ in range(rows)]
        self.is_clean = True
        disguises = [disguise for disguise in DISGUISES if separator not in disguise]

        columns = [(f"v{j}", [str(row[j]) for row in self.rows]) for j in range(width)]
        if width > 1 and draw(st.integers(0, 4)) == 0:
            (_, xs), (_, ys) = columns[:2]
            columns[:2] = [("place", [f"({x}, {y})" for x, y in zip(xs, ys, strict=True)])]
        elif draw(st.integers(0, 2)) == 0:
            self.is_clean, j = False, draw(st.integers(0, width - 1))
            columns[j] = f"v{j}", list(map(draw(st.sampled_from(disguises)).format, columns[j][1]))
        elif draw(st.integers(0, 2)) == 0:
            self.is_clean, cells = False, draw(st.sampled_from(columns))[1]
            i, damage = draw(st.integers(0, rows - 1)), draw(st.sampled_from(DAMAGE))
            if "{}" not in damage:
                self.rows[i].remove(float(cells[i]))
            cells[i] = damage.format(cells[i])

        for heading in draw(st.lists(st.sampled_from(list(EXTRAS)), unique=True, max_size=3)):
            if has_header or "{whole}" not in EXTRAS[heading] + "{whole}" * (heading == "label"):
                cells = [
                    EXTRAS[heading].format(word="Ab" + "cdefghijk"[i], whole=next(wholes), row=i)
                    for i in range(rows)
                ]
                columns.insert(draw(st.integers(0, len(columns))), (heading, cells))
        table = [list(row) for row in zip(*(cells for _, cells in columns), strict=True)]
        if draw(st.integers(0, 9)) == 0:
            self.is_clean, i = False, draw(st.integers(0, rows - 1))
            self.rows[i].append(next(wholes) + 0.25)
            table[i].append(str(self.rows[i][-1]))
        if has_header:
            table.insert(0, [heading.replace(" ", "") for heading, _ in columns])

        above = draw(st.permutations([draw(st.sampled_from(TITLES)), *COMMENTS]))[
            : draw(st.integers(0, 2))
        ]
        below = draw(st.lists(st.sampled_from(BELOW), max_size=1))
        lines = [line.format(whole=next(wholes)) for line in above]
        lines += map(separator.join, table)
        lines += [line.format(whole=next(wholes)) for line in below]
        self.text = "\n".join(lines) + "\n"

    def __repr__(self):
        return repr(self.text)


@st.composite
def tables(draw):
    return Planted(draw)


@settings(max_examples=sweep(1000))
@given(tables())
def test_no_number_goes_astray(planted):
    try:
        table = read_table(planted.text)
    except InputError as error:
        assert not planted.is_clean, error
        for offer in getattr(error, "offers", ()):
            read_table(planted.text, ReadOptions(**offer.answer))
        return

    assert table.values.tolist() == [row for row in planted.rows if row]
    notes = " ".join(table.notes)
    named = [column.heading for column in table.layout if column.role != "coordinate"]
    for number, line in enumerate(planted.text.splitlines(), 1):
        if re.search(r"\b3\d\d\b(?!\.)", line):  # a number that measures nothing
            assert (
                re.search(rf"lines? [\d, and]*\b{number}\b", notes)
                or "CustomerID" in named
                or line in "".join(table.columns or ())
            )
