"""What a student has in front of them while they practise the measures of a clustering."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, product

from kmtrace.explain.document import Block, Cell, Formula, Paragraph, Table, cells
from kmtrace.explain.formulas import line, numeral, words
from kmtrace.explain.numbers import sum_equals
from kmtrace.framework.questions.worksheets import (
    OpenQuestion,
    Worksheet,
    formulas_in,
    last_unfinished,
    listed_boxes,
    unfinished,
)
from kmtrace.methods.score.sheet.questions import HINTS
from kmtrace.methods.score.story.story import ScoreStory
from kmtrace.words import count, listing

# How the lines of a step's working begin, for the lines that lead to each measure.
_NMI_ENTROPIES = ("H(clusters)", "H(classes)")
_WORKING = {
    "mean silhouette": ("mean silhouette",),
    "within": ("mean =", "mean ≈", "within"),
    "between": ("mean", "between"),
    "pairs": ("TP =", "TP +", "all pairs"),
    "rand": ("Rand",),
    "adjusted rand": ("TP by chance", "adjusted Rand"),
    "jaccard": ("Jaccard",),
    "f1": ("F1",),
    "purity": ("purity",),
    "entropy": ("H(", "entropy"),
    "nmi": (*_NMI_ENTROPIES, "mutual information", "NMI"),
    "f measure": ("F-measure",),
}
_DEFINITIONS = {
    "silhouettes": "A silhouette is (b − a) / max(a, b), or 0 for a point that is alone.",
    "pairs": "A pair of points shares a cluster and a class (TP), just a cluster (FP), just a "
    "class (FN), or neither (TN).",
    "rand": "Rand is (TP + TN) / all pairs.",
    "adjusted rand": "Adjusted Rand is (TP − E) / (M − E). M is the mean of TP + FP and TP + FN, "
    "and E is their product over all pairs.",
    "jaccard": "Jaccard is TP / (TP + FP + FN).",
    "f1": "F1 is 2 TP / (2 TP + FP + FN).",
    "purity": "Purity is the share of points that are of their cluster's largest class.",
    "entropy": "Entropy is that of the classes in each cluster, weighted by the clusters' sizes.",
    "nmi": "NMI is the mutual information over the arithmetic mean of the clusters' entropy and "
    "the classes'.",
    "precision": "Precision is the share of the cluster's points that are in the class.",
    "recall": "Recall is the share of the class's points that are in the cluster.",
    "f measure": "F is 2 P R / (P + R), from precision and recall. The F-measure is the mean of "
    "each class's best F, weighted by the classes' sizes.",
    "cohesion": "Cohesion is the sum of the distances between a cluster's points, each pair once.",
    "separation": "Separation is the sum of the distances from one cluster's points to another's.",
}


def worksheet(story: ScoreStory, at: OpenQuestion) -> Worksheet:
    """Return the worksheet for one measure."""
    if story.trace[at.step].kind == "silhouettes":
        sheet = _silhouettes(story, at)
    else:
        sheet = Worksheet(
            listed_boxes(at, [at.question] if at.question.line.is_extra else at.in_step()),
            story.situation(at.step - 1),
            story.picture(at.step),
            working=lambda item, _: _working(story, at, item),
        )
    definition = [Paragraph(_DEFINITIONS[at.topic])] if at.topic in _DEFINITIONS else []
    hint = HINTS.get(at.question.rule)
    return replace(sheet, givens=[*sheet.givens, *definition], hints=[hint] if hint else [])


def _working(story: ScoreStory, at: OpenQuestion, item: int = 0) -> Sequence[Block]:
    """Return the lines of the step's working that lead to the measure, with its value left out.

    `item` says which number, if the answer has one for each class, cluster or pair of clusters.
    """
    if at.topic in ("precision", "recall"):
        return _match_working(story, at, item)
    if at.topic in ("cohesion", "separation"):
        return _distances_working(story, at, item)
    starts = _WORKING.get(at.topic, ())
    lines = [x for x in formulas_in(story.step(at.step).blocks) if x.text.startswith(starts)]
    if at.topic in ("within", "between"):
        rules = story.inside.rules
        parts = list(map(getattr(rules, at.topic), range(len(rules.members))))
        total = Formula(line(words("total"), *sum_equals(parts)))
        return last_unfinished([*lines, total])
    if at.topic == "entropy":
        lines = [x for x in lines if not x.text.startswith(_NMI_ENTROPIES)]
    return lines if at.topic == "pairs" else last_unfinished(lines)


def _match_working(story: ScoreStory, at: OpenQuestion, kind: int) -> list[Block]:
    """Return where the counts of one class's precision or recall come from, and their quotient."""
    cluster, rules = at.subject, story.outside.rules
    cluster_name, class_name = story.clusters[cluster], story.classes[kind]
    whole, size = class_name, rules.class_sizes[kind]
    if at.topic == "precision":
        whole, size = cluster_name, rules.sizes[cluster]
    shared = rules.table[cluster][kind]
    counts = f"{cluster_name} and {class_name} share {count(shared, 'point')}. {whole} has {size}."
    quotient = line(words(at.topic), "=", numeral(str(shared)) / size, "=", words("?"))
    return [Paragraph(counts), Formula(quotient)]


def _distances_working(story: ScoreStory, at: OpenQuestion, item: int) -> list[Block]:
    """Return the pairs of points behind one cohesion or separation, and the sum of distances."""
    members = story.inside.rules.members
    if at.topic == "cohesion":
        pairs = list(combinations(members[item], 2))
    else:
        pairs = list(product(*list(combinations(members, 2))[item]))
    if not pairs:
        return [Paragraph(f"{story.clusters[item]} has one point, so there is nothing to add up.")]
    named = listing(f"{story.names[one]} to {story.names[other]}" for one, other in pairs)
    sums = [x for x in formulas_in(story.step(at.step).blocks) if x.text.startswith(at.topic)]
    return [Paragraph(f"Measure from {named}."), unfinished(sums[item])]


def _silhouettes(story: ScoreStory, at: OpenQuestion) -> Worksheet:
    """Return the table of silhouettes, with the distances from the point that is asked about."""
    view, labels = story.inside.view, story.inside.rules.labels.tolist()
    asked = {(x.line.stage, x.line.name): x for x in at.in_step()}
    is_mean = at.topic == "mean silhouette"
    distances = [] if is_mean else view.all_distances().rows[at.subject][1:]

    def row_of(row: int) -> list[Cell]:
        keys = ((f"point {story.notation.id(row)}", name) for name in ("a", "b", "silhouette"))
        numbers = [at.cells(asked[key])[0] if key in asked else Cell("") for key in keys]
        cluster = Cell(story.clusters[labels[row]], cluster=labels[row])
        return [Cell(story.names[row]), cluster, *distances[row : row + 1], *numbers]

    def working(item: int, _: int) -> Sequence[Block]:
        if is_mean:
            return _working(story, at)
        lines = formulas_in(story.inside.point(at.subject))
        return last_unfinished({"a": lines[:1], "b": lines[1:-1]}.get(at.topic, lines[-1:]))

    rows = list(map(row_of, range(len(labels))))
    if is_mean:
        rows.append([*cells("mean", "", "", ""), *at.cells(at.question)])
    to = [] if is_mean else [f"to {story.names[at.subject]}"]
    header = cells("point", "cluster", *to, "a", "b", "silhouette")
    return Worksheet(Table("Silhouettes", header, rows), (), story.picture(0), working=working)
