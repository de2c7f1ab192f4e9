"""The explanation of each kind of measure of a clustering."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from kmtrace.explain import numbers
from kmtrace.explain.distances import example_distance
from kmtrace.explain.document import (
    Block,
    Cell,
    Groups,
    Lazy,
    Paragraph,
    Row,
    Section,
    Table,
    cells,
)
from kmtrace.explain.pictures import Extent, Plot, Series, Stroke, Tag
from kmtrace.explain.projection import MOST_TAGS
from kmtrace.explain.spaces import SpaceView
from kmtrace.explain.story import Notation, PointLocation, Result, Story
from kmtrace.methods.score.rules import ExternalMeasures, InternalMeasures
from kmtrace.methods.score.steps import (
    Agreement,
    Cohesion,
    Matches,
    ScoreTrace,
    Silhouettes,
    Squares,
)
from kmtrace.methods.score.story.cohesion import cohesion_table, cohesion_working
from kmtrace.methods.score.story.external import ExternalWorking
from kmtrace.methods.score.story.internal import InternalWorking
from kmtrace.methods.score.story.matches import MatchWorking
from kmtrace.tables.cells import is_number
from kmtrace.words import count

MOST_CELLS = 150  # a contingency table with more cells than this is not worked in full

DEFINITIONS = {
    "silhouettes": "For each point, a is its mean distance to the rest of its cluster, and b is "
    "its mean distance to the nearest other cluster. Its silhouette is (b − a) / max(a, b), or 0 "
    "if it is alone. The mean silhouette is the mean over all points.",
    "squares": "The sum of squares within (SSE) adds up each point's squared Euclidean distance to "
    "its cluster's mean. The sum of squares between (SSB) has one term for each cluster: its size, "
    "times the squared distance from its mean to the mean of all points.",
    "pairs": "The two points of a pair may share a cluster and a class (TP), only a cluster (FP), "
    "only a class (FN), or neither (TN). The Rand index is (TP + TN) / all pairs. The adjusted "
    "Rand index is (TP − E) / (M − E). Here M is the mean of TP + FP and TP + FN, and E is the TP "
    "by chance: (TP + FP) × (TP + FN) / all pairs. The Jaccard index is TP / (TP + FP + FN), and "
    "F1 is 2 TP / (2 TP + FP + FN).",
    "information": "Purity is the fraction of points that belong to the largest class in their "
    "cluster. Entropy is the mean of each cluster's entropy H, in bits, weighted by the clusters' "
    "sizes. The normalized mutual information (NMI) is the mutual information divided by the "
    "arithmetic mean of H(clusters) and H(classes).",
    "matches": "For one cluster and one class, count the points that are in both. Precision P is "
    "that count divided by the cluster's size, and recall R is the count divided by the class's "
    "size. F is 2 P R / (P + R). The F-measure is the mean of each class's best F, weighted by the "
    "classes' sizes.",
    "cohesion": "A cluster's cohesion is the sum of the distances between its points, with each "
    "pair counted once. The separation of two clusters is the sum of the distances from each point "
    "of one to each point of the other.",
}
TITLES = {
    "silhouettes": "silhouettes",
    "squares": "sums of squares",
    "pairs": "pairs",
    "information": "purity and entropy",
    "matches": "precision and recall for each class",
    "cohesion": "cohesion and separation",
}
MEASURES = {
    "silhouette": "mean silhouette",
    "within": "sum of squares within",
    "between": "sum of squares between",
    "rand": "Rand index",
    "adjusted_rand": "adjusted Rand index",
    "jaccard": "Jaccard index",
    "f1": "F1 score",
    "purity": "purity",
    "entropy": "entropy in bits",
    "nmi": "NMI",
    "f_measure": "F-measure of the classes",
    "cohesion": "cohesion, in total",
    "separation": "separation, in total",
}


class ScoreStory(Story):
    """The explanation of a clustering's measures: the text, tables and pictures of each kind."""

    title = "Measures of a clustering"

    def __init__(self, trace: ScoreTrace, notation: Notation) -> None:
        self.trace, self.notation = trace, notation
        self.start = start = trace.start
        self.counts = np.zeros((0, 0), int) if start.table is None else start.table
        rows, columns = self.counts.shape
        clusters = start.clusters or [str(notation.id(j)) for j in range(rows)]
        classes = start.classes or [str(notation.id(j)) for j in range(columns)]
        self.clusters = [f"c{x}" if x.isdecimal() else x for x in clusters]
        self.classes = [f"class {x}" if is_number(x) else x for x in classes]
        if start.labels is not None:
            self.names = notation.row_names(
                start.space.points.names if start.space else None, len(start.labels)
            )
        self.view = SpaceView(start.space, notation) if start.space else None
        if self.view:
            self.notation = self.view.notation

    def __len__(self) -> int:
        return len(self.trace)

    @property
    def is_small(self) -> bool:
        return self.counts.size <= MOST_CELLS and (not self.view or self.view.is_small)

    @property
    def is_flat(self) -> bool:
        return not self.view or self.view.is_flat

    @property
    def inside(self) -> InternalWorking:
        """The writer of the working for the measures that use distances, such as silhouettes."""
        assert self.view and self.start.labels is not None
        return InternalWorking(
            self.view, InternalMeasures(self.view.space, self.start.labels), self.clusters
        )

    @property
    def outside(self) -> ExternalWorking:
        """The writer of the working for the measures against known classes."""
        return ExternalWorking(
            ExternalMeasures(self.counts), self.clusters, self.notation.fractions
        )

    @property
    def matches(self) -> MatchWorking:
        """The writer of the working for each class's precision, recall and F."""
        is_small = self.counts.size <= MOST_CELLS
        return MatchWorking(self.outside, self.classes, is_small)

    def labels_of(self, row: int) -> list[str]:
        """Return the name of a point's cluster, and that of its class if it has one."""
        lists = (self.clusters, self.start.labels), (self.classes, self.start.kinds)
        return [names[places[row]] for names, places in lists if places is not None]

    def contingency(self, has_totals: bool = True) -> Table:
        """Return the contingency table: how many points of each class are in each cluster."""
        table = self.counts
        totals = ["all"] if has_totals else []

        def row_of(j: int) -> Row:
            """Return cluster j's row of counts, or after the last cluster the row of totals."""
            counts = table[j] if j < len(table) else table.sum(axis=0)
            name = Cell(self.clusters[j], cluster=j) if j < len(table) else Cell("all")
            shown = [*counts, counts.sum()] if has_totals else counts
            return name, *cells(*(f"{x:,}" for x in shown))

        header = cells("cluster", *self.classes, *totals)
        row_count = len(table) + 1 if has_totals else len(table)
        return Table("Contingency table", header, Lazy(row_count, row_of))

    def _problem_statement(self) -> str:
        """Return the sentences that say what is measured: the clusters, data and classes."""
        size = len(self.names) or self.counts.sum()
        data = self.view.source if self.view else count(int(size), "point")
        text = f"We measure {count(len(self.clusters), 'cluster')}, made from {data}."
        if self.classes:
            text += f" We compare them with {count(len(self.classes), 'known class')}."
        if self.view and len(self.clusters) == 1:
            text += " With one cluster there are no silhouettes."
        if "-1" in self.clusters:
            text += " The label -1 counts as a cluster like any other."
        return text

    def step(self, index: int) -> Section:
        """Return one step: the inputs, or a kind of measure with its definition and working."""
        step = self.trace[index]
        if index == 0:
            return Section("Step 0 · start", self._problem_statement(), list(self._inputs()))
        if isinstance(step, Silhouettes):
            blocks = self.inside.silhouettes(step)
        elif isinstance(step, Squares):
            blocks = self.inside.squares(step)
        elif isinstance(step, Agreement):
            blocks = self.outside.pairs()
        elif isinstance(step, Matches):
            blocks = self.matches.working()
        elif isinstance(step, Cohesion):
            blocks = cohesion_working(self.inside, step)
        else:
            blocks = self.outside.information()
        return Section(f"Step {index} · {TITLES[step.kind]}", DEFINITIONS[step.kind], list(blocks))

    def _inputs(self) -> Iterator[Block]:
        """Yield whichever inputs there are: the clusters, distances and contingency table."""
        if groups := self.groups(0):
            yield groups
        if self.view:
            distances = self.view.all_distances()
            yield from (*example_distance(distances), distances)
        if self.classes:
            yield self.contingency()

    def table(self, index: int) -> Table:
        """Return a step's main table: of the inputs at step 0, and later of its measures."""
        step = self.trace[index]
        if isinstance(step, Silhouettes):
            return self.inside.silhouette_table(step)
        if isinstance(step, Squares):
            return self.inside.squares_table(step)
        if isinstance(step, Agreement):
            return self.outside.pair_table()
        if isinstance(step, Matches):
            return self.matches.best_table()
        if isinstance(step, Cohesion):
            return cohesion_table(self.inside, step)
        if index:
            return self.outside.cluster_table()
        return next(block for block in self._inputs() if isinstance(block, Table))

    def groups(self, index: int) -> Groups | None:
        """Return the members of each cluster, or None if no points or distances were given."""
        labels = self.start.labels
        if labels is None or not self.view:
            return None
        clusters = enumerate(self.clusters[:MOST_CELLS])
        return Groups(tuple(self.view.group(name, j, labels) for j, name in clusters))

    def situation(self, index: int) -> list[Block]:
        """Return the inputs that a student needs to work out the next step's measures."""
        kind, labels = self.trace[index + 1].kind, self.start.labels
        if kind not in ("silhouettes", "squares", "cohesion"):
            return [self.contingency()]
        assert self.view and labels is not None
        if kind != "squares":
            return [self.view.data(), *filter(None, [self.groups(index)])]
        return [self.view.places(cluster=[Cell(self.clusters[j], cluster=j) for j in labels])]

    def locate(self, index: int, row: int) -> PointLocation:
        """Return a point's cluster and class in words, and its row if the table has one."""
        sentence = f"{self.names[row]} is in {', and its class is '.join(self.labels_of(row))}."
        has_row = bool(self.view) and self.trace[index].kind in ("start", "silhouettes")
        return PointLocation(sentence, row if has_row else None, None)

    def picture(self, index: int) -> Plot:
        """Return a step's plot: the silhouettes, the points, or the classes in each cluster."""
        step = self.trace[index]
        if isinstance(step, Silhouettes):
            return self._silhouette_plot(step)
        if self.view and step.kind in ("start", "squares", "cohesion"):
            view = self.view.projection
            return view.plot("The clusters", view.point_series(self.start.labels))
        return self._class_plot()

    def final_picture(self) -> Plot:
        """Return the plot of the first kind of measure or, if there is none, of the clusters."""
        return self.picture(1 if len(self) > 1 else 0)

    def _silhouette_plot(self, step: Silhouettes) -> Plot:
        """Return a bar chart of the points' silhouettes, by cluster, the longest bar on top."""
        labels = np.array(self.start.labels)
        order = np.lexsort((-step.silhouettes, labels))
        heights = np.empty(len(order))
        heights[order] = -np.arange(len(order)) - labels[order] * max(1, len(order) // 40)
        series = [
            Series(Stroke.BARS, step.silhouettes[labels == j], heights[labels == j], j)
            for j in range(len(self.clusters))
        ]
        ends = np.array([heights.min() - 1, 1])
        series.append(Series(Stroke.TRAIL, np.full(2, step.silhouette), ends))
        if len(order) <= MOST_TAGS:
            tags = list(map(Tag, step.silhouettes.clip(0).tolist(), heights.tolist(), self.names))
        else:
            middles = (float(np.median(heights[labels == j])) for j in range(len(self.clusters)))
            end = max(0.0, step.silhouettes.max())
            tags = [Tag(end, y, name) for y, name in zip(middles, self.clusters, strict=True)]
        title = f"Silhouettes, and their mean of {numbers.decimal(step.silhouette, 2)}"
        return _bar_plot(title, "silhouette", series, tags[:MOST_TAGS], counts=False)

    def _class_plot(self) -> Plot:
        """Return a bar chart of the counts, cut to 12 clusters and 12 of their classes."""
        table = self.counts[:12].astype(float)
        shown = np.flatnonzero(table.any(axis=0))[:12]
        series = []
        tags: list[Tag] = []
        for j, counts in enumerate(table):
            kinds = shown[counts[shown] > 0]
            heights = -(len(tags) + j + np.arange(len(kinds), dtype=float))
            series.append(Series(Stroke.BARS, counts[kinds], heights, j))
            texts = (f"{self.clusters[j]}: {self.classes[kind]}" for kind in kinds)
            tags += map(Tag, counts[kinds].tolist(), heights.tolist(), texts)
        return _bar_plot("The classes in each cluster", "points", series, tags, counts=True)

    def result(self) -> Result:
        """Return the metric, every measure and the labels, for comparison with another run."""
        result, space = self.trace.result, self.start.space
        metric = space.metric if space else None
        facts = {"metric": metric or "given"} | {
            name: "none" if result[key] is None else numbers.decimal(result[key], 6)
            for key, name in MEASURES.items()
        }
        return Result(
            dict(facts), np.zeros(1, int) if self.start.labels is None else self.start.labels
        )

    def overview(self) -> Sequence[Section]:
        """Return the problem and the measures' definitions, without any working."""
        blocks: list[Block] = [Paragraph(DEFINITIONS[step.kind]) for step in self.trace[1:]]
        if self.classes and self.counts.size <= MOST_CELLS:
            blocks.append(self.contingency())
        return [Section("Measures", self._problem_statement(), blocks)]

    def outcome(self) -> Section:
        """Return the closing section: a table of each measure's value."""
        result = self.trace.result
        found = {name: result[key] for key, name in MEASURES.items() if result[key] is not None}
        rows = [cells(name, numbers.decimal(value)) for name, value in found.items()]
        return Section("Result", "", [Table("", cells("measure", "value"), rows)] if rows else [])


def _bar_plot(title: str, axis: str, series: list[Series], tags: list[Tag], counts: bool) -> Plot:
    """Return a chart of horizontal bars, widened to leave room for each bar's label."""
    plot = Plot(title, axis, "", tuple(series), tuple(tags), counts)
    left, right, bottom, top = plot.extent
    longest = max(len(tag.text) for tag in tags)
    right = max(0, right) + (max(0, right) - min(0, left)) * min(0.6, longest / 40)
    return replace(plot, reach=Extent(0, right, bottom - 0.5, top + 0.5))
