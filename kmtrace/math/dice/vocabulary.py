"""The words and signs that a dice event may use, and the tokens that they stand for."""

import re
from collections.abc import Iterator
from functools import cache

from lark import Token

from kmtrace.expressions.parsing.complaints import error_at
from kmtrace.words import quoted

EXAMPLES = "Events look like 'sum < 11', 'at least one 6' or 'max = 4 given first is even'."
NUMBERS = "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
ORDINALS = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth"
_OF_DICE = (
    r"(?: (?:of )?(?:the )?(?:two |three )?(?:dice|faces|rolls|numbers)| die| face| roll| number)?"
)

# Each row is a pattern, a token's type and its value. The first row that matches wins.
# A value of None stands for the pattern's first group, and a row with no type is skipped.
PHRASES = [
    (r"<=|=<|≤|\\leq?|at most|no more than|not more than|less than or equal to", "RELATION", "≤"),
    (
        r">=|=>|≥|\\geq?|at least|no (?:less|fewer) than|(?:greater|more) than or equal to",
        "RELATION",
        "≥",
    ),
    (r"!=|<>|≠|\\neq?|not equal to|differs from|different from", "RELATION", "≠"),
    (r"<|(?:less|fewer|smaller|lower) than|below|under", "RELATION", "<"),
    (r">|(?:greater|more|larger|higher|bigger) than|above|over|exceeds", "RELATION", ">"),
    (r"(?:is either|equals|is equal to)(?= \d+(?:,| or))", "_IS", ""),  # before a list
    (r"equals|equal to|exactly|same as", "RELATION", "="),
    (r"==?|is|are|shows?|showing", "_IS", ""),
    (rf"of(?! (?:the )?(?:{ORDINALS}|last|die|[dx]_?\d))", "_IS", ""),  # "a sum of 7"
    (r"more|greater|higher", "BOUND", "≥"),
    (r"less|fewer|lower", "BOUND", "≤"),
    (r"(?:an? )?multiple of|divisible by", "_MULTIPLE", ""),
    (r"(?:number|count) of|count|#", "_COUNT", ""),
    (rf"(?:sum|total){_OF_DICE}", "MEASURE", "sum"),
    (rf"(?:maximum|max|highest|largest|larger){_OF_DICE}", "MEASURE", "max"),
    (rf"(?:minimum|min|lowest|smallest|smaller){_OF_DICE}", "MEASURE", "min"),
    (rf"product{_OF_DICE}", "MEASURE", "product"),
    (rf"(?:difference|range){_OF_DICE}", "MEASURE", "range"),
    (r"(?:die ?|d|x)_?(\d{1,9})", "DIE", None),
    *((rf"{word}(?: die| roll)?", "DIE", str(n)) for n, word in enumerate(ORDINALS.split("|"), 1)),
    (r"last(?: die| roll)?", "DIE", "last"),
    (r"doubles?", "SAME", "double"),
    (r"same|equal", "SAME", "same"),
    (r"different|distinct", "DIFFERENT", ""),
    (r"all|both|every|each", "QUANTIFIER", "all"),
    (r"any|some|either", "QUANTIFIER", "any"),
    (r"no|neither", "QUANTIFIER", "no"),
    (r"dice|die|rolls?|faces?", "_DICE", ""),
    (r"(even|odd|prime)(?: numbers?|s)?", "PROPERTY", None),
    (r"(\d{1,9})['’]?s", "FACE", None),
    *((rf"{word}e?s", "FACE", str(n)) for n, word in enumerate(NUMBERS.split("|"))),
    (r"(\d{1,100})(?![\d.])", "NUMBER", None),
    *((word, "NUMBER", str(n)) for n, word in enumerate(NUMBERS.split("|"))),
    (r"and|&&?|∧|∩", "AND", "and"),
    (r"or|\|\||∨|∪", "OR", "or"),
    (r"not|!|¬|~", "_NOT", ""),
    (r"given(?: that)?|\||\\mid", "_GIVEN", ""),
    (r"between", "_BETWEEN", ""),
    (r"in|∈", "_IN", ""),
    (r"pr?", "_P", ""),
    (r"[(\[{]", "_OPEN", ""),
    (r"[)\]}]", "_CLOSE", ""),
    (r",", "_COMMA", ""),
    (r"\+", "SIGN", "+"),
    (r"[-−]", "SIGN", "−"),
    (r"[*×·]", "TIMES", "×"),
    (r"\s+|the|an?", "", ""),
]


def tokens(text: str) -> Iterator[Token]:
    """Yield the tokens of a typed dice event. Raise InputError at a word that is not known."""
    position = 0
    while position < len(text):
        for pattern, kind, value in _phrases():
            if found := pattern.match(text, position):
                if kind:
                    yield Token(kind, (found[1] if value is None else value).lower(), position)
                position = found.end()
                break
        else:
            word = text[position:].split()[0]
            advice = "Write it with signs: 'first + second = 7'." if word == "of" else EXAMPLES
            raise error_at(text, position, f"{quoted(word)} has no meaning here. {advice}")


@cache
def _phrases() -> list[tuple[re.Pattern[str], str, str | None]]:
    """Return the rows of PHRASES, compiled to match whole words in either case."""
    whole_word = r"(?!(?<=[a-z])[a-z])"
    return [
        (re.compile(f"(?:{pattern.replace(' ', '(?: +)')}){whole_word}", re.I), kind, value)
        for pattern, kind, value in PHRASES
    ]
