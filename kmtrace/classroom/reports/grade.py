"""The grades of `grade` as a class's summary, a CSV, JSON and Gradescope's results."""

import re
from collections.abc import Iterator

from kmtrace.classroom.reports.gradescope import gradescope_results, gradescope_test
from kmtrace.classroom.reports.marks_file import csv_text
from kmtrace.classroom.reports.statistics import Difficulties, statistics_json, statistics_sections
from kmtrace.engine.trace import Json
from kmtrace.explain.document import Section, Table, cells
from kmtrace.framework.catalogue import (
    explanations_for_teacher,
    explanations_json,
    explanations_summary,
)
from kmtrace.programs.hw1.battery import battery
from kmtrace.programs.hw1.grader import Grade
from kmtrace.programs.hw1.reports import (
    failure_in_words,
    findings,
    grade_json,
    last_errors,
    notes_on,
    score_in_words,
)
from kmtrace.words import count


def gradescope_json(grade: Grade) -> Json:
    """Return one program's grade as Gradescope's results.json, with one point for each test."""
    tests = [
        gradescope_test(
            f"{o.case.name}: {o.case.purpose}",
            o.score,
            1,
            o.message and "\n".join([*failure_in_words(o), *last_errors(o)]),
        )
        for o in grade.outcomes
    ]
    summary = [score_in_words(grade), *(p.text for p in findings(grade)), *notes_on(grade)]
    return gradescope_results(grade.score, "\n".join(summary), tests)


def _first_fault(grade: Grade) -> str:
    """Return why a program has no mark or which test it failed first, or '' for full marks."""
    if grade.unscored:
        return f"{score_in_words(grade)} {grade.unscored[0].message}"
    if (failure := grade.first_failure) is None:
        return ""
    said = [line.strip() for line in failure.errors.splitlines() if line.strip()]
    telling = [line for line in said if re.search("error|exception", line, re.IGNORECASE)]
    quote = ""
    if said:
        most_telling = telling[0] if telling else said[-1]
        quote = f" It said: {most_telling[:160]}"
    test = "" if failure.status == "build-failed" else f"Test '{failure.case.name}': "
    return f"{test}{failure.message}{quote}"


def class_document(grades: dict[str, Grade]) -> Iterator[Section]:
    """Yield the summary of a class's graded programs: a table of marks, and the statistics."""
    rows = []
    for name, grade in grades.items():
        passed = "no mark" if grade.unscored else f"{grade.score}/{len(grade.outcomes)}"
        mistakes = "" if grade.unscored else explanations_for_teacher(grade.explanations)
        rows.append(cells(name, passed, mistakes or _first_fault(grade)))
    right = sum(grade.is_right for grade in grades.values())
    summary = f"{right} of {count(len(grades), 'submission')} passed every test."
    if unmarked := sum(grade.score is None for grade in grades.values()):
        summary += f" A person must look at the {unmarked} with no mark."
    yield Section(
        "Marks", summary, [Table("", cells("submission", "passed", "likely cause"), rows)]
    )
    yield from statistics_sections(list(map(_difficulties, grades.values())), "test")


def class_json(grades: dict[str, Grade]) -> Json:
    """Return each submission's grade, and the class's statistics, as JSON."""
    found = [explanation for grade in grades.values() for explanation in grade.explanations]
    return {
        "correct": all(grade.is_right for grade in grades.values()),
        "mistakes": explanations_json(found, in_code=True)["mistakes"],
        "submissions": [{"name": name, **grade_json(g, None)} for name, g in grades.items()],
        **statistics_json(list(map(_difficulties, grades.values()))),
    }


def marks_csv(grades: dict[str, Grade]) -> str:
    """Return the CSV of a class's grades: a row for each submission, a column for each test."""
    tests = [case.name for case in battery()]
    rows: list[list[object]] = [
        ["submission", "passed", "total", "mistakes", "first failure", *tests]
    ]
    for name, grade in grades.items():
        score = "" if grade.score is None else grade.score
        marks = [score, len(tests), explanations_summary(grade.explanations), _first_fault(grade)]
        rows.append([name, *marks, *(o.status for o in grade.outcomes)])
    return csv_text(rows)


def _difficulties(grade: Grade) -> Difficulties:
    """Return a program's mistakes and its failed tests, for the class's statistics."""
    difficulties = Difficulties(
        failed=[o.case.name for o in grade.outcomes if o.score == 0 and o.status != "build-failed"],
        left_out=[o.case.name for o in grade.outcomes if o.status == "build-failed"],
    )
    difficulties.note_mistake(grade.explanations)
    return difficulties
