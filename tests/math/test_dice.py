"""Dice, against a plain listing of the outcomes, and their marking."""

from fractions import Fraction
from itertools import product
from math import comb, perm, prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sweeps import sweep

from kmtrace.errors import InputError
from kmtrace.explain.document import Highlight
from kmtrace.math import Dice, mark, solve

EVENTS = {
    "sum < 11": lambda r: sum(r) < 11,
    "the total is at least 8": lambda r: sum(r) >= 8,
    "sum is 7 or 11": lambda r: sum(r) in (7, 11),
    "sum is 2, 3, or 12": lambda r: sum(r) in (2, 3, 12),
    "sum = 4 or 5 or 9": lambda r: sum(r) in (4, 5, 9),
    "the sum is either 7 or 11": lambda r: sum(r) in (7, 11),
    "sum equals 4, 5 or 6": lambda r: sum(r) in (4, 5, 6),
    "sum is not 2, 3, or 12": lambda r: sum(r) not in (2, 3, 12),
    "sum is 5 or 6 or first is 1 or 2": lambda r: sum(r) in (5, 6) or r[0] in (1, 2),
    "sum is 9 or more": lambda r: sum(r) >= 9,
    "sum is at most 4 or at least 10": lambda r: not 4 < sum(r) < 10,
    "5 ≤ sum < 9": lambda r: 5 <= sum(r) < 9,
    "2 < first": lambda r: r[0] > 2,
    "sum between 5 and 9 and max = 4": lambda r: 5 <= sum(r) <= 9 and max(r) == 4,
    "sum is prime": lambda r: sum(r) in (2, 3, 5, 7, 11, 13, 17, 19),
    "sum is not divisible by 3": lambda r: sum(r) % 3 != 0,
    "even sum": lambda r: sum(r) % 2 == 0,
    "first or second is 4": lambda r: 4 in r[:2],
    "first and second are odd": lambda r: r[0] * r[1] % 2,
    "sum is not 7 or 11": lambda r: sum(r) not in (7, 11),
    "max <= 3": lambda r: max(r) <= 3,
    "min in {2, 4}": lambda r: min(r) in (2, 4),
    "difference = 2": lambda r: max(r) - min(r) == 2,
    "product is even": lambda r: prod(r) % 2 == 0,
    "first > last": lambda r: r[0] > r[-1],
    "d1 + 2 * d2 = 7": lambda r: r[0] + 2 * r[1] == 7,
    "at least one 4": lambda r: 4 in r,
    "exactly two threes": lambda r: r.count(3) == 2,
    "count(1) > count(2)": lambda r: r.count(1) > r.count(2),
    "no ones": lambda r: 1 not in r,
    "any die > 3": lambda r: max(r) > 3,
    "all odd": lambda r: all(face % 2 for face in r),
    "at most one even": lambda r: sum(face % 2 == 0 for face in r) <= 1,
    "all the same": lambda r: len(set(r)) == 1,
    "all different": lambda r: len(set(r)) == len(r),
    "not (sum = 7 or min = 1) and second is odd": lambda r: (
        not (sum(r) == 7 or min(r) == 1) and r[1] % 2
    ),
}
DICE = {"2d6": (6, 6), "3d4": (4, 4, 4), "2d4+d6": (4, 4, 6)}


def listed(dice, event, condition=lambda roll: True):
    rolls = list(filter(condition, product(*(range(1, sides + 1) for sides in DICE[dice]))))
    return Fraction(len(list(filter(event, rolls))), len(rolls)) if rolls else None


def probability(event, dice="2d6"):
    return Fraction(solve(Dice(event, dice)).answer.text)


@pytest.mark.parametrize("event", EVENTS)
def test_an_event_against_a_listing(event):
    for dice in DICE:
        assert probability(event, dice) == listed(dice, EVENTS[event])


@pytest.mark.parametrize(
    ("event", "faces"),
    [
        ("3 or 4", [3, 4]),
        ("a 1, a 2, or a 6", [1, 2, 6]),
        ("P(six)", [6]),
        ("not 6", [1, 2, 3, 4, 5]),
        ("at least 5", [5, 6]),
        ("3 or less", [1, 2, 3]),
    ],
)
def test_one_die_needs_no_subject_but_two_do(event, faces):
    assert probability(event, "d6") == Fraction(len(faces), 6)
    with pytest.raises(InputError, match="Say of what") as refusal:
        Dice(event)
    cures = str(refusal.value).split("'")[1::2]
    assert [probability(cure) * 36 for cure in cures] == [5, 18, 11, 9]


@pytest.mark.parametrize("dice", DICE)
@settings(max_examples=sweep(20))
@given(st.tuples(*[st.sampled_from(list(EVENTS))] * 3))
def test_joined_events_against_a_listing(dice, events):
    first, second, condition = map(EVENTS.get, events)
    expected = listed(dice, lambda roll: first(roll) or not second(roll), condition)
    typed = "P(({}) or not ({}) | {})".format(*events)
    if expected is None:
        with pytest.raises(InputError, match="never happens"):
            probability(typed, dice)
    else:
        assert probability(typed, dice) == expected


@pytest.mark.parametrize(("dice", "total"), [(10, 40), (100, 350)])
def test_a_sum_of_many_dice_against_inclusion_and_exclusion(dice, total):
    terms = range((total - dice) // 6 + 1)
    at_most = sum((-1) ** k * comb(dice, k) * comb(total - 6 * k, dice) for k in terms)
    problem = Dice(f"sum <= {total}", f"{dice}d6")
    assert probability(problem.event, problem.dice) == Fraction(at_most, 6**dice)
    assert mark(problem, solve(problem).answer.text).is_right


def test_other_measures_of_many_dice():
    assert probability("all different", "23d365") == Fraction(perm(365, 23), 365**23)
    assert probability("at least one 6", "1000d6") == 1 - Fraction(5, 6) ** 1000
    both = 1 - 2 * Fraction(5, 6) ** 100 + Fraction(4, 6) ** 100
    assert probability("max = 6 and min = 1", "100d6") == both


def test_the_warm_up_marks_the_grid_and_counts_the_complement():
    solution = solve(Dice("sum < 11"))
    assert solution.answer.text == "11/12"
    steps = {step.kind: step.section for step in solution.story.steps}
    unmarked = {
        (first, second)
        for first, row in enumerate(steps["grid"].blocks[0].rows, 1)
        for second, cell in enumerate(row[1:], 1)
        if Highlight.CHOSEN not in cell.mark
    }
    assert unmarked == {(5, 6), (6, 5), (6, 6)}
    assert steps["complement"].blocks[0].text == "ways to fail = 2 + 1 = 3"


@pytest.mark.parametrize(
    ("event", "answer", "status", "slips"),
    [
        ("sum < 11", "33/36", "right", []),
        ("sum < 11", "1 - 3/6²", "right", []),
        ("sum < 11", "0.9167", "right", []),
        ("sum < 11", "0.9168", "wrong", ["rounding"]),
        ("sum = 7", "0.2", "wrong", ["too-few-digits"]),
        ("sum < 11", "35/36", "wrong", ["strict-inequality"]),
        ("sum < 11", "0.083", "wrong", ["complement"]),
        ("sum < 11", "19/21", "wrong", ["unordered"]),
        ("sum = 7", "3/36", "wrong", ["unordered"]),
        ("sum = 7", "1/11", "wrong", ["equally-likely-sums"]),
        ("first = 6 or second = 6", "1/3", "wrong", ["overlap-counted-twice"]),
        ("sum = 8 given first = 3", "5/36", "wrong", ["condition-ignored"]),
        ("sum = 8 given first = 3", "1/36", "wrong", ["joint-for-conditional"]),
        ("sum = 8 given first = 3", "1/5", "wrong", ["condition-reversed"]),
        ("at least one 6", "1/3", "wrong", ["overlap-counted-twice"]),
        ("max >= 5", "2/3", "wrong", ["overlap-counted-twice"]),
        ("exactly one 6", "1/3", "wrong", []),
        ("sum = 7", "6/36 = 1/6", "right", []),
        ("sum = 7", "P = 0.167 ≈ 1/6", "right", []),
        ("sum = 7", "1 in 6", "right", []),
        ("sum = 7", "3 out of 36 = 1/12", "wrong", ["unordered"]),
        ("sum < 11", "1/2", "wrong", []),
    ],
)
def test_marking(event, answer, status, slips):
    verdict = mark(Dice(event), answer)
    assert (verdict.status, [slip.id for slip in verdict.slips]) == (status, slips)


def test_rounding_is_reported_and_zero_is_no_rounding():
    assert mark(Dice("sum < 11"), "0.9167").reason == "That is right to 4 decimal places."
    assert mark(Dice("all sixes", "9d6"), "0.0").status == "wrong"


@pytest.mark.parametrize(
    ("event", "dice", "reason"),
    [
        ("sum = 7 or doubles and max = 6", "2d6", "two ways"),
        ("one 6", "2d6", "'exactly 1' or 'at least 1'"),
        ("even", "2d6", "'sum is even'"),
        ("third = 1", "2d6", "no die 3"),
        ("no sevens", "2d6", "No die has a 7"),
        ("1 < 2", "2d6", "nothing about the dice"),
        ("sum <", "2d6", "stops short"),
        ("sum < eleventy", "2d6", "'eleventy' has no meaning"),
        ("not " * 11 + "doubles", "2d6", "nested too deeply"),
        ("sum > 1", "two", "Write the dice as"),
        ("sum > 1", "0d6", "1 to 1,000 dice"),
        ("sum > 1", "1000d20", "1,000 digits"),
        ("sum*" * 60 + "sum > 1", "20d1000", "too much to count"),
        ("sum*" * 30 + "sum is prime", "2d6", "tested for being prime"),
        ("first > second", "2d1000", "too much to count"),
    ],
)
def test_refusals(event, dice, reason):
    with pytest.raises(InputError, match=reason):
        solve(Dice(event, dice))


WORDS = "sum max first 1 6 sixes = < is not and or given ( ) all no even dice - * same in ,"


@settings(max_examples=sweep(400))
@given(st.text(max_size=12) | st.lists(st.sampled_from(WORDS.split()), max_size=6).map(" ".join))
def test_any_event_is_refused_or_has_a_probability(typed):
    try:
        assert 0 <= probability(typed) <= 1
    except InputError as refusal:
        assert str(refusal)


@pytest.mark.parametrize(
    ("event", "answer", "status"),
    [
        *(("sum = 7", answer, "right") for answer in ("0.16", "16.6%", "0.17")),
        *(("sum = 3", answer, "right") for answer in ("0.06", "0.05", "0.056")),  # 1/18
        ("sum = 3", "0.1", "wrong"),
        ("all odd", "0.24", "wrong"),  # nothing is cut off 0.25
    ],
)
def test_a_decimal_may_be_rounded_or_cut_off(event, answer, status):
    assert mark(Dice(event), answer).status == status


def test_a_probability_of_one_is_no_rounding():
    assert [mark(Dice("sum < 18", "3d6"), x).status for x in ("1", "0.99")] == ["wrong", "right"]


def test_one_die_needs_no_subject():
    assert probability("even", "d5") == Fraction(2, 5)


def test_an_answer_whose_parts_disagree_is_refused():
    with pytest.raises(InputError, match="not equal"):
        mark(Dice("sum = 7"), "6/36 = 1/5")


@pytest.mark.parametrize("event", ["sum of first and second is 7", "max of die 1 and die 2 = 3"])
def test_a_measure_of_named_dice_is_not_read_as_two_events(event):
    with pytest.raises(InputError, match="Write it with signs"):
        Dice(event, "3d6")
