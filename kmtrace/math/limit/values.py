"""Finding the value of a limit. SymPy proposes it, and it is accepted only if the numbers agree."""

from functools import lru_cache

import sympy

from kmtrace.expressions.intervals import sign_of
from kmtrace.expressions.numeric import integer_bounds, value_at
from kmtrace.expressions.symbolic import (
    RealAbs,
    Symbolic,
    attempt,
    from_sympy,
    is_odd_root,
    symbol,
    to_sympy,
)
from kmtrace.expressions.tree import (
    INFINITIES,
    INFINITY,
    ONE,
    UNIT_RANGE,
    ZERO,
    Call,
    Expr,
    Negative,
    Power,
    Product,
    Quotient,
    Sum,
    map_parts,
    negated,
    number,
    parts,
    rational,
    size,
    substituted,
    variables,
    walk,
)
from kmtrace.math.equality import proved_equal
from kmtrace.math.limit.problem import Approach
from kmtrace.math.limit.trend import sign_near, values_tend_to
from kmtrace.math.samples import counterexample, parameter_values
from kmtrace.math.tidying import tidied

STEP_FUNCTIONS = ("floor", "ceil", "sign")
TRIGONOMETRIC = ("sin", "cos", "tan", "cot", "sec", "csc")
OSCILLATING = (*TRIGONOMETRIC, "floor", "ceil")


@lru_cache(maxsize=4096)
def limit_of(e: Expr, approach: Approach) -> Expr | None:
    """Return the limit of e, which may be ±∞, or None if there is none or it cannot be found."""
    if len(approach.sides) > 1:
        left, right = (limit_of(e, side) for side in approach.each_side())
        return left if left and right and is_same(left, right) else None
    if approach.x.name not in variables(e):
        return _limit_from_sympy(attempt(to_sympy, e))
    if bounds := squeezing_bounds(e, approach):
        low, high = (limit_of(bound, approach) for bound in bounds)
        if low and low == high:
            return low
    plain = without_corners(e, approach)
    envelope = _envelope(e, approach)
    for method in (_by_substitution, sympy.limit, sympy.gruntz):
        found = _limit_from_sympy(attempt(method, *for_sympy(plain, approach)))
        if found and values_tend_to(envelope, approach, found):
            return found
    simpler = _limit_from_sympy(attempt(to_sympy, plain))  # sin²x + cos²x only seems to vary
    found = limit_of(simpler, approach) if simpler and size(simpler) < size(plain) else None
    return found if found and values_tend_to(e, approach, found) else None


def _envelope(e: Expr, side: Approach) -> Expr:
    """Return e with each part that may oscillate replaced by the whole range of its values.

    Sample points alone would miss the poles of tan(x)/x, and suggest that it tends to 0.
    """
    inner = map_parts(e, lambda part: _envelope(part, side))
    if not (isinstance(e, Call) and isinstance(inner, Call) and e.function in OSCILLATING):
        return inner
    if limit_of(e.argument, side) not in (None, *INFINITIES):
        return inner
    if e.function in ("floor", "ceil"):
        return Sum((inner.argument, UNIT_RANGE))
    return UNIT_RANGE if e.function in ("sin", "cos") else Quotient(ONE, UNIT_RANGE)


def for_sympy(e: Expr, approach: Approach) -> tuple[Symbolic, Symbolic, Symbolic]:
    """Return (function, t, point): the one-sided limit restated for SymPy in a positive symbol t.

    t tends to 0 or to ∞. That it is positive tells SymPy which side the limit is from.
    """
    t = sympy.Dummy("t", positive=True)
    side = approach.sides[0]
    x = -side * t if approach.is_infinite else to_sympy(approach.at) + side * t
    function = to_sympy(e).replace(RealAbs, sympy.Abs).subs(symbol(approach.x.name), x)
    return function, t, sympy.oo if approach.is_infinite else sympy.S.Zero


def _by_substitution(function: Symbolic, t: Symbolic, at: Symbolic) -> Symbolic:
    """Return the function's value at t = `at` if substituting is safe, and otherwise None.

    It is safe only where no part is infinite or jumps, since SymPy accepts 0^0 and 1/∞ silently.
    """
    inside = [part.subs(t, at) for part in sympy.preorder_traversal(function)]
    is_power = any(t in power.exp.free_symbols for power in function.atoms(sympy.Pow))
    is_safe = at == 0 and not is_power and all(part.is_finite for part in inside)
    has_jumps = function.has(sympy.floor, sympy.ceiling, sympy.sign)
    return inside[0] if is_safe and not has_jumps else None


def _limit_from_sympy(s: Symbolic) -> Expr | None:
    """Convert a limit from SymPy to its shortest tree, or to None unless it is real or ±∞."""
    forms = [attempt(from_sympy, form) for form in (s, attempt(sympy.simplify, s))]
    found: Expr | None = min(filter(None, forms), key=size, default=None)
    if found is None or found in INFINITIES:
        return found
    return None if INFINITY in walk(found) else found


def is_same(first: Expr, second: Expr) -> bool:
    """Return whether two limits, which may be infinite, are provably equal."""
    is_finite = first not in INFINITIES and second not in INFINITIES
    return first == second or (
        is_finite and not differs(first, second) and proved_equal(first, second)
    )


def differs(first: Expr, second: Expr) -> bool:
    """Return whether two limits, which may be infinite, are provably different."""
    if first in INFINITIES or second in INFINITIES:
        return first != second
    return counterexample(first, second, [*parameter_values(variables(first, second))]) is not None


def oscillating_calls(e: Expr, approach: Approach) -> list[Call]:
    """Return the trigonometric, floor and ceiling calls in e whose argument tends to ±∞."""
    calls = [p for p in walk(e) if isinstance(p, Call) and p.function in OSCILLATING]
    sides = approach.each_side()
    return [c for c in calls if any(limit_of(c.argument, side) in INFINITIES for side in sides)]


def squeezing_bounds(e: Expr, approach: Approach) -> list[Expr]:
    """Return two functions that e lies between, for the squeeze theorem, or an empty list.

    A function that is linear in a bounded, oscillating part lies between its values at that part's
    bounds.
    """
    found = bounded_part(e, approach)
    if found is None:
        return []
    low, part, high = found
    return [substituted(e, part, low), substituted(e, part, high)]


def bounded_part(e: Expr, approach: Approach) -> tuple[Expr, Expr, Expr] | None:
    """Return (low, part, high) for the largest bounded, oscillating part in which e is linear.

    The three satisfy low ≤ part ≤ high. Return None if there is no such part.
    """
    if not oscillating_calls(e, approach):
        return None
    for part in sorted(walk(e), key=size, reverse=True):
        if oscillating_calls(part, approach) and _is_linear(e, part):
            if isinstance(part, Call) and part.function in ("floor", "ceil"):
                u = part.argument
                if part.function == "floor":
                    return Sum((u, Negative(ONE))), part, u
                return u, part, Sum((u, ONE))
            envelope = _envelope(part, approach)
            if not variables(envelope) and (ends := integer_bounds(envelope)):
                return number(ends[0]), part, number(ends[1])
    return None


def _is_linear(e: Expr, part: Expr) -> bool:
    """Return whether e has the form a · part + b, where neither a nor b contains `part`."""
    if e == part:
        return True
    containing = [inner for inner in parts(e) if part in walk(inner)]
    match e:
        case Sum() | Negative():
            return all(_is_linear(child, part) for child in containing)
        case Product():
            return len(containing) == 1 and _is_linear(containing[0], part)
        case Quotient(top, bottom):
            return part not in walk(bottom) and _is_linear(top, part)
    return False


def without_corners(e: Expr, side: Approach) -> Expr:
    """Return a formula that equals e close to the point on this side, but is simpler there.

    Absolute values, sign, floor, ceil and odd roots of negatives are resolved where possible.
    """
    e = map_parts(e, lambda part: without_corners(part, side))
    if side.x.name not in variables(e):
        return e
    match e:
        case Call("abs", inside) if sign := _sign(inside, side):
            return inside if sign > 0 else negated(inside)
        case Call("sign", inside) if sign := _sign(inside, side):
            return number(sign)
        case Call("floor" | "ceil"):
            return _floor_or_ceil_near(e, side) or e
        case Power(base, exponent) if is_odd_root(e) and _sign(base, side) < 0:
            mirrored = Power(negated(base), exponent)
            return Negative(mirrored) if (rational(exponent) or 0).numerator % 2 else mirrored
    return e


def _sign(e: Expr, side: Approach) -> int:
    """Return the sign, 1 or -1, that e keeps close to the point on this side, or 0 if unknown."""
    limit = limit_of(e, side)
    if limit is None or (limit == ZERO and oscillating_calls(e, side)):
        return 0
    if limit in INFINITIES:
        return 1 if limit == INFINITY else -1
    value = None if variables(limit) else value_at(limit)
    if value is not None and sign_of(value) != 0:
        return sign_of(value)
    return sign_near(e, side)


def _floor_or_ceil_near(e: Call, side: Approach) -> Expr | None:
    """Return the constant value of a floor or ceil call near the point on this side, or None."""
    limit = limit_of(e.argument, side)
    if limit is None or limit in INFINITIES or variables(limit):
        return None
    whole = rational(limit)
    if whole is None or whole.denominator > 1:
        return tidied(Call(e.function, limit))
    # The argument tends to a whole number, so the result depends on the side that it comes from.
    sign = _sign(Sum((e.argument, negated(limit))), side)
    if sign == 0:
        return None
    if e.function == "floor":
        return number(whole - 1 if sign < 0 else whole)
    return number(whole + 1 if sign > 0 else whole)
