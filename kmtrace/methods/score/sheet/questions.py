"""The questions of an exercise on the measures of a clustering."""

import re
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from kmtrace.engine.frozen import Floats
from kmtrace.framework.questions.formulas import VERSIONS, Asker, Formula
from kmtrace.framework.questions.numbers import example
from kmtrace.framework.questions.question import Ask, Effort, Line
from kmtrace.framework.task import Task
from kmtrace.methods.score.rules import Inside, Number, Outside, Pairs
from kmtrace.methods.score.sheet.mistakes import INSIDE, OUTSIDE
from kmtrace.methods.score.story.story import MEASURES, ScoreStory

HINTS = {
    "a": "Take the mean distance to the other points of its cluster.",
    "b": "Take the mean distance to each other cluster, and then the least of those.",
    "silhouette": "It is (b − a) / max(a, b), or 0 for a point that is alone.",
    "mean silhouette": "Take the mean over all the points.",
    "within": "Add up each point's squared distance to its cluster's mean.",
    "between": "Add up each cluster's size times its mean's squared distance to the mean of all.",
    "pairs": "A cell of n points gives n(n − 1)/2 pairs that share a cluster and a class.",
    "index": "Look again at its definition in the pairs' counts.",
    "purity": "Add up each cluster's largest class, and divide by the number of points.",
    "entropy": "Weight each cluster's entropy, in bits, by its share of the points.",
    "nmi": "Divide the mutual information by the mean of the two entropies.",
}
RESTS_ON = {
    **dict.fromkeys("ab", ("distance",)),
    **dict.fromkeys(("purity", "entropy"), ("table", "weighting")),
    "pairs": ("table",),
}
_PAIRS = "tp|true.?p|f_?11", "fp|false.?p|f_?01", "fn|false.?n|f_?10", "tn|true.?n|f_?00"
TO = {"a": "the rest of its cluster", "b": "the nearest other cluster"}


def walk(task: Task, story: ScoreStory, ask: Ask) -> None:
    def outside(rules: type[Outside]) -> Outside:
        return rules(story.counts)

    result = story.trace.result
    for index, step in enumerate(story.trace):
        if step.kind in ("silhouettes", "squares"):
            rules, is_small = story.inside.rules, story.inside.view.is_small
            asker = Asker(ask, rules, INSIDE, rules.changed_to, HINTS, RESTS_ON)
            if step.kind == "squares":
                _squares(asker, index, None if is_small else result)
            elif is_small:
                _silhouettes(asker, index, story)
            else:
                asker.numbers(
                    _line("silhouette"), "mean silhouette", index, lambda *_: result["silhouette"]
                )
        elif index:
            others = Asker(ask, story.outside.rules, OUTSIDE, outside, HINTS, RESTS_ON)
            (_pairs if step.kind == "pairs" else _information)(others, index)


def _line(key: str, stage: str = "") -> Line:
    name = "mean silhouette" if key == "silhouette" else key.replace("_", " ")
    return Line(stage, name, name, f"What is the {MEASURES[key]}?", example())


def _silhouettes(asker: Asker[Inside], index: int, story: ScoreStory) -> None:
    scores = [_point(asker, index, story, row) for row in range(len(story.names))]

    def mean(rules: Inside, version: int) -> float:
        return float(rules.mean_silhouette([float(score[version]) for score in scores]))

    exact = map(asker.right.point_silhouette, range(len(scores)))
    effort = _effort([score[0] for score in scores], list(exact))
    asker.numbers(_line("silhouette"), "mean silhouette", index, mean, effort)


def _effort(own: Sequence[Number], exact: Sequence[Number]) -> Effort:
    """A short formula shows little if the values that go into it may have been made up."""
    is_right = np.allclose(np.array(own, dtype=float), np.array(exact, dtype=float))
    return Effort.WORK if is_right else Effort.LITTLE


def _point(asker: Asker[Inside], index: int, story: ScoreStory, row: int) -> list[Floats]:
    stage, name = f"point {story.notation.id(row)}", story.names[row]
    line = Line(stage, "silhouette", "silhouettes", f"What is the silhouette of {name}?", example())
    if asker.right.is_alone(row):
        return asker.numbers(line, "silhouette", index, lambda *_: 0.0, Effort.LITTLE)

    def mean_distance(which: str) -> list[Floats]:
        """Its second version is from distances that were rounded to two places."""

        def formula(rules: Inside, version: int) -> float:
            is_rounded = version and type(rules) is Inside
            return float(getattr(rules.changed_to(Rounded) if is_rounded else rules, which)(row))

        asked = Line(
            stage,
            which,
            which,
            f"What is {which}({name}), its mean distance to {TO[which]}?",
            example(),
        )
        return asker.numbers(asked, which, index, formula)

    a, b = mean_distance("a"), mean_distance("b")
    effort = _effort([a[0], b[0]], [asker.right.a(row), asker.right.b(row)])

    def silhouette(rules: Inside, v: int) -> float:
        return float(rules.silhouette(float(a[v]), float(b[v]))) if max(a[v], b[v]) else 0.0

    return asker.numbers(line, "silhouette", index, silhouette, effort)


class Rounded(Inside):
    def distance(self, a: int, b: int) -> Fraction:
        return round(super().distance(a, b), 2)


def _squares(asker: Asker[Inside], index: int, result: dict[str, float] | None) -> None:
    """A large table's are taken from its `result`."""

    def total_of(key: str) -> Formula[Inside]:
        def total(rules: Inside, version: int) -> float:
            parts = map(getattr(rules, key), range(len(rules.members)))
            return result[key] if result else float(sum(parts))

        return total

    for key in ("within", "between"):
        asker.numbers(_line(key), key, index, total_of(key))


def _pairs(asker: Asker[Outside], index: int) -> None:
    def place(label: str) -> int | None:
        return next((i for i, x in enumerate(_PAIRS) if re.match(x, label, re.IGNORECASE)), None)

    prompt = "How many pairs are TP, FP, FN and TN?"
    line = Line("", "pairs", "pairs", prompt, "TP = 5, FP = 2, FN = 3, TN = 11")
    question = asker.question(line, "pairs", index, lambda rules, v: rules.pairs(), place)
    counts = asker.take(question, asker.right.pairs())[VERSIONS[0]]
    pairs = Pairs(*map(Fraction, counts.tolist()))

    def index_of(key: str) -> Formula[Outside]:
        return lambda rules, version: float(getattr(rules, key)(pairs))

    effort = _effort(pairs, asker.right.pairs())
    for key in ("rand", "adjusted_rand", "jaccard", "f1"):
        asker.numbers(_line(key), "index", index, index_of(key), effort)


def _information(asker: Asker[Outside], index: int) -> None:
    def measure(key: str) -> Formula[Outside]:
        return lambda rules, version: float(getattr(rules, key)())

    for key in ("purity", "entropy", "nmi"):
        asker.numbers(_line(key), key, index, measure(key))
