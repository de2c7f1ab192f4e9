"""Which columns are coordinates, which one names the rows, and why the others are set aside."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from kmtrace.explain.reading import Column
from kmtrace.tables.cells import hides_numbers, is_date, is_gap, is_number, tidy
from kmtrace.tables.grid import Reason, Row, sample
from kmtrace.tables.picking import find_column, pick_columns
from kmtrace.tables.regions import Regions
from kmtrace.tables.table import Need, ReadOptions
from kmtrace.tables.vocabulary import AS_NUMBERS, NAME_HEADING


@dataclass(frozen=True)
class Roles:
    """What each column is for. Every column that is not a coordinate has its reason in `asides`."""

    regions: Regions
    examples: list[list[str]]  # for each column, its cells in a sample of the rows
    coordinates: list[int]
    asides: dict[int, Reason]
    wanted: dict[str, int]  # columns of labels, by the name that the caller asked for
    name_column: str | None  # as the user gave it
    doubts: dict[int, str] = field(default_factory=dict)  # why a column may have the wrong role
    asked: tuple[int, ...] = ()  # those of the doubtful columns that the user must settle

    @property
    def names(self) -> int | None:
        """The index of the column of row names, if any: the user's choice, or the likeliest."""
        if self.name_column is not None:
            is_none = self.name_column.lower() == "none"
            return None if is_none else find_column(self.name_column, self.regions)
        return max(filter(self._could_name, self.asides), key=self._merit_as_names, default=None)

    def _could_name(self, column: int) -> bool:
        """Whether a column could hold names, unlike one of remarks or classes, which repeat."""
        cells = self.examples[column]
        if self.asides[column] in (Reason.CLASSES, Reason.TOTALS, Reason.EMPTY):
            return False
        if self.asides[column] is Reason.NOT_CHOSEN and column > 0:
            return False
        is_empty = all(map(is_gap, cells)) and (len(cells) > 1 or not any(cells))
        if is_empty or (column > 0 and hides_numbers(cells)):
            return False
        return column == 0 or 2 * len(set(cells)) > len(cells)

    def _merit_as_names(self, column: int) -> tuple[bool, bool, bool, int]:
        """Return a sort key that is largest for the column likeliest to hold the rows' names."""
        cells = self.examples[column]
        are_distinct = len(set(cells)) == len(cells) and all(cells)
        is_headed = bool(NAME_HEADING.fullmatch(self.regions.heading(column)))
        return are_distinct, is_headed, column in self.regions.shape.text, -column

    def layout(self, rows: list[Row]) -> Iterator[Column]:
        """Yield a description of each column for the user, skipping wholly empty ones."""
        regions, names = self.regions, self.names
        first_rows = [row.cells for row in rows[:3]]
        for column in range(regions.shape.width):
            heading, reason = tidy(regions.heading(column)), self.asides.get(column)
            values = [_shortened(row[column]) for row in first_rows if column < len(row)]
            if reason is None:
                doubt = self.doubts.get(column, "")
                yield Column(column + 1, heading, "coordinate", "", doubt, values)
            elif column == names:
                is_plain = reason in (Reason.TEXT, Reason.NOT_CHOSEN) or self.name_column
                yield Column(column + 1, heading, "names", "" if is_plain else reason, "", values)
            elif heading or any(self.examples[column]):
                yield Column(column + 1, heading, "set aside", reason, "", values)


def find_roles(regions: Regions, options: ReadOptions, need: Need) -> Roles:
    """Decide which columns are coordinates: the numeric ones, or those that the user picked."""
    shape, schema = regions.shape, regions.grid.schema
    table = [row.cells for row in sample(regions.data_rows)]
    examples = [[row[i] for row in table if i < len(row)] for i in range(shape.width)]
    wanted = {name: i for name in need.asides if (i := _column_called(name, regions)) is not None}

    asides = dict.fromkeys(set(range(shape.width)) - set(shape.numeric), Reason.EMPTY)
    for column in shape.text:
        asides[column] = Reason.DATES if all(map(is_date, examples[column])) else Reason.TEXT
    if schema:
        asides |= schema.words
    numeric = [i for i in shape.text if all(map(is_number, examples[i]))] + list(shape.numeric)
    if options.columns:
        chosen = pick_columns(options.columns, regions, sorted(numeric))
    elif (options.name_column or "none").lower() != "none":
        names = find_column(str(options.name_column), regions)
        chosen = [column for column in shape.numeric if column != names]
    else:
        chosen = list(shape.numeric)
    asides = dict.fromkeys(shape.numeric, Reason.NOT_CHOSEN) | asides
    if options.columns:  # so that the cells of the other columns need not be empty throughout
        asides |= {i: Reason.NOT_CHOSEN for i in asides if asides[i] is Reason.EMPTY}
    asides |= dict.fromkeys(wanted.values(), Reason.CLASSES)
    coordinates = [column for column in chosen if column not in wanted.values()]
    if not coordinates and len(wanted) < 2:
        cure = f"Pick some with --columns. {AS_NUMBERS}" if shape.width > 1 else AS_NUMBERS
        raise regions.error(f"no column of numbers is left. {cure}")
    asides = {column: why for column, why in asides.items() if column not in coordinates}
    return Roles(regions, examples, coordinates, asides, wanted, options.name_column)


def _column_called(name: str, regions: Regions) -> int | None:
    """Find a column by its heading, or by its position from 1. Return None if there is none."""
    columns = range(regions.shape.width)
    headed = [i for i in columns if tidy(regions.heading(i)).casefold() == name.casefold()]
    return next(iter(headed or [i for i in columns if str(i + 1) == name]), None)


def _shortened(cell: str) -> str:
    """Return the cell cut to at most 16 characters, for display."""
    return cell if len(cell) <= 16 else f"{cell[:15]}…"
