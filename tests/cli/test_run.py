"""`kmtrace run` stands in for `java HW1`."""

import numpy as np
import pytest
from sklearn.cluster import KMeans

from kmtrace.programs.hw1.printing import java_format

SAMPLES = [
    *(("words0", "initCentroids0", f"output0_{flag}", flag) for flag in (1, 2, 3)),
    *(("words1", "initCentroids1", f"output1_{flag}", flag) for flag in (1, 2, 3)),
    *(("orphans2_words", "orphans2_cent", f"orphans2_output_{flag}", flag) for flag in (2, 3)),
]


@pytest.mark.parametrize(("data", "centroids", "output", "flag"), SAMPLES)
def test_the_courses_outputs_byte_for_byte(cli, course, data, centroids, output, flag):
    data, centroids, output = (course / "cs540" / f"{n}.txt" for n in (data, centroids, output))
    result = cli("run", data, centroids, "1e-4", flag)
    assert result.stdout_bytes == output.read_bytes()
    assert result.stderr == ""


@pytest.mark.parametrize(
    ("flag", "output"),
    [(1, "1.667\n10.000\n"), (2, "0\n0\n0\n1\n"), (3, "38.000\n26.500\n4.667\n4.667\n")],
)
def test_each_flag(cli, write, flag, output):
    assert cli("run", write("0\n2\n3\n10\n"), "[0 3]", "0.0001", flag).output == output


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.0625, "0.063"), (1.0005, "1.001"), (-0.0625, "-0.063"), (-1e-4, "-0.000"), (0.0, "0.000")],
)
def test_rounding_is_javas(value, text):
    assert java_format(value) == text


def test_a_mean_is_rounded_from_its_exact_value(cli):
    assert (0.014 + 0.015) / 2 < 0.0145  # in doubles
    assert cli("run", "[0.014 0.015]", "[1]", 0, 1).stdout == "0.015\n"


def test_the_largest_size_that_the_course_tests(cli, tmp_path):
    draw = np.random.default_rng(0)
    points = (draw.normal(size=(10, 200))[draw.integers(10, size=10_000)] * 0.3).round(6)
    points = (points + draw.normal(size=points.shape)).round(6)
    for name, table in (("data", points), ("start", points[:10])):
        np.savetxt(tmp_path / name, table, fmt="%.6f", delimiter=",")
    result = cli("run", tmp_path / "data", tmp_path / "start", 0, 2)
    expected = KMeans(10, init=points[:10], n_init=1, tol=0).fit(points).labels_
    assert result.stdout.split() == list(map(str, expected))


def test_what_was_set_aside_goes_to_standard_error(cli):
    result = cli("run", "-", "(0,0)", 0, 1, stdin="name;x;y\nA;1,5;2\nB;2,5;4\n")
    assert result.stdout == "2.000,3.000\n"
    assert "standard input: 2 rows × 2 columns (x and y)" in result.stderr


def test_the_centroids_width_tells_row_numbers_from_a_coordinate(cli, write):
    data = write("1,10\n2,10\n3,10\n4,10\n5,20\n")
    assert cli("run", data, "(0,0)", 0, 1).output == "3.000,12.000\n"
    assert cli("run", data, "[0]", 0, 1).stdout == "12.000\n"


def test_centroid_columns_are_matched_by_heading(cli, write):
    data, start = write("x,y\n0,9\n9,0\n"), write("y,x\n9,0\n0,9\n", "start.csv")
    assert cli("run", data, start, 0, 2).stdout == "0\n1\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("[1 2]", "[1]", "abc", 1), "'THRESHOLD': 'abc'"),
        (("[1 2]", "[1]", "-1", 1), "'THRESHOLD': '-1'"),
        (("[1 2]", "[1]", "nan", 1), "'THRESHOLD': 'nan'"),
        (("[1 2]", "[1]", 0, 4), "FLAG must be 1"),
        (("[1 2]", "[1]", 0), "Missing argument 'FLAG'"),
        (("[1 2]", "(1,2)", 0, 1), "'[1 2]' has 1 number in each row, but '(1,2)' has 2"),
        (("[0 0 5 5]", "[0 5 9]", 0, 1), "2 distinct points, too few for 3 centroids"),
        (("-", "-", 0, 1), "Only one table can come from standard input"),
    ],
)
def test_bad_arguments(cli, arguments, message):
    result = cli("run", *arguments, status=2)
    assert message in result.stderr
    assert result.stdout == ""
