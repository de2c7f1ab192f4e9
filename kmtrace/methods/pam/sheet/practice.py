"""What a student has in front of them for each question of a PAM practice."""

from dataclasses import replace

from kmtrace.explain import numbers
from kmtrace.explain.document import Block, Cell, Formula, Highlight, Paragraph
from kmtrace.explain.formulas import UserText, call, line, words
from kmtrace.framework.questions.worksheets import (
    OpenQuestion,
    Worksheet,
    behind,
    listed_boxes,
    unfinished,
    with_columns,
)
from kmtrace.framework.statements import metric_in_words
from kmtrace.methods.pam.rules import swapped
from kmtrace.methods.pam.sheet.questions import HINTS
from kmtrace.methods.pam.steps import Medoids
from kmtrace.methods.pam.story import COST, TIE, PamStory


def worksheet(story: PamStory, at: OpenQuestion) -> Worksheet:
    """Return the worksheet for one question of a PAM run."""
    make = {"picks": _pick, "clusters": _assignment, "cost": _cost, "swap": _swap}[at.topic]
    drawn = at.step if at.topic == "cost" else at.step - 1
    return replace(
        make(story, at, story.trace[at.step - 1].medoids),
        picture=replace(story.picture(drawn), regions=None),
        spots=list(map(story.projection.spot, range(len(story.names)))),
    )


def _rules(story: PamStory, at: OpenQuestion, *sentences: str) -> list[Block]:
    """Return these sentences, followed by the metric and the rule for ties."""
    metric = f"Use {metric_in_words(story.space.metric)}." if story.space.metric else ""
    ties = "Break a tie either way." if at.task.any_tie else TIE
    return [Paragraph(" ".join(filter(None, [*sentences, metric, ties])))]


def _cost_line(story: PamStory, medoids: Medoids) -> Formula:
    """Return the calculation of the cost of these medoids, with a term for each point."""
    return story.cost_formula(UserText(f"cost with {story.named(medoids)}"), medoids)


def _with_better(story: PamStory, chosen: Medoids, choices: list[Medoids]) -> list[Block]:
    """Return the cost of a wrong choice, and of one that beats it by as little as any does."""
    better = sorted((x for x in choices if story.cost(x) < story.cost(chosen)), key=story.cost)
    lines: list[Block] = [_cost_line(story, medoids) for medoids in [chosen, *better[-1:]]]
    return [*lines, Paragraph("That beats yours. Does any beat it?")] if better else lines


def _pick(story: PamStory, at: OpenQuestion, medoids: Medoids) -> Worksheet:
    so_far = f"The medoids so far: {story.named(medoids) or 'none'}."
    choices = story.rules.additions(medoids)
    return Worksheet(
        story.data(),
        _rules(story, at, so_far, "BUILD adds the point that gives the least cost.", COST),
        hints=[HINTS["build"]],
        working=lambda row, _: _with_better(story, (*medoids, row), choices),
        measure=lambda row, _: numbers.decimal(story.cost((*medoids, row)), 2),
        medoids=medoids,
    )


def _assignment(story: PamStory, at: OpenQuestion, medoids: Medoids) -> Worksheet:
    distances = story.distance_table(medoids, lambda *_: Highlight.NONE)

    def working(row: int, _: int) -> list[Block]:
        lines: list[Block] = []
        for medoid, cell in zip(medoids, distances.rows[row][1:], strict=True):
            given = line(call("d", story.name(row), story.name(medoid)), "=", words(cell.text))
            lines += behind(cell) or [Formula(given)]
        nearest = story.notation.cluster(story.rules.nearest(row, medoids)[0])
        return [*lines, Paragraph(f"So {story.listed[row]} goes to {nearest}.")]

    def measure(row: int, j: int) -> str:
        return numbers.decimal(story.space.distance(row, medoids[j]), 2)

    return Worksheet(
        story.places() if story.space.metric else distances,
        [*story.situation(at.step - 1)[1:], *_rules(story, at)],
        hints=[HINTS["distance"]],
        working=working,
        measure=measure if story.space.metric else None,
    )


def _cost(story: PamStory, at: OpenQuestion, medoids: Medoids) -> Worksheet:
    distances = story.distance_table(medoids, lambda *_: Highlight.NONE)
    labels = story.labels(at.step).tolist()
    clusters = [[Cell(story.notation.cluster(j), cluster=j)] for j in labels]
    return Worksheet(
        listed_boxes(at, [at.question]),
        [with_columns(distances, [Cell("cluster")], clusters), Paragraph(COST)],
        hints=["In each row, take the distance to the point's own medoid. Add them up."],
        working=lambda *_: [unfinished(_cost_line(story, medoids))],
    )


def _swap(story: PamStory, at: OpenQuestion, medoids: Medoids) -> Worksheet:
    choices = [medoids, *story.rules.swaps(medoids)]

    def working(row: int, j: int) -> list[Block]:
        return _with_better(story, medoids if row < 0 else swapped(medoids, j, row), choices)

    now = f"With {story.named(medoids)} the cost is {story.written(story.cost(medoids)).value}."
    return Worksheet(
        story.data(),
        _rules(story, at, now),
        hints=[HINTS["swap"]],
        working=working,
        measure=lambda row, j: numbers.decimal(story.cost(swapped(medoids, j, row)), 2),
        medoids=medoids,
    )
