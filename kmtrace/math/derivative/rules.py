"""The rules of differentiation, as a textbook's table gives them.

In a rule, u and v are functions, U and V are their derivatives, and c and n are constants.
"""

from dataclasses import dataclass
from functools import cache

from kmtrace.expressions.parsing import read_expression
from kmtrace.expressions.text import root_index
from kmtrace.expressions.tree import (
    Call,
    E,
    Expr,
    Name,
    Negative,
    Power,
    Product,
    Quotient,
    map_parts,
    multiplied,
    variables,
)

Letters = dict[str, Expr]  # the expression that each letter of a rule stands for


@dataclass(frozen=True)
class Rule:
    """A rule of differentiation: the form of a function, such as "u v", and of its derivative."""

    name: str
    form: str
    derivative: str
    chains: bool = False  # whether U is there by the chain rule


CONSTANT = Rule("constant", "c", "0")
VARIABLE = Rule("variable", "u", "1")
SUM = Rule("sum", "u + v", "U + V")
MINUS = Rule("constant multiple", "-u", "-U")
MULTIPLE = Rule("constant multiple", "c u", "c U")
FRACTION = Rule("constant multiple", "u/c", "U/c")
PRODUCT = Rule("product", "u v", "U v + u V")
QUOTIENT = Rule("quotient", "u/v", "(U v - u V)/v^2")
RECIPROCAL = Rule("reciprocal", "c/u", "-c U/u^2", chains=True)
POWER = Rule("power", "u^n", "n u^(n - 1) U", chains=True)
ROOT = Rule("power", "√u", "U/(2√u)", chains=True)
NATURAL = Rule("exponential", "e^u", "e^u U", chains=True)
EXPONENTIAL = Rule("exponential", "c^u", "c^u ln(c) U", chains=True)
TOWER = Rule("general power", "u^v", "u^v (V ln u + v U/u)")

STANDARD = {
    name: Rule("standard", f"{name}(u)", derivative, chains=True)
    for name, derivative in {
        "ln": "U/u",
        "abs": "u U/|u|",
        "sigmoid": "σ(u) (1 - σ(u)) U",
        "sign": "0",
        "floor": "0",
        "ceil": "0",
        "sin": "cos(u) U",
        "cos": "-sin(u) U",
        "tan": "sec²(u) U",
        "cot": "-csc²(u) U",
        "sec": "sec(u) tan(u) U",
        "csc": "-csc(u) cot(u) U",
        "sinh": "cosh(u) U",
        "cosh": "sinh(u) U",
        "tanh": "sech²(u) U",
        "coth": "-csch²(u) U",
        "sech": "-sech(u) tanh(u) U",
        "csch": "-csch(u) coth(u) U",
        "arcsin": "U/√(1 - u²)",
        "arccos": "-U/√(1 - u²)",
        "arctan": "U/(1 + u²)",
        "arccot": "-U/(1 + u²)",
        "arcsec": "U/(|u| √(u² - 1))",
        "arccsc": "-U/(|u| √(u² - 1))",
        "arcsinh": "U/√(u² + 1)",
        "arccosh": "U/√(u² - 1)",
        "arctanh": "U/(1 - u²)",
        "arccoth": "U/(1 - u²)",
        "arcsech": "-U/(u √(1 - u²))",
        "arccsch": "-U/(|u| √(1 + u²))",
    }.items()
}
LOG_OF_ABS = Rule("standard", "ln|u|", "U/u", chains=True)


def rule_for(e: Expr, x: str) -> tuple[Rule, Letters]:
    """Return the differentiation rule for e's outermost operation, and what its letters mean."""
    if x not in variables(e):
        return CONSTANT, {"c": e}
    match e:
        case Name():
            return VARIABLE, {}
        case Negative(u):
            return MINUS, {"u": u}
        case Product(factors):
            return _product_rule(factors, x)
        case Quotient(u, v):
            return _quotient_rule(u, v, x)
        case Power():
            return _power_rule(e, x)
        case Call("ln", Call("abs", u)):
            return LOG_OF_ABS, {"u": u}
        case Call(function, u):
            return STANDARD[function], {"u": u}
    return SUM, {}


def _product_rule(factors: tuple[Expr, ...], x: str) -> tuple[Rule, Letters]:
    """Choose the constant multiple rule or the product rule, and assign its letters."""
    varying = [factor for factor in factors if x in variables(factor)]
    if constants := [factor for factor in factors if factor not in varying]:
        return MULTIPLE, {"c": multiplied(constants), "u": multiplied(varying)}
    half = len(factors) // 2
    return PRODUCT, {"u": multiplied(factors[:half]), "v": multiplied(factors[half:])}


def _quotient_rule(top: Expr, bottom: Expr, x: str) -> tuple[Rule, Letters]:
    """Choose the rule for a quotient by which of its parts depend on x, and assign its letters."""
    if x not in variables(bottom):
        return FRACTION, {"u": top, "c": bottom}
    if x not in variables(top):
        return RECIPROCAL, {"c": top, "u": bottom}
    return QUOTIENT, {"u": top, "v": bottom}


def _power_rule(e: Power, x: str) -> tuple[Rule, Letters]:
    """Choose the rule for a power by which of its parts depend on x, and assign its letters."""
    if x not in variables(e.exponent):
        if root_index(e) == 2:
            return ROOT, {"u": e.base}
        return POWER, {"u": e.base, "n": e.exponent}
    if x in variables(e.base):
        return TOWER, {"u": e.base, "v": e.exponent}
    if e.base == E:
        return NATURAL, {"u": e.exponent}
    return EXPONENTIAL, {"c": e.base, "u": e.exponent}


def filled(template: str, letters: Letters) -> Expr:
    """Parse a rule's formula, such as "U v + u V", and put expressions in place of its letters."""

    def fill(e: Expr) -> Expr:
        """Return e with each of the rule's letters replaced by what it stands for."""
        return letters.get(e.name, e) if isinstance(e, Name) else map_parts(e, fill)

    return fill(_parse_cached(template))


_parse_cached = cache(read_expression)
