"""The text, tables and pictures that explain each step of DBSCAN."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from kmtrace.engine.frozen import Ints
from kmtrace.engine.metrics import SAME
from kmtrace.explain import numbers
from kmtrace.explain.distances import example_distance
from kmtrace.explain.document import (
    Block,
    Cell,
    Groups,
    Highlight,
    Lazy,
    Paragraph,
    Row,
    Section,
    Table,
    cells,
)
from kmtrace.explain.pictures import CIRCLE, Plot, Series, Stroke
from kmtrace.explain.spaces import SpaceView
from kmtrace.explain.story import Notation, PointLocation, Result, Story
from kmtrace.methods.dbscan.fast import FastRules
from kmtrace.methods.dbscan.steps import NOISE, Count, DbscanTrace, Grow
from kmtrace.words import count, listing

MOST_CLUSTERS = 30  # no more than this many are listed
MOST_RINGS = 30  # with more core points than this, their neighbourhoods are not drawn


class DbscanStory(SpaceView, Story):
    """The explanation of a run of DBSCAN: each step's text, tables and pictures."""

    title = "DBSCAN"

    def __init__(self, trace: DbscanTrace, notation: Notation) -> None:
        super().__init__(trace.start.space, notation)
        self.trace = trace
        self.rules = FastRules(trace.start)
        self.is_core = trace.is_core
        self.labels = lru_cache(4)(trace.labels)
        self.eps = numbers.as_constant(trace.start.eps)

    def __len__(self) -> int:
        return len(self.trace)

    def step(self, index: int) -> Section:
        """Return the explanation of one step: the start, the counts, a growth, or the noise."""
        step = self.trace[index]
        if index == 0:
            inputs = [*example_distance(table := self.table(0)), table]
            return Section("Step 0 · start", self._problem_statement(), inputs)
        if isinstance(step, Count):
            cores = np.flatnonzero(self.is_core)
            summary = {
                0: "No point is a core point.",
                1: f"The only core point is {self.named(cores)}.",
            }.get(cores.size, f"The core points are {self.named(cores)}.")
            blocks: list[Block] = [self.table(1), *self._pairs_at_the_radius()]
            return Section("Step 1 · neighbourhoods", summary, blocks)
        if isinstance(step, Grow):
            title = f"Step {index} · {self.notation.cluster(step.cluster)} grows"
            return Section(
                title, " ".join(self._growth_sentences(index, step)), [self.groups(index)]
            )
        noise = np.flatnonzero(self.labels(index) == NOISE)
        left = "So is every other point, so there is no noise."
        if noise.size:
            subject = "it is" if noise.size == 1 else "they are"
            left = f"No cluster reached {self.named(noise)}, so {subject} noise."
        summary = f"Every core point is now in a cluster. {left}"
        if not self.is_core.any():
            summary = "There are no core points and so no clusters. Every point is noise."
        return Section(f"Step {index} · noise", summary)

    def _problem_statement(self) -> str:
        """Return the sentences that state the problem and define core, border and noise points."""
        return (
            f"DBSCAN on {self.source}. A point's neighbours are the points at a distance of "
            f"{self.eps} or less, including the point itself. A core point has at least "
            f"{count(self.trace.start.min_points, 'neighbour')}. A border point is not a core "
            "point, but is a neighbour of one. All other points are noise."
        )

    def _pairs_at_the_radius(self) -> list[Block]:
        """Return a note on the pairs that are exactly the radius apart, in a small problem."""
        if not self.is_small:
            return []
        radius = self.trace.start.radius
        pairs = [
            f"{self.listed[a]} and {self.listed[b]}"
            for a in self.rules.rows
            for b in self.rules.neighbours(a)
            if a < b and self.space.distance(a, b) >= radius * (1 - SAME)
        ]
        text = f"These are exactly {self.eps} apart, so they are neighbours: {'; '.join(pairs)}."
        return [Paragraph(text)] if pairs else []

    def _growth_sentences(self, index: int, step: Grow) -> Iterator[str]:
        """Yield the sentences that say which points a cluster gained at a step, and why."""
        name, sources = self.notation.cluster(step.cluster), self.named(step.sources)
        if step.sources[0] in step.joined:
            yield f"{sources} is the first core point that has no cluster yet, so it starts {name}."
        new = step.joined[step.joined != step.sources[0]]
        if new.size:
            cores = listing((self.listed[row] for row in step.sources), most=15, last="or")
            near = "is a neighbour" if new.size == 1 else "are neighbours"
            join = "it joins" if new.size == 1 else "they join"
            yield f"{self.named(new)} {near} of the core point {cores}, so {join} {name}."
        borders = new[~self.is_core[new]]
        if borders.size:
            kind, them = (
                ("is a border point", "it") if borders.size == 1 else ("are border points", "them")
            )
            yield f"{self.named(borders)} {kind}, so the cluster does not grow from {them}."
        for row in step.shared[:3].tolist():
            first = self.notation.cluster(self.labels(index)[row])
            point = f"the border point {self.listed[row]}"
            yield f"{name} also reaches {point}, but that is already in {first}."
        if len(step.shared) > 3:
            yield f"The same is true of {count(len(step.shared) - 3, 'more point')}."

    def _kind(self, index: int, row: int) -> str:
        """Return what a point is known to be after a step: core, border, noise or "not core"."""
        if self.is_core[row]:
            return "core"
        if self.labels(index)[row] != NOISE:
            return "border"
        return "noise" if index == len(self) - 1 else "not core"

    def table(self, index: int) -> Table:
        """Return the distances at step 0, and later each point's neighbours, kind and cluster."""
        if index == 0:
            return self.all_distances()
        labels, before = self.labels(index), self.labels(index - 1)
        has_clusters = index > 1

        def row_of(row: int) -> Row:
            """Return one point's row of the table of neighbourhoods."""
            near = ", ".join(self.members(self.rules.neighbours(row)))
            j = int(labels[row])
            facts = self.listed[row], near, str(self.trace.counts[row]), self._kind(index, row)
            mark = Highlight.NONE if j == before[row] else Highlight.CHANGED
            cluster = Cell("") if j == NOISE else Cell(self.notation.cluster(j), mark, j)
            return (*cells(*facts), cluster) if has_clusters else cells(*facts)

        header = cells("point", "neighbours", "count", "kind")
        if has_clusters:
            header = (*header, Cell("cluster"))
        return Table("Neighbourhoods", header, Lazy(len(labels), row_of))

    def groups(self, index: int) -> Groups:
        """Return the members of each cluster after a step, and the points that are in none."""
        now, before = self.labels(index), self.labels(max(0, index - 1))
        clusters = range(now.max() + 1)[-MOST_CLUSTERS:]
        groups = [self.group(self.notation.cluster(j), j, now, before) for j in clusters]
        rest = self.group("noise" if index == len(self) - 1 else "in no cluster", NOISE, now)
        return Groups((*groups, rest) if rest.members else tuple(groups))

    def events(self) -> dict[int, str]:
        """Return a note for each step at which a cluster reached another's border point."""
        steps = enumerate(self.trace)
        return {i: "shared border" for i, s in steps if isinstance(s, Grow) and s.shared.size}

    def locate(self, index: int, row: int) -> PointLocation:
        """Return a point's kind and cluster after a step, and its place in the table and plot."""
        j = int(self.labels(index)[row])
        what = self._kind(index, row) if index else "not looked at yet"
        where = "" if j == NOISE else f", in {self.notation.cluster(j)}"
        return PointLocation(f"{self.names[row]} is {what}{where}.", row, self.projection.spot(row))

    def situation(self, index: int) -> list[Block]:
        """Return what a student needs to work the next step: the data, or the neighbourhoods."""
        return [self.table(1) if index else self.data()]

    def revealed(self, index: int) -> Section:
        """Return the explanation of a step; for the last step, that of the whole outcome."""
        return self.outcome() if index == len(self) - 1 else self.step(index)

    def picture(self, index: int) -> Plot:
        """Return a scatter plot after a step: core points filled, others hollow, noise crossed."""
        labels, view = self.labels(index), self.projection
        if index == 0:
            return view.plot("The points", view.point_series(labels))
        is_noise = (labels == NOISE) & (index == len(self) - 1)
        series = [
            *self._rings(labels),
            *view.point_series(labels, self.is_core),
            *view.point_series(labels, ~self.is_core & ~is_noise, Stroke.HOLLOW),
            *view.point_series(labels, is_noise, Stroke.CROSSES),
        ]
        title = "Core points are filled" + (", and × is noise" if is_noise.any() else "")
        return view.plot(title, series)

    def _rings(self, labels: Ints) -> Iterator[Series]:
        """Yield the outline of each core point's neighbourhood, unless there are too many."""
        cores = np.flatnonzero(self.is_core)
        if len(cores) <= MOST_RINGS:
            for row in cores.tolist():
                if ring := self.ring(row, None if labels[row] == NOISE else int(labels[row])):
                    yield ring

    def ring(self, row: int, cluster: int | None = None) -> Series | None:
        """Return the outline of a point's neighbourhood, in a cluster's colour if one is given.

        There is none unless the plot shows true distances: two dimensions, Euclidean or Manhattan.
        """
        power = {"euclidean": 2, "manhattan": 1}.get(self.space.metric or "")
        if power is None or self.points.dimensions != 2:
            return None
        across, up = self.trace.start.eps * CIRCLE / np.linalg.norm(CIRCLE, power, axis=0)
        x, y = self.projection.spot(row)
        return Series(Stroke.TRAIL, x + across, y + up, cluster)

    def result(self) -> Result:
        """Return the settings, counts and final labels, for comparison with another run."""
        labels, start = self.labels(len(self) - 1), self.trace.start
        facts = {"eps": self.eps, "min points": start.min_points}
        found = {"clusters": labels.max() + 1, "noise": (labels == NOISE).sum()}
        return Result({**facts, "metric": self.space.metric or "given", **found}, labels)

    def overview(self) -> Sequence[Section]:
        """Return the run in brief: the problem, and each cluster's core and border counts."""
        labels = self.labels(len(self) - 1)
        sizes = np.bincount(labels[labels != NOISE])
        cores = np.bincount(labels[self.is_core], minlength=len(sizes))
        rows = [
            cells(self.notation.cluster(j), *(f"{x:,}" for x in (size, core, size - core)))
            for j, (size, core) in enumerate(zip(sizes[:MOST_CLUSTERS], cores, strict=False))
        ]
        caption = f"The first {len(rows)} of {len(sizes):,}" if len(rows) < len(sizes) else ""
        table = Table(caption, cells("cluster", "size", "core", "border"), rows)
        return [Section("Clusters", self._problem_statement(), [table] if rows else [])]

    def outcome(self) -> Section:
        """Return the closing section: the clusters, and the core, border and noise points."""
        result, last = self.trace.result, len(self) - 1
        core, border, noise = (len(result[kind]) for kind in ("core", "border", "noise"))
        summary = (
            f"DBSCAN found {count(max(result['labels']) + 1, 'cluster')}, with "
            f"{count(core, 'core point')}, {count(border, 'border point')} and "
            f"{count(noise, 'noise point')}."
        )
        if self.events():
            summary += (
                " A border point lies near two clusters. If the "
                "points were listed in another order, it could join the other one."
            )
        if not self.is_small:
            return Section("Result", summary)
        kinds = [cells(x, self.named(result[x]) or "none") for x in ("core", "border", "noise")]
        table = Table("", cells("kind", "points"), kinds)
        return Section("Result", summary, [table, self.groups(last)])
