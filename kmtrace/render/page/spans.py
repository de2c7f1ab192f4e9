"""Converting LaTeX to plain HTML spans, as an untrusted notebook drops MathML and style sheets.

If even the spans' own styles are dropped, what is left is still correct: (55)/(6), √(104).
"""

from html import escape
from xml.etree.ElementTree import Element

from kmtrace.render.page.mathml import math_element

_STACK = "display: inline-block; vertical-align: middle; text-align: center; text-indent: 0"
_SPACED = set("=≈<>≤≥≠→+−×·∣")


def spans(latex: str) -> str:
    """Convert a LaTeX formula to HTML that uses only simple tags and inline styles."""
    return _span(_row(math_element(latex)), "white-space: nowrap")


def _span(html: str, style: str) -> str:
    return f'<span style="{style}">{html}</span>'


def _hidden(text: str) -> str:
    """Return a hidden span, whose text shows only if a notebook strips the styles."""
    return _span(text, "display: none")


def _bracketed(html: str) -> str:
    """Wrap HTML in hidden brackets, which show only if a notebook strips the styles."""
    return _hidden("(") + html + _hidden(")")


def _row(element: Element) -> str:
    """Convert a MathML element's children to HTML, side by side. A unary sign gets no spaces."""
    parts = []
    for index, child in enumerate(element):
        is_prefix = child.get("form") == "prefix" or (index == 0 and child.text in ("+", "−"))
        parts.append(
            escape(child.text or "") if is_prefix and child.text in _SPACED else _html(child)
        )
    return "".join(parts)


def _symbol(element: Element) -> str:
    """Convert a MathML leaf, such as a letter, number or operator, to HTML with its spacing."""
    text = element.text or ""
    if element.tag == "mi" and len(text) == 1 and text.isalpha() and not element.get("mathvariant"):
        return f"<i>{text}</i>"
    if element.tag == "mo" and text in _SPACED:
        return f" {escape(text)} "
    if element.get("fence") == "true" and element.get("stretchy") != "false":
        return _span(escape(text), "font-size: 190%; vertical-align: middle")
    has_space_after = element.tag == "mspace" or (
        element.tag == "mo" and (text == "," or text.isalpha())
    )
    return escape(text) + ("\N{THIN SPACE}" if has_space_after else "")


def _html(element: Element) -> str:
    """Convert a MathML element and everything inside it to plain HTML."""
    parts = [_html(child) for child in element]
    match element.tag:
        case "mfrac":
            above = _span(_bracketed(parts[0]), "display: block; padding: 0 0.2em")
            below = _span(_bracketed(parts[1]), "display: block; border-top: 1px solid")
            return _span(above + _hidden("/") + below, f"{_STACK}; margin: 0.2em")
        case "msqrt":
            return "√" + _under_a_bar(_row(element))
        case "mroot":
            return f"<sup>{parts[1]}</sup>√{_under_a_bar(parts[0])}"
        case "msup" | "msub" | "munder" | "msubsup" | "munderover":
            tags = ["sup"] if element.tag == "msup" else ["sub", "sup"]
            scripts = zip(tags, parts[1:], strict=False)
            return parts[0] + "".join(f"<{tag}>{part}</{tag}>" for tag, part in scripts)
        case "mtable":
            columns = zip(*([_html(entry) for entry in row] for row in element), strict=False)
            stacks = (_hidden("; ").join(_span(x, "display: block") for x in c) for c in columns)
            return _hidden(" | ").join(_span(x, f"{_STACK}; padding: 0 0.4em") for x in stacks)
        case "mrow" if [child.tag for child in element] == ["mo", "mtable", "mo"]:
            borders = "display: inline-block; border-left: 1px solid; border-right: 1px solid"
            return _span(_hidden("[") + parts[1] + _hidden("]"), f"{borders}; border-radius: 0.4em")
    return _row(element) if parts else _symbol(element)


def _under_a_bar(html: str) -> str:
    """Draw a line above some HTML, as the bar of a root sign."""
    return _span(_bracketed(html), "display: inline-block; border-top: 1px solid; text-indent: 0")
