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
    """`repeat` is the command that shows the first failure again."""
    rows = [cells(o.case.name, o.status, o.case.purpose) for o in grade.outcomes]
    table = Table("", cells("test", "result", "input"), rows)
    title = "Not marked" if grade.unscored else "Passed" if grade.is_right else "Failed"
    yield Section(title, score_in_words(grade), [table, *map(Paragraph, notes_on(grade))])
    for outcome in grade.unscored[:1]:
        yield Section(f"Why '{outcome.case.name}' has no score", outcome.message, _errors(outcome))
    if (failure := grade.first_failure) is None:
        return
    if failure.status == "build-failed":
        yield Section("Not built", failure.message, _errors(failure))
        return
    blocks = [Paragraph(input_in_words(failure)), *_errors(failure)]
    if repeat:  # only a table's last column is wrapped, so the command can be pasted
        blocks.append(Table("", cells("to repeat it", ""), [cells(repeat, "")]))
    title = f"The smallest failing input: {failure.case.name}, flag {failure.flag}"
    yield Section(title, failure.message, blocks)
    if found := findings(grade):
        yield Section("The mistake", found[0].text, found[1:])


def score_in_words(grade: Grade) -> str:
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
    return layout_notes([seen for outcome in grade.outcomes for seen in outcome.listings])


def findings(grade: Grade) -> list[Paragraph]:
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
    case = outcome.case
    if case.patience > 1:
        return f"The data is {case.purpose}, with threshold {case.threshold}."
    return f"Data: {case.data}; centroids: {case.centroids}; threshold: {case.threshold}."


def last_errors(outcome: Outcome) -> list[str]:
    return outcome.errors.expandtabs(4).strip().splitlines()[-ERROR_LINES:]


def _errors(outcome: Outcome) -> list[Block]:
    lines = [cells(line) for line in last_errors(outcome)]
    return [Table("", cells("its last messages"), lines)] if lines else []


def grade_json(grade: Grade, repeat: str | None) -> Json:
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
        "failure": failure
        and {
            "test": failure.case.name,
            "flag": failure.flag,
            "input": input_in_words(failure),
            "command": repeat,
            "errors": last_errors(failure),
        },
        "notes": notes_on(grade),
    }
