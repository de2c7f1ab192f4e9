"""A column of numbers is set aside only where its heading and its values agree."""

import json
from pathlib import Path

import numpy as np
import pytest
from cures import cures_in

from kmtrace.tables import read_table
from kmtrace.tables.questions import Question

FILES = Path(__file__).parent / "files"
X, Y = [1.5, 2.25, 8.5, 9.75, 3.5, 7.25], [2.5, 1.5, 9.5, 7.25, 4.75, 0.5]


def table_with(heading, cells, others=(X, Y)):
    rows = (",".join(map(str, row)) for row in zip(cells, *others, strict=True))
    return "\n".join([f"{heading},height,width", *rows])


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("sorted-measure.csv", (45, 2)),
        ("small-counts.csv", (10, 2)),
        ("heading-word.csv", (5, 3)),
        ("summary-columns.csv", (6, 5)),
        ("report-hides.csv", (4, 2)),
        ("json.json", (3, 2)),
        ("slide-list.txt", (4, 2)),
        ("one-line.txt", (6, 1)),
    ],
)
def test_an_ordinary_file_gets_no_question(name, shape):
    assert read_table(str(FILES / name)).values.shape == shape


@pytest.mark.parametrize(
    ("name", "shape"),
    [("id-kept.csv", (10, 2)), ("bad-advice.data", (7, 3)), ("layout.txt", (6, 2))],
)
def test_the_first_offer_is_the_likely_table(name, shape):
    with pytest.raises(Question) as asked:
        read_table(str(FILES / name))
    assert asked.value.offers[0].table.values.shape == shape


@pytest.mark.parametrize(
    ("heading", "cells", "reason"),
    [
        ("CustomerID", [17, 4, 230, 8, 91, 12], "ids"),
        ("COUNTRYID", [1, 2, 3, 4, 5, 6], "ids"),
        ("Sample", [1, 2, 3, 4, 5, 6], "ids"),
        ("cluster", [0, 1, 2, 3, 4, 5], "ids"),
        ("class", [1, 1, 2, 2, 1, 2], "class labels"),
        ("Seed type", [3, 1, 2, 2, 1, 3], "class labels"),
        ("date", [20240101, 20240103, 20240111, 20240201, 20240301, 20240302], "dates"),
        ("Total", np.add(X, Y), "totals"),
        ("Avg_mark", (np.add(X, Y) / 2).round(1), "totals"),
    ],
)
def test_heading_and_values_agree(heading, cells, reason):
    table = read_table(table_with(heading, cells))
    assert table.values.T.tolist() == [X, Y]
    assert table.layout[0].reason == reason


@pytest.mark.parametrize("heading", ["class", "date", "no", "number", "type", "total", "index"])
def test_the_count_of_a_word_is_kept_and_named_whatever_the_word(heading):
    counts = [3, 0, 1, 5, 2], [0, 4, 2, 0, 7], [1, 1, 0, 6, 3]
    table = read_table(table_with(heading, counts[0], counts[1:]))
    assert table.values.T.tolist() == list(counts)
    assert table.layout[0].doubt.startswith("it is headed like")


def test_a_large_table_of_word_counts_gets_no_question():
    words = ["the", "number", "code", "id", "type", "class", "key", "date", *"abcdefgh"]
    counts = np.random.default_rng(0).poisson([60] + [0.7] * 15, (100, 16))
    rows = [words, *counts.tolist()]
    assert read_table("\n".join(",".join(map(str, row)) for row in rows)).width == 16


def test_damaged_json_is_refused_as_json(cli, write):
    path = write('// shrubs\n[{"x": 1}, {"x": 2}]')
    assert "JSON: Expecting value: line 1" in cli("kmeans", path, "-k", 1, status=2).stderr


@pytest.mark.parametrize("heading", ["id", "target", "Price index", "date"])
def test_fractions_rule_out_a_heading(heading):
    assert read_table(table_with(heading, Y[::-1])).width == 3


@pytest.mark.parametrize(
    "text",
    [
        "1,2.5,7\n2,3.5,1\n3,9.5,4\n4,1.5,2\n",
        "Plant,h,w\n1,2.5,7\n2,3.5,1\n3,9.5,4\n4,1.5,2\n",
        "a,b,c\n3,4,7\n10,2,12\n5,9,14\n8,1,9\n7,7,14\n",
        table_with("Zip code", [53703, 10001, 53703, 94110, 60614, 2139]),
    ],
)
def test_one_witness_alone_raises_a_question(text):
    with pytest.raises(Question) as asked:
        read_table(text)
    assert [offer.table.width for offer in asked.value.offers] == [2, 3]


def test_tables_side_by_side_are_offered_one_at_a_time():
    with pytest.raises(Question, match="side by side") as asked:
        read_table("name,x,y,name,x,y\nA,1,2,D,7,8\nB,3,4,E,9,1\nC,5,7,,,\nG,2,2,,,\n")
    found = [offer.table.values.tolist() for offer in asked.value.offers]
    assert found[:2] == [[[1, 2], [3, 4], [5, 7], [2, 2]], [[7, 8], [9, 1]]]


@pytest.mark.parametrize("separator", [" ", "\t", ","])
@pytest.mark.parametrize("caption", ["Table 1: Six shrubs", "Table 1. Shrubs", "Figure 2 Shrubs"])
def test_a_caption_right_under_a_table_is_set_aside(separator, caption):
    rows = [separator.join(map(str, row)) for row in zip("ABCDEF", X, Y, strict=True)]
    table = read_table("\n".join([*rows, caption]))
    assert table.values.T.tolist() == [X, Y]
    assert caption in table.notes[0]


def test_no_offer_reads_an_unknown_caption_as_a_point(cli, write):
    text = "\n".join(f"{name} {x} {y}" for name, x, y in zip("ABCDEF", X, Y, strict=True))
    message = cli("kmeans", write(f"{text}\nTabelle 1 Daten\n"), "-k", 2, status=2).stderr
    assert "line 7" in message
    assert not cures_in(message)


@pytest.mark.parametrize(
    "content",
    [
        [{"name": n, "x": x, "y": y} for n, x, y in zip("ABCDEF", X, Y, strict=True)],
        [{"name": n, "at": [x, y]} for n, x, y in zip("ABCDEF", X, Y, strict=True)],
        [["name", "x", "y"], *zip("ABCDEF", X, Y, strict=True)],
        {"points": list(zip(X, Y, "ABCDEF", strict=True))},
        {n: [x, y] for n, x, y in zip("ABCDEF", X, Y, strict=True)},
        {n: {"x": x, "y": y} for n, x, y in zip("ABCDEF", X, Y, strict=True)},
    ],
)
def test_json(write, content):
    table = read_table(write(json.dumps(content, indent=1), "points.json"))
    assert (table.values.T.tolist(), table.names) == ([X, Y], tuple("ABCDEF"))


def test_json_with_a_list_for_each_column_gets_a_question(write):
    with pytest.raises(Question) as asked:
        read_table(write(json.dumps({"height": X, "width": Y})))
    table = asked.value.offers[0].table
    assert (table.values.T.tolist(), table.columns) == ([X, Y], ("height", "width"))


@pytest.mark.parametrize(
    "text",
    [
        "Point 1: (2, 3)\nPoint 2: (4, 1)\n",
        "- Point 1 = (2, 3)\n- Point 2 = (4, 1)",
        "• Point 1: 2, 3\n• Point 2: 4, 1",
    ],
)
def test_a_list_from_a_slide(write, text):
    table = read_table(write(text))
    assert (table.values.tolist(), table.names) == ([[2, 3], [4, 1]], ("Point 1", "Point 2"))


def test_a_total_that_does_not_add_up_is_asked_about_under_numbered_rows():
    with pytest.raises(Question, match="totals or data"):
        read_table("id,q1,q2\n1,4,1\n2,1,3\n3,0,2\n4,7,7\nTotal,12,14\n")


def test_a_name_may_start_with_a_hash_and_have_spaces():
    assert read_table("A,1,2\n#1 fan,9,7\nB,3,4\n").names == ("A", "#1 fan", "B")


def test_scattered_ids_and_a_last_class_among_flags_are_asked_about():
    draw = np.random.default_rng(0)
    ids, flags = draw.permutation(4000)[:400] + 35_000, draw.integers(0, 2, (6, 400))
    columns = [ids, *draw.normal(size=(3, 400)).round(2), *flags, draw.integers(1, 3, 400)]
    rows = [[f"站{j}" for j in range(11)], *zip(*columns, strict=True)]
    with pytest.raises(Question) as asked:
        read_table("\n".join(",".join(map(str, row)) for row in rows))
    assert asked.value.offers[0].answer == {"columns": "2-10"}


def test_rs_row_names_beside_a_column_of_row_numbers_and_two_of_words():
    rows = [f'"{i}" {i} "aI" "M" {x} {y}' for i, (x, y) in enumerate(zip(X, Y, strict=True), 1)]
    table = read_table("\n".join(['"sample" "vowel" "speaker" "height" "width"', *rows]))
    assert (table.values.T.tolist(), table.columns) == ([X, Y], ("height", "width"))


def test_rising_ids_are_asked_about_even_if_one_repeats():
    ids = sorted([*range(40, 97, 3), 61])
    with pytest.raises(Question, match="column 1"):
        read_table("\n".join(f"{id} {id * 37 % 900} {id * id % 700}" for id in ids))
