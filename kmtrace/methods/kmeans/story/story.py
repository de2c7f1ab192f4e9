"""What to say about each kind of k-means step."""

from collections.abc import Sequence

from kmtrace.engine.metrics import metric_title
from kmtrace.explain import numbers
from kmtrace.explain.document import (
    Block,
    Cell,
    Formula,
    Groups,
    Highlight,
    Lazy,
    Paragraph,
    Row,
    Section,
    Table,
    cells,
)
from kmtrace.explain.formulas import line, words
from kmtrace.explain.pictures import Plot, course_of
from kmtrace.explain.story import Notation, PointStory, Result, Whereabouts, scaling_note
from kmtrace.methods.kmeans.conventions import USUAL, Conventions
from kmtrace.methods.kmeans.steps import Assign, KMeansStep, KMeansTrace, Orphan, Start, Update
from kmtrace.methods.kmeans.stopping import Stopped
from kmtrace.methods.kmeans.story.board import KMeansBoard
from kmtrace.methods.kmeans.story.centres import centre_working, centroid_formula
from kmtrace.methods.kmeans.story.description import describe
from kmtrace.methods.kmeans.story.distortion import (
    distortion_working,
    exact_distortion,
    stop_rule,
    stop_test,
)
from kmtrace.methods.kmeans.story.picks import picks_in_brief, picks_in_full
from kmtrace.methods.kmeans.story.picture import cluster_picture
from kmtrace.words import count, listing

SMALL = {"points": 30, "centroids": 8, "dimensions": 6}

_STARTS = {
    "centroids": "the given centroids",
    "labels": "the {centre}s of the given labels",
    "rows": "the chosen rows",
    "first": "the first k rows",
    "random": "k random rows",
    "kmeans++": "k rows drawn by k-means++",
    "farthest": "k rows picked farthest-first",
}
_FATES = {
    "repair": ("gets no point: it is an orphan", "get no points: they are orphans"),
    "keep": ("gets no point, and will stay where it is", "get no points, and will stay in place"),
}
_ENDINGS = {
    Stopped.LABELS_UNCHANGED: "no label changed",
    Stopped.BELOW_THRESHOLD: "the distortion's relative change fell below the threshold",
    Stopped.DISTORTION_REPEATED: "the distortion repeated",
    Stopped.CYCLE: "it had come back to an earlier state, so it cycles and never converges",
    Stopped.MAX_ITER: "that is the limit; it had not converged",
}


class KMeansStory(PointStory):
    title, has_profile = "k-means", True

    def __init__(self, trace: KMeansTrace, notation: Notation) -> None:
        super().__init__(trace.start.points, len(trace), notation)
        self.trace = trace

    @property
    def is_small(self) -> bool:
        return (
            len(self.points) <= SMALL["points"]
            and len(self.trace.start.centroids) <= SMALL["centroids"]
            and self.points.dimensions <= SMALL["dimensions"]
        )

    def board(self, step: KMeansStep) -> KMeansBoard:
        return KMeansBoard(step, self.names, self.notation)

    def step(self, index: int) -> Section:
        step, before = self.trace[index], self.trace[index - 1]
        heading = f"Step {index} · iteration {step.iteration}"
        match step:
            case Assign():
                verb = "assign again" if isinstance(before, Orphan) else "assign"
                return Section(f"{heading}: {verb}", *self._assign(step))
            case Orphan():
                return Section(f"{heading}: repair an orphan", *self._orphan(step, before))
            case Update():
                return Section(f"{heading}: update", *self._update(step))
        return Section("Step 0 · start", *self._start(self.trace.start))

    def table(self, index: int) -> Table:
        step = self.trace[index]
        return (
            self.orphan_table(step)
            if isinstance(step, Orphan)
            else self.board(step).distance_table()
        )

    def groups(self, index: int) -> Groups:
        return self.board(self.trace[index]).groups()

    def objective(self, index: int) -> Plot | None:
        values = {i: s.distortion for i, s in enumerate(self.trace) if isinstance(s, Update)}
        return course_of("distortion", values, index)

    def events(self) -> dict[int, str]:
        ties = {i: "tie" for i, s in enumerate(self.trace) if isinstance(s, Assign) and s.ties}
        orphans = {i: "orphan" for i, s in enumerate(self.trace) if isinstance(s, Orphan)}
        cycle = {len(self) - 1: "cycle"} if self.trace.end.stopped == Stopped.CYCLE else {}
        return ties | orphans | cycle

    def locate(self, index: int, row: int) -> Whereabouts:
        step, where = self.trace[index], "has no cluster yet"
        if step.labels is not None:
            board, cluster = self.board(step), int(step.labels[row])
            where = (
                f"is in {board.centroid_name(cluster)}, at {board.distance(row, cluster)} from it"
            )
        return Whereabouts(f"{self.names[row]} {where}.", row, self.projection.spot(row))

    def picture(self, index: int) -> Plot:
        return cluster_picture(self.trace[: index + 1], self.projection, self.notation)

    def situation(self, index: int) -> list[Block]:
        step, board = self.trace[index], self.board(self.trace[index])
        centroids = [Formula(line(board.symbol(j), *board.place(j)), j) for j in board.clusters]
        if step.labels is None:
            return [self.places(), *centroids]
        return [
            self.places(cluster=list(map(board.centroid_cell, step.labels.tolist()))),
            *centroids,
        ]

    def result(self) -> Result:
        end = self.trace.end
        facts = {"k": len(end.centroids), **vars(end.conventions), "iterations": end.iteration}
        board = self.board(self.trace.start)
        facts["start"] = listing((board.place(j).value for j in board.clusters), most=4)
        return Result({**facts, "distortion": numbers.significant(end.distortion)}, end.labels)

    def profile(self, index: int, row: int | None) -> list[Section]:
        board = self.board(self.trace.end)
        return describe(board, False, row)[0] + describe(board, True, None)[0]

    def _start(self, step: Start) -> tuple[str, list[Block]]:
        board = self.board(step)
        if step.labels is not None:
            return self._problem(), [board.groups(), *centre_working(board)]
        if self.is_small:
            return self._problem(), list(picks_in_full(step, board))
        picks: list[Block] = [picks_in_brief(step, board)] if step.picks else []
        return self._problem(), picks + [centroid_formula(board, j) for j in board.clusters]

    def _problem(self) -> str:
        start, rule = self.trace.start, self.trace.start.rule
        scaled = scaling_note(self.points)
        seed = "" if start.seed is None else f" with seed {start.seed}"
        given = f", going on from {listing(self.board(start).named(start.rows[: start.given]))}"
        how = _STARTS[start.method].format(centre=start.conventions.centre) + seed
        others = "" if start.conventions == USUAL else f" {_unusual(start.conventions)}"
        return (
            f"k-means with k = {len(start.centroids)} on {count(len(self.points), 'point')} in "
            f"{count(self.points.dimensions, 'dimension')}{scaled}. It starts from "
            f"{how}{given if start.given else ''}, and stops when {stop_rule(rule)}.{others}"
        )

    def _assign(self, step: Assign) -> tuple[str, list[Block]]:
        board = self.board(step)
        sentences = ["Each point goes to its nearest centroid."]
        if step.labels_before is not None:
            moved = board.named(step.moved)
            verb = "changes" if len(moved) < 2 else "change"
            sentences.append(f"{listing(moved, most=5) or 'No point'} {verb} cluster.")
        for point, tied in step.ties[:3]:
            rivals = [board.centroid_name(cluster) for cluster in tied]
            sentences.append(
                f"{self.names[point]} is equally near to {listing(rivals)}; "
                f"the tie goes to the smaller id, {rivals[0]}."
            )
        if len(step.ties) > 3:
            sentences.append(f"The same goes for {count(len(step.ties) - 3, 'more tie')}.")
        if step.orphans:
            orphans = listing(map(board.centroid_name, step.orphans))
            one, several = _FATES[step.conventions.empty]
            fate = one if len(step.orphans) == 1 else several
            sentences.append(f"{orphans} {fate}.")
        return " ".join(sentences), [board.distance_table(), board.groups()]

    def _orphan(self, step: Orphan, before: KMeansStep) -> tuple[str, list[Block]]:
        board = self.board(step)
        orphan, instance = board.centroid_name(step.centroid), self.names[step.instance]
        several = isinstance(before, Assign) and len(before.orphans) > 1
        summary = (
            f"{orphan} {'is the orphan with the lowest id' if several else 'has no point'}, so it "
            f"moves onto {instance}, the point farthest from its own centroid "
            f"({board.distance(step.instance, step.owner)} from {board.centroid_name(step.owner)})."
        )
        if len(step.farthest) > 1:
            rivals = listing(board.named(step.farthest), most=5)
            summary += f" {rivals} are equally far; the tie goes to the smaller id."
        return summary, [self.orphan_table(step), centroid_formula(board, step.centroid)]

    def orphan_table(self, step: Orphan) -> Table:
        board = self.board(step)
        marks = dict.fromkeys(
            step.farthest, Highlight.TIED if len(step.farthest) > 1 else Highlight.NONE
        )
        marks[step.instance] |= Highlight.CHOSEN

        def row_of(row: int) -> Row:
            owner = int(step.labels[row])
            distance = board.distance_cell(row, owner, marks.get(row, Highlight.NONE))
            return (*board.point_cells(row), board.centroid_cell(owner), distance)

        return Table(
            "Distance to own centroid",
            (*board.point_header(), *cells("centroid", "distance")),
            Lazy(len(self.points), row_of),
            "the farthest",
        )

    def _update(self, step: Update) -> tuple[str, list[Block]]:
        board = self.board(step)
        last = self.trace.updates[step.iteration - 2] if step.iteration > 1 else None
        earlier = (last, self.board(last)) if last else None
        verdict = "The run ends here." if step.stopped else "The run goes on."
        summary = (
            f"Each centroid moves to the {step.conventions.centre} of its points, which makes the "
            f"distortion {numbers.decimal(step.distortion)}. {verdict}"
        )
        terms = "squared distances" if step.conventions.squares else "distances"
        return summary, [
            *centre_working(board),
            Paragraph(f"The distortion D adds up the {terms} to the moved centroids:"),
            *distortion_working(step, board),
            *stop_test(step, self.trace.start.rule, board, earlier),
        ]

    def overview(self) -> Sequence[Section]:
        steps: dict[int, list[tuple[int, KMeansStep]]] = {}
        for index, step in enumerate(self.trace):
            steps.setdefault(step.iteration, []).append((index, step))
        updates = self.trace.updates
        distortions = numbers.column([update.distortion for update in updates])
        rows = [
            cells(
                str(update.iteration),
                f"{own[0][0]}-{own[-1][0]}",
                "" if update.relabelled is None else f"{update.relabelled:,}",
                f"{len({t.point for _, s in own if isinstance(s, Assign) for t in s.ties}):,}",
                str(sum(isinstance(step, Orphan) for _, step in own)),
                distortion,
                "" if update.change is None else numbers.decimal(update.change),
            )
            for update, distortion in zip(updates, distortions, strict=True)
            if (own := steps[update.iteration])
        ]
        header = cells("iteration", "steps", "moved", "ties", "orphans", "distortion", "change")
        return [Section("Iterations", self._problem(), [Table("", header, rows)])]

    def outcome(self) -> Section:
        end, board = self.trace.end, self.board(self.trace.end)
        assert end.stopped is not None
        summary = f"Stopped after {count(end.iteration, 'iteration')}: {_ENDINGS[end.stopped]}."
        distortion = numbers.equals(
            exact_distortion(end, board),
            self.notation.fractions,
            numbers.result_places(end.distortion),
        )
        return Section(
            "Result",
            summary,
            [self._cluster_table(end, board), Formula(line(words("distortion"), *distortion))],
        )

    def _cluster_table(self, end: Update, board: KMeansBoard) -> Table:
        columns = {"cluster": list(map(board.centroid_cell, board.clusters))}
        members = [board.listed(end.members(j)) for j in board.clusters]
        if self.is_small or end.points.dimensions <= 3:
            columns["centroid"] = [Cell.of(board.place(j).value) for j in board.clusters]
        if self.is_small:
            columns["members"] = [Cell(", ".join(names)) for names in members]
        else:
            cost = "sum of squares" if end.conventions.squares else "sum of distances"
            columns["size"] = [Cell(f"{len(names):,}") for names in members]
            columns[cost] = list(map(Cell, numbers.column(end.costs.tolist())))
            columns["members"] = [Cell(listing(names, most=4)) for names in members]
        return Table("", cells(*columns), list(zip(*columns.values(), strict=True)))


def _unusual(conventions: Conventions) -> str:
    keeps = ", and leaves an empty cluster in place" if conventions.empty == "keep" else ""
    return f"It uses {metric_title(conventions.metric)} distance and {conventions.centre}s{keeps}."
