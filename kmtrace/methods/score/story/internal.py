"""The working of the measures that go by distances."""

from collections.abc import Iterator, Sequence
from functools import partial

from kmtrace.engine.metrics import total
from kmtrace.explain import numbers
from kmtrace.explain.document import Block, Cell, Formula, Lazy, Paragraph, Row, Table, cells
from kmtrace.explain.formulas import Term, UserText, call, letter, line, words
from kmtrace.explain.numbers import Ending, Number
from kmtrace.explain.spaces import SpaceView
from kmtrace.methods.score.rules import Inside
from kmtrace.methods.score.steps import Silhouettes, Squares


class InsideWorking:
    def __init__(self, view: SpaceView, rules: Inside, clusters: Sequence[str]) -> None:
        self.view, self.rules, self.clusters = view, rules, clusters
        self.fractions, self.rows = view.notation.fractions, range(len(rules.labels))

    def _equals(self, value: Number) -> Ending:
        return numbers.brief(value, self.fractions)

    def _centre(self, rows: Sequence[int]) -> Ending:
        digits = numbers.places_among(self.view.points.values)
        return numbers.vector_equals(self.rules.centre(rows), self.fractions, digits)

    def _term(self, value: Number) -> Term:
        return numbers.exactly(value, self.fractions)

    def silhouette_table(self, step: Silhouettes) -> Table:
        rules, is_small = self.rules, self.view.is_small

        def row_of(row: int) -> Row:
            values: list[Number] = [step.a[row], step.b[row], step.silhouettes[row]]
            if is_small:
                values = [rules.a(row), rules.b(row), rules.point_silhouette(row)]
            working = partial(self.point, row) if is_small else None
            shown = [Cell.of(self._equals(x).value, working=working) for x in values]
            j = int(rules.labels[row])
            shown[0] = Cell("alone") if rules.is_alone(row) else shown[0]
            return Cell(self.view.names[row]), Cell(self.clusters[j], cluster=j), *shown

        header = cells("point", "cluster", "a", "b", "silhouette")
        return Table("Silhouettes", header, Lazy(len(self.rows), row_of))

    def silhouettes(self, step: Silhouettes) -> Iterator[Block]:
        for row in self.rows if self.view.is_small else ():
            yield from self.point(row)
        yield self.silhouette_table(step)
        means = (numbers.decimal(step.silhouettes[rows].mean()) for rows in self.rules.members)
        yield Table("", cells("cluster", "mean silhouette"), list(map(cells, self.clusters, means)))
        sides: list[Term | str] = list(self._equals(step.silhouette))
        if self.view.is_small:
            scores = list(map(self.rules.point_silhouette, self.rows))
            relation, added = numbers.sum_equals(scores, self.fractions)
            mean = self._equals(self.rules.mean_silhouette(scores))
            sides = [relation, added / len(scores), *mean]
        yield Formula(line(words("mean silhouette"), *sides))

    def point(self, row: int) -> list[Block]:
        rules, name = self.rules, self.view.names[row]
        if rules.is_alone(row):
            return [Paragraph(f"{name} is alone in its cluster, so its silhouette is 0.")]
        blocks: list[Block] = [Paragraph(f"Point {name}:")]
        blocks.append(self._mean(letter("a"), row, int(rules.labels[row])))
        others, a, b = rules.other_clusters(row), rules.a(row), rules.b(row)
        if len(others) == 1:
            blocks.append(self._mean(letter("b"), row, others[0]))
        else:
            blocks += [self._mean(UserText(f"to {self.clusters[j]}"), row, j) for j in others]
            least = call("min", *(self._term(rules.mean_distance(row, j)) for j in others))
            blocks.append(Formula(line(letter("b"), "=", least, *self._equals(b))))
        if not max(a, b):
            return [*blocks, Paragraph("Both are 0, and so is the silhouette.")]
        terms = [self._term(x) for x in (a, b, max(a, b))]
        sides = numbers.relation((a, b, max(a, b)), terms), (terms[1] - terms[0]) / terms[2]
        ending = self._equals(rules.point_silhouette(row))
        return [*blocks, Formula(line(letter("s"), *sides, *ending))]

    def _mean(self, symbol: Term, row: int, cluster: int) -> Formula:
        others = [other for other in self.rules.members[cluster] if other != row]
        distances = [self.rules.distance(row, other) for other in others]
        ending = self.view.written(self.rules.mean_distance(row, cluster))
        relation, added = numbers.distances_added(distances, self.fractions)
        steps = (relation, added / len(others)) if len(others) > 1 else ()
        return Formula(line(symbol, *steps, *ending), cluster)

    def _parts(self, step: Squares) -> tuple[list[Number], list[Number]]:
        if not self.view.is_small:
            return step.withins.tolist(), step.betweens.tolist()
        clusters = range(len(self.clusters))
        return list(map(self.rules.within, clusters)), list(map(self.rules.between, clusters))

    def squares_table(self, step: Squares) -> Table:
        withins, betweens = self._parts(step)
        rows = [
            (
                Cell(name, cluster=j),
                Cell(f"{len(self.rules.members[j]):,}"),
                *cells(*(self._equals(parts[j]).value for parts in (withins, betweens))),
            )
            for j, name in enumerate(self.clusters)
        ]
        sums = (self._equals(sum(parts)).value for parts in (withins, betweens))
        last = cells("all", f"{len(self.rows):,}", *sums)
        return Table(
            "Sums of squares", cells("cluster", "size", "within", "between"), [*rows, last]
        )

    def squares(self, step: Squares) -> Iterator[Block]:
        rules = self.rules
        if self.view.is_small:
            centre = self._centre(self.rows)
            yield Formula(line(words("the mean of all"), *centre))
        for j, rows in enumerate(rules.members if self.view.is_small else ()):
            yield Paragraph(f"Cluster {self.clusters[j]}:")
            centre = self._centre(rows)
            squares = rules.squares(j)
            yield Formula(line(words("mean"), *centre), j)
            sides = *numbers.sum_equals(squares, self.fractions), *self._equals(total(squares))
            yield Formula(line(words("within"), *(sides if len(rows) > 1 else sides[2:])), j)
            square = rules.between(j) / len(rows)
            term = self._term(square)
            product = numbers.relation([square], [term]), numbers.as_typed(len(rows)) * term
            yield Formula(line(words("between"), *product, *self._equals(rules.between(j))), j)
        yield self.squares_table(step)
