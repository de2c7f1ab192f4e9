"""What to say about each kind of k-means step."""

from collections.abc import Sequence

from kmtrace.engine.metrics import metric_title
from kmtrace.explain import numbers
from kmtrace.explain.distances import EXAMPLE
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
from kmtrace.explain.pictures import Plot, plot_by_step
from kmtrace.explain.story import Notation, PointLocation, PointStory, Result, scaling_note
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
    "labels": "the {centre}s of the given clusters",
    "rows": "the chosen points",
    "first": "the first k points",
    "random": "k random points",
    "kmeans++": "k points drawn by k-means++",
    "farthest": "k points picked farthest-first",
}
_EMPTY_CLUSTER_PHRASES = {
    "repair": ("gets no points, so it is an orphan", "get no points, so they are orphans"),
    "keep": ("gets no points, so it will not move", "get no points, so they will not move"),
}
_ENDINGS = {
    Stopped.LABELS_UNCHANGED: "no point changed cluster",
    Stopped.BELOW_THRESHOLD: "the distortion's relative change fell below the threshold",
    Stopped.DISTORTION_REPEATED: "the distortion did not change",
    Stopped.CYCLE: "the run came back to earlier clusters, so it would never converge",
    Stopped.MAX_ITER: "that is the limit. The run had not converged",
}


class KMeansStory(PointStory):
    """The explanation of a k-means run: the text, tables and plots for each of its steps."""

    title, has_profile = "k-means", True

    def __init__(self, trace: KMeansTrace, notation: Notation) -> None:
        start = trace.start
        given = [start.centroids] if start.method == "centroids" else []
        super().__init__(start.points, len(trace), notation.suited_to(start.points.numbers, *given))
        self.trace = trace

    @property
    def is_small(self) -> bool:
        """Whether there are few enough points, centroids and dimensions to show every step."""
        return (
            len(self.points) <= SMALL["points"]
            and len(self.trace.start.centroids) <= SMALL["centroids"]
            and self.points.dimensions <= SMALL["dimensions"]
        )

    def board(self, step: KMeansStep) -> KMeansBoard:
        """Return the helper that works out and formats the numbers of one step."""
        return KMeansBoard(step, self.names, self.notation)

    def step(self, index: int) -> Section:
        """Return the section that explains one step in full: a heading, a summary, the working."""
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
        """Return a step's table of distances: to every centroid or, in a repair, to the own one."""
        step = self.trace[index]
        return (
            self.orphan_table(step)
            if isinstance(step, Orphan)
            else self.board(step).distance_table()
        )

    def groups(self, index: int) -> Groups:
        """Return each cluster's members after a step."""
        return self.board(self.trace[index]).groups()

    def objective(self, index: int) -> Plot | None:
        """Return the plot of the distortion up to a step."""
        values = {i: s.distortion for i, s in enumerate(self.trace) if isinstance(s, Update)}
        return plot_by_step("distortion", values, index)

    def events(self) -> dict[int, str]:
        """Return the indices of notable steps, each with its label: "tie", "orphan" or "cycle"."""
        ties = {i: "tie" for i, s in enumerate(self.trace) if isinstance(s, Assign) and s.ties}
        orphans = {i: "orphan" for i, s in enumerate(self.trace) if isinstance(s, Orphan)}
        cycle = {len(self) - 1: "cycle"} if self.trace.end.stopped == Stopped.CYCLE else {}
        return ties | orphans | cycle

    def locate(self, index: int, row: int) -> PointLocation:
        """Return a point's cluster after a step, and where the point is in the table and plot."""
        step = self.trace[index]
        where = "has no cluster yet"
        if step.labels is not None:
            board, cluster = self.board(step), int(step.labels[row])
            where = (
                f"is in {board.centroid_name(cluster)}, at {board.distance(row, cluster)} from it"
            )
        return PointLocation(f"{self.names[row]} {where}.", row, self.projection.spot(row))

    def picture(self, index: int) -> Plot:
        """Return the plot of the clusters after a step, with the centroids' paths so far."""
        return cluster_picture(self.trace[: index + 1], self.projection, self.notation)

    def situation(self, index: int) -> list[Block]:
        """Return the points, labels and centroids after a step: all that the next one needs."""
        step, board = self.trace[index], self.board(self.trace[index])
        centroids = [Formula(line(board.symbol(j), *board.place(j)), j) for j in board.clusters]
        if step.labels is None:
            return [self.places(), *centroids]
        return [
            self.places(cluster=list(map(board.centroid_cell, step.labels.tolist()))),
            *centroids,
        ]

    def result(self) -> Result:
        """Return the run's settings, start, distortion and labels, to compare with another run."""
        end = self.trace.end
        facts = {"k": len(end.centroids), **vars(end.conventions), "iterations": end.iteration}
        board = self.board(self.trace.start)
        facts["start"] = listing((board.place(j).value for j in board.clusters), most=4)
        return Result({**facts, "distortion": numbers.significant(end.distortion)}, end.labels)

    def profile(self, index: int, row: int | None) -> list[Section]:
        """Return the sections that describe a row, if one is given, and the final clusters."""
        board = self.board(self.trace.end)
        about_row, _ = describe(board, of_clusters=False, row=row)
        about_clusters, _ = describe(board, of_clusters=True, row=None)
        return about_row + about_clusters

    def _start(self, step: Start) -> tuple[str, list[Block]]:
        """Return the summary and the working that explain where the centroids start."""
        board = self.board(step)
        if step.labels is not None:
            return self._problem(), [board.groups(), *centre_working(board)]
        if self.is_small:
            return self._problem(), list(picks_in_full(step, board))
        picks: list[Block] = [picks_in_brief(step, board)] if step.picks else []
        return self._problem(), picks + [centroid_formula(board, j) for j in board.clusters]

    def _problem(self) -> str:
        """Return the sentences that state the problem: k, the data, the start and the stop rule."""
        start, rule = self.trace.start, self.trace.start.rule
        scaled = scaling_note(self.points)
        seed = "" if start.seed is None else f" with seed {start.seed}"
        given = f", beginning with {listing(self.board(start).named(start.rows[: start.given]))}"
        how = _STARTS[start.method].format(centre=start.conventions.centre) + seed
        others = (
            "" if start.conventions == USUAL else f" {_conventions_in_words(start.conventions)}"
        )
        return (
            f"k-means with k = {len(start.centroids)} on {count(len(self.points), 'point')} in "
            f"{count(self.points.dimensions, 'dimension')}{scaled}. It starts from "
            f"{how}{given if start.given else ''}, and stops when {stop_rule(rule)}.{others}"
        )

    def _assign(self, step: Assign) -> tuple[str, list[Block]]:
        """Return the summary and the tables that explain an assignment, with any ties."""
        board = self.board(step)
        sentences = ["Each point goes to its nearest centroid."]
        if step.labels_before is not None:
            who = board.subject(step.moved) if step.moved.size else "No point"
            sentences.append(f"{who} {'changes' if step.moved.size < 2 else 'change'} cluster.")
        for point, tied in step.ties[:3]:
            rivals = [board.centroid_name(cluster) for cluster in tied]
            sentences.append(
                f"{board.subject([point])} is equally near to {listing(rivals)}. "
                f"The tie goes to the smaller id, {rivals[0]}."
            )
        if len(step.ties) > 3:
            sentences.append(f"The same rule decides {count(len(step.ties) - 3, 'more tie')}.")
        if step.orphans:
            orphans = listing(map(board.centroid_name, step.orphans))
            one, several = _EMPTY_CLUSTER_PHRASES[step.conventions.empty]
            phrase = one if len(step.orphans) == 1 else several
            sentences.append(f"{orphans} {phrase}.")
        example: list[Block] = [
            Paragraph(EXAMPLE),
            *board.example_distance(),
        ]
        return " ".join(sentences), [*example, board.distance_table(), board.groups()]

    def _orphan(self, step: Orphan, before: KMeansStep) -> tuple[str, list[Block]]:
        """Return the summary and the working that explain where an empty centroid moves to."""
        board = self.board(step)
        orphan, instance = board.centroid_name(step.centroid), self.names[step.instance]
        several = isinstance(before, Assign) and len(before.orphans) > 1
        summary = (
            f"{orphan} {'is the orphan with the lowest id' if several else 'has no points'}, so it "
            f"moves onto {instance}. Of all the points, {instance} is the farthest from its own "
            f"centroid: its distance to {board.centroid_name(step.owner)} is "
            f"{board.distance(step.instance, step.owner)}."
        )
        if len(step.farthest) > 1:
            rivals = board.subject(step.farthest)
            summary += f" {rivals} are equally far. The tie goes to the smaller id."
        return summary, [self.orphan_table(step), centroid_formula(board, step.centroid)]

    def orphan_table(self, step: Orphan) -> Table:
        """Return the table of each point's distance to its own centroid, marking the farthest."""
        board = self.board(step)
        marks = dict.fromkeys(
            step.farthest, Highlight.TIED if len(step.farthest) > 1 else Highlight.NONE
        )
        marks[step.instance] |= Highlight.CHOSEN

        def row_of(row: int) -> Row:
            """Return one point's table row: its name, its centroid and the distance to it."""
            owner = int(step.labels[row])
            distance = board.distance_cell(row, owner, marks.get(row, Highlight.NONE))
            return (*board.point_cells(row), board.centroid_cell(owner), distance)

        return Table(
            "Each point's distance to its own centroid",
            (*board.point_header(), *cells("centroid", "distance")),
            Lazy(len(self.points), row_of),
            "the farthest",
        )

    def _update(self, step: Update) -> tuple[str, list[Block]]:
        """Return the summary and the working of an update: centres, distortion and stop test."""
        board = self.board(step)
        last = self.trace.updates[step.iteration - 2] if step.iteration > 1 else None
        earlier = (last, self.board(last)) if last else None
        verdict = "The run ends here." if step.stopped else "The run goes on."
        summary = (
            f"Each centroid moves to the {step.conventions.centre} of its points. The distortion "
            f"is now {numbers.decimal(step.distortion)}. {verdict}"
        )
        terms = "squared distances (SS)" if step.conventions.squares else "distances"
        return summary, [
            *centre_working(board),
            Paragraph(f"The distortion D adds up the {terms} to the new centroids:"),
            *distortion_working(step, board),
            *stop_test(step, self.trace.start.rule, board, earlier),
        ]

    def overview(self) -> Sequence[Section]:
        """Return the run in brief: the problem, and a table with one row for each iteration."""
        indices_by_iteration: dict[int, list[int]] = {}
        for index, step in enumerate(self.trace):
            indices_by_iteration.setdefault(step.iteration, []).append(index)
        updates = self.trace.updates
        distortions = numbers.column([update.distortion for update in updates])
        rows = []
        for update, distortion in zip(updates, distortions, strict=True):
            indices = indices_by_iteration[update.iteration]
            steps = [self.trace[index] for index in indices]
            assignments = [step for step in steps if isinstance(step, Assign)]
            repairs = [step for step in steps if isinstance(step, Orphan)]
            tied_points = {tie.point for step in assignments for tie in step.ties}
            rows.append(
                cells(
                    str(update.iteration),
                    f"{indices[0]}-{indices[-1]}",
                    "" if update.relabelled is None else f"{update.relabelled:,}",
                    f"{len(tied_points):,}",
                    str(len(repairs)),
                    distortion,
                    "" if update.change is None else numbers.decimal(update.change),
                )
            )
        header = cells("iteration", "steps", "moved", "ties", "orphans", "distortion", "change")
        return [Section("Iterations", self._problem(), [Table("", header, rows)])]

    def outcome(self) -> Section:
        """Return the section with the result: why the run stopped, its clusters and distortion."""
        end, board = self.trace.end, self.board(self.trace.end)
        assert end.stopped is not None
        summary = (
            f"Stopped after {count(end.iteration, 'iteration')}, because {_ENDINGS[end.stopped]}."
        )
        distortion = numbers.brief(
            exact_distortion(end, board),
            self.notation.fractions,
            numbers.PLACES if self.is_small else numbers.result_places(end.distortion),
        )
        return Section(
            "Result",
            summary,
            [self._cluster_table(end, board), Formula(line(words("distortion"), *distortion))],
        )

    def _cluster_table(self, end: Update, board: KMeansBoard) -> Table:
        """Return the table of the final clusters, with sizes and costs if the run is large."""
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


def _conventions_in_words(conventions: Conventions) -> str:
    """Return a sentence that names the run's metric and centre, and says if empty clusters stay."""
    keeps = ". A centroid with no points does not move" if conventions.empty == "keep" else ""
    return f"It uses {metric_title(conventions.metric)} distance and {conventions.centre}s{keeps}."
