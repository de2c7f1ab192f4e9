"""The answers that each known mistake gives if it is made from the first merge to the last."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from kmtrace.framework.questions.mistaken import MistakenAnswers, Way
from kmtrace.framework.questions.names import Names
from kmtrace.framework.questions.numbers import written
from kmtrace.framework.questions.question import Ask, Mark, Question
from kmtrace.framework.task import Task
from kmtrace.methods.hierarchy.rules import Rules
from kmtrace.methods.hierarchy.sheet.answers import labelled_row
from kmtrace.methods.hierarchy.sheet.mistakes import LINKAGE
from kmtrace.methods.hierarchy.steps import Start


def with_mistaken_answers(task: Task, start: Start, ask: Ask) -> Ask:
    """Return `ask`, changed so that each question also has the known mistakes' answers."""

    @cache
    def sheets() -> dict[Way, dict[str, str]]:
        names = Names(task)
        return {
            Way(suspect.mistakes[0], suspect.rules): dict(_answers(suspect.rules(start), names))
            for suspect in LINKAGE.under(start).singles
        }

    def ask_with_answers(question: Question) -> Mark:
        def mistaken() -> MistakenAnswers:
            return {way: sheet[question.key] for way, sheet in sheets().items()}

        return ask(replace(question, mistaken=mistaken))

    return ask_with_answers


def _answers(table: Rules, names: Names) -> Iterator[tuple[str, str]]:
    """Merge until one cluster is left, and yield the key and the answer of each line of a sheet."""
    start = table.start
    size, limit = len(start.points), start.cut_height
    clusters = {size: table.members}  # by how many there are
    cuts = list(start.cuts)
    node_heights: dict[int, float] = {}
    for step in range(1, size):
        a, b = table.closest()[1][0]
        height = float(table.height(a, b))
        yield f"merge {step}", names.braced([table.members[a], table.members[b]])
        yield f"merge {step} height", written(height)
        branches = [height / 2 - node_heights.get(cluster, 0) for cluster in (a, b)]
        yield f"merge {step} branch lengths", written(branches)
        node_heights[a] = height / 2

        table = table.merged(a, b)
        others = {c: rows for c, rows in table.members.items() if c != a}
        row = [float(table.height(a, c)) for c in others]
        yield f"merge {step} distances", labelled_row(names, list(others.values()), row)

        clusters[size - step] = table.members
        if not cuts and limit is not None and start.sign * height > start.sign * limit:
            cuts = [size - step + 1]
    for k in cuts or [1]:
        yield f"cut {k}" if start.more_cuts else "cut", names.braced(clusters[k].values())
