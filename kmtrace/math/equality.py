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

Signs = dict[Symbolic, int]  # the sign, 1 or -1, that a case assumes for each factor

MOST_SIGNS = 8


class _SignNeededError(Exception):
    """The proof must split into cases on the sign of a factor, which is this error's argument."""


class _OutsideDomainError(Exception):
    """With the signs that the current case assumes, the expression has no real value."""


def proved_equal(expected: Expr, other: Expr, domain: Expr | None = None) -> bool:
    """Return whether the two expressions can be proved equal. False only means not proved.

    They must be equal wherever `expected` and `domain` both have values, except at single points.
    """
    if _sign_sensitive(other) <= _sign_sensitive(expected) and _equal_as_symbols(expected, other):
        return True
    return _equal_given_signs(expected, other, domain or expected, {})


def _sign_sensitive(e: Expr) -> set[Expr]:
    """Return the subexpressions of e that depend on a sign: roots, logarithms, abs and sign."""
    return {part for part in walk(e) if _needs_sign(part)}


def _needs_sign(e: Expr) -> bool:
    """Return whether simplifying the top operation of e requires the sign of its operand."""
    if isinstance(e, Power) and e.base != E:
        exponent = rational(e.exponent)
        return exponent is None or exponent.denominator > 1
    return isinstance(e, Call) and e.function in ("abs", "sign", "ln")


def _equal_as_symbols(expected: Expr, other: Expr) -> bool:
    """Return whether the two are equal with each root, log and |…| of `expected` as a symbol.

    This is a short cut that needs no cases.
    """
    letters = {part: sympy.Dummy() for part in _sign_sensitive(expected)}
    left, right = (
        to_sympy(e, lambda part, inner: letters.get(part) or build_node(part, inner))
        for e in (expected, other)
    )
    return bool(left == right)


def _equal_given_signs(expected: Expr, other: Expr, domain: Expr, signs: Signs) -> bool:
    """Return whether the two are provably equal when the factors in `signs` have those signs.

    Where the sign of another factor is needed, both of its cases are proved in turn.
    """
    build = partial(_build_with_signs, signs)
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
            _equal_given_signs(expected, other, domain, case)
            for case in cases
            if _is_possible(case)
        )


def _build_with_signs(signs: Signs, e: Expr, inner: list[Symbolic]) -> Symbolic:
    """Convert one node to SymPy, using the assumed signs to simplify roots, logarithms and bars."""
    match e:
        case Call("abs" | "sign" | "ln" as function):
            sign, factors = _factored(inner[0], signs)
            if function == "ln" and sign < 0:
                raise _OutsideDomainError
            if function == "ln":
                return sympy.Add(*(exponent * sympy.log(factor) for factor, exponent in factors))
            return sign * inner[0] if function == "abs" else sympy.Integer(sign)
        case Call("arccosh") if _factored(inner[0] - 1, signs)[0] < 0:
            raise _OutsideDomainError
        case Power() if _needs_sign(e):
            sign, factors = _factored(inner[0], signs)
            if sign < 0 and not is_odd_root(e):
                raise _OutsideDomainError
            size = sympy.Mul(*(factor ** (exponent * inner[1]) for factor, exponent in factors))
            return -size if sign < 0 and inner[1].p % 2 else size
    return build_node(e, inner)


def _factored(s: Symbolic, signs: Signs) -> tuple[int, list[tuple[Symbolic, Symbolic]]]:
    """Return the sign of s, and |s| as a list of (positive factor, exponent) pairs.

    Raise _SignNeededError for a factor whose sign is neither evident nor assumed in `signs`.
    """
    if s == 0:
        return 0, [(s, 1)]
    sign, factors = 1, []
    s, roots = _without_roots(s)
    for factor in sympy.Mul.make_args(attempt(sympy.factor, s) or s):
        plain, exponent = factor.as_base_exp()
        base = plain.xreplace(roots)
        factor_sign = 1 if plain.is_nonnegative or not exponent.is_Integer else signs.get(base)
        if factor_sign is None and plain.is_negative:
            factor_sign = -1
        if factor_sign is None:
            raise _SignNeededError(base)
        if factor_sign < 0 and exponent % 2:
            sign = -sign
        factors.append((factor_sign * base, exponent))
    return sign, factors


def _without_roots(s: Symbolic) -> tuple[Symbolic, dict[Symbolic, Symbolic]]:
    """Replace each root of a variable by a new positive symbol, so that x² + x√x factors.

    Return the new expression, and the substitutions that undo the change.
    """
    roots = {}
    for x in sorted(s.free_symbols, key=str):
        indices = [p.exp.q for p in s.atoms(sympy.Pow) if p.base == x and p.exp.is_Rational]
        if (index := lcm(*indices)) > 1:
            t = sympy.Dummy(positive=True)
            s = s.subs(x, t**index)
            roots[t] = sympy.root(x, index)
    return s, roots


def _is_possible(signs: Signs) -> bool:
    """Return False if the polynomials in one variable never have these signs together."""
    for x in set().union(*(factor.free_symbols for factor in signs)):
        known = [f for f in signs if is_polynomial(f, x)]
        points = between_roots(known, x)
        if not any(all(f.subs(x, point) * signs[f] > 0 for f in known) for point in points):
            return False
    return True


def is_zero(s: Symbolic) -> bool:
    """Return whether SymPy can simplify s to 0. False only means that it could not."""
    return any(form == 0 for form in _forms(s))


def _forms(s: Symbolic) -> Iterator[Symbolic]:
    """Yield s rewritten in several ways, cheapest first. If any of them is 0, so is s."""
    yield s
    yield attempt(_expanded_numerator, s)
    trig_functions = [type(wave) for wave in s.atoms(TrigonometricFunction, HyperbolicFunction)]
    if trig_functions:
        yield attempt(_expanded_numerator, s.rewrite(trig_functions, sympy.exp))
    yield attempt(sympy.simplify, s)
    yield attempt(lambda s: sympy.simplify(sympy.expand_log(s.rewrite(sympy.log), factor=True)), s)
    if s.is_number and s.is_algebraic:
        yield attempt(lambda s: 0 if sympy.minimal_polynomial(s).is_Symbol else s, s)


def _expanded_numerator(s: Symbolic) -> Symbolic:
    """Put s over a common denominator, and return the expanded numerator."""
    top = sympy.expand(sympy.together(s).as_numer_denom()[0])
    return sympy.expand(sympy.together(top).as_numer_denom()[0])
