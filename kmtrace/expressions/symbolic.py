"""From our tree to SymPy's, and back."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import sympy

from kmtrace.expressions.intervals import FUNCTIONS, sign_of
from kmtrace.expressions.numeric import value_at
from kmtrace.expressions.text import is_sigmoid, root_index
from kmtrace.expressions.tree import (
    INFINITY,
    ONE,
    PI,
    Call,
    E,
    Expr,
    Name,
    Negative,
    Number,
    Power,
    Product,
    Quotient,
    Sum,
    added,
    digits,
    multiplied,
    negated,
    number,
    parts,
    rational,
    size,
    variables,
    walk,
)

Symbolic = Any  # a SymPy expression


class NotRealError(ValueError):
    """SymPy gave something that is not a real expression of ours."""


class RealAbs(sympy.Function):  # type: ignore[misc]
    """|u| for a real u. SymPy's own allows for a complex u, and so speaks of re(u) and im(u)."""

    @classmethod
    def eval(cls, u: Symbolic) -> Symbolic:
        coefficient, rest = u.as_coeff_Mul()
        if u.is_nonnegative or u.is_nonpositive:
            return sympy.Abs(u)
        return None if coefficient == 1 else abs(coefficient) * cls(rest)

    def fdiff(self, argindex: int = 1) -> Symbolic:
        return self.args[0] / self

    def _eval_power(self, exponent: Symbolic) -> Symbolic:
        return self.args[0] ** exponent if exponent.is_even else None


def _logistic(u: Symbolic) -> Symbolic:
    return 1 / (1 + sympy.exp(-u))


_SIGMOID = sympy.Function("sigmoid", positive=True)  # a name only: SymPy has no such function
_RENAMED = {"ln": sympy.log, "abs": RealAbs, "ceil": sympy.ceiling, "sigmoid": _logistic}
_FUNCTIONS = {
    name: _RENAMED.get(name) or getattr(sympy, name.replace("arc", "a")) for name in FUNCTIONS
}
_NAMES = {function: name for name, function in _FUNCTIONS.items()}
_NAMES |= {sympy.Abs: "abs", _SIGMOID: "sigmoid"}
_CONSTANTS = {E: sympy.E, PI: sympy.pi, INFINITY: sympy.oo}


def symbol(name: str) -> Symbolic:
    return sympy.Symbol(name, real=True)


def attempt(operation: Callable[..., Any], *arguments: Any) -> Any:
    """None where SymPy gives up, which it does with exceptions of every kind."""
    try:
        return operation(*arguments)
    except Exception:
        return None


def to_sympy(e: Expr, build: Callable[[Expr, list[Symbolic]], Symbolic] | None = None) -> Symbolic:
    """`build` makes each node from its finished parts, and can give some a meaning of its own."""
    return (build or built)(e, [to_sympy(part, build) for part in parts(e)])


def built(e: Expr, inner: list[Symbolic]) -> Symbolic:
    match e:
        case Number(value):
            return sympy.Rational(value)
        case Name(name):
            return _CONSTANTS[e] if e in _CONSTANTS else symbol(name)
        case Negative():
            return -inner[0]
        case Sum() | Product():
            return (sympy.Add if isinstance(e, Sum) else sympy.Mul)(*inner)
        case Quotient():
            return inner[0] / inner[1]
        case Power(base) if is_odd_root(e) and _is_negative(base):
            return (-1) ** inner[1].p * (-inner[0]) ** inner[1]
        case Power():
            return inner[0] ** inner[1]
        case Call("arccot"):  # from 0 to π, as in calculus books; SymPy's jumps at 0
            return sympy.pi / 2 - sympy.atan(inner[0])
        case Call(function):
            return _FUNCTIONS[function](inner[0])


def keeping_sigmoid(e: Expr, inner: list[Symbolic]) -> Symbolic:
    """Builds σ(u) by its name, for a form that will be shown."""
    return _SIGMOID(*inner) if is_sigmoid(e) else built(e, inner)


def is_odd_root(e: Expr) -> bool:
    exponent = rational(e.exponent) if isinstance(e, Power) else None
    return exponent is not None and exponent.denominator > 1 and exponent.denominator % 2 == 1


def _is_negative(e: Expr) -> bool:
    value = None if variables(e) else value_at(e)
    return value is not None and sign_of(value) < 0


def from_sympy(s: Symbolic) -> Expr:
    """With its terms and factors in the order that a teacher would write them."""
    for name, constant in _CONSTANTS.items():
        if s == constant:
            return name
    if s.is_Rational:
        return number(Fraction(s.p, s.q))
    if s.is_Symbol:
        return Name(s.name)
    if s.is_Add:
        return _sum(s)
    if s == -sympy.oo:
        return Negative(INFINITY)
    if s.is_Mul or s.is_Pow or s.func == sympy.exp:
        return _product(s)
    if s.func in _NAMES:
        return Call(_NAMES[s.func], from_sympy(s.args[0]))
    raise NotRealError(str(s.func))


def _sum(s: Symbolic) -> Expr:
    terms = [from_sympy(term) for term in s.as_ordered_terms()]
    if len(terms) == 2 and isinstance(terms[0], Negative) and not isinstance(terms[1], Negative):
        terms.reverse()
    return added(terms)


def _product(s: Symbolic) -> Expr:
    coefficient, rest = s.as_coeff_Mul(rational=True)
    top, bottom = ([number(n)] if n != 1 else [] for n in (abs(coefficient.p), coefficient.q))
    for factor in sympy.Mul.make_args(rest):
        base, exponent = factor.args if factor.is_Pow else (factor, sympy.S.One)
        if factor.func == sympy.exp:
            base, exponent = sympy.E, factor.args[0]
        is_below = exponent.is_Rational and exponent < 0
        size = from_sympy(-exponent if is_below else exponent)
        written = from_sympy(base) if size == ONE else Power(from_sympy(base), size)
        (bottom if is_below else top).append(written)
    above, below = (multiplied(sorted(row, key=_place)) for row in (top, bottom))
    result = Quotient(above, below) if bottom else above
    return negated(result) if coefficient < 0 else result


def _place(factor: Expr) -> tuple[int, int]:
    """As in 2π x² (x + 1) e^x sin x cos x."""
    base = factor.base if isinstance(factor, Power) else factor
    if is_sigmoid(base):
        return 2, 2
    if isinstance(base, Call) and base.function == "abs":
        return 3, 0
    if isinstance(base, Call):
        return 6, list(FUNCTIONS).index(base.function)
    if not variables(factor):
        return (0 if isinstance(factor, Number) else 1), 0
    if isinstance(factor, Power) and variables(factor.exponent) and not variables(base):
        return 4, 0
    is_root = isinstance(factor, Power) and isinstance(factor.exponent, Quotient)
    return (2 if isinstance(base, Name) else 5 if is_root else 3), is_root


def constant_to_sympy(e: Expr) -> Symbolic:
    """Return a constant as a SymPy number. One that SymPy might labour over stays unevaluated."""
    if (exact := rational(e)) is not None:
        return sympy.Rational(exact)
    if size(e) <= 40 and all(map(_is_light, walk(e))):
        return to_sympy(e)
    return to_sympy(e, _unevaluated)


def _is_light(e: Expr) -> bool:
    """Arithmetic, and the square root of a short fraction."""
    if isinstance(e, Power) and root_index(e) == 2:
        base = rational(e.base)
        return base is not None and digits(base) < 30
    return not isinstance(e, Power | Call) or rational(e) is not None


def _unevaluated(e: Expr, inner: list[Symbolic]) -> Symbolic:
    if (exact := rational(e)) is not None:
        return sympy.Rational(exact)
    with sympy.evaluate(False):
        return built(e, inner)
