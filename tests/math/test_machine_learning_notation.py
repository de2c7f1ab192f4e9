"""The notation of machine learning is read rightly or refused, and never answered by a guess."""

import re

import pytest
import sympy as sp

from kmtrace.errors import InputError
from kmtrace.expressions.parsing import read_expression
from kmtrace.expressions.symbolic import RealAbs, to_sympy
from kmtrace.math import Derivative, Limit, mark, solve

a, b, h, p, t, w, x, y, v_c, θ, σ = sp.symbols("a b h p t w x y v_C θ σ", real=True)


def logistic(u):
    return sp.exp(u) / (1 + sp.exp(u))


REFUSED = {
    "Vectors are not supported": [
        *("x^T A x", "w^T w", "x^TAx", "x^{T}x", "x**T * x", "(w^T*x - y)^2", "W_2^T x", "w^t x"),
        *("(y - Xw)^T(y - Xw)", "xᵀx", r"x^\top x", r"x^{\mathsf{T}}x", "x.T @ x", "wT x"),
        *("||w||^2", "|| x - y ||", "‖w‖", r"\|w\|", r"\left|\left|w\right|\right|", "norm(w)"),
        *("<w, x>", "⟨w, x⟩", "dot(w, x)", "∇f", "grad f", "tr(A)", "det A", "𝐰·𝐱"),
    ],
    "prime": ["x'Ax", "σ′(x)"],
    "Sums, products and expectations": ["sum_i x_i", r"\sum_i x_i", "Σx", "𝔼[x]", "Var(x)"],
    "index": ["w x^(i)", "y^{(i)}"],
    "d/dx can stand only once": [r"\frac{d^2}{dx^2} x^3", "2 d/dx x", r"\frac{df}{dx}(x)"],
    "not a function or a constant": [
        *("relu(x)", "softmax(x)", "erf(x)", "erf^2(x)", "max(0, x)", "logit(x)", "logit x"),
        *("sinc x", "sincx", "sine x", "lg x", "sh x", "ch^2 x", "loga x", "log1p x", "fabs(x)"),
        *("rsqrt(x)", "gammaln(x)", "dtanh(x)", "arsin x", "Asin(x)", "log of x"),
    ],
    "two ways": ["x - log(p(x))", "alpha(x)", "E[x]", "E[(x - mu)^2]", "f (x)", "σ²(x)"],
    "inverse is not supported": ["sigmoid^-1(x)"],
    "no meaning": ["eˣᵃ"],
    "both for a number and": ["σ(x/σ)"],
}


@pytest.mark.parametrize(
    ("typed", "reason"), [(typed, reason) for reason in REFUSED for typed in REFUSED[reason]]
)
def test_it_is_refused_as_a_problem_and_as_an_answer(typed, reason):
    for attempt in (
        lambda: Derivative(typed, "x"),
        lambda: Limit(typed, "0", variable="x"),
        lambda: mark(Derivative("x^2"), typed),
        lambda: mark(Limit("x^2", "0"), typed),
    ):
        with pytest.raises(InputError, match=reason):
            attempt()


@pytest.mark.parametrize(
    ("typed", "product"),
    [
        ("p(x)", p * x),
        ("h(x + 1)", h * (x + 1)),
        ("a(2x)", 2 * a * x),
        ("x(t)", x * t),
        (r"\theta\left(x\right)", θ * x),
        ("p^2(x)", p**2 * x),
        ("e^-p(x)", sp.exp(-p) * x),
        ("σ (x)", σ * x),
    ],
)
def test_the_product_that_a_refusal_offers_can_be_typed(typed, product):
    with pytest.raises(InputError, match="is a function") as refusal:
        read_expression(typed)
    offered = re.search(r"write '(.*)'\.$", str(refusal.value))[1]
    assert to_sympy(read_expression(offered)) == product


READINGS = {
    "exp(-x^2/(2 sigma^2))": sp.exp(-(x**2) / (2 * σ**2)),
    "σ*(x + 1)": σ * (x + 1),
    "p(1 - p)": p * (1 - p),
    "a(x - h)^2": a * (x - h) ** 2,
    "x(ln y)": x * sp.log(y),
    "p^h(1 - p)^t": p**h * (1 - p) ** t,
    "y^t(1 - y)^(1 - t)": y**t * (1 - y) ** (1 - t),
    "x^t e^-x": x**t * sp.exp(-x),
    "e^-T": sp.exp(-sp.Symbol("T", real=True)),
    "sinax/sinbx": sp.sin(a * x) / sp.sin(b * x),
    "bcosx + plogp": b * sp.cos(x) + p * sp.log(p),
    "sina cosb": sp.sin(a) * sp.cos(b),
    "sinx(1 + cosx)": sp.sin(x) * (1 + sp.cos(x)),
    "a*b*sin(p*x)": a * b * sp.sin(p * x),
    "cosechx + arsinh x": sp.csch(x) + sp.asinh(x),
    "tg x + cotan x + sgn(x)": sp.tan(x) + sp.cot(x) + sp.sign(x),
    "||x| - |y||": abs(abs(x) - abs(y)),
    "av_C + v_{C}": a * v_c + v_c,
    "xᵢ - x_i": 0,
}


@pytest.mark.parametrize("typed", READINGS)
def test_plain_algebra_that_looks_alike_is_still_read(typed):
    assert to_sympy(read_expression(typed)).replace(RealAbs, sp.Abs) == READINGS[typed]


@pytest.mark.parametrize("typed", ["σ(x)", "sigma(x)", "sigmoid(x)", r"\sigma\left(x\right)"])
def test_the_logistic_function_is_answered_in_its_own_terms(typed):
    solution = solve(Derivative(typed))
    assert solution.answer.text == "σ(x)(1 − σ(x))"
    assert solution.answer.latex.count(r"\sigma\left(x\right)") == 2
    assert "proved" in solution.story.steps[-1].section.summary


@pytest.mark.parametrize(
    ("typed", "variable", "expected"),
    [
        ("cosech x", None, -sp.csch(x) * sp.coth(x)),
        ("f(x,y) = 3xy^2+2y", "y", 6 * x * y + 2),
        ("∂/∂y xy", None, x),
        (r"\frac{\partial}{\partial \theta} x\theta^2", None, 2 * x * θ),
        ("d/dtheta x theta", None, x),
        ("(v_C - y)^2", "v_C", 2 * (v_c - y)),
        ("-ln σ(wx + b)", "w", -x * (1 - logistic(w * x + b))),
        ("σ*(x + 1)^2 y", "y", σ * (x + 1) ** 2),
    ],
)
def test_a_derivative_against_one_worked_by_hand(typed, variable, expected):
    assert sp.simplify(to_sympy(solve(Derivative(typed, variable)).value) - expected) == 0


@pytest.mark.parametrize(
    ("function", "answer", "is_right"),
    [
        ("1/(1+e^-x)", "σ(x)(1-σ(x))", True),
        ("σ(x)", "e^-x/(1 + e^-x)^2", True),
        ("σ(x)", "σ'(x) = σ(x)σ(-x)", True),
        ("σ(2x)", "σ(2x)(1 - σ(2x))", False),
        ("p x^2", "p(2x)", True),
        ("x^(T + 1)", "(T + 1)x^T", True),
    ],
)
def test_marking(function, answer, is_right):
    assert mark(Derivative(function), answer).is_right == is_right


@pytest.mark.parametrize(
    ("function", "at", "limit"), [("σ(x)", "inf", "1"), ("(σ(x) - 1/2)/x", "0", "1/4")]
)
def test_a_limit_of_the_logistic_function(function, at, limit):
    assert solve(Limit(function, at)).answer.text == limit


def test_sigma_is_no_function_where_the_problem_has_it_for_a_number():
    with pytest.raises(InputError, match="both for a number and"):
        mark(Derivative("sigma x^2"), "sigma(2x)")
    with pytest.raises(InputError, match="both for a number and"):
        Derivative("sigma(x + 1)", "sigma")
    assert mark(Derivative("sigma x^2"), "σ*(2x)").is_right


def test_a_label_does_not_leave_the_variable_to_a_guess():
    with pytest.raises(InputError, match="Say which of w, b"):
        Derivative("L(w, b) = (wx + b)^2")
    with pytest.raises(InputError, match="Give only one"):
        Derivative("∂/∂y xy", "x")
    with pytest.raises(InputError, match="d/dx can stand only"):
        Limit("d/dx x^2", "1")
