"""A derivative, worked, checked and then tidied."""

from collections.abc import Iterator
from itertools import chain

import sympy

from kmtrace.explain.document import Section
from kmtrace.expressions.numeric import Point, is_undefined, value_at
from kmtrace.expressions.symbolic import (
    NotRealError,
    RealAbs,
    Symbolic,
    attempt,
    build_keeping_sigmoid,
    from_sympy,
    to_sympy,
)
from kmtrace.expressions.text import text
from kmtrace.expressions.tree import Call, Expr, Power, rational, size, variables, walk
from kmtrace.math.derivative.checking import is_close, slopes, sympy_derivative
from kmtrace.math.derivative.derive import derive
from kmtrace.math.derivative.problem import Derivative
from kmtrace.math.derivative.story import rule_steps
from kmtrace.math.equality import proved_equal
from kmtrace.math.results import Solution, Step, Working, step, undecided
from kmtrace.math.samples import agree, has_small_powers, sample_points
from kmtrace.math.tidying import ordered_like
from kmtrace.math.writing import equation, written
from kmtrace.words import count, listing

LARGEST_TO_SIMPLIFY = 120  # parts


def solutions(problem: Derivative) -> Iterator[Solution]:
    """Ever better solutions: checked at points, then proved, then simplified."""
    function, x = problem.function, problem.x
    points = sample_points(x, function)
    measured = slopes(function, x, points)
    try:
        derivation, theirs = derive(function, x), sympy_derivative(function, x)
    except NotRealError:
        measured = []
    if not measured:
        is_nowhere = all(is_undefined(function, point) for point in points)
        reason = (
            f"The function has no {'real value' if is_nowhere else 'slope that can be measured'}"
        )
        yield undecided("derivative", problem.question, f"{reason} at any point that was tried.")
        return
    result, steps = derivation.result, tuple(rule_steps(problem, derivation))
    points = [point for point, _ in measured]
    pairs = [(slope, v) for point, slope in measured if (v := value_at(result, point)) is not None]
    if not pairs or not all(is_close(*pair) for pair in pairs) or not agree(result, theirs, points):
        yield undecided("derivative", problem.question, "The checks of the working disagree.")
        return
    slope = f"It matches the measured slope of the graph at {count(len(pairs), 'point')}"
    check = step("check", "Check", f"{slope}, and the value of SymPy's diff there.")
    yield _solution(problem, result, (*steps, check))
    if proved_equal(result, theirs, function):
        check = step("check", "Check", f"The result is proved equal to SymPy's diff. {slope}.")
        yield _solution(problem, result, (*steps, check))
    for simpler in _simpler_forms(result, points):
        tidy = step("simplify", "Simplify", "Collect and cancel.", equation(result, simpler))
        yield _solution(problem, simpler, (*steps, tidy, check))


def _simpler_forms(result: Expr, points: list[Point]) -> Iterator[Expr]:
    """Each is worth another line: it collects like terms, or is much shorter than the last."""
    symbolic = to_sympy(result, build_keeping_sigmoid)
    is_small = size(result) <= LARGEST_TO_SIMPLIFY and has_small_powers(symbolic)
    ways = (_bars_on_top, _multiplied_out, sympy.factor, sympy.simplify) if is_small else ()
    best = result
    for candidate in chain([symbolic], (attempt(way, symbolic) for way in ways)):
        form = attempt(from_sympy, candidate)
        if not (form and _is_familiar(form, result)):
            continue
        is_shorter = size(form) <= min(0.85 * size(best), size(best) - 3)
        is_collected = (
            is_small
            and size(form) <= 1.25 * size(best)
            and _hides_like_terms(best)
            and not _hides_like_terms(form)
        )
        if (is_shorter or is_collected) and agree(result, form, points):
            best = form
            yield ordered_like(form, result)


def _hides_like_terms(e: Expr) -> bool:
    """As x² + 2x(x + 1) does, until its brackets are multiplied out."""
    for total in to_sympy(e, build_keeping_sigmoid).atoms(sympy.Add):
        opened = [sympy.expand_mul(term, deep=False) for term in total.args]
        terms = [term for part in opened for term in sympy.Add.make_args(part)]
        if len(sympy.Add.make_args(sympy.Add(*terms))) < len(terms):
            return True
    return False


def _multiplied_out(s: Symbolic) -> Symbolic:
    """A polynomial, or those terms of a sum that are polynomials."""
    terms = sympy.Add.make_args(s)
    return sympy.Add(*(sympy.expand(term) if term.is_polynomial() else term for term in terms))


def _bars_on_top(s: Symbolic) -> Symbolic:
    """1/|u| is |u|/u², which lets |x| + x²/|x| become 2|x|."""
    return s.xreplace({1 / bars: bars / bars.args[0] ** 2 for bars in s.atoms(RealAbs)})


def _is_familiar(form: Expr, result: Expr) -> bool:
    """Nobody who differentiates 1/(1 + e^−x) wants to be answered with cosh."""
    new, old = (
        any(isinstance(p, Call) and p.function.endswith("h") for p in walk(e))
        for e in (form, result)
    )
    return old or not new


def _solution(problem: Derivative, result: Expr, steps: tuple[Step, ...]) -> Solution:
    ending = Section("Answer", _caveat(problem), (equation(problem.question, result),))
    return Solution("derivative", problem.question, written(result), Working(steps, ending), result)


def _caveat(problem: Derivative) -> str:
    """The rules are silent at a corner or a jump, even where the whole function is smooth there."""
    notes = []
    varying = [part for part in walk(problem.function) if problem.x in variables(part)]
    for part in varying:
        match part:
            case Call("floor" | "ceil", inside):
                notes.append(f"{text(inside)} is a whole number")
            case Call("abs" | "sign", inside) if Call("ln", part) not in varying:
                notes.append(f"{text(inside)} = 0")
            case Power(base, exponent) if (rational(exponent) or 1) % 1 and not to_sympy(
                base
            ).is_positive:
                notes.append(f"{text(base)} = 0")
    sentences = []
    if any(is_undefined(problem.function, p) for p in sample_points(problem.x, problem.function)):
        sentences.append("This holds only where the function has a real value.")
    if notes:
        places = listing(dict.fromkeys(notes), last="or")
        sentences.append(f"The rules do not cover a point where {places}.")
    return " ".join(sentences)
