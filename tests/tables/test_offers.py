"""One question covers all of a table's doubts, and each of its offers gives the right table.

A table is planted with some doubts. What an offer should give is worked out from the plan alone.
"""

import random
import re

import pytest
from cures import cures_in
from sweeps import sweep

from kmtrace import InputError
from kmtrace.tables import ReadOptions, read_table

ROWS = 12


class Plan:
    """Measurements, with perhaps ids, class codes, a column with units, a gap and a totals row."""

    def __init__(self, seed):
        draw = random.Random(seed)
        self.columns = [
            [draw.randrange(100, 9000) / 8 + 1 / 16 for _ in range(ROWS)] for _ in range(3)
        ]
        self.places = []  # that the question must name
        kinds = draw.sample(["ids", "codes", "units", "gap", "total"], draw.randint(1, 4))
        is_measured = [True] * 3
        if "ids" in kinds:
            self.columns.insert(
                0, draw.choice([range(1, ROWS + 1), draw.sample(range(10**6, 10**7), ROWS)])
            )
            is_measured.insert(0, False)
        if "units" in kinds:
            self.columns.append([f"{draw.randrange(10, 99)}.5kg" for _ in range(ROWS)])
            is_measured.append(False)
        if "codes" in kinds:
            self.columns.append(draw.sample([0, 1] * (ROWS // 2), ROWS))
            is_measured.append(False)
        self.measured = [j for j, is_so in enumerate(is_measured) if is_so]
        self.places = [f"column {j + 1}" for j, is_so in enumerate(is_measured) if not is_so]
        self.rows = [list(row) for row in zip(*self.columns, strict=True)]
        if "gap" in kinds:
            line = draw.randrange(1, ROWS - 1)
            self.rows[line][draw.choice(self.measured)] = "?"
            self.places.append("missing")
        self.has_total = "total" in kinds
        if self.has_total:  # which does not add up, so that it is in doubt
            self.rows.append([1.5 if j in self.measured else 7 for j in range(len(is_measured))])
            self.places.append("totals or data")
        names = [*"ABCDEFGHIJKL", "Total"]
        headings = ["Breite", "Höhe", "Tiefe", "Masse", "Alter", "Sorte"][: len(is_measured)]
        table = [[*row, name] for row, name in zip(self.rows, names, strict=False)]
        table = [[*headings, "Ort"]] * draw.randint(0, 1) + table
        separator = draw.choice(",\t")
        self.text = "\n".join(separator.join(map(str, row)) for row in table)

    def table_for(self, options):
        """What these options mean for this table."""
        used = self.measured
        if "columns" in options:
            ends = [
                list(map(int, re.findall(r"\d+", run))) for run in options["columns"].split(",")
            ]
            used = [j - 1 for run in ends for j in range(run[0], run[-1] + 1)]
        rows = self.rows[:ROWS] if options.get("totals") == "drop" else self.rows
        rows = [[row[j] for j in used] for row in rows]
        return [row for row in rows if "?" not in row or "missing" not in options]


@pytest.mark.parametrize("seed", range(sweep(400)))
def test_each_offer_gives_the_table_that_it_promises(seed):
    plan = Plan(seed)
    with pytest.raises(InputError) as asked:
        read_table(plan.text)
    message = str(asked.value)
    assert all(place in message for place in plan.places), message

    offers = [
        {flag.removeprefix("--"): value for flag, value in zip(cure[::2], cure[1::2], strict=True)}
        for cure in cures_in(message)
    ]
    sizes = re.findall(r"reads (\d+) rows × (\d+) col", message)
    for options, size in zip(offers, sizes, strict=True):
        table = read_table(plan.text, ReadOptions(**options))  # with no further question
        assert table.values.tolist() == plan.table_for(options)
        assert table.values.shape == tuple(map(int, size))
        for column in table.layout:  # an offer that keeps a doubtful column does not hide it
            is_odd = column.role == "coordinate" and column.position - 1 not in plan.measured
            assert bool(column.doubt) == is_odd or options.get("totals") == "keep"
    assert plan.table_for(offers[0]) == plan.table_for({"totals": "drop", "missing": "drop"})


def test_a_table_from_a_pipe_can_be_tried_in_several_ways(cli):
    message = cli("kmeans", "-", "-k", 2, stdin=Plan(1).text, status=2).stderr
    assert len(cures_in(message)) > 1


def test_an_option_that_would_fail_is_not_offered(cli):
    message = cli("kmeans", "-", "-k", 1, stdin="a,b\n1,?\n?,2\n", status=2).stderr
    assert "missing" in message
    assert "--" not in message


@pytest.mark.parametrize(("total", "adds_up"), [(20, True), (99, False)])
def test_a_total_is_checked_in_the_columns_that_have_values(total, adds_up):
    rows = "A,N/A,N/A,4,1\nB,N/A,N/A,9,3\nC,N/A,N/A,2,7\nD,N/A,N/A,5,2\n"
    with pytest.raises(InputError) as asked:
        read_table(f"town,p,q,r,s\nTOTAL,70,80,{total},13\n{rows}")
    assert ("does not add up" not in str(asked.value)) == adds_up
    assert asked.value.offers[0].table.values.tolist() == [[4, 1], [9, 3], [2, 7], [5, 2]]
    assert "--missing drop" not in str(asked.value)  # which would leave just the total
