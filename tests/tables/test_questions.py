"""Numbers that may measure nothing get a question, and each option that it names works."""

import numpy as np
import pytest
from cures import cures_in

from kmtrace.tables import read_table

RANDOM = np.random.default_rng(0)
X, Y = RANDOM.normal(size=(2, 30)).round(2)
AGES, SCORES = RANDOM.integers(18, 80, 30), RANDOM.integers(1, 6, (30, 3)).T
CLASSES, SORTED = RANDOM.integers(0, 3, 30), np.repeat([1, 2, 3], 10)
LONG = RANDOM.integers(10**6, 10**7, 30)


def csv(header, *columns, style="{}"):
    rows = (",".join(map(style.format, row)) for row in zip(*columns, strict=True))
    return "\n".join([header, *rows]).strip() + "\n"


ASKED = {  # the text, the column in doubt, and the width without it
    "classes last": (csv("", X, Y, CLASSES), "column 3", 2),
    "classes as numpy saves them": (csv("", X, Y, CLASSES, style="{:.18e}"), "column 3", 2),
    "classes under any heading": (csv("Wine,a,b", CLASSES, X, Y), "column 1 ('Wine')", 2),
    "classes under y": (csv("x1,x2,y", X, Y, 2 * (CLASSES > 0) - 1), "column 3 ('y')", 2),
    "codes of 2 and 4": (csv("", X, AGES, 2 + 2 * (CLASSES > 0)), "column 3", 2),
    "sorted classes in the middle": (csv("", X, SORTED, Y), "column 2", 2),
    "sorted classes beside scores": (csv("", *SCORES, SORTED), "column 4", 3),
    "classes under a longer heading": (csv("a,Cluster_raw,b", X, CLASSES, Y), "column 2", 2),
    "a few years": (csv("a,Jahr,b", X, 2020 + CLASSES, Y), "look like years", 2),
    "long ids": (csv("", LONG, X, AGES), "column 1", 2),
    "long ids last": (csv("", X, Y, LONG), "column 3", 2),
    "long ids under any heading": (csv("ref,a,b", LONG, X, Y), "column 1 ('ref')", 2),
    "ids from 101": (csv("", range(101, 131), AGES, Y), "column 1", 2),
    "shuffled ids": (csv("", RANDOM.permutation(30), X, Y), "column 1", 2),
    "rising ids": (csv("", range(40, 130, 3), AGES, AGES[::-1]), "column 1", 2),
    "R's X": (csv("X,height,width", range(1, 31), X, Y), "column 1 ('X')", 2),
    "ids and classes": (csv("", range(1, 31), CLASSES, X, Y), "column 2", 2),
    "codes under numbered headings": (csv("name,0,1,2", ["A"] * 30, X, Y, CLASSES), "column 4", 2),
    "units": (csv("a,b,c", X, [f"{age} years old" for age in AGES], Y), "column 2", 2),
    "ranges": (csv("a,b,c", X, [f"{age}-{age + 5}" for age in AGES], Y), "column 2", 2),
    "bounds": (csv("", X, Y, [f"<{age}" for age in AGES]), "column 3", 2),
    "errors": (csv("", X, [f"{y}±0.1" for y in Y], Y), "column 2", 2),
    "times": (csv("a,lap,c", X, [f"{age}:30" for age in AGES], Y), "column 2", 2),
    "money": (csv("a,b,c", X, [f"USD {age}" for age in AGES], Y), "column 2", 2),
    "money with commas": (csv("a,b,c", X, [f'"R$ {age},50"' for age in AGES], Y), "column 2", 2),
    "a measure first": (csv("", [f"{x}m" for x in X], AGES, Y), "column 1", 2),
}

NOT_ASKED = {
    "scores": csv("", *SCORES),
    "scores and an age": csv("q1,q2,q3,age", *SCORES, AGES),
    "yes and no": csv("", *(SCORES > 2).astype(int)),
    "a count among measurements": csv("a,children,b", X, CLASSES, Y),
    "a sorted column amid yes and no": csv("", SCORES[0] % 2, SORTED // 3, SCORES[1] % 2),
    "several flags at the edge": csv("a,b,c,d,e", X, Y, AGES, SCORES[0] % 2, SCORES[1] % 2),
    "a class word over measurements": csv("a,class_size,b", X, AGES // 5 + 20, Y),
    "many years": csv("a,born,b", X, 2020 - AGES, Y),
    "a large amount": csv("population,a,b", LONG // (1 + 20 * CLASSES), X, Y),
    "large coordinates": csv("", LONG, LONG[::-1]),
    "a series": csv("x,y", range(30), Y),
    "pencil and paper": "1,1\n1,2\n1,3\n2,7\n2,8\n2,9\n",
    "a first point of 0,1": "0,1\n2,3\n8,7\n9,9\n1,1\n",
    "a first point of 1,2": "1,2\n22,20\n25,80\n30,61\n28,77\n",
}


@pytest.mark.parametrize("kind", ASKED)
def test_a_doubtful_column(cli, write, kind):
    text, column, width = ASKED[kind]
    command = "kmeans", write(text), "-k", 2, "--steps", "none"
    message = cli(*command, status=2).stderr
    assert column in message
    first, *others = cures_in(message)
    assert f"30 rows × {width} columns" in cli(*command, *first).stderr
    for cure in others:
        cli(*command, *cure)


@pytest.mark.parametrize("kind", NOT_ASKED)
def test_ordinary_whole_numbers(write, kind):
    text = NOT_ASKED[kind]
    values = np.loadtxt(text.splitlines(), delimiter=",", skiprows=int(text[0].isalpha()))
    assert read_table(write(text)).values.tolist() == values.tolist()


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("0,1,2\n" + csv("", AGES, AGES[::-1], AGES + 1), "30 rows × 3"),
        ("30,2\n" + csv("", X, Y), "30 rows × 2"),
        (csv("", *zip(X, Y, strict=True)), "30 rows × 2"),
        ("point,A,B,C,D\nx,1,2,8,9\ny,2,1,9,7\n", "4 rows × 2"),
        ("Marks\n\nx1 1 2 8\nx2 2 1 9\n", "3 rows × 2"),
        ("a,b,c\n1.5,2,\n3,4,\n5,7.5,1\n9,1,\n2,2,8\n", "2 rows × 3"),
        ("a,b,c\n1.5,2,?\n3,?,1\n5,7.5,?\n", "3 rows × 1"),
        ("a,b\n1.5,2\n3,oops\n5,7.5\n", "3 rows × 1"),
        ("Survey 2024\n\nA 1.5\nB 2\nC 7\n", "3 rows × 1"),
        ("x = [2 2 8 5];\ny = [10 5 4 8];\n", "4 rows × 2"),
        ("i 1 2 3 4\nx1 2 2 8 5\nx2 10 5 4 8\n", "4 rows × 2"),
        ("4 2\n1.5 2\n3 4.1\n5.2 9\n1.1 1\n", "4 rows × 2"),
        ("A 2, 10\nB 2, 5\nC 8, 4\n", "3 rows × 1"),
        ("A,80,70\nB,65,75\nC,90,85\nD,55,60\nYht,290,290\nKa,72.5,72.5\n", "4 rows × 2"),
        ("1,5\n2b,4\n3,3\n", "3 rows × 1"),
    ],
)
def test_the_other_cures(cli, write, text, size):
    command = "kmeans", write(text), "-k", 1, "--steps", "none"
    first, *others = cures_in(cli(*command, status=2).stderr)
    assert size in cli(*command, *first).stderr
    for cure in others:
        cli(*command, *cure)


def test_one_number_in_an_empty_column_of_thousands_of_rows_is_not_lost(cli, write):
    rows = [f"p{i},{i}.5,{i % 7}.5," for i in range(3000)]
    rows[1501] = "p,1.5,2.5,77"
    message = cli("kmeans", write("\n".join(rows)), "-k", 1, status=2).stderr
    assert "line 1502, column 4: it holds 77" in message


def test_a_few_small_values_beside_measurements_are_used_but_named(cli, write):
    text = csv("a,kids,b,c,d,plan,left", X, CLASSES, Y, AGES, X * Y, *(SCORES[:2] % 2))
    report = " ".join(cli("kmeans", write(text), "-k", 2).stderr.split())
    assert "30 rows × 7 columns" in report
    assert "Column 2 (kids) is used, though it has only 3 values" in report
    assert "Columns 6 (plan) and 7 (left) are used, though each has only 2 values" in report


def test_flags_that_outnumber_the_measurements_are_named_too(write):
    table = read_table(write(csv("a,b,c,d", X, *(SCORES % 2))))
    assert [bool(column.doubt) for column in table.layout] == [False, True, True, True]


@pytest.mark.parametrize("kind", ["scores", "yes and no"])
def test_a_table_of_small_values_alone_is_reported_in_one_line(write, kind):
    assert read_table(write(NOT_ASKED[kind])).reading.is_plain


def test_a_column_of_age_bands_is_text(write):
    table = read_table(write(csv("a,b,age", X, Y, ["< 25", "25 - 40", "> 40"] * 10)))
    assert (table.width, table.layout[2].role) == (2, "set aside")


def test_a_rating_of_average_is_no_totals_row(write):
    table = read_table(write(csv("a,b,rating", X, Y, ["Average", "Good", "Poor"] * 10)))
    assert table.values.tolist() == np.column_stack([X, Y]).tolist()


def test_a_cell_of_200_000_characters(cli, write):
    message = cli("kmeans", write(f'a,b\n"{"x" * 200_000}",1\nq,2\n'), "-k", 1, status=2).stderr
    assert "has a cell of over" in message


@pytest.mark.parametrize(
    "rows", ["2.5,3.5\n4.1,7.0\n", "2.0,3.0\n", "0,0\n1,1\n0,2\n" * 20], ids=len
)
def test_the_header_that_pandas_writes_is_never_taken_for_a_point(cli, write, rows):
    table, size = write(f"0,1\n{rows}"), rows.count("\n")
    assert "--header" in cli("kmeans", table, "-k", 1, status=2).stderr
    assert f" {size} row" in cli("kmeans", table, "-k", 1, "--header").stderr
    assert f" {size + 1} rows" in cli("kmeans", table, "-k", 1, "--no-header").stderr
