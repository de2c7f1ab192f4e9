"""The forms in which every point is put in a cluster."""

from collections import Counter
from collections.abc import Collection, Sequence

from kmtrace.coursework.practice.forms import Choice
from kmtrace.coursework.practice.pointing import Pointing, Speller
from kmtrace.explain.document import Cell, Row
from kmtrace.framework.questions.controls import Groups
from kmtrace.framework.questions.names import braced
from kmtrace.framework.questions.question import Question
from kmtrace.framework.questions.worksheets import Worksheet
from kmtrace.words import listing

MOST_GROUPS = 9  # that are offered for an answer with any number of them
NOISE_KEY = "-"


class Sorting(Pointing):
    """A column for each cluster, in one of which every point is to be put."""

    def __init__(
        self, question: Question, sheet: Worksheet, names: Sequence[str], ids: Sequence[str]
    ) -> None:
        self.ids = ids
        super().__init__(question, sheet, names)

    @property
    def keys(self) -> list[str]:
        """The key that puts a point in each column: its cluster's number."""
        return [cell.text.removeprefix("c") for cell in self.headings()]

    @property
    def instructions(self) -> str:
        keys = listing(self.keys, last="or")
        return f"Press {keys} for each point, or click it or its cell. Then Enter."

    @property
    def focus(self) -> Choice:
        right = dict(self.choices_in(self.question.answer))
        return self.cursor[0], right[self.cursor[0]]

    def headings(self) -> Row:
        return [Cell(id, cluster=j) for j, id in enumerate(self.ids)]

    def colour(self, row: int) -> int | None:
        return dict(self.chosen).get(row)

    def write(self, text: str) -> None:
        """Put the cursor's point in the cluster whose key this is, and go on.

        The cursor goes to the next point that was marked wrong, or else to the one below.
        """
        if (self.is_typing and not self.typed.is_selected) or text not in self.keys:
            super().write(text)
            return
        row = self.cursor[0]
        self.click(self._place_of((row, self.keys.index(text))))
        later = [each for each, _ in self.faults if each > row]
        self.move(min(later) - row if later else 1, 0)

    def erase(self, is_forward: bool) -> None:
        """Take back the choice of the cursor's point or, if it has none, of the one above."""
        if self.is_typing:
            super().erase(is_forward)
            return
        if self.cursor[0] not in dict(self.chosen) and not is_forward:
            self.move(-1, 0)
        self._clear(self.cursor[0])

    def _clear(self, row: int) -> None:
        self.chosen = {choice for choice in self.chosen if choice[0] != row}
        self.faults = {choice for choice in self.faults if choice[0] != row}

    def choose(self, choice: Choice) -> None:
        if choice not in self.chosen:
            self._clear(choice[0])
            self.chosen.add(choice)

    def go_to_gap(self) -> str | None:
        missing = [row for row in range(len(self.names)) if row not in dict(self.chosen)]
        if self.is_typing or not missing:
            return None
        self.cursor = missing[0], self.cursor[1]
        return f"Still to place: {listing(self.names[row] for row in missing)}."

    def spelt(self, chosen: Collection[Choice], name: Speller) -> str:
        groups = (braced([_members(chosen, j)], name) for j in range(len(self.ids)))
        return ", ".join(f"{id}: {group}" for id, group in zip(self.ids, groups, strict=True))

    def choices_in(self, answer: str) -> set[Choice]:
        return set(enumerate(self.question.read(answer).value.tolist()))

    def _right_for(self, given: set[Choice]) -> set[Choice]:
        """Return the right choices, in the columns that the student would use for them."""
        return self.choices_in(self.question.answer)

    def faults_in(self, answer: str) -> set[Choice]:
        given = self._given(answer)
        rows = self._faults_by_row(given, self._right_for(given))
        return {choice for choice in given if choice[0] in rows}


class Grouping(Sorting):
    """Sorting into clusters whose ids do not count. Any column for noise comes first.

    Unless the question says how many clusters there are, one column is always spare.
    """

    tick = "×"  # which only noise gets, since a cluster has its own symbol

    def __init__(
        self, question: Question, sheet: Worksheet, names: Sequence[str], ids: Sequence[str]
    ) -> None:
        """`ids` has a name for as many clusters as there are points."""
        control = question.line.control
        assert isinstance(control, Groups)
        self._count, self._first = control.count, int(control.has_noise)
        self.chosen = set()
        super().__init__(question, sheet, names, ids)

    def _columns(self, chosen: Collection[Choice]) -> int:
        """Return how many clusters to offer, when these choices have been made."""
        used = max((option + 1 - self._first for _, option in chosen), default=0)
        return max(used, self._count or min(max(2, used + 1), MOST_GROUPS, len(self.ids)))

    def headings(self) -> Row:
        clusters = super().headings()[: self._columns(self.chosen)]
        return [*[Cell("noise")] * self._first, *clusters]

    @property
    def keys(self) -> list[str]:
        return [NOISE_KEY if key == "noise" else key for key in super().keys]

    @property
    def instructions(self) -> str:
        noise = f" ({NOISE_KEY} is noise)" if self._first else ""
        return f"Press each point's cluster number{noise}, or click. Then Enter."

    @property
    def focus(self) -> Choice:
        return self.cursor[0], 0

    def colour(self, row: int) -> int | None:
        option = super().colour(row)
        return None if option is None or option < self._first else option - self._first

    def touch_point(self, row: int) -> None:
        """Put the point in the next cluster. After a new one comes noise, or the first again."""
        others = [choice for choice in self.chosen if choice[0] != row]
        now = dict(self.chosen).get(row, self._first - 1)
        self.click(self._place_of((row, (now + 1) % (self._first + self._columns(others)))))

    def spelt(self, chosen: Collection[Choice], name: Speller) -> str:
        options = sorted({option for _, option in chosen if option >= self._first})
        return braced((_members(chosen, option) for option in options), name) or "none"

    def choices_in(self, answer: str) -> set[Choice]:
        groups = enumerate(filter(None, self.question.read(answer).value), self._first)
        noise = dict.fromkeys(range(len(self.names)), 0)
        return set((noise | {row: option for option, rows in groups for row in rows}).items())

    def _right_for(self, given: set[Choice]) -> set[Choice]:
        """Give each right cluster the student's column that has most of its points, if free."""
        right, own = dict(self.choices_in(self.question.answer)), dict(given)
        columns = {0: 0} if self._first else {}
        for (cluster, column), _ in Counter((right[x], own[x]) for x in sorted(own)).most_common():
            if cluster not in columns and column not in columns.values():
                columns[cluster] = column
        unused = max(own.values()) + 1
        return {(row, columns.get(cluster, unused + cluster)) for row, cluster in right.items()}


def _members(chosen: Collection[Choice], option: int) -> list[int]:
    return sorted(row for row, own in chosen if own == option)
