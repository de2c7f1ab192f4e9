"""A damaged sheet, exercise or program output gives a mark or a clear error, never a crash."""

import random

import pytest
from click.testing import CliRunner
from sweeps import sweep

from kmtrace import InputError
from kmtrace.cli.main import main
from kmtrace.coursework import bundled_exercises, load_exercise, parse_exercise, work
from kmtrace.coursework.sheets.report import Report
from kmtrace.coursework.sheets.sheet import open_sheet
from kmtrace.coursework.sheets.template import answer_key

SCRAPS = [*'{}()[],;=#"\n -./:0', "9", "c9", "p1", "1e99", "nan", "√", "\0", "none", "[part 2]", ""]


def damaged(text, draw):
    for _ in range(draw.randint(1, 4)):
        at = draw.randrange(len(text))
        text = text[:at] + draw.choice(SCRAPS) + text[at + draw.choice([0, 1, 1, 5]) :]
    return text


@pytest.mark.parametrize(
    "name", ["orphan-cascade", "bad-start", "hw1-cities", "hw4-em", "collapse"]
)
def test_a_damaged_sheet(name):
    exercise, draw, verdicts = load_exercise(name), random.Random(0), set()
    key = "\n".join(line for line in answer_key(exercise).splitlines() if line and line[0] != "#")
    for _ in range(60):
        try:
            sheet = open_sheet(damaged(key, draw).encode(), "mine")
            report = Report(exercise, sheet, "me", reveal=True)
        except InputError as error:
            assert str(error).startswith("mine")
            continue
        assert list(report.document())
        verdicts.add(report.to_dict()["verdict"])
    assert {"wrong", "unreadable"} <= verdicts


@pytest.mark.parametrize("name", ["bad-start", "single-or-complete", "collapse"])
def test_a_damaged_exercise(name):
    text, draw, refused = bundled_exercises()[name].read_text("utf-8"), random.Random(0), 0
    for _ in range(cases := sweep(200, short=60)):
        try:
            exercise = parse_exercise(damaged(text[text.index("kind =") :], draw), "mine")
            assert all(list(work(part).document()) for part in exercise.parts)
        except InputError as error:
            assert str(error).startswith("mine")
            refused += 1
    assert cases / 2 < refused < cases


def test_a_damaged_output(write):
    draw, statuses = random.Random(0), set()
    for _ in range(40):
        output = write(damaged("38.000\n26.500\n4.667\n4.667\n", draw))
        arguments = ["diagnose", "[0 2 3 10]", "[0 3]", "1e-4", "--output3", output]
        statuses.add(CliRunner().invoke(main, arguments, catch_exceptions=False).exit_code)
    assert statuses == {0, 1, 2}


def marked(line):
    return Report(load_exercise("first-steps"), open_sheet(line.encode(), "mine"), "me")


@pytest.mark.parametrize("sign", ["#", "*"])
def test_a_key_with_a_sign_in_place_of_its_number_is_left_to_a_person(sign):
    line = f"iteration {sign}, distortion = 4"
    report = marked(f"{line}\niteration 1 stop = no")
    assert [row.text for row in report.strays] == [line]
    assert report.undecided_parts == [0]


@pytest.mark.parametrize("quotes", ['""', "“”"])
def test_empty_quotes_for_a_centroid_are_unreadable(quotes):
    report = marked(f"iteration 1 centroid c0 = {quotes}")
    assert [line.question.key for line in report.unsettled] == ["iteration 1 centroid c0"]
