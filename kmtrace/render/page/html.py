"""Rendering a document as HTML, with no script and nothing to fetch: a page or notebook output."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from html import escape
from typing import NamedTuple

from kmtrace.explain.boxes import Box
from kmtrace.explain.document import (
    Block,
    Cell,
    Code,
    Formula,
    Groups,
    Highlight,
    Paragraph,
    Section,
    Table,
)
from kmtrace.explain.pictures import Dendrogram, Picture, Plot
from kmtrace.render.page.beside import BESIDE_WIDTH, split_beside_picture
from kmtrace.render.page.breaking import LINE, continued, pieces
from kmtrace.render.page.mathml import mathml, name_in_latex
from kmtrace.render.page.notation import Typesetter
from kmtrace.render.page.spans import spans
from kmtrace.render.page.tables import (
    Column,
    as_blank_space,
    colour_cluster,
    has_changes,
    highlight_suffix,
    panels,
    typeset_cell,
)
from kmtrace.render.page.wording import (
    CHANGES_KEY,
    members_text,
    with_heading_levels,
    with_minus_signs,
)
from kmtrace.render.palette import colour
from kmtrace.words import printable

# Every rule is tied to our class, because a notebook shares its page with us.
_STYLE = """\
.kmtrace { overflow-wrap: anywhere; font-variant-ligatures: none }
.kmtrace h3 { font-size: 1.05em; font-weight: bold; margin: 1.3em 0 .4em }
.kmtrace h2 { font-size: 1.2em; margin: 1.5em 0 .4em; border-bottom: 1px solid #999 }
.kmtrace p, .kmtrace ul { margin: .6em 0 }
.kmtrace ul { list-style: none; padding-left: 3em; text-indent: -1.8em }
.kmtrace math { font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", math }
.kmtrace .formula { padding-left: 3.2em; text-indent: -2em; margin: .2em 0 }
.kmtrace .formula math { padding: .2em 0; text-indent: 0 }
.kmtrace table { border-collapse: collapse; margin: .8em 0; font-size: .9em }
.kmtrace table, .kmtrace thead { border-block: 1px solid }
.kmtrace caption { caption-side: top; text-align: left; padding-bottom: .3em }
.kmtrace th, .kmtrace td { padding: .15em .7em; text-align: left; vertical-align: baseline }
.kmtrace th, .kmtrace td { white-space: nowrap; font-variant-numeric: tabular-nums }
.kmtrace .wraps { white-space: normal }
.kmtrace .chosen { display: inline-block; line-height: 1.2 }
.kmtrace .chosen { border: 1px solid; padding: 0 2px; margin: 0 -3px }
.kmtrace .changed { text-decoration: none; border-bottom: 1px solid }
.kmtrace tr:has(.wrong) { color: #a00; background: #fee }
.kmtrace pre { margin: .6em 1.2em; white-space: pre-wrap; font-size: .85em }
.kmtrace .key { font-size: .8em; margin-top: -.5em; break-before: avoid }
.kmtrace img { display: block; max-width: 100%; margin: .8em 0 }
.kmtrace :is(h2, h3, caption, .lead) { break-after: avoid }
.kmtrace :is(tr, ul, .short, .formula, .beside) { break-inside: avoid }
"""
_PAGE_STYLE = """\
@page { margin: 2cm; @bottom-center { content: counter(page) } }
body { font: 18px/1.4 "Latin Modern Roman", Cambria, "STIX Two Text", serif }
body { max-width: 44em; margin: 2em auto; padding: 0 1em }
h1 { font-size: 1.6em }
.new-page { break-before: page }
.room { border: 1px solid #bbb; padding: .2em .5em; box-sizing: border-box }
.room { color: #666; font-size: .75em }
.beside { display: flex; flex-wrap: wrap; gap: 0 1em; align-items: start }
.beside > div { flex: 1 1 20em; min-width: 0 }
.beside > img { width: 19em; margin: .4em auto }
@media screen { .kmtrace .table, .kmtrace .formula { overflow: auto hidden } }
@media print { body { font-size: 11pt; max-width: none; margin: 0; padding: 0 } }
"""


class Medium(NamedTuple):
    """How formulas and pictures are written where the HTML is shown: a page or a notebook."""

    typeset: Callable[[str], str]  # converts LaTeX to HTML
    image_format: str
    image_type: str  # the MIME type
    picture_width: float  # in inches


PAGE = Medium(mathml, "svg", "image/svg+xml", 7.0)
# A notebook keeps plain spans and PNG images even when it is not trusted.
NOTEBOOK = Medium(spans, "png", "image/png", 5.5)


def html_page(sections: Iterable[Section], title: str = "") -> str:
    """Return the sections as a complete HTML file, with its styles and pictures embedded."""
    outline = list(with_heading_levels(sections, title))
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{_text(outline[0][1].title if outline else title)}</title>
<style>
{_PAGE_STYLE}{_STYLE}</style>
</head>
<body class="kmtrace">
{_sections(outline, PAGE)}
</body>
</html>
"""


def html_fragment(sections: Iterable[Section]) -> str:
    """Return the sections as an HTML <div> for a notebook to display."""
    # The two "ignore" classes keep the notebook from reading text such as $a$ as TeX.
    opening = '<div class="kmtrace tex2jax_ignore mathjax_ignore">'
    body = _sections(((3, section) for section in sections), NOTEBOOK)
    return f"{opening}\n<style>\n{_STYLE}</style>\n{body}\n</div>"


def _sections(outline: Iterable[tuple[int, Section]], medium: Medium) -> str:
    """Return the HTML of several sections, given as (heading level, section) pairs."""
    return "\n".join(_section(level, section, medium) for level, section in outline)


def _section(level: int, section: Section, medium: Medium) -> str:
    """Return a section's HTML: its heading, summary, picture, blocks and any box for an answer."""
    attributes = ' class="new-page"' if section.starts_page else ""
    parts = [f"<h{level}{attributes}>{_text(section.title)}</h{level}>"]
    summary = (
        [_paragraph(section.summary, keep_with_next=bool(section.blocks))]
        if section.summary
        else []
    )
    picture, blocks = section.picture(), section.blocks
    if picture and medium is PAGE:
        beside, blocks = split_beside_picture(section)
        text = [*summary, *(_block(block, medium, BESIDE_WIDTH) for block in beside)]
        image = _picture(picture, medium, is_small=True)
        parts += ['<div class="beside"><div>', *text, f"</div>{image}</div>"]
    else:
        parts += summary
        if picture:
            parts.append(_picture(picture, medium))
    parts += (_block(block, medium) for block in blocks)
    if room := section.room:
        box = (
            f'<div class="room" style="height: {room.centimetres:.1f}cm">{_text(room.label)}</div>'
        )
        parts = ['<div class="short">', *parts, box, "</div>"]
    return "\n".join(parts)


def _text(text: str) -> str:
    """Escape text for HTML, with control characters made visible and true minus signs."""
    return escape(with_minus_signs(printable(text)), quote=False)


def _paragraph(text: str, keep_with_next: bool) -> str:
    """Return a <p> element. With `keep_with_next`, no page break may follow it."""
    return ('<p class="lead">' if keep_with_next else "<p>") + f"{_text(text)}</p>"


def _coloured(html: str, cluster: int | None) -> str:
    """Wrap HTML in a cluster's colour, or return it unchanged if `cluster` is None."""
    return html if cluster is None else f'<span style="color: {colour(cluster)}">{html}</span>'


def _block(block: Block, medium: Medium, width: int = LINE) -> str:
    """Return the HTML of one block of a section. Formulas are broken to fit `width` digits."""
    match block:
        case Paragraph():
            return _paragraph(block.text, keep_with_next=block.text.endswith(":"))
        case Code():
            return "<pre>" + "\n".join(escape(printable(line)) for line in block.lines) + "</pre>"
        case Formula():
            box = Typesetter(name_in_latex).box(block.term)
            return f'<div class="formula">{_mathematics(box, width, medium)}</div>'
        case Groups():
            items = [
                f"<li><b>{_coloured(_text(g.label), g.cluster)}</b>: {_text(members_text(g))}</li>"
                for g in block.groups
            ]
            return "\n".join(["<ul>", *items, "</ul>"])
        case Table():
            return "\n".join(_table(block, medium))
        case Plot() | Dendrogram():
            return _picture(block, medium)


def _mathematics(formula: Box, width: int, medium: Medium) -> str:
    """Return a formula as HTML, in pieces between which a browser may break the line.

    A piece that is too wide and cannot be broken is set in smaller type.
    """
    elements = []
    for index, piece in enumerate(pieces(formula, width)):
        element = medium.typeset(continued(piece.latex) if index else piece.latex)
        size = width / max(1, piece.width)
        elements.append(
            element if size >= 1 else f'<span style="font-size: {size:.0%}">{element}</span>'
        )
    return "<wbr>".join(elements)


def _table(table: Table, medium: Medium) -> Iterator[str]:
    """Yield the lines of HTML for a table, which is cut into several if it is too wide."""
    for panel in panels(table):
        classes = "table short" if panel.is_short else "table"
        yield f'<div class="{classes}"><table>'
        if panel.caption:
            # This keeps a caption on one line above a narrow table.
            style = ' style="white-space: nowrap"' if len(panel.caption) <= LINE else ""
            yield f"<caption{style}>{_text(panel.caption)}</caption>"
        yield f"<thead>{_row('th', panel.header, panel.header_columns, medium)}</thead>"
        yield from (_row("td", row, panel.columns, medium) for row in panel.rows)
        yield "</table></div>"
    if has_changes(table):
        yield f'<p class="key">{CHANGES_KEY}</p>'


def _row(tag: str, row: Iterable[Cell], columns: list[Column], medium: Medium) -> str:
    """Return a table row as a <tr> element, whose cells have the given tag: 'th' or 'td'."""
    parts = []
    for cell, column in zip(row, columns, strict=True):
        attributes = ' class="wraps"' if column.wraps else ""
        attributes += "" if column.tail is None else ' style="text-align: right"'
        parts.append(f"<{tag}{attributes}>{_cell(cell, column, medium)}</{tag}>")
    return f"<tr>{''.join(parts)}</tr>"


def _cell(cell: Cell, column: Column, medium: Medium) -> str:
    """Return the HTML inside a table cell, with its highlights, colour and alignment padding."""
    formula, marks = typeset_cell(cell), highlight_suffix(cell)
    html = _mathematics(formula, column.width, medium) if formula else _text(cell.text)
    if Highlight.CHANGED in cell.mark:  # a <u> stays underlined where a notebook drops our styles
        html = f'<u class="changed">{html}</u>'
    if Highlight.WRONG in cell.mark:
        html = f'<b class="wrong">{html}</b>'
    if Highlight.CHOSEN in cell.mark:
        html = f'<span class="chosen">{html}</span>'
    if column.marks:  # every cell leaves the same space for marks, so that the numbers line up
        style = f"display: inline-block; width: {0.4 * len(column.marks):g}em; text-align: left"
        marks = f'<span style="{style}">{marks.replace(" ", "&nbsp;")}</span>'
    return _coloured(html + marks + as_blank_space(column.padding(cell)), colour_cluster(cell))


def _picture(picture: Picture, medium: Medium, is_small: bool = False) -> str:
    """Draw a plot or dendrogram, and return it as an <img> element with the image embedded."""
    from kmtrace.render.figure import BESIDE_TEXT, figure_bytes, figure_of  # slow to load

    figure = figure_of(picture, BESIDE_TEXT if is_small else medium.picture_width)
    content = b64encode(figure_bytes(figure, medium.image_format)).decode()
    size = f'width="{96 * figure.get_figwidth():.0f}"'
    alt = escape(printable(picture.title))
    return f'<img alt="{alt}" {size} src="data:{medium.image_type};base64,{content}">'
