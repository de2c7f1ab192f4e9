"""Refusing notation that kmtrace does not support, and that might pass for plain algebra."""

import re
from collections.abc import Container

from kmtrace.expressions.parsing.complaints import error_at

VECTORS = "Vectors are not supported: write out the components, as in w_1 x_1 + w_2 x_2."
SUMS = "Sums, products and expectations are not supported: write out the terms."
PRIMES = "A prime is not supported, as a derivative or as a transpose of vectors."
INDEX = "Write an index as x_i, and a power as x^i."
DERIVATIVES = "d/dx can stand only once, at the start of a function to differentiate."

_REFUSED = [
    (r"[ᵀᵗ⊤⊺†‖∥∇⟨⊙⊗@]|\.T\b|\\\||<[^<>]*,", VECTORS),
    (r"\\(top|intercal|[lr]?Vert|nabla|langle|vec|mathbf|boldsymbol)(?![a-z])", VECTORS),
    (r"(?<![a-zA-Z])([wx]T|[Tt]r|trace|det|norm|dot|grad)(?![a-z])", VECTORS),
    (r"[Σ∑Π∏𝔼]|\\mathbb|(?<![a-zA-Z])([Ss]um|prod|[Vv]ar|[Cc]ov)(?![a-z])", SUMS),
    (r"['′’]", PRIMES),
    (r"\^\{[(\[][i-nt0-9][)\]]\}|\^\(i\)", INDEX),  # x^{(i)}
    (r"∂|\\partial|\bd(\^2|²)?[A-Za-z]?\s*/\s*(d\\?[^\W\d]|\(d\w\))", DERIVATIVES),  # dy/dx
    (r"\{d(\^\{?\d\}?)? ?\w?\}\{d ?\\?[^\W\d]+(\^\{?\d\}?)?\}", DERIVATIVES),  # \frac{dy}{dx}
]
_TRANSPOSE = re.compile(
    r"""(?:_\d+|[^e\d*])(?P<caret>\^|\*\*|ˆ)\s*  # on any base but e or a number
    (?P<open>[({]+\s*)?-?(?:\\(?:math..|text|rm|sf)\s*\{?)?(?P<letter>T|H|t(?!an|heta|au))(?(open)\s*[)}]+)""",
    re.VERBOSE,
)
# A factor that may be a vector, as (1 − y), e^x and ln x are not.
_VECTOR = re.compile(r"[\s*]*(?!\(1|e|sin|cos|tan|ln|log)[A-Za-zα-ω(]")


def check_supported(text: str, start: int, numbers: Container[str]) -> None:
    """Raise InputError if the text from `start` uses vectors, sums, primes or the like.

    `numbers` are the letters that are known to stand for numbers: if T is one, x^T is a power.
    """
    for pattern, message in _REFUSED:
        if found := re.compile(pattern).search(text, start):
            raise error_at(text, found.start(), message)
    for found in _TRANSPOSE.finditer(text, start):
        letter = found["letter"]
        is_transpose = letter == "T" or _VECTOR.match(text, found.end())
        if is_transpose and letter not in numbers:
            message = f"^{letter} is a transpose. {VECTORS} For a power, use another letter."
            raise error_at(text, found.start("caret"), message)
