"""Splitting a run of letters into known names and single letters: 'xsinx' is x, sin, x.

A cut is made only where the pieces are plainly factors. 'logit' is not log(i·t).
"""

import re
from collections.abc import Iterator

from lark import Token

from kmtrace.expressions.intervals import FUNCTIONS
from kmtrace.expressions.latex import GREEK
from kmtrace.expressions.parsing.complaints import error_at
from kmtrace.expressions.text import SHORT_WORDS
from kmtrace.words import quoted

Meaning = tuple[str, str]  # a token's type and value

_INVERSES = [name for name in FUNCTIONS if name.startswith("arc")]
_SPELLINGS = {
    **{name: name for name in (*FUNCTIONS, "exp", "log", "sqrt", "cbrt")},
    **{name.replace("arc", "a"): name for name in _INVERSES},
    **{name.replace("arc", "ar"): name for name in _INVERSES if name.endswith("h")},
    **{"cosec": "csc", "cosech": "csch", "arccosec": "arccsc", "arcosech": "arccsch"},
    **{"tg": "tan", "ctg": "cot", "cotg": "cot", "cotan": "cot", "arctg": "arctan"},
    **{"sgn": "sign", "ceiling": "ceil", "logistic": "sigmoid"},
}
WORDS: dict[str, Meaning] = {
    **{spelling: ("FUNCTION", name) for spelling, name in _SPELLINGS.items()},
    **{name: ("LETTER", letter) for letter, name in GREEK.items()},
    **dict.fromkeys(["inf", "infty", "infinity", "oo"], ("LETTER", "∞")),
}
_LONGEST_FIRST = "|".join(sorted(WORDS.keys() - {"oo"}, key=len, reverse=True))
_WORD_OR_LETTER = re.compile(rf"\boo\b|{_LONGEST_FIRST}|.", re.IGNORECASE)

# Names that would be cut cleanly, and wrongly.
_LOOKALIKE = re.compile(
    r"lg|log1p|rsqrt|(sin|cos)pi\(|[a-z]+gamma|(gamma|beta)ln|Sigma|Delta|A(sin|cos|tan)"
)
# What may touch a function's name. Any other letter may belong to it, as in sinc and fabs.
_BESIDE_FUNCTION = re.compile(r"[abkmnpqwxyA-Z]?[xyzt]|[^cdefghi]")
# Perhaps a power, and then what a function could take as its argument.
_ARGUMENT = re.compile(
    r"(\^\{?-?\d\}?|[⁻¹²³]+)?\s*(?P<start>[(\[{]|\\(?!cdot|times|div|right)[a-z]+|[A-Za-zα-ω]+)"
)


def split(text: str, start: int, end: int) -> Iterator[Token]:
    """Yield a token for each function, named constant or letter in the word `text[start:end]`.

    Raise InputError if the word may be the name of a function that kmtrace does not know.
    """
    pieces = list(_WORD_OR_LETTER.finditer(text, start, end))
    # The run with ƒ for each function and a space for each other name: 'xƒx'.
    shape = "".join(_shape_character(piece[0]) for piece in pieces)
    if "In" in shape:
        message = "For the logarithm write ln, with a small L. For a product, write I*n."
        raise error_at(text, pieces[shape.index("In")].start(), message)
    if _LOOKALIKE.match(text, start) or not _is_product(shape, text[end:]):
        raise error_at(
            text,
            start,
            f"{quoted(text[start:end])} is not a function or a constant that kmtrace knows. "
            "For a product, put * between the factors, as in a*b*sin(c*x).",
        )
    for piece in pieces:
        kind, value = WORDS.get(piece[0].lower(), ("LETTER", piece[0]))
        yield Token(kind, value, piece.start(), end_pos=piece.end())


def _shape_character(piece: str) -> str:
    """Return one character for a piece of a word: a letter itself, ƒ for a function, or a space.

    The space stands for any other name, such as pi.
    """
    if len(piece) == 1:
        return piece
    return "ƒ" if WORDS[piece.lower()][0] == "FUNCTION" else " "


def _is_product(shape: str, rest: str) -> bool:
    """Return whether a run of letters is plainly a product, and not an unknown word.

    `shape` is the run with ƒ for each known function and a space for each other known name. `rest`
    is the text after the run.
    """
    if shape.endswith("e") and re.match(r"\^\D", rest):  # the e of axe^x is no part of a word
        shape, rest = shape[:-1], ""
    beside_function = re.findall(r"(?<=ƒ)[A-Za-z]+|[A-Za-z]+(?=ƒ)", shape)
    if not all(map(_BESIDE_FUNCTION.fullmatch, beside_function)):
        return False
    if argument := _ARGUMENT.match(rest):
        return not _may_be_function(shape, argument["start"], rest)
    return not re.search(r"[A-Za-z]{3}(?!\^)", shape + rest[:1])


def _may_be_function(shape: str, following: str, rest: str) -> bool:
    """Return whether a run of letters may be an unknown function with an argument after it.

    `shape` is the run with ƒ for each known function, `rest` is the text after the run, and
    `following` is the start of the possible argument.
    """
    if shape in SHORT_WORDS or re.search("[A-Za-z]{3}", shape):
        return True
    if re.search("ƒ[^xyzt ƒ]$", shape):  # loga x, but not sina cosx or lna e^x
        return not re.match(rf"e|\\?({'|'.join(_SPELLINGS)})", following)
    return rest.startswith("(") and bool(re.search("[A-Za-z][A-Za-su-w]$", shape))  # kx(1 − x)
