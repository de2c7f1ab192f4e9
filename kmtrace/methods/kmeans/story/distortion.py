"""The distortion of an update, and the test that it puts to the stop rule."""

from collections.abc import Sequence
from fractions import Fraction

from kmtrace.explain import numbers
from kmtrace.explain.document import Block, Formula, Paragraph
from kmtrace.explain.formulas import Term, bars, call, equation, letter, line
from kmtrace.explain.numbers import Number
from kmtrace.methods.kmeans.steps import Update
from kmtrace.methods.kmeans.stopping import Stopped, StopRule, relative_change
from kmtrace.methods.kmeans.story.board import MOST_TERMS, KMeansBoard
from kmtrace.words import count


def costs(step: Update, board: KMeansBoard) -> Sequence[Number]:
    return board.rules.costs(step.placement, step.labels) if board.is_exact else list(step.costs)


def exact_distortion(step: Update, board: KMeansBoard) -> Number:
    return sum(costs(step, board)) if board.is_exact else step.distortion


def distortion_working(step: Update, board: KMeansBoard) -> list[Formula]:
    fractions, totals = board.notation.fractions, costs(step, board)

    def working(name: Term, terms: Sequence[Number], total: Number, cluster: int | None) -> Formula:
        spelt_out = numbers.sum_equals(terms, fractions) if len(terms) > 1 else ()
        return Formula(line(name, *spelt_out, *numbers.equals(total, fractions)), cluster)

    lines = []
    for j, total in enumerate(totals):
        rows = step.members(j)
        terms = [board.cost(row, j) for row in rows] if len(rows) <= MOST_TERMS else []
        lines.append(
            working(
                call("SS" if step.conventions.squares else "cost", board.symbol(j)), terms, total, j
            )
        )
    whole = working(letter("D", step.iteration), totals, exact_distortion(step, board), None)
    return [*lines, whole]


def stop_rule(rule: StopRule) -> str:
    """What follows "stop when"."""
    until = "no label changes" if rule.threshold is None else "the distortion repeats"
    if rule.threshold:
        until = f"the distortion's relative change is below {numbers.given(rule.threshold)}"
    limit = f", or after {count(rule.max_iter, 'iteration')}" if rule.max_iter else ""
    return until + limit


def stop_test(
    step: Update, rule: StopRule, board: KMeansBoard, earlier: tuple[Update, KMeansBoard] | None
) -> list[Block]:
    if rule.threshold is None:
        blocks = _label_test(step)
    elif earlier is None:
        blocks = [Paragraph("Stop test: there is no earlier distortion to compare with yet.")]
    else:
        before, now = exact_distortion(*earlier), exact_distortion(step, board)
        blocks = _threshold_test(step, rule.threshold, before, now, board.notation.fractions)
    if step.stopped == Stopped.CYCLE:
        blocks.append(
            Paragraph(
                f"But the labels and the centroids are those of iteration {step.repeats} again, so "
                "the run would go round this cycle for ever. It ends here."
            )
        )
    if step.stopped == Stopped.MAX_ITER:
        blocks.append(Paragraph(f"The limit of {count(step.iteration, 'iteration')} ends the run."))
    return blocks


def _label_test(step: Update) -> list[Block]:
    if step.relabelled is None:
        return [Paragraph("Stop test: there are no earlier labels to compare with yet.")]
    verdict = "which is not 0" if step.relabelled else "so stop"
    changed = count(step.relabelled, "label")
    return [Paragraph(f"Stop test: {changed} changed in this iteration, {verdict}.")]


def _threshold_test(
    step: Update, threshold: float, before: Number, now: Number, fractions: bool
) -> list[Block]:
    if before == 0:
        return [Paragraph("Stop test: the distortion is 0 twice in a row, so stop.")]
    assert step.change is not None
    is_exact = isinstance(before, Fraction) and isinstance(now, Fraction)
    change = relative_change(Fraction(before), Fraction(now)) if is_exact else step.change
    new, old = (numbers.exactly(d, fractions) for d in (now, before))
    i, is_below = step.iteration, step.stopped == Stopped.BELOW_THRESHOLD
    letters = bars((letter("D", i) - letter("D", i - 1)) / letter("D", i - 1))
    formula = Formula(
        line(
            equation(letters, bars((new - old) / old)),
            *numbers.equals(change or Fraction(0), fractions),
            "<" if is_below else "≥",
            numbers.as_typed(threshold),
        )
    )
    if step.stopped == Stopped.DISTORTION_REPEATED:
        verdict = "nothing is below a threshold of 0, but the distortion repeats, so stop"
    else:
        verdict = "the change is " + (
            "below the threshold, so stop" if is_below else "not below the threshold"
        )
    return [Paragraph(f"Stop test: {verdict}."), formula]
