"""Parsing a problem or an answer, within limits on size that keep every later step quick."""

from collections.abc import Container
from functools import lru_cache

from kmtrace.errors import InputError
from kmtrace.expressions.intervals import Interval, UndefinedError, UnsureError, sign_of
from kmtrace.expressions.numeric import evaluate
from kmtrace.expressions.parsing.calls import check_sigma
from kmtrace.expressions.parsing.complaints import check_length
from kmtrace.expressions.parsing.grammar import parse
from kmtrace.expressions.parsing.labels import label_of
from kmtrace.expressions.text import text as written
from kmtrace.expressions.tree import (
    INFINITIES,
    INFINITY,
    MOST_DIGITS,
    TOO_LARGE,
    Expr,
    Name,
    Number,
    parts,
    rational,
    variables,
    walk,
)
from kmtrace.words import quoted

# An answer gets more room, since a derivative is longer and deeper than its function.
LONGEST_PROBLEM, DEEPEST_PROBLEM = 500, 20
LONGEST_ANSWER, DEEPEST_ANSWER = 5000, 50


class _EveryLetter:
    """A container that says it holds every letter, so that all are taken for numbers."""

    def __contains__(self, letter: object) -> bool:
        return True


def read_expression(text: str, noun: str = "expression", infinite: bool = False) -> Expr:
    """Parse typed text into an expression tree, skipping a label such as `f(x) =`.

    `noun` names the text in an error. With `infinite`, the whole expression may be ∞ or −∞.
    """
    check_length(text, LONGEST_PROBLEM, noun)
    return _parse_and_validate(text, _expression_start(text), DEEPEST_PROBLEM, infinite, numbers=())


def read_function(text: str) -> Expr:
    """Parse an expression to differentiate, which may have `d/dx` in front."""
    check_length(text, LONGEST_PROBLEM, "expression")
    return _parse_and_validate(
        text, label_of(text).end, DEEPEST_PROBLEM, infinite=False, numbers=()
    )


@lru_cache(maxsize=256)
def read_answer(text: str, infinite: bool = False, problem: Expr | None = None) -> Expr:
    """Parse a student's answer into an expression tree. With `infinite`, it may be ∞ or −∞.

    The letters of `problem` stand for numbers, so `p(2x)` is a product in an answer to `p x²`. An
    answer is checked against its problem once. Without one, every letter is taken for a number.
    """
    check_length(text, LONGEST_ANSWER, "answer")
    numbers = variables(problem) if problem else _EveryLetter()
    answer = _parse_and_validate(text, _expression_start(text), DEEPEST_ANSWER, infinite, numbers)
    check_sigma(answer, problem or answer)
    return answer


def read_variable(given: str | None, text: str, letters: list[str], prefer_x: bool = True) -> str:
    """Return the name of a problem's variable, or raise InputError if it is unclear.

    In order of preference, it is the one `given`, the one that the text's label names, x (with
    `prefer_x`), or the only one of the expression's `letters`.
    """
    label = label_of(text)
    named = [_parse_variable(typed) for typed in label.variables]
    if given is not None:
        variable = _parse_variable(given)
        if label.is_operator and variable not in named:
            raise InputError("The text names one variable, and --variable another. Give only one.")
        return variable
    if len(named) == 1:
        return named[0]
    letters = named or letters
    if (prefer_x and "x" in letters) or not letters:
        return "x"
    if len(letters) > 1:
        raise InputError(f"Say which of {', '.join(letters)} is the variable, with --variable.")
    return letters[0]


def _parse_variable(typed: str) -> str:
    """Parse the name of a variable. Raise InputError unless it is one letter, and not e or π."""
    name = read_expression(typed, "variable")
    if not (isinstance(name, Name) and variables(name)):
        raise InputError(f"The variable must be one letter, and not e or π: not {quoted(typed)}.")
    return name.name


def _expression_start(text: str) -> int:
    """Return the index at which the expression starts, after a label such as `f(x) =`.

    `d/dx` changes what follows it, so it is never skipped as a mere label.
    """
    label = label_of(text)
    return 0 if label.is_operator else label.end


def _parse_and_validate(
    text: str, start: int, deepest: int, infinite: bool, numbers: Container[str]
) -> Expr:
    """Parse the text from `start`, and check its depth and that its constants have real values.

    `deepest` is the most levels of nesting, `infinite` allows a lone ∞ or −∞, and `numbers` are the
    letters that are known to stand for numbers.
    """
    e = parse(text, start, numbers)
    if max(_depth(e), _bracket_depth(text)) > deepest:
        raise InputError(f"This is nested too deeply: the most is {deepest} levels.")
    check_sigma(e)
    if infinite and e in INFINITIES:
        return e
    done: dict[int, Interval] = {}
    for part in walk(e):
        if part == INFINITY:
            raise InputError("∞ is not a number. It can only stand alone, as a limit or its point.")
        if not isinstance(part, Name | Number) and not variables(part):
            _check_constant(part, done)
    return e


def _depth(e: Expr) -> int:
    """Return the number of levels below the root of an expression tree.

    This uses no recursion, since it is the check that makes recursion safe.
    """
    depth = 0
    level = parts(e)
    while level:
        depth += 1
        level = tuple(inner for part in level for inner in parts(part))
    return depth


def _bracket_depth(text: str) -> int:
    """Return the greatest number of brackets that are open at once in the text."""
    depth = deepest = 0
    for character in text:
        if character in "([{":
            depth += 1
            deepest = max(deepest, depth)
        elif character in ")]}":
            depth -= 1
    return deepest


def _check_constant(e: Expr, done: dict[int, Interval]) -> None:
    """Raise InputError if a constant has no real value, or is too large or too small to handle.

    `done` caches the values of subexpressions between calls.
    """
    if rational(e) is not None:
        return
    try:
        value = abs(evaluate(e, done=done))
    except UndefinedError:
        raise InputError(f"{quoted(written(e))} has no real value.") from None
    except UnsureError:
        raise InputError(
            f"{quoted(written(e))} is too large, or on the edge of having no value. "
            "Write it more simply."
        ) from None
    if value.b > 10**MOST_DIGITS or (sign_of(value) and (value * 10**MOST_DIGITS).b < 1):
        raise InputError(TOO_LARGE)
