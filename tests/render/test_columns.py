"""Numbers and names in tables and lists."""

import re

import pytest

from kmtrace.explain import numbers
from kmtrace.explain.document import Section, Table, cells
from kmtrace.render.page.markdown import markdown_page
from kmtrace.render.page.tables import panels
from kmtrace.render.terminal import block_lines

COLUMN = ["5", "√13 ≈ 3.6056", "-120.5", "1,000", "3.8e-11"]
TABLE = Table("", cells("name", "value"), [cells("a", text) for text in COLUMN])


def test_the_points_line_up_in_a_terminal():
    assert [line.plain[9:] for line in block_lines(TABLE, 80)][2:] == [
        "      5",
        "√13 ≈ 3.6056",
        "   -120.5",
        "  1,000",
        "      3.8e-11",
    ]


def test_on_a_page_they_are_padded_to_the_longest_tail():
    (panel,) = panels(TABLE)
    padded = [row[1].text + panel.columns[1].padding(row[1]) for row in panel.rows]
    assert {len(re.fullmatch(r"(?:.* )?[-\d,]+(.*)", text)[1]) for text in padded} == {6}
    assert "| --- | --: |" in markdown_page([Section("", "", [TABLE])])


@pytest.mark.parametrize("text", ["(1, 2)", "1, 2", "3-4", "p1"])
def test_a_column_with_anything_else_is_left_alone(text):
    table = Table("", cells("x"), [cells("10.5"), cells(text)])
    assert [line.plain.strip() == line.plain[2:] for line in block_lines(table, 80)] == [True] * 4


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ([37, 43 / 3, 43 / 3], ["37", "14.3333", "14.3333"]),
        ([228704.9331, 68386.80096], ["228704.9", "68386.8"]),
        ([27859.9804, 27859.9811], ["27859.98", "27859.981"]),
    ],
)
def test_a_column_has_the_digits_that_tell_its_rows_apart(values, texts):
    assert numbers.column(values) == texts


def test_a_tiny_share_is_given_by_its_size(cli):
    shown = cli("gmm", "[1 2 8 9]", "--means", "[2 8]", "--sd", "[1 1]", "--max-iter", 0).stdout
    assert re.search(r"p0 +1 +1 \* +3.8e-11\n", shown)  # e to the power −24


@pytest.mark.parametrize(
    "command",
    [
        ("kmeans", "--start", "Korea, Rep.", "--start", "Peru"),
        ("hierarchy", "--cut", 2),
        ("pam", "--start", '"Korea, Rep.", Peru'),
        ("dbscan", "--eps", 2, "--min-points", 2),
    ],
    ids=lambda command: command[0],
)
def test_a_name_with_a_comma_is_set_off_in_lists(cli, write, command):
    table = write('name,x\n"Korea, Rep.",1\nJapan,2\nPeru,9\n')
    shown = cli(command[0], table, *command[1:]).stdout
    assert '"Korea, Rep.", Japan' in shown
    assert "Korea, Rep., Japan" not in shown


@pytest.mark.parametrize(
    "command",
    [
        ("kmeans", "-k", 2, "--init", "first"),
        ("hierarchy", "--linkage", "centroid"),
        ("score", "--labels", "[a a b b]"),
        ("gmm", "--responsibilities", "[1 0; 1 0; 0 1; 0 1]", "--max-iter", 1),
    ],
    ids=lambda command: command[0],
)
def test_centres_of_points_that_lie_close_together_are_told_apart(cli, command):
    shown = cli(command[0], "[43.0700010 43.0700012 43.0700030 43.0700034]", *command[1:]).stdout
    assert "43.0700011" in shown
    assert "43.0700032" in shown


def test_the_result_of_a_long_table_in_a_plane_has_its_centroids(cli, write):
    table = write("".join(f"{x}.5,{x % 2}.5\n" for x in [*range(50), *range(900, 950)]))
    result = cli("kmeans", table, "--centroids", "[0 0; 900 0]").stdout.partition("Result")[2]
    assert re.search(r"c0 +\(25, 1\) +50 .*\n +c1 +\(925, 1\) +50 ", result)
