"""A first line of numbers that is unlike the rows below it gets a question, and no other does."""

import numpy as np
import pytest

from kmtrace.tables import Need, ReadOptions, read_table
from kmtrace.tables.questions import Question

COUNTS = [[3, 0, 2, 1], [5, 0, 4, 1], [2, 1, 2, 0], [1, 1, 1, 1], [4, 2, 0, 3], [6, 1, 3, 2]]
MARKS = [[10, 9, 12], [14, 11, 9], [9, 13, 16], [12, 12, 10], [17, 9, 11], [11, 15, 14], [9, 9, 13]]
RATES = [[31.5, 12], [18.25, 9.5], [40, 17.5]]
PLACES = [[x * 7919 % 90_000 + 500, x * 4973 % 70_000 + 200] for x in range(1, 13)]


def lines(rows, style="{}"):
    return "".join(",".join(map(style.format, row)) + "\n" for row in rows)


NAMED = lines([name, *row] for name, row in zip("ABC", RATES, strict=True))
UNLIKE = {
    "flags over names": ("0,1,1", NAMED, RATES),
    "zeros over names": ("0,0,0", NAMED, RATES),
    "flags over decimal points": ("1,1,1,1", lines(COUNTS, "{:.2f}"), COUNTS),
    "flags that alternate": ("1,0,1,0", lines(COUNTS, "{:.2f}"), COUNTS),
    "flags over larger numbers": ("0,1,1", lines(MARKS), MARKS),
    "flags over longer numbers": ("1,1", lines(PLACES), PLACES),
    "settings": ("3,100,50", lines(MARKS), MARKS),
}


@pytest.mark.parametrize("kind", UNLIKE)
def test_an_unlike_first_line_is_asked_about_and_both_offers_are_right(write, kind):
    first, text, rows = UNLIKE[kind]
    with pytest.raises(Question, match="header or the first row") as asked:
        read_table(write(f"{first}\n{text}"))
    point = list(map(int, first.split(",")))[-len(rows[0]) :]
    offers = [(offer.answer, offer.table.values.tolist()) for offer in asked.value.offers]
    assert offers == [({"header": True}, rows), ({"header": False}, [point, *rows])]


def test_flags_over_row_numbers_raise_one_question(write):
    text = "0,1,1,1\n" + lines([i, *row] for i, row in enumerate(MARKS, 1))
    with pytest.raises(Question) as asked:
        read_table(write(text))
    answer, table = asked.value.offers[0]
    assert (answer, table.values.tolist()) == ({"header": True, "columns": "2-4"}, MARKS)


def test_a_header_of_flags_names_no_column(write):
    table = read_table(write(f"0,1,1\n{NAMED}"), ReadOptions(header=True, columns="3"))
    assert (table.values.tolist(), table.columns) == ([[12], [9.5], [17.5]], None)
    assert table.notes == ("Set aside line 1, a title: '0,1,1'.",)


def test_years_that_repeat_may_still_be_tables_side_by_side(write):
    with pytest.raises(Question, match="side by side"):
        read_table(write("2020,2021,2020,2021\n" + lines(COUNTS)), ReadOptions(header=True))


@pytest.mark.parametrize(
    "rows",
    [
        [[0, 0], [1, 1], [5, 4]],
        [[1, 1], [1.5, 2], [3, 4], [5, 7], [3.5, 5], [4.5, 5], [3.5, 4.5]],
        [[1, 1], [8, 8], [8, 9], [9, 8], [9, 9]],
        [[0, 0], *PLACES],
        [[0, 0, 0], *(np.array(MARKS) + 0.5).tolist()],
        [[1, 1, 1, 1], *COUNTS],
        [[1, 1, 1, 1], *np.random.default_rng(0).integers(0, 2, (40, 4)).tolist()],
    ],
)
def test_an_ordinary_first_point_is_not_asked_about(write, rows):
    assert read_table(write(lines(rows))).values.tolist() == rows


def test_plain_numbers_are_taken_as_they_are_where_nobody_can_be_asked(write):
    table = read_table(write("1,1\n" + lines(PLACES)), need=Need(trusting=True))
    assert table.values.tolist() == [[1, 1], *PLACES]
