"""The HTML of the player's buttons, timeline and list of steps. player.js finds them by id."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from kmtrace.render.page.html import text_html

MOST_LABELS = 24  # a longer timeline labels only the questions

# Paths in a 24 × 24 square. Unlike characters such as ▶, they look the same in every font.
_ICONS = {
    "previous": "M15 5l-7 7 7 7",
    "next": "M9 5l7 7-7 7",
    "play": "M8 5v14l11-7z",
    "pause": "M8 5v14M16 5v14",
    "all": "M5 6h14M5 12h14M5 18h14",
    "full-screen": "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
}


class Stop(NamedTuple):
    """One slide as the controls show it."""

    title: str
    label: str  # on the timeline, such as "3" or "Q2"
    event: str  # such as "tie"
    question: str  # the title of the question that it belongs to, in an exercise of several

    @property
    def badge(self) -> str:
        """The event, unless the title says it already."""
        return "" if self.event in self.title.split() else self.event


def controls_html(stops: Sequence[Stop]) -> str:
    """Return the bar of controls for these slides. It stays hidden unless the script runs."""
    ticks = "".join(_tick(stop, len(stops) <= MOST_LABELS) for stop in stops)
    return f"""<nav id="controls" aria-label="Replay" hidden>
<button id="previous" aria-label="Previous step" title="Previous step (←)">
{_icon("previous")}</button>
<button id="play" aria-label="Play" title="Play or pause (Space)">
{_icon("play")}{_icon("pause")}</button>
<button id="next" aria-label="Next step" title="Next step (→)">{_icon("next")}</button>
<div class="timeline">
<div id="ticks" aria-hidden="true">{ticks}</div>
<input id="timeline" type="range" aria-label="Timeline" max="{len(stops) - 1}" value="0">
</div>
<select id="contents" aria-label="Go to a step">{"".join(_options(stops))}</select>
<button id="all" aria-label="Show all steps" title="Show all steps" aria-pressed="false">
{_icon("all")}</button>
<button id="full-screen" aria-label="Full screen" title="Full screen">
{_icon("full-screen")}</button>
<p id="status" role="status"></p>
</nav>"""


def _icon(name: str) -> str:
    """Return a button's symbol as an <svg> element."""
    path = f'<path d="{_ICONS[name]}"/>'
    return f'<svg class="{name}" viewBox="0 0 24 24" aria-hidden="true">{path}</svg>'


def _tick(stop: Stop, has_room: bool) -> str:
    """Return a slide's mark on the timeline, which stands out for a question or an event."""
    is_question = stop.title == stop.question
    kind = "starts" if is_question else "notable" if stop.event else "plain"
    return f'<span class="{kind}">{stop.label if has_room or is_question else ""}</span>'


def _options(stops: Sequence[Stop]) -> Iterator[str]:
    """Yield the HTML that lists every slide in a <select>, grouped by question."""
    for question, members in groupby(stops, lambda stop: stop.question):
        titles = (f"{stop.title} ({stop.badge})" if stop.badge else stop.title for stop in members)
        options = "".join(f"<option>{text_html(title)}</option>" for title in titles)
        legend = text_html(question).replace('"', "&quot;")
        yield f'<optgroup label="{legend}">{options}</optgroup>' if question else options
