"""A replay's timeline: all the steps on one line, with events such as ties marked."""

from dataclasses import dataclass

from rich.text import Text
from textual import events
from textual.message import Message
from textual.reactive import reactive
from textual.widget import Widget

# The letter for each kind of event. Where two fall in one cell, the later in this list shows.
LETTERS = {
    "tie": "T",
    "shared border": "B",
    "elbow": "E",
    "orphan": "O",
    "collapse": "C",
    "cycle": "↻",
}
MOST_CELLS_PER_STEP = 5


class Timeline(Widget):
    """A one-line track of a run's steps, which shows the current one and can be clicked."""

    DEFAULT_CSS = "Timeline { height: 1; padding: 0 1; }"

    position = reactive(0)
    is_playing = reactive(False)

    @dataclass
    class Picked(Message):
        """The message that the user clicked a step on the timeline."""

        step: int

    def __init__(self, length: int, marks: dict[int, str], is_counted: bool = True) -> None:
        """Set up a track of `length` steps, where `marks` gives the kind of event at some.

        With `is_counted`, the position is also written out, as in 3/7.
        """
        super().__init__()
        self._length, self._marks, self._is_counted = length, marks, is_counted

    @property
    def _legend(self) -> str:
        """The text that explains the event letters on this timeline, such as "T tie"."""
        kinds = set(self._marks.values())
        return "".join(f"  {letter} {kind}" for kind, letter in LETTERS.items() if kind in kinds)

    @property
    def _cells_per_step(self) -> float:
        """The terminal cells from one step to the next; below 1 if steps must share cells."""
        room = self.size.width - len(self._legend) - 2 * len(str(self._length)) - 7
        spacing = min(MOST_CELLS_PER_STEP, max(1, room) / max(1, self._length - 1))
        return spacing if spacing < 1 else int(spacing)

    def render(self) -> Text:
        """Return the track, with a letter for each event and the current step highlighted."""
        spacing = self._cells_per_step
        track = ["─"] * (round((self._length - 1) * spacing) + 1)
        if spacing > 1:
            for step in range(self._length):
                track[round(step * spacing)] = "○"
        for kind, letter in LETTERS.items():
            for step in (step for step, mark in self._marks.items() if mark == kind):
                track[round(step * spacing)] = letter
        here = round(self.position * spacing)
        if not track[here].isalpha():
            track[here] = "●"

        line = Text("".join(track), no_wrap=True)
        line.stylize("dim", here + 1)
        line.highlight_regex("[A-Z]", "bold not dim")
        line.stylize("bold reverse", here, here + 1)
        count = " ▶" if self.is_playing else "  "
        if self._is_counted:
            count += f" {self.position}/{self._length - 1}"
        return Text.assemble(line, count, (self._legend, "dim"), no_wrap=True)

    def on_click(self, event: events.Click) -> None:
        self.post_message(self.Picked(round((event.x - self.gutter.left) / self._cells_per_step)))
