"""Rendering a document as HTML, with no script and nothing to fetch: a page or notebook output."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator, Sequence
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
from kmtrace.render.page.beside import introduces_next, split_beside_picture
from kmtrace.render.page.breaking import LINE, continued, nested_pieces, pieces
from kmtrace.render.page.columns import Columns, in_columns
from kmtrace.render.page.mathml import mathml, name_in_latex
from kmtrace.render.page.notation import Typesetter
from kmtrace.render.page.spacing import COMPACT, ROOMY, is_solution, spacing_of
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
    fit_on_one_line,
    members_text,
    with_heading_levels,
    with_minus_signs,
)
from kmtrace.render.palette import colour
from kmtrace.words import printable

PHONE_LINE = 26  # the width of a line on a phone, counted in digits
PHONE_CELL = 9  # and of a formula in a table there
WIDEST_ON_A_PHONE = 34  # a part of a formula that is shrunk to fit, and is still easy to read
CELL_PADDING = 2  # in a table that is fitted to the screen
WRAPPED = 18  # the least width there of a column whose text wraps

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
# How a worked solution is printed. A table that is a little too wide is set in smaller type.
SOLUTION_STYLE = f"""\
@page {{ margin-block: 1.5cm }}
@media print {{
body {{ font-size: 10pt; line-height: 1.2 }}
h1 {{ font-size: 1.4em; margin: 0 0 .3em }}
.kmtrace h2 {{ font-size: 1.1em; margin: .9em 0 .2em }}
.kmtrace h3 {{ font-size: 1em; margin: .8em 0 .2em }}
.kmtrace p, .kmtrace ul {{ margin: .3em 0 }}
.kmtrace ul {{ padding-left: 2.4em }}
.kmtrace .one-line {{ display: flex; flex-wrap: wrap; gap: 0 1.5em }}
.kmtrace .one-line {{ padding-left: .6em; text-indent: 0 }}
.kmtrace .piece > span {{ font-size: min(1em, 100cqi / (.5 * var(--digits))) }}
.kmtrace .formula {{ padding-left: 2em; text-indent: -1.4em; margin: .1em 0 }}
.kmtrace .formula math {{ padding: .15em 0 }}
.kmtrace .table {{ container-type: inline-size }}
.kmtrace table {{ margin: .3em 0; font-size: clamp(7pt, 100cqi / (.48 * var(--digits)), 9pt) }}
.kmtrace th, .kmtrace td {{ padding: .05em .5em }}
.kmtrace td math {{ math-style: compact }}
.kmtrace .key {{ margin-top: 0 }}
.kmtrace .lead {{ break-inside: avoid }}
.kmtrace .beside {{ flex-wrap: nowrap; gap: .6em }}
.kmtrace .beside > :last-child {{ flex: none; width: {COMPACT.small_picture}in; margin: 0 }}
.kmtrace figure {{ margin: .2em 0; max-width: {COMPACT.large_picture - 1:g}in }}
.kmtrace .columns {{ display: grid; grid-template-columns: repeat(var(--across), 1fr) }}
.kmtrace .columns {{ align-items: baseline }}
.kmtrace .columns > div {{ min-width: 0; break-inside: avoid }}
}}
"""


class Medium(NamedTuple):
    """How formulas and pictures are written where the HTML is shown: a page or a notebook."""

    typeset: Callable[[str], str]  # converts LaTeX to HTML
    image_format: str
    image_type: str  # the MIME type
    picture_width: float  # in inches
    is_fluid: bool = False  # formulas and tables tell the style sheet their widths, to be fitted
    figure: Callable[[Picture], str] | None = None  # writes a picture, in place of a plain <img>


PAGE = Medium(mathml, "svg", "image/svg+xml", 7.0)
# A notebook keeps plain spans and PNG images even when it is not trusted.
NOTEBOOK = Medium(spans, "png", "image/png", 5.5)


def html_page(sections: Iterable[Section], title: str = "") -> str:
    """Return the sections as a complete HTML file, with its styles and pictures embedded."""
    outline = list(with_heading_levels(sections, title))
    style = SOLUTION_STYLE if is_solution(section for _, section in outline) else ""
    return whole_page(outline[0][1].title if outline else title, _sections(outline, PAGE), style)


def whole_page(title: str, body: str, more_style: str = "") -> str:
    """Return a complete HTML file with the styles of every page, given the HTML of its body."""
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{text_html(title)}</title>
<style>
{_PAGE_STYLE}{_STYLE}{more_style}</style>
</head>
<body class="kmtrace">
{body}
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
    parts = [f"<h{level}{attributes}>{text_html(section.title)}</h{level}>"]
    picture = section.picture()
    width = spacing_of(section).small_picture if medium is PAGE else medium.picture_width
    image = _picture(picture, medium, width) if picture else ""
    parts += section_body(section, image, medium)
    if room := section.room:
        height = f"height: {room.centimetres:.1f}cm"
        box = f'<div class="room" style="{height}">{text_html(room.label)}</div>'
        parts = ['<div class="short">', *parts, box, "</div>"]
    return "\n".join(parts)


def section_body(section: Section, image: str, medium: Medium) -> list[str]:
    """Return the lines of HTML for a section's summary and blocks, with any picture's HTML."""
    blocks = section.blocks
    parts = [_paragraph(section.summary, keep_with_next=bool(blocks))] if section.summary else []
    spacing = ROOMY if medium is NOTEBOOK else spacing_of(section)
    has_columns = spacing is COMPACT
    if image and medium is not NOTEBOOK:
        beside, blocks = split_beside_picture(section)
        parts += _blocks(beside, medium, spacing.beside, has_columns)
        parts = ['<div class="beside"><div>', *parts, f"</div>{image}</div>"]
    elif image:
        parts.append(image)
    return [*parts, *_blocks(blocks, medium, spacing.line, has_columns)]


def _blocks(
    blocks: Sequence[Block], medium: Medium, width: int, has_columns: bool
) -> Iterator[str]:
    """Yield the HTML of some blocks. With `has_columns`, short workings print side by side."""
    width_on_screen = min(width, LINE)
    for item in in_columns(blocks, width) if has_columns else blocks:
        if isinstance(item, Columns):
            yield f'<div class="columns" style="--across: {item.across}">'
            for working in item.workings:
                yield f"<div>{''.join(_block(x, medium, width_on_screen) for x in working)}</div>"
            yield "</div>"
        else:
            yield _block(item, medium, width_on_screen)


def text_html(text: str) -> str:
    """Escape text for HTML, with control characters made visible and true minus signs."""
    return escape(with_minus_signs(printable(text)), quote=False)


def _paragraph(text: str, keep_with_next: bool) -> str:
    """Return a <p> element. With `keep_with_next`, no page break may follow it."""
    return ('<p class="lead">' if keep_with_next else "<p>") + f"{text_html(text)}</p>"


def _coloured(html: str, cluster: int | None) -> str:
    """Wrap HTML in a cluster's colour, or return it unchanged if `cluster` is None."""
    return html if cluster is None else f'<span style="color: {colour(cluster)}">{html}</span>'


def _block(block: Block, medium: Medium, width: int) -> str:
    """Return the HTML of one block of a section. Formulas are broken to fit `width` digits."""
    match block:
        case Paragraph():
            return _paragraph(block.text, keep_with_next=introduces_next(block))
        case Code():
            return "<pre>" + "\n".join(escape(printable(line)) for line in block.lines) + "</pre>"
        case Formula():
            box = Typesetter(name_in_latex).box(block.term)
            typeset = _fluid_mathematics if medium.is_fluid else _mathematics
            return f'<div class="formula">{typeset(box, width, medium)}</div>'
        case Groups():
            items = [
                f"<li><b>{_coloured(text_html(g.label), g.cluster)}</b>: "
                f"{text_html(members_text(g))}</li>"
                for g in block.groups
            ]
            opening = '<ul class="one-line">' if fit_on_one_line(block, width) else "<ul>"
            return "\n".join([opening, *items, "</ul>"])
        case Table():
            return "\n".join(_table(block, medium))
        case Plot() | Dendrogram():
            return (
                medium.figure(block)
                if medium.figure
                else _picture(block, medium, medium.picture_width)
            )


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


def _fluid_mathematics(formula: Box, width: int, medium: Medium) -> str:
    """Return a formula as HTML for a screen of any width.

    If it has a fraction that is far too wide for a phone, the style sheet gets a second form to
    show there, in which that fraction is written with a slash.
    """
    wide = nested_pieces(formula, width, PHONE_LINE)
    html = _pieces(wide, medium)
    if all(part.width <= WIDEST_ON_A_PHONE for piece in wide for part in piece):
        return html
    narrow = _pieces(nested_pieces(formula, WIDEST_ON_A_PHONE, PHONE_LINE), medium)
    if narrow == html:
        return html
    return f'<span class="if-wide">{html}</span><span class="if-narrow">{narrow}</span>'


def _pieces(nested: list[list[Box]], medium: Medium) -> str:
    """Return a formula's pieces as HTML. A line breaks between them, or if it must, inside one.

    Each unbreakable part states its width in digits, by which the style sheet shrinks it to fit.
    """
    elements: list[str] = []
    for piece in nested:
        parts: list[str] = []
        for part in piece:
            element = medium.typeset(continued(part.latex) if elements or parts else part.latex)
            parts.append(f'<span style="--digits: {max(1, part.width)}">{element}</span>')
        elements.append(f'<span class="piece">{"".join(parts)}</span>')
    return "".join(elements)


def _table(table: Table, medium: Medium) -> Iterator[str]:
    """Yield the lines of HTML for a table, which is cut into several if it is too wide."""
    for panel in panels(table):
        classes = "table short" if panel.is_short else "table"
        digits = sum((WRAPPED if c.wraps else c.width) + CELL_PADDING for c in panel.columns)
        fit = "" if medium is NOTEBOOK else f' style="--digits: {digits}"'
        yield f'<div class="{classes}"{fit}><table>'
        if panel.caption:
            # This keeps a caption on one line above a narrow table.
            is_one_line = len(panel.caption) <= LINE and not medium.is_fluid
            style = ' style="white-space: nowrap"' if is_one_line else ""
            yield f"<caption{style}>{text_html(panel.caption)}</caption>"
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
    if formula is None:
        html = text_html(cell.text)
    elif medium.is_fluid:
        html = _pieces(nested_pieces(formula, column.width, PHONE_CELL), medium)
    else:
        html = _mathematics(formula, column.width, medium)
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


def _picture(picture: Picture, medium: Medium, width: float) -> str:
    """Draw a picture `width` inches wide, and return an <img> element that holds the image."""
    from kmtrace.render.figure import figure_bytes, figure_of  # slow to load

    figure = figure_of(picture, width)
    content = b64encode(figure_bytes(figure, medium.image_format)).decode()
    size = f'width="{96 * figure.get_figwidth():.0f}"'
    alt = escape(printable(picture.title))
    return f'<img alt="{alt}" {size} src="data:{medium.image_type};base64,{content}">'
