"""One program's grade as a document and as JSON."""

from collections.abc import Iterator

from kmtrace.engine.trace import Json
from kmtrace.explain.document import Block, Paragraph, Section, Table, cells
from kmtrace.framework.catalogue import explanations_json, explanations_text
from kmtrace.programs.hw1.diagnosis import layout_notes
from kmtrace.programs.hw1.explaining import Outcome
from kmtrace.programs.hw1.grader import Grade
from kmtrace.words import count

ERROR_LINES = 8


def grade_document(grade: Grade, repeat: str | None) -> Iterator[Section]:
    """Yield the report on a program's grade: every test, the first failure and its cause.

    `repeat` is the command that shows the first failure again.
    """
    rows = [cells(o.case.name, o.status, o.case.purpose) for o in grade.outcomes]
    table = Table("", cells("test", "result", "input"), rows)
    if grade.unscored:
        title = "Not marked"
    elif grade.is_right:
        title = "Passed"
    else:
        title = "Failed"
    yield Section(title, score_in_words(grade), [table, *map(Paragraph, notes_on(grade))])
    if grade.unscored:
        outcome = grade.unscored[0]
        yield Section(
            f"Why '{outcome.case.name}' has no score", outcome.message, _error_blocks(outcome)
        )
    if (failure := grade.first_failure) is None:
        return
    if failure.status == "build-failed":
        yield Section("Not built", failure.message, _error_blocks(failure))
        return
    blocks = [Paragraph(input_in_words(failure)), *_error_blocks(failure)]
    if repeat:  # only a table's last column is wrapped, so the command can be pasted
        blocks.append(Table("", cells("to repeat it", ""), [cells(repeat, "")]))
    title = f"The smallest failing input: {failure.case.name}, flag {failure.flag}"
    yield Section(title, failure.message, blocks)
    if found := findings(grade):
        yield Section("The mistake", found[0].text, found[1:])


def score_in_words(grade: Grade) -> str:
    """Return a sentence that says how many tests passed, or why there is no mark."""
    total, unscored = len(grade.outcomes), len(grade.unscored)
    if not unscored:
        return f"{grade.passed} of {count(total, 'test')} passed."
    if unscored == total:
        return "No test could be judged, so there is no mark."
    return (
        f"{count(unscored, 'test')} of {total} could not be judged, so there is no mark yet. "
        f"Of the rest, {grade.passed} passed and {total - unscored - grade.passed} failed."
    )


def notes_on(grade: Grade) -> list[str]:
    """Return the notes on a graded program's output format, which do not affect its mark."""
    return layout_notes([seen for outcome in grade.outcomes for seen in outcome.listings])


def findings(grade: Grade) -> list[Paragraph]:
    """Return the paragraphs that name the known mistakes behind a program's failures."""
    statuses = {outcome.status for outcome in grade.outcomes}
    if "wrong" not in statuses and not grade.explanations:
        return []
    if grade.is_explained or not grade.explanations:
        work = (
            "what the program did, and never ends where it hung"
            if "timeout" in statuses
            else "all that the program printed"
        )
        return explanations_text(grade.explanations, work)
    work = "what it printed in several tests, but not all: something else is wrong too"
    return explanations_text(grade.explanations, work)


def input_in_words(outcome: Outcome) -> str:
    """Return a sentence that gives a test's input, or only describes it if it is large."""
    case = outcome.case
    if case.time_factor > 1:
        return f"The data is {case.purpose}, with threshold {case.threshold}."
    return f"Data: {case.data}; centroids: {case.centroids}; threshold: {case.threshold}."


def last_errors(outcome: Outcome) -> list[str]:
    """Return the last few lines that the program wrote to standard error in a test."""
    return outcome.errors.expandtabs(4).strip().splitlines()[-ERROR_LINES:]


def _error_blocks(outcome: Outcome) -> list[Block]:
    """Return a test's last error messages as a list of one table, or of none if it has none."""
    lines = [cells(line) for line in last_errors(outcome)]
    return [Table("", cells("its last messages"), lines)] if lines else []


def grade_json(grade: Grade, repeat: str | None) -> Json:
    """Return a program's grade as JSON data. `repeat` is the command for its first failure."""
    failure = grade.first_failure
    return {
        "correct": grade.is_right,
        **explanations_json(grade.explanations),
        "fully_explained": bool(grade.explanations) and grade.is_explained,
        "passed": grade.score,
        "total": len(grade.outcomes),
        "unscored": len(grade.unscored),
        "tests": [
            {"name": o.case.name, "status": o.status, "score": o.score, "message": o.message}
            for o in grade.outcomes
        ],
        "failure": _failure_json(failure, repeat) if failure else None,
        "notes": notes_on(grade),
    }


def _failure_json(failure: Outcome, repeat: str | None) -> Json:
    """Return a failed test as JSON data, with its input and the command that repeats it."""
    return {
        "test": failure.case.name,
        "flag": failure.flag,
        "input": input_in_words(failure),
        "command": repeat,
        "errors": last_errors(failure),
    }
