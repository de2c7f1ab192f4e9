"""A trace, or one step of it, in Jupyter: a player or a picture, with tables cut short."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from kmtrace.engine.trace import Trace
from kmtrace.explain.document import (
    Block,
    Cell,
    Groups,
    Item,
    Paragraph,
    Section,
    Table,
    no_picture,
)
from kmtrace.explain.pictures import Picture
from kmtrace.explain.scenes import evenly_sampled
from kmtrace.explain.story import Story
from kmtrace.methods.registry import story_of
from kmtrace.render.page.html import html_fragment
from kmtrace.render.page.player import player_frame
from kmtrace.words import count

MOST_STEPS, MOST_LARGE_STEPS = 24, 12  # in the player of a small run, and of a large one
MOST_ROWS = 15
MOST_COLUMNS = 9
MOST_BLOCKS = 60
MOST_NAMES = 30


def trace_html(trace: Trace[Any]) -> str:
    """Return the HTML that Jupyter shows for a trace: a player, or if untrusted a summary."""
    story = story_of(trace)
    steps = evenly_sampled(story.filmed_steps(), MOST_STEPS if story.is_small else MOST_LARGE_STEPS)
    return player_frame(story.document(steps, abridge=_brief), story.title, _summary(story))


def _summary(story: Story) -> str:
    """Return the HTML of a run's iterations, its result and its final picture."""
    sections = list(story.document(steps=()))
    is_drawn = any(isinstance(block, Picture) for each in sections for block in each.blocks)
    sections[0] = replace(sections[0], title=story.title)
    sections[-1] = replace(sections[-1], picture=no_picture if is_drawn else story.final_picture)
    return html_fragment(map(_brief, sections))


def step_html(trace: Trace[Any], index: int) -> str:
    """Return the HTML that Jupyter shows for one step of a trace, with its picture."""
    story = story_of(trace)
    return html_fragment(
        [_brief(replace(story.step(index), picture=lambda: story.pictures(index)[0]))]
    )


def _brief(section: Section) -> Section:
    """Return the section with its long tables and lists cut short, to fit in a notebook."""
    blocks = _elide_middle(section.blocks, MOST_BLOCKS, Paragraph("…"))
    return replace(section, blocks=[part for block in blocks for part in _cut_short(block)])


def _cut_short(block: Block) -> Iterator[Block]:
    """Yield a table or a list of clusters cut short, with a note of its size; or any other block.

    Only what is shown is ever worked out, so the size of the data hardly matters.
    """
    if isinstance(block, Table):
        rows = _elide_middle(block.rows, MOST_ROWS, [Cell("…")] * len(block.header))
        header, *body = (
            _elide_middle(row, MOST_COLUMNS, Cell("…")) for row in (block.header, *rows)
        )
        yield Table(block.caption, header, body)
        if len(block.rows) > MOST_ROWS:
            yield Paragraph(f"{count(len(block.rows), 'row')} in all.")
    elif isinstance(block, Groups):
        yield Groups(block.groups[:MOST_ROWS]).shortened(MOST_NAMES)
        if len(block.groups) > MOST_ROWS:
            yield Paragraph(f"… and {count(len(block.groups) - MOST_ROWS, 'more cluster')}.")
    else:
        yield block


def _elide_middle(items: Sequence[Item], most: int, gap: Item) -> Sequence[Item]:
    """Return at most `most` items: if there are more, the first few, `gap`, and the last few."""
    last = most // 3
    return items if len(items) <= most else [*items[: most - last - 1], gap, *items[-last:]]
