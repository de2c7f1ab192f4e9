"""What is left for a person has no score in Gradescope's results, and no status."""

from kmtrace.classroom.reports.gradescope import (
    gradescope_results,
    gradescope_test,
    left_for_a_person,
)

MARKS = {"score", "max_score", "status"}


def test_marked_work_has_its_total_even_if_that_is_zero():
    results = gradescope_results(0, "None passed.", [gradescope_test("a", 0, 2, "")])
    assert (results["score"], results["output"]) == (0, "None passed.")
    assert [results["tests"][0][key] for key in sorted(MARKS)] == [2, 0, "failed"]


def test_one_test_with_no_score_takes_away_the_total_and_leaves_the_other_scores():
    tests = [gradescope_test("a", 2, 2, ""), gradescope_test("b", None, 3, "Not run.")]
    results = gradescope_results(2, "One passed.", tests)
    assert "score" not in results and results["output"].startswith("A person must look")
    assert [MARKS & set(test) for test in results["tests"]] == [MARKS, set()]


def test_a_whole_submission_can_be_left_for_a_person():
    results = left_for_a_person("It cannot be read.")
    (test,) = results["tests"]
    assert not MARKS & {*results, *test} and results["output"].endswith("It cannot be read.")
