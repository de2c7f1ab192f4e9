"""The formulas and tables that work out the precision, recall and F of each class."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial

from kmtrace.explain import numbers
from kmtrace.explain.document import (
    Block,
    Cell,
    Formula,
    Highlight,
    Lazy,
    Paragraph,
    Row,
    Table,
    cells,
)
from kmtrace.explain.formulas import Term, added, letter, line, numeral, words
from kmtrace.methods.score.story.external import ExternalWorking


class MatchWorking:
    """Writes out how well each cluster matches each class, and the F-measure of them all."""

    def __init__(self, outside: ExternalWorking, classes: Sequence[str], is_small: bool) -> None:
        self.rules, self.clusters, self.classes = outside.rules, outside.clusters, classes
        self.fractions, self.is_small = outside.fractions, is_small

    def working(self) -> Iterator[Block]:
        """Yield one pair's working as a model, a table of the scores, and the F-measure."""
        rules = self.rules
        kinds = [kind for kind, size in enumerate(rules.class_sizes) if size]
        cluster, kind = rules.best_cluster(kinds[0]), kinds[0]
        yield Paragraph(f"For example, for {self.classes[kind]} in {self.clusters[cluster]}:")
        yield from self._scores_working(cluster, kind)
        yield self.whole_table() if self.is_small else self.best_table()
        scores = [rules.f_score(rules.best_cluster(kind), kind) for kind in kinds]
        terms = list(map(self._term, scores))
        parts = [numeral(str(rules.class_sizes[x])) * f for x, f in zip(kinds, terms, strict=True)]
        mean = numbers.relation(scores, terms), added(parts, 12) / rules.n
        yield Formula(line(words("F-measure"), *mean, *self._equals(rules.f_measure())))

    def _term(self, value: Fraction) -> Term:
        """Return a number as a term of a formula, written as a fraction if those are in use."""
        return numbers.exactly(value, self.fractions)

    def _equals(self, value: Fraction) -> numbers.Ending:
        """Return a number as the end of an equation, with a fraction if its decimal is rounded."""
        return numbers.brief(value, self.fractions)

    def _scores(self, cluster: int, kind: int) -> list[Fraction]:
        """Return a cluster's precision, recall and F for a class."""
        rules = self.rules
        return [score(cluster, kind) for score in (rules.precision, rules.recall, rules.f_score)]

    def _scores_working(self, cluster: int, kind: int) -> list[Block]:
        """Return the formulas for a cluster's precision, recall and F for a class."""
        precision, recall, f = self._scores(cluster, kind)
        count = numeral(str(self.rules.table[cluster][kind]))
        p, r = self._term(precision), self._term(recall)
        sizes = self.rules.sizes[cluster], self.rules.class_sizes[kind]
        harmonic_mean = (
            numbers.relation([precision, recall], [p, r]),
            numeral("2") * p * r / (p + r),
        )
        lines = (
            line(letter("P"), "=", count / sizes[0], *numbers.equals(precision, fractions=False)),
            line(letter("R"), "=", count / sizes[1], *numbers.equals(recall, fractions=False)),
            line(letter("F"), *harmonic_mean, *self._equals(f)),
        )
        return [Formula(each, cluster) for each in lines]

    def _row(self, cluster: int, kind: int, mark: Highlight = Highlight.NONE) -> Row:
        """Return the table's row for one class and one cluster. `mark` is for its F."""
        count = self.rules.table[cluster][kind]
        working = partial(self._scores_working, cluster, kind) if count else None
        scores = zip(
            self._scores(cluster, kind), (Highlight.NONE, Highlight.NONE, mark), strict=True
        )
        return (
            Cell(self.classes[kind]),
            Cell(self.clusters[cluster], cluster=cluster),
            Cell(f"{count:,}"),
            *(Cell.of(self._equals(x).value, its_mark, working=working) for x, its_mark in scores),
        )

    def whole_table(self) -> Table:
        """Return the scores of every class and cluster that have a point in common."""
        rows = []
        for kind in range(len(self.classes)):
            best = self.rules.best_cluster(kind)
            holders = (j for j, row in enumerate(self.rules.table) if row[kind])
            rows += [self._row(j, kind, Highlight.of(j, best, ())) for j in holders]
        header = cells("class", "cluster", "in both", "precision", "recall", "F")
        return Table("Scores that are not 0", header, rows, "the best F of its class")

    def best_table(self) -> Table:
        """Return the scores of each class in the cluster that matches it best."""
        rows = Lazy(len(self.classes), lambda kind: self._row(self.rules.best_cluster(kind), kind))
        header = cells("class", "best cluster", "in both", "precision", "recall", "F")
        return Table("Each class", header, rows)
