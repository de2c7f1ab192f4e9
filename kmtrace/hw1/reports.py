"""Grades as a document, as JSON, as a CSV of marks and as Gradescope's results."""

import re
from collections.abc import Iterator

from kmtrace.classroom.gradescope import gradescope_results, gradescope_test
from kmtrace.classroom.marks_file import csv_text
from kmtrace.classroom.trouble import Trouble, trouble_json, trouble_sections
from kmtrace.engine.trace import Json
from kmtrace.explain.document import Block, Paragraph, Section, Table, cells
from kmtrace.hw1.battery import battery
from kmtrace.hw1.diagnosis import layout_notes
from kmtrace.hw1.explaining import Outcome
from kmtrace.hw1.grader import Grade
from kmtrace.marking.catalogue import explanations_json, explanations_text, in_short
from kmtrace.words import count

ERROR_LINES = 8


def grade_document(grade: Grade, repeat: str | None) -> Iterator[Section]:
    """`repeat` is the command that shows the first failure again."""
    rows = [cells(o.case.name, o.status, o.case.purpose) for o in grade.outcomes]
    table = Table("", cells("test", "result", "input"), rows)
    title = "Not marked" if grade.unscored else "Passed" if grade.is_right else "Failed"
    yield Section(title, _score(grade), [table, *map(Paragraph, _notes(grade))])
    for outcome in grade.unscored[:1]:
        yield Section(f"Why '{outcome.case.name}' has no score", outcome.message, _errors(outcome))
    if (failure := grade.first_failure) is None:
        return
    if failure.status == "build-failed":
        yield Section("Not built", failure.message, _errors(failure))
        return
    blocks = [Paragraph(_input(failure)), *_errors(failure)]
    if repeat:  # only a table's last column is wrapped, so the command can be pasted
        blocks.append(Table("", cells("to repeat it", ""), [cells(repeat, "")]))
    title = f"The smallest failing input: {failure.case.name}, flag {failure.flag}"
    yield Section(title, failure.message, blocks)
    if findings := _findings(grade):
        yield Section("The mistake", findings[0].text, findings[1:])


def _score(grade: Grade) -> str:
    total, unscored = len(grade.outcomes), len(grade.unscored)
    if not unscored:
        return f"{grade.passed} of {count(total, 'test')} passed."
    if unscored == total:
        return "No test could be judged, so there is no mark."
    return (
        f"{count(unscored, 'test')} of {total} could not be judged, so there is no mark yet. "
        f"Of the rest, {grade.passed} passed and {total - unscored - grade.passed} failed."
    )


def _notes(grade: Grade) -> list[str]:
    return layout_notes([seen for outcome in grade.outcomes for seen in outcome.listings])


def _findings(grade: Grade) -> list[Paragraph]:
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


def _input(outcome: Outcome) -> str:
    case = outcome.case
    if case.patience > 1:
        return f"The data is {case.purpose}, with threshold {case.threshold}."
    return f"Data: {case.data}; centroids: {case.centroids}; threshold: {case.threshold}."


def _last_errors(outcome: Outcome) -> list[str]:
    return outcome.errors.expandtabs(4).strip().splitlines()[-ERROR_LINES:]


def _errors(outcome: Outcome) -> list[Block]:
    lines = [cells(line) for line in _last_errors(outcome)]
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
            "input": _input(failure),
            "command": repeat,
            "errors": _last_errors(failure),
        },
        "notes": _notes(grade),
    }


def gradescope_json(grade: Grade) -> Json:
    """One point a test."""
    tests = [
        gradescope_test(
            f"{o.case.name}: {o.case.purpose}",
            o.score,
            1,
            o.message and "\n".join([o.message, _input(o), *_last_errors(o)]),
        )
        for o in grade.outcomes
    ]
    summary = [_score(grade), *(p.text for p in _findings(grade)), *_notes(grade)]
    return gradescope_results(grade.score, "\n".join(summary), tests)


def _first_fault(grade: Grade) -> str:
    """Say why there is no mark or, if there is one, why it is not full."""
    if grade.unscored:
        return f"{_score(grade)} {grade.unscored[0].message}"
    if (failure := grade.first_failure) is None:
        return ""
    said = [line.strip() for line in failure.errors.splitlines() if line.strip()]
    telling = [line for line in said if re.search("error|exception", line, re.IGNORECASE)]
    quote = "".join(f" It said: {line[:160]}" for line in (telling or said[::-1])[:1])
    test = "" if failure.status == "build-failed" else f"Test '{failure.case.name}': "
    return f"{test}{failure.message}{quote}"


def class_document(grades: dict[str, Grade]) -> Iterator[Section]:
    rows = [
        cells(
            name,
            "no mark" if grade.unscored else f"{grade.score}/{len(grade.outcomes)}",
            (not grade.unscored and in_short(grade.explanations)) or _first_fault(grade),
        )
        for name, grade in grades.items()
    ]
    right = sum(grade.is_right for grade in grades.values())
    summary = f"{right} of {count(len(grades), 'submission')} passed every test."
    if unmarked := sum(grade.score is None for grade in grades.values()):
        summary += f" A person must look at the {unmarked} with no mark."
    yield Section("Marks", summary, [Table("", cells("submission", "passed", "why not"), rows)])
    yield from trouble_sections(list(map(_trouble, grades.values())), "test")


def class_json(grades: dict[str, Grade]) -> Json:
    found = [explanation for grade in grades.values() for explanation in grade.explanations]
    return {
        "correct": all(grade.is_right for grade in grades.values()),
        "mistakes": explanations_json(found)["mistakes"],
        "submissions": [{"name": name, **grade_json(g, None)} for name, g in grades.items()],
        **trouble_json(list(map(_trouble, grades.values()))),
    }


def marks_csv(grades: dict[str, Grade]) -> str:
    tests = [case.name for case in battery()]
    rows: list[list[object]] = [
        ["submission", "passed", "total", "mistakes", "first failure", *tests]
    ]
    for name, grade in grades.items():
        score = "" if grade.score is None else grade.score
        marks = [score, len(tests), in_short(grade.explanations), _first_fault(grade)]
        rows.append([name, *marks, *(o.status for o in grade.outcomes)])
    return csv_text(rows)


def _trouble(grade: Grade) -> Trouble:
    trouble = Trouble(
        failed=[o.case.name for o in grade.outcomes if o.score == 0 and o.status != "build-failed"],
        left_out=[o.case.name for o in grade.outcomes if o.status == "build-failed"],
    )
    trouble.note_mistake(grade.explanations)
    return trouble
