"""Proofs that two expressions are equal, as real functions.

Whether |u| = u, or √(ab) = √a √b, depends on signs. So the proof goes by cases: in each, every
factor under a bar, a root or a logarithm has a known sign, and ordinary algebra is safe.
"""

from collections.abc import Iterator
from functools import partial
from math import lcm

import sympy
from sympy.functions.elementary.hyperbolic import HyperbolicFunction
from sympy.functions.elementary.trigonometric import TrigonometricFunction

from kmtrace.expressions.symbolic import Symbolic, attempt, build_node, is_odd_root, to_sympy
from kmtrace.expressions.tree import Call, E, Expr, Power, rational, walk
from kmtrace.math.samples import between_roots, is_polynomial

Signs = dict[Symbolic, int]

MOST_SIGNS = 8


class _SignNeededError(Exception):
    """The case must be split on the sign of the factor in its argument."""


class _OutsideDomainError(Exception):
    """In this case the expression has no real value."""


def proved_equal(expected: Expr, other: Expr, domain: Expr | None = None) -> bool:
    """Wherever `expected` and `domain` both have values, single points apart."""
    if _sign_sensitive(other) <= _sign_sensitive(expected) and _same_in_letters(expected, other):
        return True
    return _holds(expected, other, domain or expected, {})


def _sign_sensitive(e: Expr) -> set[Expr]:
    return {part for part in walk(e) if _needs_sign(part)}


def _needs_sign(e: Expr) -> bool:
    if isinstance(e, Power) and e.base != E:
        exponent = rational(e.exponent)
        return exponent is None or exponent.denominator > 1
    return isinstance(e, Call) and e.function in ("abs", "sign", "ln")


def _same_in_letters(expected: Expr, other: Expr) -> bool:
    """A short cut with no cases: the two agree even if each root and bar is just a letter."""
    letters = {part: sympy.Dummy() for part in _sign_sensitive(expected)}
    left, right = (
        to_sympy(e, lambda part, inner: letters.get(part) or build_node(part, inner))
        for e in (expected, other)
    )
    return bool(left == right)


def _holds(expected: Expr, other: Expr, domain: Expr, signs: Signs) -> bool:
    build = partial(_built_with, signs)
    try:
        try:
            to_sympy(domain, build)
            left = to_sympy(expected, build)
        except _OutsideDomainError:
            return True
        return is_zero(left - to_sympy(other, build))
    except _OutsideDomainError:
        return False
    except _SignNeededError as needed:
        cases = (signs | {needed.args[0]: sign} for sign in (1, -1))
        return len(signs) < MOST_SIGNS and all(
            _holds(expected, other, domain, case) for case in cases if _is_possible(case)
        )


def _built_with(signs: Signs, e: Expr, inner: list[Symbolic]) -> Symbolic:
    match e:
        case Call("abs" | "sign" | "ln" as function):
            sign, factors = _factored(inner[0], signs)
            if function == "ln" and sign < 0:
                raise _OutsideDomainError
            if function == "ln":
                return sympy.Add(*(times * sympy.log(factor) for factor, times in factors))
            return sign * inner[0] if function == "abs" else sympy.Integer(sign)
        case Call("arccosh") if _factored(inner[0] - 1, signs)[0] < 0:
            raise _OutsideDomainError
        case Power() if _needs_sign(e):
            sign, factors = _factored(inner[0], signs)
            if sign < 0 and not is_odd_root(e):
                raise _OutsideDomainError
            size = sympy.Mul(*(factor ** (times * inner[1]) for factor, times in factors))
            return -size if sign < 0 and inner[1].p % 2 else size
    return build_node(e, inner)


def _factored(s: Symbolic, signs: Signs) -> tuple[int, list[tuple[Symbolic, Symbolic]]]:
    """The sign of s, and |s| as powers of positive factors."""
    if s == 0:
        return 0, [(s, 1)]
    sign, factors = 1, []
    s, roots = _without_roots(s)
    for factor in sympy.Mul.make_args(attempt(sympy.factor, s) or s):
        plain, times = factor.as_base_exp()
        base = plain.xreplace(roots)
        own = 1 if plain.is_nonnegative or not times.is_Integer else signs.get(base)
        own = -1 if own is None and plain.is_negative else own
        if own is None:
            raise _SignNeededError(base)
        sign *= -1 if own < 0 and times % 2 else 1
        factors.append((own * base, times))
    return sign, factors


def _without_roots(s: Symbolic) -> tuple[Symbolic, dict[Symbolic, Symbolic]]:
    """With t for √x, so that x² + x√x factors, and the way back. Each root's base is positive."""
    roots = {}
    for x in sorted(s.free_symbols, key=str):
        indices = [p.exp.q for p in s.atoms(sympy.Pow) if p.base == x and p.exp.is_Rational]
        if (index := lcm(*indices)) > 1:
            t = sympy.Dummy(positive=True)
            s, roots[t] = s.subs(x, t**index), sympy.root(x, index)
    return s, roots


def _is_possible(signs: Signs) -> bool:
    """False where polynomials in one variable are never of these signs together."""
    for x in set().union(*(factor.free_symbols for factor in signs)):
        known = [f for f in signs if is_polynomial(f, x)]
        points = between_roots(known, x)
        if not any(all(f.subs(x, point) * signs[f] > 0 for f in known) for point in points):
            return False
    return True


def is_zero(s: Symbolic) -> bool:
    return any(form == 0 for form in _forms(s))


def _forms(s: Symbolic) -> Iterator[Symbolic]:
    """The same value in other forms, the cheapest first."""
    yield s
    yield attempt(_top_expanded, s)
    waves = [type(wave) for wave in s.atoms(TrigonometricFunction, HyperbolicFunction)]
    if waves:
        yield attempt(_top_expanded, s.rewrite(waves, sympy.exp))
    yield attempt(sympy.simplify, s)
    yield attempt(lambda s: sympy.simplify(sympy.expand_log(s.rewrite(sympy.log), factor=True)), s)
    if s.is_number and s.is_algebraic:
        yield attempt(lambda s: 0 if sympy.minimal_polynomial(s).is_Symbol else s, s)


def _top_expanded(s: Symbolic) -> Symbolic:
    top = sympy.expand(sympy.together(s).as_numer_denom()[0])
    return sympy.expand(sympy.together(top).as_numer_denom()[0])
