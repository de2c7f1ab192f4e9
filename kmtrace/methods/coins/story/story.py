"""The explanation of EM for coins. What any mixture has is in ../../em/story.py."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import lgamma

import numpy as np

from kmtrace.engine.frozen import Floats, Ints
from kmtrace.explain import numbers
from kmtrace.explain.document import (
    Block,
    Cell,
    Groups,
    Lazy,
    Paragraph,
    Row,
    Table,
    cells,
)
from kmtrace.explain.formulas import Term, vector
from kmtrace.explain.numbers import Ending
from kmtrace.explain.pictures import Plot, Series, Stroke
from kmtrace.explain.story import Notation, PointLocation, Result
from kmtrace.explain.windows import curve_range, fitted_to_interval, line_window
from kmtrace.methods.coins.rules import Coins, FastRules
from kmtrace.methods.coins.steps import CoinsTrace, MStep
from kmtrace.methods.coins.story.working import CoinsWorking
from kmtrace.methods.em.steps import Array
from kmtrace.methods.em.story import EmStory, Told
from kmtrace.words import count, listing

MOST_STEPS = 100  # of a run that is shown in full
MOST_TOSSES = 20  # for which a plot shows every number of heads, and not just those near the data


class CoinsStory(EmStory[CoinsTrace]):
    """The text, tables and pictures that explain a run of EM for coins."""

    title = "Mixture of coins"

    def __init__(self, trace: CoinsTrace, notation: Notation) -> None:
        coins, shares = trace.start.mixture, trace.start.given_shares
        chances = coins.biases if coins else np.asarray(shares)
        # Halves, quarters and eighths are as often typed as fractions, so they decide nothing.
        super().__init__(trace, notation.suited_to(8 * chances))
        self.working = CoinsWorking(trace, self.notation)
        self.coins = self.working.coins

    @property
    def is_small(self) -> bool:
        return self.working.is_small and len(self) <= MOST_STEPS

    def start_working(self) -> list[Block]:
        return [self.table(0)]

    def tell_m_step(self, index: int) -> Told:
        coins = self.coins if self.working.is_small else ()
        blocks: list[Block] = []
        for j in coins:
            blocks += [Paragraph(f"Coin {self.notation.cluster(j)}:"), *self.working.coin(index, j)]
        weight = "Its new weight w is N divided by the number of rows."
        bias = "Its new bias θ is its share of the heads, divided by its share of the tosses."
        if "weights" in self.settings.fixed:
            weight = "Its weight is fixed."
        if "biases" in self.settings.fixed:
            bias = "Its bias is fixed."
        summary = f"N adds up a coin's responsibilities. {weight} {bias}"
        return summary, [*blocks, self.table(index)]

    def tell_e_step(self, index: int, likelihood: str) -> Told:
        blocks: list[Block] = []
        if self.working.is_small:
            for row in range(len(self.points)):
                blocks += [Paragraph(f"Row {self.names[row]}:"), *self.working.row(index, row)]
        summary = (
            "For each row and coin, q is the coin's weight times the probability that it gives "
            "those heads and tails. The responsibilities r are each q divided by the row's total. "
            f"The log-likelihood is the sum of ln(total) over the rows, which is {likelihood}."
        )
        return summary, [*blocks, self.table(index)]

    def problem(self) -> str:
        settings, d = self.settings, self.points.dimensions
        tosses = count(settings.tosses, "toss")
        text = f"EM for {count(len(self.coins), 'coin')} on {count(len(self.points), 'row')}. "
        text += f"Each row gives the number of heads in {tosses}"
        text += f", for each of {d} independent columns. " if d > 1 else ". "
        text += "A coin's bias is its probability of heads. "
        return f"{text}{self.stop_rule()} The log-likelihood leaves out the binomial coefficients."

    def equals(self, value: float) -> Ending:
        return self.working.equals(value)

    def point_table(self) -> Table:
        return replace(self.places(), header=cells("row", "heads"))

    def share_table(self, index: int) -> Table:
        working, shares = self.working, self.working.shares(index)

        def shown(share: numbers.Number) -> Term:
            return numbers.tiny(share) or working.equals(share).value

        def row_of(row: int) -> Row:
            cell_working = partial(working.row, index, row) if index and working.is_small else None
            heads = vector(map(numbers.as_typed, self.points.values[row]))
            own = (Cell.of(shown(x), working=cell_working) for x in shares[:, row].tolist())
            return Cell(self.names[row]), Cell.of(heads), *own

        coins = (Cell(self.notation.cluster(j), cluster=j) for j in self.coins)
        header = (*cells("row", "heads"), *coins)
        return Table("Responsibilities", header, Lazy(len(self.points), row_of))

    def parameter_table(self, index: int) -> Table:
        working = self.working
        rows: list[Row] = []
        is_worked = working.is_small and isinstance(self.trace[index], MStep)
        for j, values in enumerate(zip(*working.parameters(index), strict=True)):
            cell_working = partial(working.coin, index, j) if is_worked else None
            shown = (Cell.of(working.equals(x).value, working=cell_working) for x in values)
            rows.append((Cell(self.notation.cluster(j), cluster=j), *shown))
        return Table("Coins", cells("coin", "weight", "bias"), rows)

    def _shares(self, index: int) -> Array | None:
        """Return the k × n responsibilities after a step, or None before there are any."""
        if isinstance(self.trace[index], MStep):
            index -= 1  # an M step leaves the responsibilities as they were
        return None if index == 0 and self.trace.start.mixture else self.working.shares(index)

    def labels(self, index: int) -> Ints:
        """Return each row's likeliest coin after a step, or −1 before the first E step."""
        shares = self._shares(index)
        return np.full(len(self.points), -1) if shares is None else np.asarray(shares.argmax(0))

    def groups(self, index: int) -> Groups:
        now, before = self.labels(index), self.labels(max(0, index - 1))
        earlier = before if before.min() >= 0 else None
        return Groups(
            tuple(self.group(self.notation.cluster(j), j, now, earlier) for j in self.coins)
        )

    def locate(self, index: int, row: int) -> PointLocation:
        j = int(self.labels(index)[row])
        where = "has no coin yet" if j < 0 else f"most likely comes from {self.notation.cluster(j)}"
        place = row if self.shows_shares(index) else None
        return PointLocation(f"{self.names[row]} {where}.", place, self.projection.spot(row))

    def picture(self, index: int) -> Plot:
        coins, view = self.trace[index].mixture, self.projection
        if (shares := self._shares(index)) is None:
            points = list(view.point_series(None))
        else:
            points = list(view.blended_series(self.labels(index), shares.T.astype(float)))
        if coins and self.points.dimensions == 1:
            return self._chance_plot(coins, points)
        places = view.place(coins.biases * self.settings.tosses).T if coins else ()
        for j, (x, y) in enumerate(places):
            name = self.notation.cluster(j)
            points.append(Series(Stroke.CENTRE, np.array([x]), np.array([y]), j, name))
        title = "The rows, and each coin's expected heads" if coins else "The rows"
        return Plot(title, view.labels[0], view.labels[1], tuple(points), view.tags())

    def _chance_plot(self, coins: Coins, points: list[Series]) -> Plot:
        """Return the plot of rows with one column, under the coins' curves."""
        n, view, biases = self.settings.tosses, self.projection, coins.biases[:, 0]
        low, high = 0.0, float(n)
        if n > MOST_TOSSES:
            low, high = line_window(view.x, n * biases, 2 * np.sqrt(n * biases * (1 - biases)))
        window = max(0, low), min(n, high)
        samples = np.append(np.linspace(*curve_range(window), 400), n * biases)
        series = (*self._chances(coins, np.unique(samples.round().clip(0, n))), *points)
        title = "Each coin's weighted chances, and the rows"
        plot = Plot(title, "heads", "chance", series, view.tags(), counts=True)
        return fitted_to_interval(plot, window)

    def _chances(self, coins: Coins, heads: Floats) -> Iterator[Series]:
        """Yield a curve for each coin: its weight times the chance of these numbers of heads."""
        n = self.settings.tosses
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
