"""The verdicts of `debug --each` as a summary, a CSV and JSON."""

import re
from collections.abc import Iterator

from kmtrace.classroom.reports.marks_file import csv_text
from kmtrace.classroom.reports.statistics import Trouble, trouble_json, trouble_sections
from kmtrace.engine.trace import Json
from kmtrace.explain.document import Section, Table, cells
from kmtrace.framework.catalogue import in_short
from kmtrace.framework.status import Status
from kmtrace.programs.debug.report import location, verdict_json
from kmtrace.programs.debug.verdict import Verdict
from kmtrace.words import count

SCORES = {Status.RIGHT: 1, Status.WRONG: 0, Status.UNDECIDED: None}


def _why(verdict: Verdict) -> str:
    fault = verdict.fault and f"{verdict.fault.step.capitalize()}: {verdict.fault.message}"
    return "" if verdict.outcome is Status.RIGHT else f"{verdict.reason} {fault or ''}".strip()


def _mistakes(verdict: Verdict) -> str:
    return (
        in_short(verdict.fault.explanations)
        if verdict.fault and verdict.outcome is Status.WRONG
        else ""
    )


def _trouble(verdict: Verdict) -> Trouble:
    trouble = Trouble()
    if verdict.fault and verdict.outcome is Status.WRONG:
        trouble.note_mistake(verdict.fault.explanations)
        step = re.sub(r"iteration \d+, | \d+$", "", verdict.fault.step)
        trouble.failed.append({"iteration": "going on", "merge": "a merge"}.get(step, step))
    return trouble


def verdicts_csv(verdicts: dict[str, Verdict]) -> str:
    """An undecided program has an empty score, and never a 0."""
    rows: list[list[object]] = [
        ["submission", "verdict", "score", "out_of", "mistakes", "function", "line", "why"]
    ]
    for name, verdict in verdicts.items():
        place = location(verdict, verdict.fault) if verdict.fault else {}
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
    rows = [cells(name, v.outcome, _mistakes(v) or _why(v)) for name, v in verdicts.items()]
    right, open_ = (
        sum(v.outcome == outcome for v in verdicts.values())
        for outcome in (Status.RIGHT, Status.UNDECIDED)
    )
    summary = f"{right} of {count(len(verdicts), 'submission')} are right."
    summary += f" A person must look at the {open_} undecided." if open_ else ""
    yield Section("Verdicts", summary, [Table("", cells("submission", "verdict", "why"), rows)])
    yield from trouble_sections(list(map(_trouble, verdicts.values())), "step")


def verdicts_json(verdicts: dict[str, Verdict]) -> Json:
    return {
        "correct": all(verdict.outcome is Status.RIGHT for verdict in verdicts.values()),
        "submissions": [{"name": name, **verdict_json(v)} for name, v in verdicts.items()],
        **trouble_json(list(map(_trouble, verdicts.values()))),
    }
