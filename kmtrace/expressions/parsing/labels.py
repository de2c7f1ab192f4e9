"""Recognising a label in front of an expression, such as `f(x, y) =`, `dy/dx =` or `∂/∂y`."""

import re
from dataclasses import dataclass

from kmtrace.expressions.latex import GREEK
from kmtrace.expressions.parsing.tokens import LETTER, SUBSCRIPT

_NAME = rf"(?:\\?(?:sigmoid|{'|'.join(GREEK.values())})|{LETTER})(?:{SUBSCRIPT})?"
_D = r"(?:d|∂|\\partial|\\mathrm\{d\})\s*"
_LABEL = re.compile(
    rf"""[\s$]*(?:
        (?:{_D}(?P<top>{_NAME})?\s*/\s*{_D}(?P<by>{_NAME})
          |\\frac\{{{_D}(?P<above>{_NAME})?\}}\{{{_D}(?P<below>{_NAME})\}}
        )\s*(?P<equals>=)?
        |(?:{_NAME}[′']?(?:\(\s*(?P<of>{_NAME}(?:\s*,\s*{_NAME})*)\s*\))?\s*)?[=≈]
    )""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Label:
    """A prefix of a typed expression, such as `f(x) =` or `d/dx`, and the variables it names."""

    end: int = 0  # where the expression starts
    variables: tuple[str, ...] = ()  # as they were typed
    is_operator: bool = False  # d/dx with no = after it, which asks for a derivative


def label_of(text: str) -> Label:
    """Return the label, such as `f(x) =`, that starts the text. With none, its `end` is 0."""
    found = _LABEL.match(text)
    if not found:
        return Label()
    if by := found["by"] or found["below"]:
        if (found["top"] or found["above"]) and not found["equals"]:  # dy/dx · x is no label
            return Label()
        return Label(found.end(), (by,), is_operator=not found["equals"])
    arguments = tuple(found["of"].split(",")) if found["of"] else ()
    return Label(found.end(), arguments)


def without_label(text: str) -> str:
    """Return the text without a leading label such as `f(x) =` or `dy/dx =`."""
    return text[label_of(text).end :]
