"""Converting LaTeX to MathML, which browsers typeset with no script and no network."""

from html import unescape
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

from kmtrace.words import printable

_TALL = ("mfrac", "mtable", "msqrt", "mroot")
_BRACKETS = ("(", ")", "[", "]", "|")
_ENDS_A_VALUE = (")", "]", "|", "!", "′")


def name_in_latex(name: str) -> str:
    """Escape a user's name, such as a point's, for LaTeX that will be converted to MathML.

    All but letters and digits become character references, which `math_element` decodes again.
    """
    return "".join(c if c.isalnum() else f"&#{ord(c)};" for c in printable(name))


def mathml(latex: str) -> str:
    """Convert a LaTeX formula to the text of a MathML <math> element."""
    return tostring(math_element(latex), encoding="unicode", short_empty_elements=False)


def math_element(latex: str) -> Element:
    """Convert a LaTeX formula to a tree of MathML elements, adjusted to look as it does in TeX."""
    math = convert_to_element(latex)
    math.attrib = {"displaystyle": "true"}
    for element in math.iter():
        # The converter leaves entities in its text, and its own writer would not escape a "<".
        element.text = unescape(element.text or "")
    for element in math.iter():
        _match_tex_style(element)
        _match_tex_operators(element)
    return math


def _match_tex_style(element: Element) -> None:
    """Adjust one MathML element in place, so that its spacing, font and position match TeX's."""
    text = element.text or ""
    child_texts = [child.text for child in element]
    if element.tag == "mtext":
        element.text = text.replace(" ", "\N{NO-BREAK SPACE}")
    elif element.tag in ("mi", "mo") and len(text) > 1 and text.isalpha():  # such as ln or sin
        element.tag, element.attrib = "mo", {"lspace": "0.15em", "rspace": "0.15em"}
    elif element.tag == "mi" and "Α" <= text <= "Ω":
        element.set("mathvariant", "normal")
    elif text in ("/", "′"):
        element.attrib |= {"lspace": "0", "rspace": "0"}
    elif element.tag == "msub" and child_texts[0] in ("lim", "∑"):
        element.tag = "munder"
    elif element.tag == "msup" and child_texts[1] == "′":  # a prime is raised already
        element.tag = "mrow"


def _match_tex_operators(row: Element) -> None:
    """Adjust the brackets and signs among a MathML element's children in place, to match TeX.

    Brackets stretch only around something tall, and a + or − after an operator is spaced as unary.
    """
    is_tall = any(inner.tag in _TALL or inner.text == "∑" for inner in row.iter())
    for child in row:
        if child.tag == "mo" and child.text in _BRACKETS and not is_tall:
            child.set("stretchy", "false")
    for before, child in pairwise(row):
        follows_operator = before.tag == "mo" and before.text not in _ENDS_A_VALUE
        if child.tag == "mo" and child.text in ("−", "+") and follows_operator:
            child.set("form", "prefix")
