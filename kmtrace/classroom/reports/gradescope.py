"""Gradescope's results.json. Every output is plain text, or the site would read it as HTML.

The format has no state for "not marked yet". It does let a test have no score, as information
only, and the results then need no total. That is how work is left for a person here. See "Test
case status" in https://github.com/gradescope/autograder_samples/blob/master/docs/specs.md.
"""

from collections.abc import Iterable

from kmtrace.engine.trace import Json

FOR_A_PERSON = "needs-a-person"  # the tag of a test that has no score
NOT_A_MARK = (
    "A person must look at this submission. Any total that Gradescope shows for it is not your "
    "mark, since it leaves out what was not marked. Please tell the course staff."
)


def gradescope_test(name: str, score: float | None, out_of: float, output: str) -> Json:
    """Return one test of Gradescope's results.json.

    With a score of None it is left for a person: neither passed nor failed.
    """
    text = {"output": output, "output_format": "text"}
    if score is None:
        return {"name": f"{name} (not marked)", **text, "tags": [FOR_A_PERSON]}
    status = "passed" if score == out_of else "failed"
    return {"name": name, "score": score, "max_score": out_of, "status": status, **text}


def gradescope_results(score: float | None, output: str, tests: Iterable[Json] = ()) -> Json:
    """Return the whole of Gradescope's results.json.

    It has no total if the score is None, or if a test has no score.
    """
    tests = list(tests)
    if score is not None and all("score" in test for test in tests):
        return {"score": score, "output": output, "output_format": "text", "tests": tests}
    if all("score" in test for test in tests):  # results with no total must have a test
        tests.append(gradescope_test("The submission", None, 0, output))
    return {"output": f"{NOT_A_MARK}\n\n{output}", "output_format": "text", "tests": tests}


def left_for_a_person(why: str) -> Json:
    """Return Gradescope's results.json, with no score, for work that a person must mark."""
    return gradescope_results(None, why)
