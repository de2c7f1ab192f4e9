"""Converting between kmtrace's expression tree and SymPy's."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import sympy

from kmtrace.expressions.intervals import FUNCTIONS, sign_of
from kmtrace.expressions.numeric import value_at
from kmtrace.expressions.text import is_sigmoid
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
    multiplied,
    negated,
    number,
    parts,
    rational,
    variables,
)

Symbolic = Any  # a SymPy expression


class NotRealError(ValueError):
    """A SymPy result cannot be converted to a real-valued kmtrace expression."""


class RealAbs(sympy.Function):  # type: ignore[misc]
    """The absolute value |u| of a real u, as a SymPy function.

    SymPy's own Abs allows for a complex u, and so gives results with re(u) and im(u) in them.
    """

    @classmethod
    def eval(cls, u: Symbolic) -> Symbolic:
        """Simplify |u| if the sign of u is known or it has a numeric factor. None leaves it be."""
        coefficient, rest = u.as_coeff_Mul()
        if u.is_nonnegative or u.is_nonpositive:
            return sympy.Abs(u)
        return None if coefficient == 1 else abs(coefficient) * cls(rest)

    def fdiff(self, argindex: int = 1) -> Symbolic:
        """Return the derivative of |u| with respect to u, which is u/|u|."""
        return self.args[0] / self

    def _eval_power(self, exponent: Symbolic) -> Symbolic:
        """Simplify |u|^n to u^n for an even n. None tells SymPy to leave the power as it is."""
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
    """Return the real-valued SymPy symbol with this name."""
    return sympy.Symbol(name, real=True)


def attempt(operation: Callable[..., Any], *arguments: Any) -> Any:
    """Return `operation(*arguments)`, or None if it raises.

    SymPy gives up with exceptions of every kind, so all are caught.
    """
    try:
        return operation(*arguments)
    except Exception:
        return None


def to_sympy(e: Expr, build: Callable[[Expr, list[Symbolic]], Symbolic] | None = None) -> Symbolic:
    """Convert an expression tree to a SymPy expression.

    `build` converts one node, given its converted children. Pass one in place of `build_node` to
    give some nodes another meaning.
    """
    build = build or build_node
    return build(e, [to_sympy(part, build) for part in parts(e)])


def build_node(e: Expr, inner: list[Symbolic]) -> Symbolic:
    """Convert the top node of e to SymPy, given its converted children in `inner`."""
    match e:
        case Number(value):
            return sympy.Rational(value)
        case Name(name):
            return _CONSTANTS[e] if e in _CONSTANTS else symbol(name)
        case Negative():
            return -inner[0]
        case Sum() | Product():
            combine = sympy.Add if isinstance(e, Sum) else sympy.Mul
            return combine(*inner)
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


def build_keeping_sigmoid(e: Expr, inner: list[Symbolic]) -> Symbolic:
    """Convert one node to SymPy like `build_node`, but keep σ(u) by name, for display."""
    return _SIGMOID(*inner) if is_sigmoid(e) else build_node(e, inner)


def is_odd_root(e: Expr) -> bool:
    """Return whether e is a power whose exponent is a fraction with an odd denominator, as 2/3."""
    exponent = rational(e.exponent) if isinstance(e, Power) else None
    return exponent is not None and exponent.denominator > 1 and exponent.denominator % 2 == 1


def _is_negative(e: Expr) -> bool:
    """Return whether e is a constant that is certainly negative."""
    value = None if variables(e) else value_at(e)
    return value is not None and sign_of(value) < 0


def from_sympy(s: Symbolic) -> Expr:
    """Convert a SymPy expression to a tree, with its terms and factors in textbook order.

    Raise NotRealError if it contains something that the tree cannot express.
    """
    for name, constant in _CONSTANTS.items():
        if s == constant:
            return name
    if s.is_Rational:
        return number(Fraction(s.p, s.q))
    if s.is_Symbol:
        return Name(s.name)
    if s.is_Add:
        return _sum_from_sympy(s)
    if s == -sympy.oo:
        return Negative(INFINITY)
    if s.is_Mul or s.is_Pow or s.func == sympy.exp:
        return _product_from_sympy(s)
    if s.func in _NAMES:
        return Call(_NAMES[s.func], from_sympy(s.args[0]))
    raise NotRealError(str(s.func))


def _sum_from_sympy(s: Symbolic) -> Expr:
    """Convert a SymPy sum to a tree, writing b − a in place of −a + b."""
    terms = [from_sympy(term) for term in s.as_ordered_terms()]
    if len(terms) == 2 and isinstance(terms[0], Negative) and not isinstance(terms[1], Negative):
        terms.reverse()
    return added(terms)


def _product_from_sympy(s: Symbolic) -> Expr:
    """Convert a SymPy product or power to a tree, with negative powers in a denominator."""
    coefficient, rest = s.as_coeff_Mul(rational=True)
    numerator, denominator = abs(coefficient.p), coefficient.q
    top = [number(numerator)] if numerator != 1 else []
    bottom = [number(denominator)] if denominator != 1 else []
    for factor in sympy.Mul.make_args(rest):
        base, exponent = factor.args if factor.is_Pow else (factor, sympy.S.One)
        if factor.func == sympy.exp:
            base, exponent = sympy.E, factor.args[0]
        is_below = exponent.is_Rational and exponent < 0
        power = from_sympy(-exponent if is_below else exponent)
        written = from_sympy(base) if power == ONE else Power(from_sympy(base), power)
        if is_below:
            bottom.append(written)
        else:
            top.append(written)
    above = multiplied(sorted(top, key=_factor_order))
    below = multiplied(sorted(bottom, key=_factor_order))
    result = Quotient(above, below) if bottom else above
    return negated(result) if coefficient < 0 else result


def _factor_order(factor: Expr) -> tuple[int, int]:
    """Return a sort key that puts factors in textbook order: 2π x² (x + 1) e^x sin x cos x."""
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
    if isinstance(base, Name):
        return 2, (1 if is_root else 0)
    return (5, 1) if is_root else (3, 0)
