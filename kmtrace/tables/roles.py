"""Which columns are coordinates, which one names the rows, and why the others are set aside."""

import re
from dataclasses import dataclass, field

from kmtrace.tables.cells import counts_up, hides_a_number, is_date, is_gap, is_number, tidy, whole
from kmtrace.tables.grid import Reason, sample, without
from kmtrace.tables.picking import column_list, find_column, pick_columns
from kmtrace.tables.regions import Regions
from kmtrace.tables.table import Need, ReadOptions
from kmtrace.tables.vocabulary import (
    AS_NUMBERS,
    CLASS_HEADING,
    DATE_HEADING,
    ID_HEADING,
    INDEX_HEADING,
    NAME_HEADING,
    PROSE_HEADING,
    names_rows,
)
from kmtrace.words import quoted

_WITH_UNIT = re.compile(r"[-+−]?\d+(?:[.,]\d+ ?| |(?=[^\W\d]{2}))([^\d\s]{1,6})")
_WITH_DECIMAL = re.compile(r"(?<![\w.])\d+\.\d")

Examples = list[list[str]]  # for each column, its cells in a sample of the rows


@dataclass(frozen=True)
class Roles:
    """Each column is a coordinate, or the names, or is set aside."""

    regions: Regions
    coordinates: list[int]
    names: int | None
    asides: dict[int, Reason]
    unproved: list[int]  # set aside for having no numbers in a sample, which all rows must bear out
    wanted: dict[str, int] = field(default_factory=dict)  # columns of labels, by the name asked for

    def notes(self) -> list[str]:
        describe = self.regions.describe
        notes = [] if self.names is None else [f"The names are {describe(self.names)}."]
        return notes + [
            f"Set aside {describe(column)}: {why}."
            for column, why in sorted(self.asides.items())
            if why is not Reason.EMPTY or self.regions.heading(column)
        ]


def find_roles(regions: Regions, options: ReadOptions, need: Need) -> Roles:
    """If `trusting`, cells that are not plain numbers are text, unless they all have one unit."""
    shape, schema, trusting = regions.shape, regions.grid.schema, need.trusting
    wanted = {name: i for name in need.asides if (i := _column_called(name, regions)) is not None}
    table = [row.cells for row in sample(without(regions.summaries, regions.body))]
    examples = [[row[i] for row in table if i < len(row)] for i in range(shape.width)]
    has_no_names = (options.name_column or "").lower() == "none"

    asides = dict.fromkeys(set(range(shape.width)) - set(shape.numeric), Reason.EMPTY)
    for column in shape.text:
        asides[column] = Reason.DATES if all(map(is_date, examples[column])) else Reason.TEXT
    asides |= schema.words if schema else {}
    if options.columns:
        numeric = [i for i in shape.text if all(map(is_number, examples[i]))] + list(shape.numeric)
        chosen = pick_columns(options.columns, regions, sorted(numeric))
    else:
        asides |= _by_heading(regions, examples, has_no_names)
        chosen = [column for column in shape.numeric if column not in asides]

    asides |= dict.fromkeys(wanted.values(), Reason.CLASSES)
    chosen = [column for column in chosen if column not in wanted.values()]

    if options.name_column is None:
        names = _likeliest_names(regions, examples, {i: asides[i] for i in asides.keys() - chosen})
    else:
        names = None if has_no_names else find_column(options.name_column, regions)
    coordinates = chosen if options.columns else [column for column in chosen if column != names]
    if not coordinates and len(wanted) < 2:
        cure = f"Pick some with --columns. {AS_NUMBERS}" if regions.shape.width > 1 else AS_NUMBERS
        raise regions.error(f"no column of numbers is left. {cure}")

    asides.pop(-1 if names is None else names, None)
    if options.columns:
        others = set(range(shape.width)) - {*coordinates, names}
        is_empty = [asides.get(i) is Reason.EMPTY for i in range(shape.width)]
        asides = {i: Reason.EMPTY if is_empty[i] else Reason.NOT_CHOSEN for i in others}
        return Roles(regions, coordinates, names, asides, [], wanted)
    words = [i for i in shape.text if not (schema or _is_headed_as_text(regions.heading(i)))]
    words = [i for i in words if i not in wanted.values()]
    if names == 0 and not (regions.headings or options.name_column or schema or trusting):
        _refuse_names_with_numbers(regions, examples[0])
    for column in words:
        is_given = column == names and options.name_column is not None
        if not is_given and (fault := _hidden_numbers(examples[column], column == names, trusting)):
            cure = f"leave the column out with --columns {column_list(coordinates, regions)}"
            raise regions.error(f"{fault} Write just a number in each, or {cure}.", column=column)
    unproved = [i for i in asides if asides[i] is Reason.EMPTY]
    unproved += [] if trusting else [i for i in words if asides.get(i) is Reason.TEXT]
    return Roles(regions, coordinates, names, asides, unproved, wanted)


def _column_called(name: str, regions: Regions) -> int | None:
    """By its heading, or its position from 1."""
    columns = range(regions.shape.width)
    headed = [i for i in columns if tidy(regions.heading(i)).casefold() == name.casefold()]
    return next(iter(headed or [i for i in columns if str(i + 1) == name]), None)


def _by_heading(regions: Regions, examples: Examples, has_no_names: bool) -> dict[int, Reason]:
    """Columns of numbers whose headings say that they measure nothing."""
    numeric, found = regions.shape.numeric, {}
    for column in numeric if regions.headings and len(numeric) > 1 else ():
        heading, cells = regions.heading(column), [c for c in examples[column] if not is_gap(c)]
        are_whole = all(whole(cell.removeprefix("-")) is not None for cell in cells)
        if DATE_HEADING.fullmatch(heading):
            found[column] = Reason.DATES
        elif are_whole and CLASS_HEADING.fullmatch(heading):
            found[column] = Reason.CLASSES
        elif has_no_names:
            continue
        elif ID_HEADING.fullmatch(heading) and (are_whole or not any("." in c for c in cells)):
            found[column] = Reason.IDS
        elif are_whole and _numbers_rows(cells, heading, is_first=column == numeric[0]):
            found[column] = Reason.ROW_NUMBERS
    return found


def _numbers_rows(cells: list[str], heading: str, is_first: bool) -> bool:
    """A first column of row numbers may repeat a few. pandas gives its index no heading."""
    distinct = len(set(cells))
    if is_first and heading == "i":
        return counts_up(cells)
    if is_first and (INDEX_HEADING.fullmatch(heading) or not heading):
        return 2 * distinct > len(cells)
    return names_rows(heading) and distinct == len(cells)


def _likeliest_names(regions: Regions, examples: Examples, asides: dict[int, Reason]) -> int | None:
    def merit(column: int) -> tuple[bool, bool, bool, int]:
        cells = examples[column]
        are_distinct = len(set(cells)) == len(cells) and all(cells)
        is_headed = bool(NAME_HEADING.fullmatch(regions.heading(column)))
        return are_distinct, is_headed, column in regions.shape.text, -column

    def could_name(column: int) -> bool:
        cells = examples[column]
        is_crossed_out = len(regions.body) > 1 and all(map(is_gap, cells))
        is_numbers = column > min(regions.shape.numeric, default=0) and _hides_numbers(cells)
        if is_numbers and not names_rows(regions.heading(column)):
            return False
        return asides[column] not in (Reason.CLASSES, Reason.EMPTY) and not is_crossed_out

    best = max(filter(could_name, asides), key=merit, default=None)
    # A column of remarks or classes repeats itself, and would name nothing.
    if best is None or any(merit(best)[:2]) or (best == 0 and not _hides_numbers(examples[0])):
        return best
    cells = examples[best]
    return best if 2 * len(set(cells)) > len(cells) and not _hides_numbers(cells) else None


def _refuse_names_with_numbers(regions: Regions, names: list[str]) -> None:
    """'Adelie 1' needs its number to be a name. In 'A 2, 10' it is more likely a coordinate."""
    found = [re.fullmatch(r"(.*\S) +[-+−]?\d[\d.]*", name) for name in names]
    if len({match[1] for match in found if match}) == len(names) > 1:
        raise regions.error(
            f"the number in {quoted(names[0])} could be a coordinate. If it is, put a separator "
            "before it. If it is part of the name, add --name-column 1.",
            column=0,
        )


def _is_headed_as_text(heading: str) -> bool:
    headings = CLASS_HEADING, DATE_HEADING, PROSE_HEADING
    return names_rows(heading) or any(words.fullmatch(heading) for words in headings)


def _hidden_numbers(cells: list[str], are_names: bool, trusting: bool) -> str | None:
    """A column of '12 kg' or '<5' holds measurements, and must not pass for text."""
    filled = [cell for cell in cells if not is_gap(cell)]
    if not _hides_numbers(filled):
        return None
    units = {(match := _WITH_UNIT.fullmatch(cell)) and match[1] for cell in filled}
    if len(units) == 1 and None not in units:
        return f"cells such as {quoted(filled[0])} have a unit."
    if trusting or (are_names and not all(map(_WITH_DECIMAL.search, filled))):
        return None
    return f"cells such as {quoted(next(filter(hides_a_number, filled)))} are not plain numbers."


def _hides_numbers(cells: list[str]) -> bool:
    filled = [cell for cell in cells if not is_gap(cell)]
    return 2 * sum(map(hides_a_number, filled)) >= len(filled) > 0
