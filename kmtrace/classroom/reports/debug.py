"""The verdicts of `debug --each` as a summary, a CSV and JSON."""

import re
from collections.abc import Iterator

from kmtrace.classroom.reports.marks_file import csv_text
from kmtrace.classroom.reports.statistics import Difficulties, statistics_json, statistics_sections
from kmtrace.engine.trace import Json
from kmtrace.explain.document import Section, Table, cells
from kmtrace.framework.catalogue import explanations_summary
from kmtrace.framework.status import Status
from kmtrace.programs.debug.report import location, verdict_json
from kmtrace.programs.debug.verdict import Verdict
from kmtrace.words import count

SCORES = {Status.RIGHT: 1, Status.WRONG: 0, Status.UNDECIDED: None}


def _why(verdict: Verdict) -> str:
    """Return the reason that a program is wrong or undecided, or '' if it is right."""
    if verdict.outcome is Status.RIGHT:
        return ""
    fault = f"{verdict.fault.step.capitalize()}: {verdict.fault.message}" if verdict.fault else ""
    return f"{verdict.reason} {fault}".strip()


def _mistakes(verdict: Verdict) -> str:
    """Return the ids of the known mistakes that explain a wrong program, or else ''."""
    if verdict.fault and verdict.outcome is Status.WRONG:
        return explanations_summary(verdict.fault.explanations)
    return ""


def _difficulties(verdict: Verdict) -> Difficulties:
    """Return a wrong program's mistakes and its first wrong step, for the class's statistics."""
    difficulties = Difficulties()
    if verdict.fault and verdict.outcome is Status.WRONG:
        difficulties.note_mistake(verdict.fault.explanations)
        step = re.sub(r"iteration \d+, | \d+$", "", verdict.fault.step)
        difficulties.failed.append(
            {"iteration": "an iteration", "merge": "a merge"}.get(step, step)
        )
    return difficulties


def verdicts_csv(verdicts: dict[str, Verdict]) -> str:
    """Return the CSV of a class's verdicts, with a row for each submission.

    An undecided program has an empty score, and never a 0.
    """
    rows: list[list[object]] = [
        ["submission", "verdict", "score", "out_of", "mistakes", "function", "line", "why"]
    ]
    for name, verdict in verdicts.items():
        place = location(verdict) if verdict.fault else {}
        found = [
            SCORES[verdict.outcome],
            1,
            _mistakes(verdict),
            place.get("function"),
            place.get("line"),
            _why(verdict),
        ]
        rows.append([name, verdict.outcome, *("" if x is None else x for x in found)])
    return csv_text(rows)


def verdicts_document(verdicts: dict[str, Verdict]) -> Iterator[Section]:
    """Yield the summary of a class's verdicts: a table of them, and the class's statistics."""
    rows = [cells(name, v.outcome, _mistakes(v) or _why(v)) for name, v in verdicts.items()]
    outcomes = [verdict.outcome for verdict in verdicts.values()]
    right = outcomes.count(Status.RIGHT)
    verb = "is" if right == 1 else "are"
    summary = f"{right} of {count(len(verdicts), 'submission')} {verb} right."
    if undecided := outcomes.count(Status.UNDECIDED):
        summary += f" A person must look at the {undecided} undecided."
    yield Section("Verdicts", summary, [Table("", cells("submission", "verdict", "why"), rows)])
    yield from statistics_sections(list(map(_difficulties, verdicts.values())), "step")


def verdicts_json(verdicts: dict[str, Verdict]) -> Json:
    """Return each submission's verdict, and the class's statistics, as JSON."""
    return {
        "correct": all(verdict.outcome is Status.RIGHT for verdict in verdicts.values()),
        "submissions": [{"name": name, **verdict_json(v)} for name, v in verdicts.items()],
        **statistics_json(list(map(_difficulties, verdicts.values()))),
    }
