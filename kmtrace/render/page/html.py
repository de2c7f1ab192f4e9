"""The document as one HTML file, with no script and nothing to fetch."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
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
from kmtrace.render.page.beside import NARROW, divided
from kmtrace.render.page.breaking import LINE, continued, pieces
from kmtrace.render.page.mathml import mathml, name_in_latex
from kmtrace.render.page.notation import Typesetter
from kmtrace.render.page.spans import spans
from kmtrace.render.page.tables import (
    Column,
    has_changes,
    in_spaces,
    ink,
    mark_words,
    panels,
    typeset_cell,
)
from kmtrace.render.page.wording import CHANGES_KEY, members, with_levels, with_minus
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
    typeset: Callable[[str], str]  # from LaTeX
    image_format: str
    image_type: str
    picture_width: float  # in inches


PAGE = Medium(mathml, "svg", "image/svg+xml", 7.0)
NOTEBOOK = Medium(spans, "png", "image/png", 5.5)  # what one keeps even if it is not trusted


def html_page(sections: Iterable[Section], title: str = "") -> str:
    ranked = list(with_levels(sections, title))
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{_text(ranked[0][1].title if ranked else title)}</title>
<style>
{_PAGE_STYLE}{_STYLE}</style>
</head>
<body class="kmtrace">
{_sections(ranked, PAGE)}
</body>
</html>
"""


def html_fragment(sections: Iterable[Section]) -> str:
    """For a notebook. The classes after ours keep it from reading $a$ as TeX."""
    opening = '<div class="kmtrace tex2jax_ignore mathjax_ignore">'
    body = _sections(((3, section) for section in sections), NOTEBOOK)
    return f"{opening}\n<style>\n{_STYLE}</style>\n{body}\n</div>"


def _sections(ranked: Iterable[tuple[int, Section]], medium: Medium) -> str:
    return "\n".join(_section(level, section, medium) for level, section in ranked)


def _section(level: int, section: Section, medium: Medium) -> str:
    kind = ' class="new-page"' if section.starts_page else ""
    parts = [f"<h{level}{kind}>{_text(section.title)}</h{level}>"]
    lead = [_paragraph(section.summary, leads=bool(section.blocks))] if section.summary else []
    picture, blocks = section.picture(), section.blocks
    if picture and medium is PAGE:
        beside, blocks = divided(section)
        text = [*lead, *(_block(block, medium, NARROW) for block in beside)]
        image = _picture(picture, medium, is_small=True)
        parts += ['<div class="beside"><div>', *text, f"</div>{image}</div>"]
    else:
        parts += [*lead, _picture(picture, medium)] if picture else lead
    parts += (_block(block, medium) for block in blocks)
    if room := section.room:
        box = (
            f'<div class="room" style="height: {room.centimetres:.1f}cm">{_text(room.label)}</div>'
        )
        parts = ['<div class="short">', *parts, box, "</div>"]
    return "\n".join(parts)


def _text(text: str) -> str:
    return escape(with_minus(printable(text)), quote=False)


def _paragraph(text: str, leads: bool) -> str:
    return ('<p class="lead">' if leads else "<p>") + f"{_text(text)}</p>"


def _coloured(html: str, cluster: int | None) -> str:
    return html if cluster is None else f'<span style="color: {colour(cluster)}">{html}</span>'


def _block(block: Block, medium: Medium, room: int = LINE) -> str:
    match block:
        case Paragraph():
            return _paragraph(block.text, leads=block.text.endswith(":"))
        case Code():
            return "<pre>" + "\n".join(escape(printable(line)) for line in block.lines) + "</pre>"
        case Formula():
            box = Typesetter(name_in_latex).box(block.term)
            return f'<div class="formula">{_mathematics(box, room, medium)}</div>'
        case Groups():
            items = [
                f"<li><b>{_coloured(_text(g.label), g.cluster)}</b>: {_text(members(g))}</li>"
                for g in block.groups
            ]
            return "\n".join(["<ul>", *items, "</ul>"])
        case Table():
            return "\n".join(_table(block, medium))
        case Plot() | Dendrogram():
            return _picture(block, medium)


def _mathematics(formula: Box, room: int, medium: Medium) -> str:
    """Return a formula as HTML, in pieces between which a browser may break the line.

    A piece that is too wide and cannot be broken is set in smaller type.
    """
    elements = []
    for index, piece in enumerate(pieces(formula, room)):
        element = medium.typeset(continued(piece.latex) if index else piece.latex)
        size = room / max(1, piece.width)
        elements.append(
            element if size >= 1 else f'<span style="font-size: {size:.0%}">{element}</span>'
        )
    return "<wbr>".join(elements)


def _table(table: Table, medium: Medium) -> Iterator[str]:
    for panel in panels(table):
        classes = "table short" if panel.is_short else "table"
        yield f'<div class="{classes}"><table>'
        if panel.caption:
            # The stretch keeps a caption on one line above a narrow table.
            stretch = ' style="white-space: nowrap"' if len(panel.caption) <= LINE else ""
            yield f"<caption{stretch}>{_text(panel.caption)}</caption>"
        headings = [replace(column, tail=column.tail and "") for column in panel.columns]
        yield f"<thead>{_row('th', panel.header, headings, medium)}</thead>"
        yield from (_row("td", row, panel.columns, medium) for row in panel.rows)
        yield "</table></div>"
    if has_changes(table):
        yield f'<p class="key">{CHANGES_KEY}</p>'


def _row(tag: str, row: Iterable[Cell], columns: list[Column], medium: Medium) -> str:
    parts = []
    for cell, column in zip(row, columns, strict=True):
        form = ' class="wraps"' if column.wraps else ""
        form += "" if column.tail is None else ' style="text-align: right"'
        parts.append(f"<{tag}{form}>{_cell(cell, column, medium)}</{tag}>")
    return f"<tr>{''.join(parts)}</tr>"


def _cell(cell: Cell, column: Column, medium: Medium) -> str:
    formula, marks = typeset_cell(cell), mark_words(cell)
    html = _mathematics(formula, column.room, medium) if formula else _text(cell.text)
    if Highlight.CHANGED in cell.mark:  # a <u> stays underlined where a notebook drops our styles
        html = f'<u class="changed">{html}</u>'
    if Highlight.WRONG in cell.mark:
        html = f'<b class="wrong">{html}</b>'
    if Highlight.CHOSEN in cell.mark:
        html = f'<span class="chosen">{html}</span>'
    if column.marks:  # each cell has the same room for them
        room = f"display: inline-block; width: {0.4 * len(column.marks):g}em; text-align: left"
        marks = f'<span style="{room}">{marks.replace(" ", "&nbsp;")}</span>'
    return _coloured(html + marks + in_spaces(column.padding(cell)), ink(cell))


def _picture(picture: Picture, medium: Medium, is_small: bool = False) -> str:
    from kmtrace.render.figure import BESIDE_TEXT, figure_bytes, figure_of  # slow to load

    figure = figure_of(picture, BESIDE_TEXT if is_small else medium.picture_width)
    content = b64encode(figure_bytes(figure, medium.image_format)).decode()
    size = f'width="{96 * figure.get_figwidth():.0f}"'
    alt = escape(printable(picture.title))
    return f'<img alt="{alt}" {size} src="data:{medium.image_type};base64,{content}">'
