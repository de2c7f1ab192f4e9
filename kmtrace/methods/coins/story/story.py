"""What to say about each step of EM for coins."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from math import lgamma

import numpy as np

from kmtrace.engine.frozen import Ints
from kmtrace.explain import numbers
from kmtrace.explain.document import (
    Block,
    Cell,
    Formula,
    Groups,
    Lazy,
    Paragraph,
    Row,
    Section,
    Table,
    cells,
)
from kmtrace.explain.formulas import Term, line, vector, words
from kmtrace.explain.pictures import Plot, Series, Stroke
from kmtrace.explain.story import Notation, PointStory, Result, Whereabouts
from kmtrace.methods.coins.rules import Coins, FastRules
from kmtrace.methods.coins.steps import CoinsTrace, EStep, MStep
from kmtrace.methods.coins.story.working import CoinsWorking
from kmtrace.methods.em.story import (
    ending,
    iteration_table,
    likelihood_course,
    likelihood_in_words,
    stop_rule,
    stop_test,
)
from kmtrace.words import count, listing

MOST_STEPS = 100  # of a run that is shown in full


class CoinsStory(PointStory):
    title = "Mixture of coins"

    def __init__(self, trace: CoinsTrace, notation: Notation) -> None:
        super().__init__(trace.start.points, len(trace), notation)
        self.trace, self.settings = trace, trace.start.settings
        self.working = CoinsWorking(trace, notation)
        self.coins = self.working.coins

    @property
    def is_small(self) -> bool:
        return self.working.is_small and len(self) <= MOST_STEPS

    def step(self, index: int) -> Section:
        step, working = self.trace[index], self.working
        stage = f"iteration {step.iteration}" if step.iteration else "the start"
        blocks: list[Block] = []
        if isinstance(step, MStep):
            for j in self.coins if working.is_small else ():
                blocks += working.coin(index, j)
            summary = "Each coin takes its share of each row's heads and tosses."
            return Section(f"Step {index} · {stage}: M step", summary, [*blocks, self.table(index)])
        if not isinstance(step, EStep):
            return Section("Step 0 · start", self._problem(), [self.table(0)])
        for row in range(len(self.points)) if working.is_small else ():
            blocks += [Paragraph(f"Row {self.names[row]}:"), *working.row(index, row)]
        summary = (
            "Each row is shared among the coins in proportion to q: the coin's weight, times the "
            "chance that it gives those heads and tails. The log-likelihood adds up ln of each "
            f"row's total, and is {likelihood_in_words(step)}."
        )
        blocks += [self.table(index), *stop_test(step, self.settings.tol)]
        return Section(f"Step {index} · {stage}: E step", summary, blocks)

    def _problem(self) -> str:
        settings, d = self.settings, self.points.dimensions
        tosses = count(settings.tosses, "toss")
        rows = f"{count(len(self.points), 'row')}, each the heads in {tosses}"
        text = f"EM for {count(len(self.coins), 'coin')} on {rows}"
        text += f" in each of {d} independent columns. " if d > 1 else ". "
        text += stop_rule(settings.tol, settings.max_iter)
        text += f" The {listing(settings.fixed)} are held fixed." if settings.fixed else ""
        return f"{text} The log-likelihood leaves out the binomial coefficients."

    def table(self, index: int) -> Table:
        step = self.trace[index]
        if step.mixture is None or isinstance(step, EStep):
            return self._share_table(index)
        return self._coin_table(index)

    def _share_table(self, index: int) -> Table:
        working, shares = self.working, self.working.shares(index)

        def shown(share: numbers.Number) -> Term:
            return numbers.tiny(share) or working.equals(share).value

        def row_of(row: int) -> Row:
            behind = partial(working.row, index, row) if index and working.is_small else None
            heads = vector(map(numbers.as_typed, self.points.values[row]))
            own = (Cell.of(shown(x), working=behind) for x in shares[:, row].tolist())
            return Cell(self.names[row]), Cell.of(heads), *own

        coins = (Cell(self.notation.cluster(j), cluster=j) for j in self.coins)
        header = (*cells("row", "heads"), *coins)
        return Table("Responsibilities", header, Lazy(len(self.points), row_of))

    def _coin_table(self, index: int) -> Table:
        working, rows = self.working, list[Row]()
        is_worked = working.is_small and isinstance(self.trace[index], MStep)
        for j, values in enumerate(zip(*working.parameters(index), strict=True)):
            behind = partial(working.coin, index, j) if is_worked else None
            shown = (Cell.of(working.equals(x).value, working=behind) for x in values)
            rows.append((Cell(self.notation.cluster(j), cluster=j), *shown))
        return Table("Coins", cells("coin", "weight", "bias"), rows)

    def labels(self, index: int) -> Ints:
        """Each row's likeliest coin, or −1 before there are responsibilities."""
        index -= isinstance(self.trace[index], MStep)
        if index == 0 and self.trace.start.mixture:
            return np.full(len(self.points), -1)
        return np.asarray(self.working.shares(index).argmax(axis=0))

    def groups(self, index: int) -> Groups:
        now, before = self.labels(index), self.labels(max(0, index - 1))
        earlier = before if before.min() >= 0 else None
        return Groups(
            tuple(self.group(self.notation.cluster(j), j, now, earlier) for j in self.coins)
        )

    def objective(self, index: int) -> Plot | None:
        return likelihood_course(self.trace, index)

    def locate(self, index: int, row: int) -> Whereabouts:
        j, step = int(self.labels(index)[row]), self.trace[index]
        where = "has no coin yet" if j < 0 else f"is likeliest from {self.notation.cluster(j)}"
        place = row if step.mixture is None or step.kind == "e" else None
        return Whereabouts(f"{self.names[row]} {where}.", place, self.projection.spot(row))

    def situation(self, index: int) -> list[Block]:
        step = self.trace[index]
        if step.mixture and not isinstance(step, EStep):
            return [replace(self.places(), header=cells("row", "heads")), self._coin_table(index)]
        is_held = step.mixture and self.settings.fixed
        return [self.table(index), *([self._coin_table(index)] if is_held else [])]

    def picture(self, index: int) -> Plot:
        coins, view = self.trace[index].mixture, self.projection
        points = list(view.point_series(self.labels(index)))
        if coins and self.points.dimensions == 1:
            series = (*self._chances(coins), *points)
            title = "Each coin's weighted chances, and the rows"
            return Plot(title, "heads", "chance", series, view.tags(), counts=True)
        places = view.place(coins.biases * self.settings.tosses).T if coins else ()
        for j, (x, y) in enumerate(places):
            name = self.notation.cluster(j)
            points.append(Series(Stroke.CENTRE, np.array([x]), np.array([y]), j, name))
        title = "The rows, and each coin's expected heads" if coins else "The rows"
        return Plot(title, view.labels[0], view.labels[1], tuple(points), view.tags())

    def _chances(self, coins: Coins) -> Iterator[Series]:
        n = self.settings.tosses
        peaks = coins.biases[:, 0] * n
        heads = np.unique(np.concatenate([np.linspace(0, n, 201), peaks]).round())
        ways = [lgamma(n + 1) - lgamma(x + 1) - lgamma(n - x + 1) for x in heads]
        curves = np.exp(FastRules(heads[:, None], self.settings).logs(coins) + ways)
        for j, curve in enumerate(curves):
            yield Series(Stroke.LINE, heads, curve, j)
            top = [curve.argmax()]
            yield Series(Stroke.CENTRE, heads[top], curve[top], j, self.notation.cluster(j))

    def result(self) -> Result:
        end, fixed = self.trace.end, listing(self.settings.fixed) or "nothing"
        facts = {"tosses": self.settings.tosses, "M steps": end.iteration, "fixed": fixed}
        likelihood = numbers.significant(end.log_likelihood)
        return Result({**facts, "log-likelihood": likelihood}, self.labels(len(self) - 1))

    def overview(self) -> Sequence[Section]:
        return [Section("Iterations", self._problem(), iteration_table(self.trace))]

    def outcome(self) -> Section:
        end = self.trace.end
        total = Formula(line(words("log-likelihood"), *self.working.equals(end.log_likelihood)))
        return Section("Result", ending(end), [self._coin_table(len(self) - 1), total])
