"""What was read from a user's table, so that they can see a misreading beside its result."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from kmtrace.engine.trace import Json
from kmtrace.words import count

# Advice on the command line, as a remark in brackets or as a whole note.
_ADVICE = re.compile(r" \([^()]*, add --[^()]*\)|^If .*, add --.*")


@dataclass(frozen=True)
class Column:
    """One column of a file, and what was done with it."""

    position: int  # from 1
    heading: str
    role: Literal["coordinate", "names", "set aside"]
    reason: str  # why it is not a coordinate; empty for a coordinate, and for names in words
    doubt: str  # why a coordinate may not be one
    values: Sequence[str]  # its first few cells

    @property
    def is_ordinary(self) -> bool:
        """Whether the column was used with no doubt or reason that the user should be shown."""
        return not (self.reason or self.doubt)


@dataclass(frozen=True)
class Reading:
    """A report on how a table was read: its size, the role of each column, and any notes."""

    source: str
    holds: str  # points, distances or similarities
    rows: int
    width: int
    summary: str  # the rest of the headline, after the size
    columns: Sequence[Column] = ()
    notes: Sequence[str] = ()  # on rows that were left out, and on anything that was assumed
    is_typed: bool = False  # as a literal, and so not in a file

    @property
    def is_plain(self) -> bool:
        """Whether nothing was set aside or doubtful, so that the headline says it all."""
        return not self.notes and all(column.is_ordinary for column in self.columns)

    @property
    def size(self) -> str:
        """The table's size in words, such as '150 rows × 4 columns'."""
        return f"{count(self.rows, 'row')} × {count(self.width, 'column')}"

    @property
    def headline(self) -> str:
        """The report's first sentence, such as 'Read iris.csv: 150 rows × 4 columns.'"""
        return f"Read {self.source}: {self.size}{self.summary}."

    def without_advice(self) -> "Reading":
        """Return the reading without its advice on options, which is no use on a printed page."""
        notes = [note for note in self.notes if not _ADVICE.fullmatch(note)]
        return replace(self, summary=_ADVICE.sub("", self.summary), notes=notes)

    def to_dict(self) -> Json:
        """Return the keys that a command's JSON has. The wording of the headline is left out."""
        return {key: x for key, x in asdict(self).items() if key not in ("summary", "is_typed")}

    @staticmethod
    def from_dict(record: dict[str, Any]) -> "Reading":
        """Rebuild a reading from all its fields, as a saved trace keeps them."""
        columns = [Column(**column) for column in record["columns"]]
        return replace(Reading(**record), columns=columns)
