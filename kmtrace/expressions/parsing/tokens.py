"""Cutting a typed expression into tokens. Plain typing, Unicode and LaTeX all give the same few."""

import re
import unicodedata
from collections.abc import Iterator

from lark import Token

from kmtrace.expressions.latex import GREEK
from kmtrace.expressions.parsing.complaints import error_at
from kmtrace.expressions.parsing.unsupported import VECTORS
from kmtrace.expressions.parsing.words import WORDS, Meaning, split
from kmtrace.words import quoted

SYMBOLS: dict[str, Meaning] = {
    symbol: meaning
    for symbols, meaning in {
        "+ ⁺": ("SIGN", "+"),
        "- − – — ‐ ⁻": ("SIGN", "-"),
        r"* · × ⋅ ∙ • ∗ \cdot \times": ("TIMES", "*"),
        r"/ ÷ ⁄ ∕ \div": ("OVER", "/"),
        "^ ** ˆ": ("CARET", "^"),
        "_": ("BELOW", "_"),
        r"\frac \dfrac \tfrac": ("FRAC", ""),
        "( ⁽": ("OPEN", "()"),
        ") ⁾": ("CLOSE", "()"),
        "[": ("OPEN", "[]"),
        "]": ("CLOSE", "[]"),
        r"{ \{": ("OPEN", "{}"),
        r"} \}": ("CLOSE", "{}"),
        r"| ∣ \vert": ("BAR", "abs"),
        r"\left| \lvert \left\lvert": ("OPEN", "abs"),
        r"\right| \rvert \right\rvert": ("CLOSE", "abs"),
        r"⌊ \lfloor": ("OPEN", "floor"),
        r"⌋ \rfloor": ("CLOSE", "floor"),
        r"⌈ \lceil": ("OPEN", "ceil"),
        r"⌉ \rceil": ("CLOSE", "ceil"),
        "√": ("FUNCTION", "sqrt"),
        "∛": ("FUNCTION", "cbrt"),
        "∜": ("FUNCTION", "root 4"),
        "∞": ("LETTER", "∞"),
    }.items()
    for symbol in symbols.split()
}
NUMBER = r"(?P<digits>[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE](?P<power>[-−+]?[0-9]+))?(?P<percent> ?\\?%)?"
LETTER = f"[A-Za-z{''.join(GREEK)}]"
SUBSCRIPT = r"_[0-9]+|_[A-Za-z](?![A-Za-z])|_\{[A-Za-z0-9]+\}|[₀-₉ᵢⱼₖₙ]+"
_PATTERN = re.compile(
    rf"""(?P<space>[\s$~\u200b\u2061\u2062]+|\\[,;:!\ ()\[\]]
        |\\(?:left|right)(?![a-z|]|\\[lr]vert)|\\(?:[bB]igg?[lr]?|q?quad|displaystyle)(?![a-z]))
    |\\(?:operatorname|mathrm|text)\{{(?P<styled>[A-Za-z]+)\}}
    |\\[dt]?frac\s*(?P<short>[0-9]\s*[0-9])
    |\\sqrt\[(?P<index>[1-9][0-9]?)\]
    |(?P<based>log(?:2|10)(?=\()|log[₀-₉]+)
    |(?P<number>{NUMBER.replace(" ", "[ ]")})
    |(?P<word>[A-Za-z]+?(?=log[_₀-₉]|log(?:2|10)\()|[A-Za-z]+)
    |(?P<raised>[⁰¹²³⁴-⁹⁺⁻⁽⁾ⁿˣ]+)
    |(?P<vulgar>[¼-¾⅐-⅞])
    |(?P<symbol>\\(?:left|right)(?:\||\\[lr]vert)|\\[A-Za-z]+|\\[{{}}]|\*\*|.)""",
    re.VERBOSE | re.DOTALL,
)
_SUBSCRIPT = re.compile(SUBSCRIPT)
_BRACKET = re.compile(r"(\s*\\(left|[bB]igg?l?))?\(")


def tokens(text: str, start: int = 0) -> Iterator[Token]:
    """Yield the tokens of an expression, with each bar | marked as opening or closing.

    Raise InputError if the brackets do not match.
    """
    opened: list[Token] = []
    ends_operand = False
    for token in _scan(text, start):
        if token.type == "BAR":
            closes = ends_operand and opened and opened[-1] == "abs"
            token = token.update("CLOSE" if closes else "OPEN")
        if token.type in ("OPEN", "RAISED"):
            opened.append(token)
        elif token.type == "CLOSE" and (not opened or opened.pop() != token):
            raise error_at(text, token.start_pos or 0, "This bracket closes none of its kind.")
        ends_operand = token.type in ("NUMBER", "LETTER", "CLOSE")
        yield token
    if opened:
        raise error_at(text, opened[-1].start_pos or 0, "This bracket is never closed.")


def _scan(text: str, position: int) -> Iterator[Token]:
    """Yield the tokens of the text from `position`, without yet matching brackets or bars."""
    while found := _PATTERN.match(text, position):
        start, position = found.span()
        if found.lastgroup == "space":
            continue
        if found.lastgroup == "word":
            *others, last = split(text, start, position)
        else:
            meanings = _meanings(found)
            *others, last = (Token(*meaning, start, end_pos=position) for meaning in meanings)
        if last.type == "LETTER" and last != "∞" and (below := _SUBSCRIPT.match(text, position)):
            position = below.end()
            last = Token("LETTER", _subscripted(last, below[0]), last.start_pos, end_pos=position)
        elif last == "σ" and _BRACKET.match(text, position):
            last = last.update("FUNCTION", "sigmoid")
        yield from (*others, last)


def _subscripted(letter: str, typed: str) -> str:
    """Return the standard name of a letter with a typed subscript: x_1, x_12, v_C or w_{ij}."""
    index = unicodedata.normalize("NFKC", typed).strip("_{}")
    return f"{letter}_{index}" if index.isdigit() or len(index) == 1 else f"{letter}_{{{index}}}"


def _meanings(found: re.Match[str]) -> list[Meaning]:
    """Return the type and value of each token that a matched stretch of text stands for.

    One match can give several tokens, as ½ does. Raise InputError for an unknown symbol.
    """
    typed = found[found.lastgroup or 0]
    plain = unicodedata.normalize("NFKC", typed)
    match found.lastgroup:
        case "number":
            return [("NUMBER", typed)]
        case "index":
            return [("FUNCTION", f"root {typed}")]
        case "based":
            return [("FUNCTION", "log"), ("BELOW", "_"), ("NUMBER", plain[3:])]
        case "raised":
            inside = [(token.type, token.value) for token in _scan(plain, 0)]
            return [("RAISED", "()"), *inside, ("CLOSE", "()")]
        case "vulgar" | "short":
            top, bottom = plain.split("⁄") if "⁄" in plain else (plain[0], plain[-1])
            return [("FRAC", ""), ("NUMBER", top), ("NUMBER", bottom)]
    if meaning := SYMBOLS.get(typed) or WORDS.get(plain.removeprefix("\\")):
        return [meaning]
    style = unicodedata.name(typed[0], "")
    if "BOLD" in style and plain.isalpha():
        raise error_at(found.string, found.start(), VECTORS)
    is_off_the_line = unicodedata.decomposition(typed[0]).startswith(("<super>", "<sub>"))
    if re.fullmatch(LETTER, plain) and not is_off_the_line:  # such as the italics of a PDF
        return [("LETTER", plain)]
    advice = {
        ",": " Write decimals with a point, and logarithms as log_2(x).",
        **dict.fromkeys("=≈", " Give one expression, without the working."),
    }.get(typed, "")
    raise error_at(found.string, found.start(), f"{quoted(typed)} has no meaning here.{advice}")
