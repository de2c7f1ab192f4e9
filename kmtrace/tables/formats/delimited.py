"""From text to rows of cells: find the separator that the lines agree on."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from statistics import mode

from kmtrace.errors import InputError
from kmtrace.tables.cells import is_gap, is_number, is_word
from kmtrace.tables.formats.lines import rows_of_text
from kmtrace.tables.formats.tuples import TUPLE_MARK, has_tuples, mask_tuples, tuple_splitter
from kmtrace.tables.grid import Grid, Reason, Row, Schema, Splitter, main_rows, sample
from kmtrace.tables.questions import Doubt
from kmtrace.tables.table import ReadOptions
from kmtrace.words import count, quoted

WIDE_TABLE = 20  # columns

# 'A: 2, 10', 'd(A,B) = 9' and '1) 2 10' start with a name, whatever separates the numbers.
_LABELLED = re.compile(
    r"\s*(?:(?P<name>[^\W\d](?:[\w .'-]|\([\w ,]*\))*?) *[:=]"
    r"|(?P<number>\d+)(?:[:)]\s|\. +(?=[(\[])))"
    r"\s*(?=[(\[]?[-+−.]?\d)"
)
# What is left in a cell when a line is cut at the wrong separator.
_JUMBLE = re.compile(r"\d[ ,|]+[-+.]?\d++(?![a-z]{2})|[;\t]|^,|,$|\S  +[-+.]?\d|,-?\d+\.\d+$")


def _split_at(separator: str, text: str) -> list[str]:
    """Split a line into cells at the separator, respecting quotes as in CSV."""
    if '"' not in text:
        return [cell.strip() for cell in text.split(separator)]
    try:
        cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(
            f"The line that starts {quoted(text)} has a cell of over "
            f"{csv.field_size_limit():,} characters, the limit. Shorten it."
        ) from error
    return [cell.strip() for cell in cells]


def _split_nowhere(text: str) -> list[str]:
    """Return the whole line as one cell, for a table with a single column."""
    return [text.strip().strip('"').strip()]


def _split_markdown(text: str) -> list[str]:
    """Split a row of a Markdown table into cells, at its | signs."""
    cells = re.split(r"(?<!\\)[|│]", text.strip())
    if not (cells[0] or cells[-1]):  # it has a frame
        del cells[0]
    return [cell.strip().strip("*`").replace("\\|", "|") for cell in cells]


def _split_latex(text: str) -> list[str]:
    """Split a row of a LaTeX table into cells, at its & signs."""
    return [cell.strip(" $\t") for cell in text.split("&")]


def _split_spaces(text: str) -> list[str]:
    """Split a line at spaces and tabs, keeping text in double quotes together."""
    cells = re.findall(r'"([^"]+)"(?!\S)|([^ \t]+)', text.strip())
    return [in_quotes or bare for in_quotes, bare in cells]


def _split_aligned(text: str) -> list[str]:
    """Split a line at tabs and at runs of two or more spaces."""
    return [cell.strip('"') for cell in re.split(r"[ \t]{2,}|\t", text.strip())]


def _split_phrases(text: str) -> list[str]:
    """Split a line at spaces, but keep the words of a name together, as in 'New York 1 2'."""
    cells = _split_spaces(text)
    if '" "' in text:  # its quotes already say where each name ends
        return cells
    if not any(map(_has_numbers, cells)) and cells[-1:] not in (["-"], ["x"]):
        return cells
    runs = groupby(cells, key=lambda c: is_word(c) and not (_has_numbers(c) or c in ("x", "*")))
    return [cell for words, run in runs for cell in ([" ".join(run)] if words else run)]


# Where two fit equally well, the earlier one is taken.
SPLITTERS: dict[str, tuple[str, Splitter]] = {
    "tab": ("\t", partial(_split_at, "\t")),
    "semicolon": (";", partial(_split_at, ";")),
    "pipe": ("|│", _split_markdown),
    "ampersand": ("&", _split_latex),
    "comma": (",", partial(_split_at, ",")),
    "space": (" \t", _split_spaces),
    "space (aligned)": (" \t", _split_aligned),
    "space (phrases)": (" \t", _split_phrases),
    "none": ("", _split_nowhere),
}


def delimited_grid(text: str, source: str, options: ReadOptions) -> Grid:
    """Cut text such as CSV into rows of cells, at the separator that fits its lines best."""
    rows = rows_of_text(text, source)
    if words := _word2vec(rows, source):
        return words
    typical = main_rows(rows)
    is_labelled = all(_LABELLED.match(row.text) for row in sample(typical[1:] or typical))
    if is_labelled:
        typical = [row._replace(text=_LABELLED.sub("", row.text)) for row in typical]
    is_tupled = has_tuples(typical)
    masked = (row._replace(text=mask_tuples(row.text)) for row in sample(typical))
    examples = list(masked) if is_tupled else typical
    delimiter = _choose_splitter(examples, source, options)
    split = SPLITTERS[delimiter][1]
    if is_tupled:
        split = tuple_splitter(split, typical)
    if is_labelled:
        split = partial(_split_labelled, split)
    rows = [Row(row.line, row.text, split, row.gap) for row in rows]
    return Grid(source, rows, delimiter.split()[0])


def _split_labelled(split: Splitter, text: str) -> list[str]:
    """Split a line such as 'A: 2, 10' into its leading name and the cells that follow."""
    label = _LABELLED.match(text)
    if not label:
        return split(text)
    return [label["name"] or f"#{label['number']}", *split(text[label.end() :])]


def _word2vec(rows: list[Row], source: str) -> Grid | None:
    """Return a Grid if the rows are in word2vec's text format, or else None.

    That is a line with two counts, then a word and its numbers on each line. Any text can be a
    word.
    """
    counts = re.fullmatch(r"\s*(\d{1,9}) (\d{1,9})\s*", rows[0].text) if rows else None
    examples = [row.cells for row in sample(rows[1:])]
    if not counts or 2 * sum(is_word(cells[0]) for cells in examples) <= len(examples):
        return None
    if mode(map(len, examples)) != int(counts[2]) + 1:
        return None
    if int(counts[2]) == 1 and int(counts[1]) != len(rows) - 1:
        return None  # two columns of numbers with a bad cell
    grid = Grid(source, rows[1:], "space", schema=Schema(words={0: Reason.TEXT}, is_points=True))
    notes = [grid.aside(rows[:1], Reason.COUNTS)]
    if int(counts[1]) != len(grid.rows):
        notes.append(f"It promises {count(int(counts[1]), 'word')}: is the file cut short?")
    return replace(grid, notes=tuple(notes))


def _choose_splitter(rows: list[Row], source: str, options: ReadOptions) -> str:
    """Return the key in SPLITTERS that fits the rows best. Ambiguous commas raise a Doubt."""
    lines = [row.text for row in sample(rows)]
    commas_are_decimal = options.decimal == "comma" and not re.search(r'\d,\d+"', "\n".join(lines))
    fits = {
        name: fit
        for name, (marks, split) in SPLITTERS.items()
        if options.delimiter in (None, name.split()[0])
        and any(mark in line for line in lines for mark in marks)
        and not (name == "comma" and commas_are_decimal)
        and (fit := _score_splitter(lines, split))
    }
    # With no separator in most lines, a comma in one makes it a ragged row, not a decimal.
    best = max(fits, key=lambda name: fits[name], default="none" if commas_are_decimal else "comma")
    if best == "comma" and fits and not (options.delimiter or options.decimal):
        spaced = max((fit for name, fit in fits.items() if "space" in name), default=None)
        if (spaced == fits[best] and fits[best][0]) or _could_be_one_column(rows):
            example = next(row for row in reversed(rows) if "," in row.text)
            raise Doubt(
                f"{source}, line {example.line}: the comma in {example.excerpt()} could separate "
                "columns or mark decimals.",
                [{"delimiter": "comma"}, {"decimal": "comma"}],
            )
    return best


def _score_splitter(texts: list[str], split: Splitter) -> tuple[int, int, int] | None:
    """Score how well a splitter cuts these lines (larger is better), or return None if it fails.

    The score is how many lines are cut cleanly, how many yield numbers, and how many have the usual
    width.
    """
    lines = [split(text) for text in texts]
    with_numbers = [cells for cells in lines if any(map(_has_numbers, cells))]
    cut = [cells for cells in with_numbers if len(cells) > 1]
    if 2 * len(cut) < len(with_numbers) or not cut:
        return None
    width = mode(map(len, cut))
    clean = [cells for cells in cut if not any(map(_is_jumbled, cells))]
    if len({sum(map(is_number, cells)) for cells in clean}) > max(2, len(cut) / 2):
        # The lines of a triangle differ in length, but not in how many words they have.
        words = Counter(sum(is_word(c) and not is_gap(c) for c in cells) for cells in clean)
        return max(words.values()), len(cut), 0
    if texts[0].startswith(" ") and len(lines[0]) == width - 1:
        lines[0].append("")  # R and pandas indent the header, to leave the names without a heading
    # Prose in a cell may look jumbled, but a wrong separator cuts no wide table so evenly.
    is_even = width >= WIDE_TABLE and all(len(cells) == width for cells in lines)
    alike = len(cut) if is_even else sum(len(cells) == width for cells in clean)
    return alike, len(cut), sum(len(cells) == width for cells in lines)


def _has_numbers(cell: str) -> bool:
    """Return whether a cell is a number, or ends with the placeholder for a tuple of them."""
    return is_number(cell) or cell.endswith(TUPLE_MARK)


def _is_jumbled(cell: str) -> bool:
    """Return whether a cell seems to hold several values, as when cut at the wrong separator."""
    return bool(_JUMBLE.search(cell)) and (" " in cell or not is_number(cell))


def _could_be_one_column(rows: Sequence[Row]) -> bool:
    """Return whether lines such as '1,5' could be single numbers with decimal commas.

    They are taken for pairs, unless a lone heading or a line such as '1,05' says otherwise.
    """
    first = next((i for i, row in enumerate(rows) if re.match(r"\s*[-−]?\d", row.text)), 0)
    lines = [row.text.strip() for row in rows[first:]]
    if not all(re.fullmatch(r"[-−]?\d+(,\d+)?", line) for line in lines):
        return False
    lone_heading = first > 0 and "," not in rows[first - 1].text and not rows[first].gap
    return lone_heading or any(re.search(r",0\d|^[-−]0,", line) for line in lines)
