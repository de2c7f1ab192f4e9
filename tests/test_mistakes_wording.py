"""What students and teachers are told about the known mistakes."""

import re

import pytest

from kmtrace.classroom.reports.statistics import Difficulties, statistics_sections
from kmtrace.framework.catalogue import (
    Mistake,
    explanations_by_hand,
    explanations_for_teacher,
    explanations_json,
    explanations_text,
)
from kmtrace.methods.hierarchy.sheet.mistakes import LINKAGE
from kmtrace.programs.all_mistakes import ANY_NUMBER, all_mistakes

KNOWN = all_mistakes()
ABOUT_CODE = r"<=|>=|\*\*|\w\.\w+\(|\b(np|numpy|scipy|java|python|doubles?|float|arrays?|print)\b"

ROUNDED = Mistake("r", "", "You seem to have rounded.", "Keep digits.", code_hint="Use double.")
SQUARED = Mistake("s", "", "You seem to have squared.", "Take the root.")
HALVED = Mistake("h", "", "You seem to have halved.", "Do not divide.")
NEGATED = Mistake("n", "", "You seem to have negated.", "Keep the sign.")


def linkages(*names):
    return [(mistake,) for mistake in LINKAGE.only(*(f"{n}-linkage" for n in names)).mistakes]


def test_every_message_is_one_sentence_to_the_student():
    for mistake in KNOWN:
        if mistake.method != ANY_NUMBER:
            assert re.fullmatch(r"You seem to have [^.]+\.", mistake.message), mistake.id


def test_no_advice_names_an_id():
    ids = {mistake.id for mistake in KNOWN if "-" in mistake.id}
    for mistake in KNOWN:
        words = re.findall(r"[\w-]+", f"{mistake.message} {mistake.hint} {mistake.code_hint}")
        assert ids.isdisjoint(words), mistake.id


def test_a_student_with_a_pencil_is_told_nothing_about_code():
    for mistake in KNOWN:
        if "check" in mistake.commands:
            assert not re.search(ABOUT_CODE, f"{mistake.message} {mistake.hint}", re.I), mistake.id


def test_a_programmer_gets_the_hint_for_code():
    (paragraph,) = explanations_text([(ROUNDED,)], "this output")
    assert paragraph.text == "You seem to have rounded. Use double."
    assert explanations_json([(ROUNDED,)], in_code=True)["mistakes"][0]["hint"] == "Use double."
    assert explanations_json([(ROUNDED,)])["mistakes"][0]["hint"] == "Keep digits."


@pytest.mark.parametrize(
    ("explanations", "said"),
    [
        ([], ""),
        ([(ROUNDED,)], "You seem to have rounded. Keep digits."),
        (
            [(ROUNDED, SQUARED)],
            "You seem to have rounded. Keep digits. You also seem to have squared. Take the root.",
        ),
        (
            [(ROUNDED,), (SQUARED,)],
            "More than one mistake would give this answer. You may have rounded. Keep digits. "
            "Or you may have squared. Take the root.",
        ),
        (
            [(ROUNDED, SQUARED), (ROUNDED, HALVED)],
            "You seem to have rounded. Keep digits. Something else is wrong too, and more than one "
            "mistake would explain it. You may have squared. Take the root. Or you may have "
            "halved. Do not divide.",
        ),
        (
            [(ROUNDED, SQUARED), (HALVED, NEGATED)],
            "More than one mistake would give this answer. You may have rounded, and also squared. "
            "Keep digits. Take the root. Or you may have halved, and also negated. Do not divide. "
            "Keep the sign.",
        ),
        ([(Mistake("x", "", "A digit is lost.", "Keep it."),)], "A digit is lost. Keep it."),
    ],
)
def test_what_a_student_is_told(explanations, said):
    assert explanations_by_hand(explanations) == said


def test_a_long_list_of_explanations_is_cut_short_and_says_so():
    explanations = [(ROUNDED,), (SQUARED,), (HALVED,), (NEGATED,)]
    said = explanations_by_hand(explanations)
    assert "negated" not in said
    assert "If you did none of these" in said
    assert explanations_for_teacher(explanations) == (
        "May have rounded. Or may have squared. Or may have halved. "
        "1 other explanation would fit too."
    )


def test_several_other_linkages_are_one_mistake():
    said = explanations_by_hand(linkages("single", "average", "centroid", "ward"))
    assert said.startswith("You seem to have used the wrong linkage")
    assert said.count(".") == 2
    assert "used single linkage" in explanations_by_hand(linkages("single"))


def test_mistakes_that_read_the_same_share_a_row_of_the_class_statistics():
    ada, bo = Difficulties(), Difficulties()
    ada.note_mistake(linkages("single", "average"))
    ada.note_mistake(linkages("single", "ward"))
    bo.note_mistake(linkages("average", "ward"))
    (section,) = statistics_sections([ada, bo], "step")
    assert [[cell.text for cell in row] for row in section.blocks[0].rows] == [
        ["2", "Seems to have used the wrong linkage for the distance between two clusters."]
    ]
