"""Rendering a document as one LaTeX file, which one run of pdflatex compiles."""

import re
from collections.abc import Iterable, Iterator, Sequence

from kmtrace.explain.boxes import Box
from kmtrace.explain.document import (
    Block,
    Cell,
    Code,
    Formula,
    Groups,
    Highlight,
    Paragraph,
    Row,
    Section,
    Table,
)
from kmtrace.explain.pictures import Dendrogram, Picture, Plot
from kmtrace.render.page.beside import introduces_next, split_beside_picture
from kmtrace.render.page.breaking import continued, pieces
from kmtrace.render.page.columns import Columns, in_columns
from kmtrace.render.page.latex_text import declarations, escape
from kmtrace.render.page.notation import Typesetter
from kmtrace.render.page.spacing import COMPACT, Spacing, is_solution, spacing_of
from kmtrace.render.page.tables import (
    Column,
    Panel,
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
)
from kmtrace.render.palette import COLOURS

_PREAMBLE = r"""\usepackage[T1]{fontenc}
\usepackage[utf8]{inputenc}
\usepackage[margin=2cm]{geometry}
\usepackage{lmodern,amsmath,amssymb,array,booktabs,longtable,graphicx,xcolor,parskip}
\setlength{\unitlength}{1bp}
\setlength{\fboxsep}{2pt}
\setlength{\LTleft}{0pt}
\renewcommand{\arraystretch}{1.25}
\newcolumntype{L}[1]{>{\raggedright\arraybackslash\lineskip=4pt\lineskiplimit=2pt}p{#1}}
\newcolumntype{R}[1]{>{\raggedleft\arraybackslash}p{#1}}
\raggedright
\clubpenalty=10000 \widowpenalty=10000
% Shrinks what is too wide and cannot break.
\newsavebox{\fitbox}
\newcommand{\fit}[1]{\leavevmode\sbox{\fitbox}{#1}%
  \ifdim\wd\fitbox>\linewidth\resizebox{\linewidth}{!}{\usebox{\fitbox}}\else\usebox{\fitbox}\fi}
% A formula is a line of pieces, and may break between them.
\newcommand{\m}[1]{\fit{$\displaystyle#1$}\allowbreak}
\newcommand{\hanging}[1]{{\leftskip=3em\advance\linewidth-3em\lineskip=5pt\lineskiplimit=3pt
  \noindent\hspace*{-2em}#1\par}}
% A box that takes no room, so that the numbers of a column stay in line.
\newcommand{\chosen}[1]{\mbox{\kern-\fboxsep\kern-\fboxrule\fbox{#1}\kern-\fboxsep\kern-\fboxrule}}
% Text, and to its right a picture of a given width.
\newlength{\gap}\setlength{\gap}{6pt}
\newcommand{\beside}[3]{\begin{minipage}[t]{\dimexpr\linewidth-#2-0.1in}\raggedright\parskip=\gap
  \vspace{-\gap}#1\end{minipage}\hfill\begin{minipage}[t]{#2}\vspace{0pt}#3\end{minipage}\smallskip}
% One of several columns, given how many there are.
\newcommand{\column}[2]{\begin{minipage}[t]{\dimexpr(\linewidth-1pt)/#1}\raggedright\parskip=\gap
  #2\end{minipage}}
% A letter that LaTeX's fonts lack: its code, its width and its outline.
\DeclareRobustCommand{\letter}[3]{\mbox{\pdfliteral page{/Span<</ActualText<feff#1>>>BDC}%
  \pdfliteral{q #3 Q}\pdfliteral page{3 Tr}\makebox[#2bp]{x}\pdfliteral page{0 Tr EMC}}%
  \ifdim#2bp>9bp\allowbreak\fi}"""
# How a worked solution differs: it is set closer, so that it is fit to hand in.
_SOLUTION_PREAMBLE = r"""\geometry{top=1.5cm,bottom=1.8cm,footskip=0.8cm}
\setlength{\gap}{3pt}\setlength{\parskip}{\gap}
\setlength{\tabcolsep}{5pt}\setlength{\medskipamount}{2pt}\setlength{\smallskipamount}{1pt}
\setlength{\LTpre}{\gap}\setlength{\LTpost}{\gap}
\renewcommand{\arraystretch}{1.1}\setlength{\fboxsep}{1.3pt}
\makeatletter
\renewcommand{\subsection}{\@startsection{subsection}{2}{0pt}{-9pt}{1pt}{\large\bfseries}}
\renewcommand{\subsubsection}{\@startsection{subsubsection}{3}{0pt}{-6pt}{1pt}{\bfseries}}
\makeatother"""


def latex_page(sections: Iterable[Section], title: str = "") -> str:
    """Return the sections as a complete LaTeX file, with its preamble and pictures included."""
    outline = list(with_heading_levels(sections, title))
    body = "\n\n".join(_section(level, section) for level, section in outline)
    preamble = [r"\documentclass[11pt]{article}", _PREAMBLE]
    if is_solution(section for _, section in outline):
        preamble = [r"\documentclass[10pt]{article}", _PREAMBLE, _SOLUTION_PREAMBLE]
    colours = [
        rf"\definecolor{{c{i}}}{{HTML}}{{{rgb[1:].upper()}}}" for i, rgb in enumerate(COLOURS)
    ]
    start = [*preamble, *colours, *declarations(body), r"\begin{document}"]
    return "\n".join([*start, "", body, "", r"\end{document}", ""])


def _section(level: int, section: Section) -> str:
    """Return a section's LaTeX: its heading, summary, picture, blocks and any box for an answer."""
    parts = [rf"\{'sub' * (level - 1)}section*{{{escape(section.title)}}}"]
    summary = (
        [_paragraph(section.summary, keep_with_next=bool(section.blocks))]
        if section.summary
        else []
    )
    spacing, below = spacing_of(section), section.blocks
    if picture := section.picture():
        beside, below = split_beside_picture(section)
        text = "\n\n".join([*summary, *_blocks(beside, spacing, spacing.beside)])
        inches = spacing.small_picture
        summary = [rf"\beside{{{text}}}{{{inches}in}}{{{_picture(picture, inches)}}}"]
    parts += [*summary, *_blocks(below, spacing, spacing.line)]
    if room := section.room:
        size = rf"[t][{room.centimetres:.1f}cm]{{\dimexpr\linewidth-5pt}}"
        parts.append(
            rf"\fcolorbox{{lightgray}}{{white}}{{\parbox{size}{{\tiny {escape(room.label)}}}}}"
        )
        parts = [
            r"\begin{minipage}{\linewidth}\raggedright\parskip=6pt",
            *parts,
            r"\end{minipage}\medskip",
        ]
    return "\n\n".join([r"\clearpage", *parts] if section.starts_page else parts)


def _blocks(blocks: Sequence[Block], spacing: Spacing, width: int) -> Iterator[str]:
    """Yield the LaTeX of some blocks. In a solution, short workings stand side by side."""
    for item in in_columns(blocks, width) if spacing is COMPACT else blocks:
        if not isinstance(item, Columns):
            is_new_part = spacing is COMPACT and (isinstance(item, Table) or introduces_next(item))
            yield (r"\medskip " if is_new_part else "") + _block(item, spacing, width)
            continue
        for first in range(0, len(item.workings), item.across):
            row = item.workings[first : first + item.across]
            texts = ("\n".join(_block(x, spacing, width) for x in working) for working in row)
            yield "%\n".join(rf"\column{{{item.across}}}{{{text}}}" for text in texts) + r"\medskip"


def _paragraph(text: str, keep_with_next: bool) -> str:
    """Return text as a LaTeX paragraph. With `keep_with_next`, no page break may follow it."""
    return escape(text) + (r"\par\nopagebreak" if keep_with_next else "")


def _coloured(latex: str, cluster: int | None) -> str:
    """Wrap LaTeX in a cluster's colour, or return it unchanged if `cluster` is None."""
    return latex if cluster is None else rf"\textcolor{{c{cluster % len(COLOURS)}}}{{{latex}}}"


def _block(block: Block, spacing: Spacing, width: int) -> str:
    """Return the LaTeX of one block of a section. Formulas are broken to fit `width` digits."""
    match block:
        case Paragraph():
            return _paragraph(block.text, keep_with_next=introduces_next(block))
        case Code():
            indents = (len(line) - len(line.lstrip()) for line in block.lines)
            return "\n".join(
                rf"\hanging{{\hspace*{{{indent / 2}em}}\texttt{{{escape(line.strip())}}}}}"
                for indent, line in zip(indents, block.lines, strict=True)
            )
        case Formula():
            return rf"\hanging{{{_mathematics(Typesetter(escape).box(block.term), width)}}}"
        case Groups():
            texts = [
                rf"\textbf{{{_coloured(escape(g.label), g.cluster)}}}: "
                # TeX limits the length of a line of source.
                + re.sub(r"(.{80}.*?,) ", "\\1\n", escape(members_text(g)))
                for g in block.groups
            ]
            if spacing is COMPACT and fit_on_one_line(block, width):
                texts = ["\\hskip 1.5em\n".join(texts)]
            lines = "\\nopagebreak[3]\n".join(rf"\hanging{{{text}}}" for text in texts)
            return rf"\medskip{{\parskip=1pt {lines}}}\smallskip"
        case Table():
            parts = ["\n".join(_panel(panel)) for panel in panels(block)]
            if has_changes(block):
                parts.append(rf"\nopagebreak{{\footnotesize {CHANGES_KEY}\par}}")
            return "\n\n".join(parts) + r"\medskip"
        case Plot() | Dendrogram():
            return _picture(block, spacing.large_picture)


def _picture(picture: Picture, width: float) -> str:
    """Draw a plot or dendrogram, `width` inches wide, as a LaTeX picture environment."""
    from kmtrace.render.page.latex_drawing import picture_latex  # matplotlib is slow to load

    return picture_latex(picture, escape, width)


def _mathematics(formula: Box, width: int) -> str:
    """Return a formula as LaTeX, cut to fit `width` digits so that lines can break."""
    first, *rest = (piece.latex for piece in pieces(formula, width))
    return "%\n  ".join(rf"\m{{{piece}}}" for piece in (first, *map(continued, rest)))


def _panel(panel: Panel) -> Iterator[str]:
    """Yield the lines of LaTeX for a panel, which is the part of a table that fits across a page.

    A longtable's columns get fixed widths, or pdflatex would need a second run to line them up.
    """
    is_long = not panel.is_short or any(column.wraps for column in panel.columns)
    columns = "".join(_column(column, is_long) for column in panel.columns)
    header = _row(panel.header, panel.header_columns)
    rows = [_row(row, panel.columns) for row in panel.rows]
    if is_long:
        span = rf"\multicolumn{{{len(panel.columns)}}}{{@{{}}l}}"
        caption = rf"{span}{{\rlap{{\parbox[b]{{\textwidth}}{{{escape(panel.caption)}}}}}}} \\"
        yield rf"{{\small\begin{{longtable}}{{{columns}}}"
        if panel.caption:
            yield caption
        yield from (rf"\toprule {header} \midrule \endhead", *rows, r"\bottomrule \end{longtable}}")
    else:
        if panel.caption:
            yield rf"{{\small {escape(panel.caption)}\par}}\nopagebreak"
        yield rf"\fit{{\small\begin{{tabular}}{{{columns}}}"
        yield from (rf"\toprule {header} \midrule", *rows, r"\bottomrule \end{tabular}}")


def _column(column: Column, is_fixed: bool) -> str:
    """Return a column's specifier for a LaTeX table: l or r, or L or R with a fixed width."""
    side = "l" if column.tail is None else "r"
    return f"{side.upper()}{{{column.width / 2 + 0.2:g}em}}" if is_fixed else side


def _row(row: Row, columns: list[Column]) -> str:
    """Return one row of a LaTeX table, with extra space below it if it holds a matrix."""
    latex = " & ".join(map(_cell, row, columns))
    return latex + r" \\" + (r" \addlinespace" if r"\begin{matrix}" in latex else "")


def _cell(cell: Cell, column: Column) -> str:
    """Return the LaTeX of a table cell, with its highlights, colour and alignment padding."""
    formula = typeset_cell(cell)
    latex = _mathematics(formula, column.width) if formula else escape(cell.text)
    if Highlight.CHANGED in cell.mark:
        latex = rf"\underline{{{latex}}}"
    if Highlight.WRONG in cell.mark:
        latex = rf"\textcolor{{red!70!black}}{{\bfseries {latex}}}"
    if Highlight.CHOSEN in cell.mark:
        latex = rf"\chosen{{{latex}}}"
    marks = highlight_suffix(cell).replace(" ", "~")
    if column.tail is not None:
        # The marks overlap a blank of the same width in every row, so that the numbers line up.
        blank = escape(column.padding(cell)) + column.marks.replace(" ", "~")
        if marks:
            marks = rf"\rlap{{{marks}}}"
        if blank:
            marks += rf"\hphantom{{{blank}}}"
    return _coloured(rf"\fit{{{latex}{marks}}}" if marks else latex, colour_cluster(cell))
