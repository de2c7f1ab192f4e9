"""One program's grade as a document and as JSON."""

from collections.abc import Iterator

from kmtrace.engine.trace import Json
from kmtrace.explain.document import Block, Paragraph, Section, Table, cells
from kmtrace.framework.catalogue import explanations_json, explanations_text
from kmtrace.programs.hw1.diagnosis import layout_notes
from kmtrace.programs.hw1.explaining import Outcome
from kmtrace.programs.hw1.grader import Grade
from kmtrace.programs.hw1.outputs import NOUNS
from kmtrace.words import count, listing

ERROR_LINES = 8
RESULTS = {  # a test's status in words, where the status alone would not be clear
    "wrong": "wrong numbers",
    "unreadable": "unreadable output",
    "crash": "crashed",
    "timeout": "out of time",
    "flood": "too much output",
    "memory": "too much memory",
    "processes": "too many processes",
    "disk": "too much written to disk",
    "build-failed": "not built",
    "not-run": "not run",
    "not-started": "not started",
}
ADVICE = {  # what to try after a test with this status
    "crash": "Run the program on this input yourself, and find the line where it fails.",
    "timeout": "Look for a loop that never ends, or for work that is repeated without need.",
    "flood": "Look for a print statement in a loop that never ends.",
    "memory": "Look for a list that keeps growing, or an array that is larger than it needs to be.",
    "processes": "HW1 needs only one process, and no threads of its own.",
    "disk": "HW1 needs to write no files: print the results.",
    "build-failed": "Build it yourself to see all the errors, and fix the first one first.",
}


def grade_document(grade: Grade, repeat: str | None) -> Iterator[Section]:
    """Yield the report on a program's grade: every test, the first failure and its cause.

    `repeat` is the command that shows the first failure again.
    """
    rows = [
        cells(o.case.name, RESULTS.get(o.status, o.status), o.case.purpose) for o in grade.outcomes
    ]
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
            f"Why the test '{outcome.case.name}' has no score",
            outcome.message,
            _error_blocks(outcome),
        )
    if (failure := grade.first_failure) is None:
        return
    if failure.status == "build-failed":
        yield Section("Not built", " ".join(failure_in_words(failure)), _error_blocks(failure))
        return
    given, *what_happened = failure_in_words(failure)
    blocks = [Paragraph(" ".join(what_happened)), *_error_blocks(failure)]
    if repeat:  # only a table's last column is wrapped, so the command can be pasted
        blocks.append(Table("", cells("to run this test yourself", ""), [cells(repeat, "")]))
    yield Section(f"The smallest test that failed: {failure.case.name}", given, blocks)
    if found := findings(grade):
        title = "The likely cause" if grade.explanations else "No cause was found"
        yield Section(title, found[0].text, found[1:])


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
    found = explanations_text(grade.explanations, "these results")
    if not grade.explanations:
        closing = "Work through the smallest failed test by hand, and compare it with your program."
    elif not grade.is_explained:
        closing = "That explains several tests, but not all, so something else is wrong too."
    else:
        closing = "That explains all the numbers that your program printed."
    return [*found, Paragraph(closing)]


def failure_in_words(outcome: Outcome) -> list[str]:
    """Return sentences on a test that did not pass: its input, what happened, and what to try.

    The input is left out if the program was not run on it.
    """
    was_run = outcome.status not in ("build-failed", "not-run", "not-started")
    given = input_in_words(outcome) if was_run else ""
    return list(filter(None, [given, outcome.message, ADVICE.get(outcome.status)]))


def input_in_words(outcome: Outcome) -> str:
    """Return a sentence that gives a test's input, or only describes it if it is large."""
    case = outcome.case
    if case.time_factor > 1:
        tables = [case.purpose]
    else:
        centroids = "centroids" if " " in case.centroids else "centroid"
        tables = [
            f"the points {_rows_in_words(case.data)}",
            f"the starting {centroids} {_rows_in_words(case.centroids)}",
        ]
    flag = f"flag {outcome.flag} (print the {NOUNS[outcome.flag]}s)"
    return f"The program was given {listing([*tables, f'the threshold {case.threshold}', flag])}."


def _rows_in_words(rows: str) -> str:
    """Return a test's rows as a list in brackets: '[0, 2, 3]' or '[(1, 2), (3, 4)]'."""
    texts = (f"({row.replace(',', ', ')})" if "," in row else row for row in rows.split())
    return f"[{', '.join(texts)}]"


def last_errors(outcome: Outcome) -> list[str]:
    """Return the last few lines that the program wrote to standard error in a test."""
    return outcome.errors.expandtabs(4).strip().splitlines()[-ERROR_LINES:]


def _error_blocks(outcome: Outcome) -> list[Block]:
    """Return a test's last error messages as a list of one table, or of none if it has none."""
    lines = [cells(line) for line in last_errors(outcome)]
    return [Table("", cells("the last error messages"), lines)] if lines else []


def grade_json(grade: Grade, repeat: str | None) -> Json:
    """Return a program's grade as JSON data. `repeat` is the command for its first failure."""
    failure = grade.first_failure
    return {
        "correct": grade.is_right,
        **explanations_json(grade.explanations, in_code=True),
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
