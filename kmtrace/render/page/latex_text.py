"""Escaping any text for LaTeX, so that pdflatex prints it and never runs it as commands."""

import re
import unicodedata
from collections.abc import Iterator

from kmtrace.explain.formulas import LETTERS, SIGNS
from kmtrace.render.page.wording import with_minus_signs
from kmtrace.words import printable

_ESCAPES = str.maketrans(
    {letter: "\\" + letter for letter in "#$%&_{}"}
    | {letter: f"{{{letter}}}" for letter in "[]*"}  # or a command takes them as arguments
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "`": r"\textasciigrave{}",
        '"': r"\textquotedbl{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)
_IN_SENTENCES = {"≤": r"\leq", "≠": r"\neq", "→": r"\to", "∞": r"\infty", "√": r"\surd"}
_SYMBOLS = LETTERS | SIGNS | _IN_SENTENCES | {"█": r"\rule{0.5em}{1.5ex}"}
_GREEK = "[\u0370-\u03ff]"
_BUILT_IN = re.compile("(?![ĦħĸĿŀŉŦŧ])[\x00-ž–—‘’“”…]")  # what LaTeX's own fonts have
_LONG_WORD = re.compile(r"\S{24,}")


def escape(text: str) -> str:
    """Return LaTeX that prints the text as it is, with every special character escaped.

    Long words may break across lines. Roots such as √13, and a lone μ, σ, π or Σ, are set as math.
    """
    text = _LONG_WORD.sub(
        _mark_breaks, unicodedata.normalize("NFC", with_minus_signs(printable(text)))
    )
    text = text.translate(_ESCAPES).replace("\0", r"\allowbreak{}")
    text = re.sub(r"(?<= )'(?=\w)", "‘", text)
    text = re.sub(r"([-,'])(?=\1)", r"\1{}", text)  # two of these would join into another sign
    text = re.sub(r"√(?:(\d+(?:\.\d+)?)(?![\de])|\(([\d./]+)\))", r"\\(\\sqrt{\1\2}\\)", text)
    return re.sub(rf"(?<!{_GREEK})[μσπΣ](?!{_GREEK})", lambda m: rf"\({LETTERS[m[0]]}\)", text)


def _mark_breaks(word: re.Match[str]) -> str:
    """Return a long word with a NUL character at each place where a line may break.

    These come every few letters, and inside a number only if it is very long.
    """
    return re.sub(r".{8,23}?(?![\d.])|.{24}", "\\g<0>\0", word[0])


def declarations(latex: str) -> Iterator[str]:
    """Yield a preamble line that defines each character of this LaTeX that pdflatex lacks.

    The body can then hold the characters themselves, and stay readable.
    """
    for letter in sorted(set(latex)):
        if not _BUILT_IN.match(letter):
            yield rf"\DeclareUnicodeCharacter{{{ord(letter):04X}}}{{{_letter_latex(letter)}}}"


def _letter_latex(letter: str) -> str:
    """Return LaTeX that prints a character which pdflatex's fonts lack.

    It is a math symbol, a subscript or superscript, a drawn outline, or else the code point.
    """
    if letter in _SYMBOLS and not re.match(_GREEK, letter):
        return rf"\ensuremath{{{_SYMBOLS[letter]}}}"
    style, _, code = unicodedata.decomposition(letter).partition(" ")
    plain = unicodedata.normalize("NFKC", letter).replace("−", "-")
    if code and style in ("<sub>", "<super>") and plain.isascii():
        return rf"\ensuremath{{{{}}{'_' if style == '<sub>' else '^'}{{{plain}}}}}"

    from kmtrace.render.page.latex_drawing import letter_outline  # matplotlib is slow to load

    # Letter by letter, a script that runs from right to left would come out backwards.
    is_right_to_left = unicodedata.bidirectional(letter) in ("R", "AL")
    drawn = None if is_right_to_left else letter_outline(letter)
    return drawn or rf"\allowbreak{{\scriptsize[U+{ord(letter):04X}]}}"
