"""The parts of a document in no output format: sections, tables, paragraphs and formulas.

Every string in them is plain text, whatever characters it holds.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Flag, auto
from typing import TypeVar, overload

from kmtrace.explain.formulas import Term
from kmtrace.explain.pictures import Dendrogram, Picture, Plot


class Highlight(Flag):
    """The reasons for which a table's cell stands out. They can be combined."""

    NONE = 0
    CHOSEN = auto()  # the cell that the step picked: the minimum, or the farthest point
    TIED = auto()  # as good as the chosen one
    CHANGED = auto()  # differs from the step before
    WRONG = auto()  # a student's wrong answer, which its row also says in a word

    @staticmethod
    def of(item: object, chosen: object, tied: Collection[object]) -> "Highlight":
        """Return an item's highlight: whether it is the chosen one, and whether it is in a tie.

        `tied` holds all that are as good as the chosen one, itself among them.
        """
        mark = Highlight.CHOSEN if item == chosen else Highlight.NONE
        return mark | Highlight.TIED if len(tied) > 1 and item in tied else mark


@dataclass(frozen=True)
class Cell:
    """One cell of a table: its text, its highlight and colour, and the arithmetic behind it."""

    text: str
    mark: Highlight = Highlight.NONE
    cluster: int | None = None  # the cluster whose colour it takes
    working: Callable[[], "Sequence[Block]"] | None = None  # the arithmetic behind it
    term: Term | None = None  # if the text is mathematics

    @staticmethod
    def of(
        term: Term,
        mark: Highlight = Highlight.NONE,
        cluster: int | None = None,
        working: Callable[[], "Sequence[Block]"] | None = None,
    ) -> "Cell":
        """Return a cell that shows a mathematical term."""
        return Cell(term.text, mark, cluster, working, term)


Row = Sequence[Cell]
Item = TypeVar("Item")


class Lazy(Sequence[Item]):
    """A sequence whose items are computed when they are read, so a huge table costs nothing."""

    def __init__(self, length: int, make: Callable[[int], Item]) -> None:
        self._indices = range(length)
        self._make = make

    def __len__(self) -> int:
        return len(self._indices)

    def __iter__(self) -> Iterator[Item]:
        return map(self._make, self._indices)

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> list[Item]: ...
    def __getitem__(self, index: int | slice) -> Item | list[Item]:
        if isinstance(index, slice):
            return [self._make(i) for i in self._indices[index]]
        return self._make(self._indices[index])


def lazy_row(first: Row, length: int, make: Callable[[int], Cell], last: Row = ()) -> Row:
    """Return a row of the cells `first`, then `length` cells made on demand, then `last`."""

    def cell(index: int) -> Cell:
        middle = index - len(first)
        if middle < 0:
            return first[index]
        return make(middle) if middle < length else last[middle - length]

    return Lazy(len(first) + length + len(last), cell)


@dataclass(frozen=True)
class Table:
    """A titled table with a header. Its first column says what each row is about."""

    title: str
    header: Row
    rows: Sequence[Row]
    star: str = ""  # what a chosen cell is, such as "the nearest"

    @property
    def caption(self) -> str:
        """The title, with what the * on a chosen cell means if the table has any."""
        return f"{self.title} (* marks {self.star})" if self.star else self.title


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Formula:
    """One line of mathematics, as it would be written on a board."""

    term: Term
    cluster: int | None = None

    @property
    def text(self) -> str:
        return self.term.text


@dataclass(frozen=True)
class Group:
    """One cluster's members by name, with those that have just joined it and just left it."""

    label: str
    cluster: int | None
    members: tuple[str, ...]
    came: tuple[str, ...] = ()
    left: tuple[str, ...] = ()


@dataclass(frozen=True)
class Groups:
    """A block of a document that lists the members of each cluster."""

    groups: tuple[Group, ...]

    def shortened(self, most: int, kept: str | None = None) -> "Groups":
        """Return a copy in which each long list has its first `most` names, then "and N more".

        The name `kept` is shown wherever it comes in a list.
        """

        def cut(names: tuple[str, ...]) -> tuple[str, ...]:
            """Return the first few names of a long list, followed by "and N more"."""
            if len(names) <= most + 1:
                return names
            shown = names[:most] + ((kept,) if kept in names[most:] else ())
            return (*shown, f"and {len(names) - len(shown):,} more")

        return Groups(
            tuple(
                replace(g, members=cut(g.members), came=cut(g.came), left=cut(g.left))
                for g in self.groups
            )
        )


@dataclass(frozen=True)
class Code:
    """Lines to be copied, which are never broken or restyled."""

    lines: tuple[str, ...]


Block = Paragraph | Code | Formula | Table | Groups | Plot | Dendrogram


@dataclass(frozen=True)
class Room:
    """Empty space on paper, to work in."""

    centimetres: float
    label: str


def no_picture() -> None:
    """Return None. This is the default `picture` of a section."""


@dataclass(frozen=True)
class Moment:
    """A section's place in a run that can be replayed, and what a replay shows beside its text."""

    step: int | None  # None for the result
    pictures: tuple[Picture, ...] = ()
    event: str = ""  # what is notable about the step, such as "tie"
    note: str = ""  # to be read with the pictures


@dataclass(frozen=True)
class Section:
    """A titled part of a document, such as one step: a summary, and then blocks of content."""

    title: str
    summary: str  # what happened and why, in a sentence or two
    blocks: Sequence[Block] = ()
    is_question: bool = False  # one of several in an exercise: the sections after it are its steps
    starts_page: bool = False  # on paper it heads a new page, as if it began a document
    room: Room | None = None  # on paper this follows it, and no page ends within the two
    picture: Callable[[], Picture | None] = no_picture  # for a page to print beside the text
    moment: Callable[[], Moment] | None = None  # if it is a step or the result of a run

    @property
    def cells(self) -> int:
        """The number of cells in the section's tables, counted without computing any."""
        return sum(len(b.header) * len(b.rows) for b in self.blocks if isinstance(b, Table))


def cells(*contents: str | Term) -> Row:
    """Return a table row with a plain cell for each text or mathematical term."""
    return tuple(Cell(x) if isinstance(x, str) else Cell.of(x) for x in contents)


def unmarked(table: Table) -> Table:
    """Return a copy of a table without highlights, so that it does not give the answer away."""
    rows = [[replace(cell, mark=Highlight.NONE) for cell in row] for row in table.rows]
    return Table(table.title, table.header, rows)
