"""The text, tables and pictures that explain each step of PAM."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, lru_cache, partial

import numpy as np

from kmtrace.engine.frozen import Ints
from kmtrace.engine.metrics import SAME
from kmtrace.explain import numbers
from kmtrace.explain.distances import example_distance
from kmtrace.explain.document import (
    Block,
    Cell,
    Formula,
    Groups,
    Highlight,
    Lazy,
    Row,
    Section,
    Table,
    cells,
    lazy_row,
)
from kmtrace.explain.formulas import Term, line, words
from kmtrace.explain.pictures import Plot, Series, Stroke, plot_by_step
from kmtrace.explain.spaces import SpaceView
from kmtrace.explain.story import Notation, PointLocation, Result, Story
from kmtrace.methods.pam.fast import FastRules
from kmtrace.methods.pam.rules import Rules, swapped
from kmtrace.methods.pam.steps import Assign, Medoids, PamTrace, Pick, Start, Swap, exchange
from kmtrace.words import count, listing

COST = "The cost is the total distance from each point to its nearest medoid."
TIE = "In a tie, take the earlier cluster, and then the earlier point."


class PamStory(SpaceView, Story):
    """The explanation of a run of PAM: each step's text, tables and pictures."""

    title = "PAM"

    def __init__(self, trace: PamTrace, notation: Notation) -> None:
        super().__init__(trace.start.space, notation)
        self.trace = trace
        self.fast = FastRules(self.space)
        self.rules = Rules(self.space) if self.is_small else self.fast
        self._exact_cost = cache(self.rules.cost)
        self._swap_costs = lru_cache(2)(self.fast.swap_costs)

    def __len__(self) -> int:
        return len(self.trace)

    def cost(self, medoids: Medoids) -> numbers.Number:
        """Return the total distance to the nearest medoids: exact if the problem is small."""
        return self._exact_cost(medoids) if self.is_small else self.fast.rough_cost(medoids)

    def _any_of(self, medoids: Medoids) -> str:
        """Return the names of some medoids as a choice, such as 'A, B or C'."""
        return listing((self.listed[row] for row in medoids), most=15, last="or")

    def _swap_text(self, before: Medoids, after: Medoids) -> str:
        """Return a swap in words, such as 'C in place of A', with the new medoid first."""
        old, new = exchange(before, after)
        return f"{self.listed[new]} in place of {self.listed[old]}"

    def step(self, index: int) -> Section:
        """Return the explanation of one step: the start, a pick, an assignment or a swap."""
        match step := self.trace[index]:
            case Start():
                inputs = [*example_distance(table := self.table(0)), table]
                return Section("Step 0 · start", self._problem_statement(), inputs)
            case Pick():
                blocks: list[Block] = [self.table(index), *self._cost_working(step.medoids)]
                return Section(f"Step {index} · BUILD", self._pick_summary(step), blocks)
            case Assign():
                title = f"Step {index} · iteration {step.iteration}: assign"
                summary = f"Each point goes to its nearest medoid: {self._any_of(step.medoids)}."
                if self._has_tie(step):
                    summary += " In a tie, it goes to the one that comes first."
                blocks = [self.table(index), self.groups(index), *self._cost_working(step.medoids)]
                return Section(title, summary, blocks)
            case Swap():
                title = f"Step {index} · iteration {step.iteration}: swap"
                blocks = [self.table(index)]
                if not step.is_last:
                    blocks += self._cost_working(step.medoids)
                return Section(title, self._swap_summary(step), blocks)

    def _problem_statement(self) -> str:
        """Return the sentences that state the problem: the data, the cost, and how PAM starts."""
        start = self.trace.start
        text = f"PAM with {count(start.k, 'medoid')} on {self.source}. {COST}"
        if start.medoids:
            text += f" It starts with {self.named(start.medoids)}."
        if start.k > len(start.medoids):
            text += " The first stage, called BUILD, picks the medoids one at a time."
        return text

    def _pick_summary(self, step: Pick) -> str:
        """Return the sentences that say which point BUILD makes a medoid, with any ties."""
        text = f"{self.named(step.medoids[-1:])} gives the lowest cost, so it becomes a medoid."
        if step.ties:
            rivals = [other[-1] for other in step.ties]
            text += f" This is a tie with {self.named(rivals)}, and we take the earliest point."
        return text

    def _swap_summary(self, step: Swap) -> str:
        """Return the sentences that say which swap is made, or that none helps, with any ties."""
        rivals = listing(self._swap_text(step.before, other) for other in step.ties[:3])
        if step.is_last:
            level = f" With {rivals}, the cost would stay the same." if rivals else ""
            return f"No swap lowers the cost, so PAM stops.{level}"
        fall = self.written(self.cost(step.before) - self.cost(step.medoids)).value
        text = f"The best swap puts {self._swap_text(step.before, step.medoids)}."
        tie = f" This is a tie with {rivals}. {TIE}"
        return f"{text} It lowers the cost by {fall}." + (tie if rivals else "")

    def _has_tie(self, step: Start | Pick | Assign | Swap) -> bool:
        """Return whether a step met a tie. Ties in an assignment count only in a small problem."""
        if isinstance(step, Start):
            return False
        if not isinstance(step, Assign):
            return bool(step.ties)
        rows = self.rules.rows if self.is_small else ()
        return any(len(self.rules.nearest(row, step.medoids)) > 1 for row in rows)

    def _cost_working(self, medoids: Medoids) -> list[Block]:
        """Return the working that is shown for the cost of these medoids."""
        return [self.cost_formula(words("cost"), medoids)]

    def cost_formula(self, name: Term, medoids: Medoids) -> Formula:
        """Return "name = …" for the cost of these medoids, term by term in a small problem."""
        sides: list[Term | str] = [name]
        if self.is_small:
            pairs = enumerate(self.rules.labels(medoids).tolist())
            distances = [self.space.distance(row, medoids[j]) for row, j in pairs]
            sides += numbers.distances_added(distances, self.notation.fractions)
        return Formula(line(*sides, *self.written(self.cost(medoids))))

    def table(self, index: int) -> Table:
        """Return a step's main table: distances, candidates' costs, or each swap's change."""
        match step := self.trace[index]:
            case Start():
                return self.all_distances()
            case Pick():
                return self._candidates_table(step)
            case Assign():
                return self.distance_table(
                    step.medoids, partial(self._highlight, step), "the nearest"
                )
            case Swap():
                return self._swaps_table(step)

    def _highlight(self, step: Assign, row: int, j: int) -> Highlight:
        """Return the highlight for a point's distance to medoid j: chosen, tied or neither."""
        nearest = self.rules.nearest(row, step.medoids)
        return Highlight.of(j, nearest[0], nearest)

    def _candidates_table(self, step: Pick) -> Table:
        """Return the table of what the cost would be with each candidate added as a medoid."""
        choices = Rules(self.space).additions(step.medoids[:-1])

        def row_of(place: int) -> Row:
            """Return one candidate's row: its name, and the cost if it is added."""
            medoids = choices[place]
            mark = Highlight.of(medoids, step.medoids, (step.medoids, *step.ties))
            cost = self.cost(medoids)
            working = partial(self._cost_working, medoids)
            return Cell(self.listed[medoids[-1]]), Cell.of(
                self.written(cost).value, mark, None, working
            )

        header = cells("point", "cost if it is added")
        return Table("Candidates", header, Lazy(len(choices), row_of), "the lowest")

    def _swaps_table(self, step: Swap) -> Table:
        """Return the table of the change in cost for each point in place of each medoid."""
        before, k = step.before, len(step.before)
        others = [row for row in self.rules.rows if row not in before]

        def cell(row: int, j: int) -> Cell:
            """Return the cell for the swap of the point in this row for medoid j."""
            after = swapped(before, j, row)
            mark = Highlight.of(after, step.medoids, (step.medoids, *step.ties))
            working = partial(self._cost_working, after)
            return Cell.of(self._change(before, after, j, row), mark, None, working)

        def row_of(place: int) -> Row:
            """Return one candidate's row: its name, and its swap for each medoid."""
            return lazy_row(cells(self.listed[others[place]]), k, partial(cell, others[place]))

        header = cells("new medoid", *(f"replaces {self.listed[row]}" for row in before))
        legend = "" if step.is_last else "the best"
        return Table("The change in cost for each swap", header, Lazy(len(others), row_of), legend)

    def _change(self, before: Medoids, after: Medoids, j: int, row: int) -> Term:
        """Return the change in cost when point `row` replaces medoid j, as a term to display.

        It is worked out exactly in a small problem, or where it is so near 0 that its sign is in
        doubt.
        """
        now = float(self.cost(before))
        change: numbers.Number = float(self._swap_costs(before)[j, row]) - now
        if self.is_small or abs(float(change)) < 1e-6 * now:
            exact = self._exact_cost(after) - self._exact_cost(before)
            change = Fraction(0) if abs(exact) <= SAME * self._exact_cost(before) else exact
        return numbers.exactly(change, self.notation.fractions)

    def labels(self, index: int) -> Ints:
        """Return each point's cluster at the latest assignment up to a step; −1 before any."""
        for step in reversed(self.trace[: index + 1]):
            if isinstance(step, Assign):
                return step.labels
        return np.full(len(self.space), -1)

    def groups(self, index: int) -> Groups:
        """Return the members of each cluster after a step, headed by its name and medoid."""
        step = self.trace[index]
        now, before = self.labels(index), self.labels(max(0, index - 1))
        medoids = step.before if isinstance(step, Swap) else step.medoids
        labels = [f"{self.notation.cluster(j)} ({self.listed[x]})" for j, x in enumerate(medoids)]
        earlier = before if before.min() >= 0 else None
        if now.min() < 0:
            return Groups((self.group("in no cluster", -1, now),))
        return Groups(tuple(self.group(x, j, now, earlier) for j, x in enumerate(labels)))

    def objective(self, index: int) -> Plot | None:
        """Return a plot of the cost up to a step."""
        steps = enumerate(self.trace)
        return plot_by_step(
            "cost", {i: s.cost for i, s in steps if isinstance(s, Pick | Assign)}, index
        )

    def events(self) -> dict[int, str]:
        """Return the word "tie" for each step that had to break one."""
        return {index: "tie" for index, step in enumerate(self.trace) if self._has_tie(step)}

    def locate(self, index: int, row: int) -> PointLocation:
        """Return a point's cluster after a step, and its place in the table and the plot."""
        step = self.trace[index]
        j = int(self.labels(index)[row])
        if row in step.medoids:
            where = "is a medoid"
        elif j < 0:
            where = "is in no cluster yet"
        else:
            where = f"is in {self.notation.cluster(j)}"
        place = row if isinstance(step, Start | Assign) else None
        return PointLocation(f"{self.names[row]} {where}.", place, self.projection.spot(row))

    def situation(self, index: int) -> list[Block]:
        """Return what a student needs to work the next step: the data and the current medoids."""
        medoids = self.trace[index].medoids
        rows = [
            (Cell(self.notation.cluster(j), cluster=j), Cell(self.names[row]))
            for j, row in enumerate(medoids)
        ]
        now = [Table("", cells("cluster", "medoid"), rows)] if rows else []
        return [self.data(), *now]

    def picture(self, index: int) -> Plot:
        """Return a scatter plot of the clusters after a step, with their medoids marked."""
        view, medoids = self.projection, self.trace[index].medoids
        if index and medoids == self.trace[index - 1].medoids and self.trace[index].kind == "swap":
            return self.picture(index - 1)  # the last assignment stands
        centres = [
            Series(Stroke.CENTRE, view.x[[row]], view.y[[row]], j, self.notation.cluster(j))
            for j, row in enumerate(medoids)
        ]
        title = "Clusters and their medoids" if medoids else "The points"
        regions = None
        if self.is_flat and self.trace[index].kind == "assign":
            regions = view.regions(self.points.values[list(medoids)], self.space.metric)
        return view.plot(title, [*view.point_series(self.labels(index)), *centres], regions)

    def result(self) -> Result:
        """Return the final medoids, cost and labels, for comparison with another run."""
        end, metric = self.trace.end, self.space.metric or "given"
        facts = {"metric": metric, "medoids": self.named(end.medoids), "swaps": end.iteration - 1}
        return Result({**facts, "cost": numbers.significant(end.cost)}, end.labels)

    def overview(self) -> Sequence[Section]:
        """Return the run in brief: the problem, and each iteration's cost and best swap."""
        costs = numbers.column([step.cost for step in self.trace if isinstance(step, Assign)])
        swaps = [step for step in self.trace if isinstance(step, Swap)]
        rows = [
            cells(
                str(swap.iteration),
                cost,
                "none" if swap.is_last else self._swap_text(swap.before, swap.medoids),
            )
            for cost, swap in zip(costs, swaps, strict=True)
        ]
        table = Table("", cells("iteration", "cost", "best swap"), rows)
        return [Section("Iterations", self._problem_statement(), [table])]

    def outcome(self) -> Section:
        """Return the closing section: the final medoids, their clusters and the cost."""
        end = self.trace.end
        summary = (
            f"After {count(end.iteration - 1, 'swap')}, the medoids are {self.named(end.medoids)}."
        )
        cost = Formula(line(words("cost"), *self.written(self.cost(end.medoids))))
        return Section("Result", summary, [self.groups(len(self) - 1), cost])
