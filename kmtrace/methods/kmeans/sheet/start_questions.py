"""The questions about a start by farthest-first or k-means++."""

from collections.abc import Sequence
from dataclasses import replace

from kmtrace.framework.questions.controls import Numbers, OnePoint
from kmtrace.framework.questions.names import Names
from kmtrace.framework.questions.numbers import number_question
from kmtrace.framework.questions.question import Ask, Line, Mark, Question, right, wrong
from kmtrace.framework.task import Task
from kmtrace.methods.kmeans.placement import Placement
from kmtrace.methods.kmeans.seeding import farthest_from
from kmtrace.methods.kmeans.steps import Start
from kmtrace.words import listing


def ask_picks(task: Task, start: Start, ask: Ask) -> Start:
    """Ask how the starting centroids are picked, and return the start that the answers give.

    A student can work out each pick of farthest-first, and the chances in k-means++ if it goes on
    from given rows.
    """
    names = Names(task)
    rows = list(start.rows)
    chances = start.probabilities if start.given else None
    for j in start.picks:
        if start.method == "farthest":
            tied = farthest_from(start.rules, rows[:j])
            mark = ask(_pick_question(names, j, tied if task.any_tie else tied[:1]))
            rows[j] = mark.reading if isinstance(mark.reading, int) else tied[0]
        elif chances is not None:
            so_far = listing(names.shown[row] for row in rows[:j])
            prompt = f"With centroids on {so_far}, what is each point's chance to be drawn next?"
            hint = "Square each distance to the nearest centroid, and divide by the squares' total."
            versions = [chances[start.picks.index(j)]]
            form = Numbers(task.names)
            line = Line(
                "start",
                f"{names.cluster(j)} probabilities",
                "start",
                prompt,
                form,
                wanted="each point's chance to be drawn as the next centroid",
            )
            ask(number_question(line, "start", 0, versions, hint, place=names.row_of))
    return replace(start, placement=Placement.on(rows, start.points)) if start.picks else start


def _pick_question(names: Names, cluster: int, allowed: Sequence[int]) -> Question:
    """Return the question on which point a centroid starts on. The `allowed` rows are right."""

    def judge(row: int) -> Mark:
        hint = "Find each point's distance to its nearest centroid so far, and take the greatest."
        return right(row) if row in allowed else wrong(row, hint)

    prompt = f"Which point does {names.cluster(cluster)} start on?"
    answer = names.written(allowed[0])
    line = Line(
        "start",
        names.cluster(cluster),
        "start",
        prompt,
        OnePoint(),
        wanted="the point that each centroid starts on",
    )
    return Question(line, "start", 0, answer, names.read_point, judge, is_choice=len(allowed) > 1)
