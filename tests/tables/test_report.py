"""What was read is shown beside the result, and recorded in pages and JSON."""

import json
from pathlib import Path

import pytest

FILES = Path(__file__).parent / "files"
HIDES = FILES / "report-hides.csv"


def test_a_plain_table_takes_one_line_after_the_result(cli, write):
    path = write("town,x,y\nOslo,1.5,2\nBonn,3,4\nRome,9,7\n")
    result = cli("kmeans", path, "-k", 2)
    line = f"Read {path}: 3 rows × 2 columns (x and y), starting with Oslo at (1.5, 2).\n"
    assert result.stderr == line
    assert result.output == result.stdout + line


def test_the_report_comes_before_an_error_in_the_work(cli):
    message = cli("kmeans", HIDES, "-k", 9, status=2).stderr
    assert message.index("set aside: class labels") < message.index("Error")


def test_every_unusual_column_of_a_wide_table_is_named(cli, write):
    headings = [f"m{j}" for j in range(40)] + [f"remark{j}" for j in range(20)] + ["target"]
    rows = [
        [(7 * i + j * j) % 11 + 0.5 for j in range(40)] + ["ok"] * 20 + [i / 7] for i in range(9)
    ]
    path = write("\n".join(",".join(map(str, row)) for row in [headings, *rows]))
    report = cli("kmeans", path, "-k", 2).stderr
    assert "1 (m0) to 40 (m39)" in report
    assert all(f"({heading})" in report for heading in headings[40:])
    assert "Column 61 (target) is used, though it is headed like class labels." in report


def test_a_doubtful_column_is_named_even_if_it_was_picked(cli):
    report = cli("kmeans", FILES / "id-kept.csv", "-k", 2, "--columns", "all").stderr
    assert "Column 1 (Plant) is used, though it numbers the rows." in report


@pytest.mark.parametrize("ending", ["md", "tex", "html"])
@pytest.mark.parametrize("command", ["kmeans", "solve"])
def test_a_page_records_it(cli, write, tmp_path, ending, command):
    exercise = write(f"kind = 'kmeans'\nk = 2\npoints = '{HIDES}'", "e.toml")
    page = tmp_path / f"page.{ending}"
    cli(command, *([HIDES, "-k", 2] if command == "kmeans" else [exercise]), "-o", page)
    assert "set aside: class labels" in page.read_text().partition("What was read")[2]


def test_json_records_it(cli):
    (read,) = json.loads(cli("hierarchy", HIDES, "--format", "json").stdout)["read"]
    assert (read["holds"], read["rows"], read["width"]) == ("points", 4, 2)
    assert [column["role"] for column in read["columns"]] == [
        "names",
        "coordinate",
        "coordinate",
        "set aside",
    ]
    assert read["columns"][3]["values"] == ["1", "1", "2"]


@pytest.mark.parametrize(
    ("encoding", "name"), [("gbk", "甲"), ("cp1250", "Łódź"), ("cp1251", "Омск")]
)
def test_an_assumed_encoding_is_named_with_its_option(cli, write, encoding, name):
    path = write(f"{name},1.5,2\nB,3,4\nC,9,7\n".encode(encoding))
    report = cli("kmeans", path, "-k", 2).stderr
    assert "cp1252" in report
    assert "--encoding" in report
    result = cli("kmeans", path, "-k", 2, "--encoding", encoding)
    assert name in result.stdout
    assert result.stderr.count("\n") == 1


@pytest.mark.parametrize("encoding", ["klingon", "ascii", "hex"])
def test_an_encoding_that_does_not_fit(cli, encoding):
    arguments = FILES / "encoding.csv", "-k", 2, "--encoding", encoding
    assert f"cannot be read as {encoding}" in cli("kmeans", *arguments, status=2).stderr


def test_a_column_that_could_list_all_pairs_says_so(cli):
    assert "--as distances" in cli("hierarchy", FILES / "condensed.csv").stderr
    assert "--as distances" not in cli("hierarchy", "[1 10 20]").stderr


@pytest.mark.parametrize(
    "text",
    [
        "Cluster,Sport,Money,Total\nA,4,1,5\nB,1,3,4\nTotal,5,4,9\n",
        ",Sport,Money,All\nA,4,1,5\nB,1,3,4\nAll,5,4,9\n",
        ",Sport,Money,n\nA,4,1,5\nB,1,3,4\nn,5,4,9\n",
    ],
)
def test_a_contingency_table_keeps_its_headings_and_loses_its_totals(cli, write, text):
    path, saved = write(text), write("", "run.kmtrace")
    found = json.loads(cli("score", "--contingency", path, "--format", "json").stdout)
    assert found["steps"][0]["contingency"] == [[4, 1], [1, 3]]
    assert found["result"]["purity"] == pytest.approx(7 / 9)
    shown = cli("score", "--contingency", path, "--save", saved).stdout
    for text in (shown, cli("solve", saved, "--questions").stdout):
        assert ["cluster", "Sport", "Money"] in [line.split()[:3] for line in text.splitlines()]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Cluster,A,B\n1,4,1\n2,1,3\n3,0,2\nTotal,5,7\n", ["--totals", "drop"]),
        ("Cluster,A,B,Total\n1,4,1,5\n2,1,3,5\n3,0,2,2\nTotal,5,6,11\n", ["--columns", "A,B"]),
        ("Cluster,A,B,Purity\n1,4,1,0.8\n2,1,3,0.75\n3,0,2,1\n", ["--columns", "2-3"]),
    ],
)
def test_a_contingency_table_with_a_slip_or_an_extra_column_needs_an_option(
    cli, write, text, options
):
    command = "score", "--contingency", write(text), "--format", "json"
    cli(*command, status=2)
    assert json.loads(cli(*command, *options).stdout)["result"]["purity"] == pytest.approx(9 / 11)


def test_the_first_point_keeps_all_the_digits_of_a_timestamp(cli, write):
    assert "with 1700000000.1." in cli("kmeans", write("t\n1700000000.1\n5\n"), "-k", 1).stderr


def test_a_bare_triangle_of_fractions_could_be_similarities(cli, write):
    assert "--as similarities" in cli("hierarchy", write(".9\n.2 .3\n")).stderr
