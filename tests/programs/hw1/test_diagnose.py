"""Outputs come from hw1_program.py, which shares no code with the catalogue."""

import json
import random

import pytest
from hw1_program import outputs
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sweeps import sweep

from kmtrace import trace_kmeans
from kmtrace.programs.hw1.diagnosis import diagnose
from kmtrace.programs.hw1.outputs import read_listing

LINE = ("[0 2 3 10]", "[0 3]", "1e-4")  # distortions 38, 53/2, 14/3, 14/3
ORPHAN = ("[0 1 10 13]", "[0 11 100]", "1e-4")


def column(*numbers):
    return [[number] for number in numbers]


def diagnosed(points, centroids, threshold, texts):
    listings = [read_listing(text, flag, len(points[0]), "it") for flag, text in texts.items()]
    return diagnose(trace_kmeans(points, centroids, threshold=threshold), listings).to_dict()


def planted(points, centroids, *bugs, flags=(1, 2, 3), threshold=1e-4):
    texts = outputs(points, centroids, threshold, set(bugs))
    return diagnosed(points, centroids, threshold, {flag: texts[flag] for flag in flags})


@st.composite
def problems(draw):
    """Tenths on a small grid, where ties and orphans are common and doubles are not exact."""
    unit = draw(st.sampled_from([lambda n: n, lambda n: n / 10, lambda n: n * 0.1]))
    width = draw(st.integers(1, 3))
    row = st.tuples(*[st.integers(-6, 6).map(unit)] * width)
    points = draw(st.lists(row, min_size=2, max_size=12))
    centroids = draw(st.lists(row, min_size=1, max_size=4))
    assume(len(set(points)) >= len(centroids))
    return points, centroids, draw(st.sampled_from([1e-4, 0.25, 0.5]))


@settings(max_examples=sweep(250))
@given(problems())
def test_a_right_program_is_never_marked_wrong(problem):
    found = diagnosed(*problem, outputs(*problem))
    assert found["correct"]
    assert found["mistakes"] == []


def test_a_tie_that_doubles_decide_differently_is_right():
    found = planted(column(0.1, 0.2, 0.3), column(0.1, 0.3), flags=[2])
    assert outputs(column(0.1, 0.2, 0.3), column(0.1, 0.3), 1e-4)[2] == "0\n1\n1\n"
    assert found["correct"]
    assert "floating-point" in found["notes"][0]


def test_a_tie_between_whole_numbers_must_go_to_the_smaller_id():
    found = planted(column(0, 2, 4, 7), column(0, 4), "tie-to-larger-id")
    assert found["explanations"] == [["tie-to-larger-id"]]
    assert (found["first_difference"]["iteration"], found["first_difference"]["step"]) == (1, 1)


def test_too_many_close_calls_leave_it_undecided():
    points = [[0.2, y / 10] for y in range(20)] + [[0.1, 0], [0.3, 0]]
    found = diagnosed(points, [[0.1, 0], [0.3, 0]], 1e-4, {3: "1.234\n1.234\n"})
    assert (found["verdict"], found["mistakes"]) == ("undecided", [])


def test_two_mistakes_combine():
    found = planted(
        column(0, 1, 10, 13), column(0, 11, 100), "orphan-becomes-nan", "distortion-averaged"
    )
    assert found["explanations"] == [["orphan-becomes-nan", "distortion-averaged"]]


def test_when_several_fit_all_are_given():
    found = planted(column(5, 6, 10, 13), column(5, 11, 100), "orphan-left-in-place", flags=[2])
    assert {"orphan-left-in-place", "orphan-becomes-nan"} <= {m["id"] for m in found["mistakes"]}


def test_an_unknown_mistake_still_shows_the_first_difference(cli):
    found = json.loads(
        cli(
            "diagnose", *LINE, "--output3", "[38 26.5 5.111 4.667]", "--format", "json", status=1
        ).stdout
    )
    assert found["mistakes"] == []
    assert found["first_difference"] == {
        "iteration": 3,
        "step": 6,
        "message": "The distortion of iteration 3 is 5.111, but should be 4.667.",
    }


def test_nan_that_no_mistake_explains(cli):
    arguments = ["orphan", "orphan-centroids", "1e-4", "--output1", "[NaN,3.5 7.5,7.5 8,4.5]"]
    shown = cli("diagnose", *arguments, status=1).stdout
    assert "The 1st centroid (c0) is (NaN, 3.500), but should be (1.000, 3.500)" in shown
    assert "none of them gives this output" in shown


def test_a_later_mistake_is_located_from_the_final_centroids_alone():
    found = planted(column(0, 4, 12, 13, 14), column(3, 24, 1), "orphan-becomes-nan", flags=[1])
    assert found["first_difference"]["iteration"] == 2


def test_many_dimensions():
    draw = random.Random(1)
    points = [[round(draw.gauss(0, 1), 4) for _ in range(20)] for _ in range(150)]
    found = planted(points, [*points[:2], [50] * 20], "orphan-shares-array")
    assert found["explanations"] == [["orphan-shares-array"]]


@pytest.mark.parametrize(
    "text",
    [
        "38.000\n26.500\n4.666\n4.667\n",
        "\ufeff38.000\r\n26.500\r\n4.667\r\n4.667\r\n\r\n",
        "38.000\r\n26.500\r\n4.667\r\n4.667\r\n".encode("utf-16"),
        "38,000\n26,500\n4,667\n4,667",
        "38.0\n26.5\n4.666666666666667\n4.666666666666667\n",
    ],
)
def test_right_numbers_as_people_save_them(cli, write, text):
    assert cli("diagnose", *LINE, "--output3", write(text)).stdout.startswith("Right")


def test_whole_coordinates_are_not_taken_for_a_decimal_comma():
    assert read_listing("1,500\n", 1, 2, "it").rows.tolist() == [[1, 500]]
    assert read_listing("1,500,-2,250\n", 1, 2, "it").rows.tolist() == [[1.5, -2.25]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("Iteration 1\n38.000\n", "Line 1"), ("", "nothing in"), ("1.0,2.0\n", "has 2 numbers")],
)
def test_what_is_not_an_output_is_refused(cli, write, text, cause):
    assert cause in cli("diagnose", *LINE, "--output3", write(text), status=2).stderr


def test_an_output_is_needed_and_is_never_overwritten(cli, write):
    assert "--output1" in cli("diagnose", *LINE, status=2).stderr
    path = write("38.000\n")
    assert "overwrite" in cli("diagnose", *LINE, "--output3", path, "-o", path, status=2).stderr


def test_the_report(cli, golden):
    shown = cli("diagnose", *ORPHAN, "--output1", "-", stdin="0.500\n11.500\nNaN\n", status=1)
    assert shown.stdout == golden("txt")


def test_the_tui_opens_at_the_wrong_step(cli, monkeypatch):
    opened = []
    monkeypatch.setattr("kmtrace.cli.diagnose.replay_trace", lambda *given: opened.append(given))
    cli("diagnose", *ORPHAN, "--output1", "[0.5 11.5 NaN]", "--tui", status=1)
    ((trace, position, note),) = opened
    assert trace[position].kind == "orphan"
    assert "You seem to have divided 0 by 0" in note


def test_the_courses_sample_is_right(cli, course):
    files = course / "cs540"
    printed = [word for n in "123" for word in (f"--output{n}", files / f"output0_{n}.txt")]
    shown = cli("diagnose", files / "words0.txt", files / "initCentroids0.txt", "1e-4", *printed)
    assert shown.stdout.startswith("Right")
