"""The value of a limit: proposed by SymPy, and believed only if the numbers bear it out."""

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
from kmtrace.math.limit.trend import bears_out, sign_near
from kmtrace.math.samples import counterexample, parameter_values
from kmtrace.math.tidying import tidied

JUMPS = ("floor", "ceil", "sign")
WAVES = ("sin", "cos", "tan", "cot", "sec", "csc")
SWINGING = (*WAVES, "floor", "ceil")


@lru_cache(maxsize=4096)
def limit_of(e: Expr, approach: Approach) -> Expr | None:
    """None if there is no limit, or if it cannot be settled."""
    if len(approach.sides) > 1:
        left, right = (limit_of(e, side) for side in approach.each_side())
        return left if left and right and is_same(left, right) else None
    if approach.x.name not in variables(e):
        return _believable(attempt(to_sympy, e))
    if bounds := squeezing_bounds(e, approach):
        low, high = (limit_of(bound, approach) for bound in bounds)
        if low and low == high:
            return low
    plain = without_corners(e, approach)
    envelope = _enveloped(e, approach)
    for method in (_by_substitution, sympy.limit, sympy.gruntz):
        found = _believable(attempt(method, *for_sympy(plain, approach)))
        if found and bears_out(envelope, approach, found):
            return found
    simpler = _believable(attempt(to_sympy, plain))  # sin²x + cos²x only seems to swing
    found = limit_of(simpler, approach) if simpler and size(simpler) < size(plain) else None
    return found if found and bears_out(e, approach, found) else None


def _enveloped(e: Expr, side: Approach) -> Expr:
    """Each part that may swing, taking all its values at once.

    Sample points alone would miss the poles of tan(x)/x, and believe that it tends to 0.
    """
    inner = map_parts(e, lambda part: _enveloped(part, side))
    if not (isinstance(e, Call) and isinstance(inner, Call) and e.function in SWINGING):
        return inner
    if limit_of(e.argument, side) not in (None, *INFINITIES):
        return inner
    if e.function in ("floor", "ceil"):
        return Sum((inner.argument, UNIT_RANGE))
    return UNIT_RANGE if e.function in ("sin", "cos") else Quotient(ONE, UNIT_RANGE)


def for_sympy(e: Expr, approach: Approach) -> tuple[Symbolic, Symbolic, Symbolic]:
    """As a limit in a positive letter, so that SymPy knows which side it is on."""
    t, side = sympy.Dummy("t", positive=True), approach.sides[0]
    x = -side * t if approach.is_infinite else to_sympy(approach.at) + side * t
    function = to_sympy(e).replace(RealAbs, sympy.Abs).subs(symbol(approach.x.name), x)
    return function, t, sympy.oo if approach.is_infinite else sympy.S.Zero


def _by_substitution(function: Symbolic, t: Symbolic, at: Symbolic) -> Symbolic:
    """Only where nothing inside blows up, since SymPy takes 0^0 and 1/∞ in its stride."""
    inside = [part.subs(t, at) for part in sympy.preorder_traversal(function)]
    is_power = any(t in power.exp.free_symbols for power in function.atoms(sympy.Pow))
    is_safe = at == 0 and not is_power and all(part.is_finite for part in inside)
    return (
        inside[0] if is_safe and not function.has(sympy.floor, sympy.ceiling, sympy.sign) else None
    )


def _believable(s: Symbolic) -> Expr | None:
    forms = [attempt(from_sympy, form) for form in (s, attempt(sympy.simplify, s))]
    found: Expr | None = min(filter(None, forms), key=size, default=None)
    return found if found is None or found in INFINITIES or INFINITY not in walk(found) else None


def is_same(first: Expr, second: Expr) -> bool:
    is_finite = first not in INFINITIES and second not in INFINITIES
    return first == second or (
        is_finite and not differs(first, second) and proved_equal(first, second)
    )


def differs(first: Expr, second: Expr) -> bool:
    if first in INFINITIES or second in INFINITIES:
        return first != second
    return counterexample(first, second, [*parameter_values(variables(first, second))]) is not None


def swings(e: Expr, approach: Approach) -> list[Call]:
    """The waves and staircases whose argument runs off to infinity."""
    calls = [p for p in walk(e) if isinstance(p, Call) and p.function in SWINGING]
    sides = approach.each_side()
    return [c for c in calls if any(limit_of(c.argument, side) in INFINITIES for side in sides)]


def squeezing_bounds(e: Expr, approach: Approach) -> list[Expr]:
    """A function that is linear in a swinging part lies between its values at the extremes."""
    found = bounded_part(e, approach)
    return [substituted(e, found[1], end) for end in (found[0], found[2])] if found else []


def bounded_part(e: Expr, approach: Approach) -> tuple[Expr, Expr, Expr] | None:
    """low ≤ part ≤ high, for the largest such part in which e is linear."""
    for part in sorted(walk(e), key=size, reverse=True) if swings(e, approach) else []:
        if swings(part, approach) and _is_linear(e, part):
            if isinstance(part, Call) and part.function in ("floor", "ceil"):
                u, is_floor = part.argument, part.function == "floor"
                return (Sum((u, Negative(ONE))), part, u) if is_floor else (u, part, Sum((u, ONE)))
            envelope = _enveloped(part, approach)
            if not variables(envelope) and (ends := integer_bounds(envelope)):
                return number(ends[0]), part, number(ends[1])
    return None


def _is_linear(e: Expr, part: Expr) -> bool:
    if e == part:
        return True
    holders = [inner for inner in parts(e) if part in walk(inner)]
    match e:
        case Sum() | Negative():
            return all(_is_linear(holder, part) for holder in holders)
        case Product():
            return len(holders) == 1 and _is_linear(holders[0], part)
        case Quotient(top, bottom):
            return part not in walk(bottom) and _is_linear(top, part)
    return False


def without_corners(e: Expr, side: Approach) -> Expr:
    """The same function close to the point, with its bars, jumps and odd roots settled."""
    e = map_parts(e, lambda part: without_corners(part, side))
    if side.x.name not in variables(e):
        return e
    match e:
        case Call("abs", inside) if sign := _sign(inside, side):
            return inside if sign > 0 else negated(inside)
        case Call("sign", inside) if sign := _sign(inside, side):
            return number(sign)
        case Call("floor" | "ceil"):
            return _stair(e, side) or e
        case Power(base, exponent) if is_odd_root(e) and _sign(base, side) < 0:
            mirrored = Power(negated(base), exponent)
            return Negative(mirrored) if (rational(exponent) or 0).numerator % 2 else mirrored
    return e


def _sign(e: Expr, side: Approach) -> int:
    limit = limit_of(e, side)
    if limit is None or (limit == ZERO and swings(e, side)):
        return 0
    if limit in INFINITIES:
        return 1 if limit == INFINITY else -1
    value = None if variables(limit) else value_at(limit)
    return (value is not None and sign_of(value)) or sign_near(e, side)


def _stair(e: Call, side: Approach) -> Expr | None:
    limit = limit_of(e.argument, side)
    if limit is None or limit in INFINITIES or variables(limit):
        return None
    whole = rational(limit)
    if whole is None or whole.denominator > 1:
        return tidied(Call(e.function, limit))
    above = _sign(Sum((e.argument, negated(limit))), side)
    if not above:
        return None
    return number(whole - (above < 0) if e.function == "floor" else whole + (above > 0))
