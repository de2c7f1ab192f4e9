"""All the steps on one line, with the ones worth a look marked."""

from dataclasses import dataclass

from rich.text import Text
from textual import events
from textual.message import Message
from textual.reactive import reactive
from textual.widget import Widget

# The later hides the earlier.
LETTERS = {
    "tie": "T",
    "shared border": "B",
    "elbow": "E",
    "orphan": "O",
    "collapse": "C",
    "cycle": "↻",
}
MOST_ROOM = 5  # cells for a step


class Timeline(Widget):
    DEFAULT_CSS = "Timeline { height: 1; padding: 0 1; }"

    position = reactive(0)
    is_playing = reactive(False)

    @dataclass
    class Picked(Message):
        step: int

    def __init__(self, length: int, marks: dict[int, str], is_counted: bool = True) -> None:
        super().__init__()
        self._length, self._marks, self._is_counted = length, marks, is_counted

    @property
    def _legend(self) -> str:
        kinds = set(self._marks.values())
        return "".join(f"  {letter} {kind}" for kind, letter in LETTERS.items() if kind in kinds)

    @property
    def _pitch(self) -> float:
        room = self.size.width - len(self._legend) - 2 * len(str(self._length)) - 7
        pitch = min(MOST_ROOM, max(1, room) / max(1, self._length - 1))
        return pitch if pitch < 1 else int(pitch)

    def render(self) -> Text:
        pitch = self._pitch
        track = ["─"] * (round((self._length - 1) * pitch) + 1)
        for step in range(self._length) if pitch > 1 else ():
            track[round(step * pitch)] = "○"
        for kind, letter in LETTERS.items():
            for step in (step for step, mark in self._marks.items() if mark == kind):
                track[round(step * pitch)] = letter
        here = round(self.position * pitch)
        track[here] = track[here] if track[here].isalpha() else "●"

        line = Text("".join(track), no_wrap=True)
        line.stylize("dim", here + 1)
        line.highlight_regex("[A-Z]", "bold not dim")
        line.stylize("bold reverse", here, here + 1)
        count = " ▶" if self.is_playing else "  "
        if self._is_counted:
            count += f" {self.position}/{self._length - 1}"
        return Text.assemble(line, count, (self._legend, "dim"), no_wrap=True)

    def on_click(self, event: events.Click) -> None:
        self.post_message(self.Picked(round((event.x - self.gutter.left) / self._pitch)))
