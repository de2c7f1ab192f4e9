"""Two outcomes of the same problem, side by side."""

import numpy as np

from kmtrace.engine.frozen import Ints
from kmtrace.explain.document import Block, Paragraph, Section, Table, cells
from kmtrace.explain.story import Story
from kmtrace.words import count, listing, quote_if_comma


def comparison(before: Story, after: Story) -> Section:
    """Return a section that compares the results of an original run and a what-if run."""
    old_result, new_result = before.result(), after.result()
    assert old_result and new_result
    (old_facts, old), (new_facts, new) = old_result, new_result
    for facts, labels in ((old_facts, old), (new_facts, new)):
        facts["sizes"] = listing(
            sorted(np.bincount(labels[labels >= 0]).tolist(), reverse=True), most=6
        )
    rows = [cells(key, str(old_facts[key]), str(new_facts[key])) for key in old_facts]
    moved = [quote_if_comma(after.names[row]) for row in _moved_rows(old, new)]
    summary = "Both end in the same clusters."
    if moved:
        summary = f"The clusters differ in {count(len(moved), 'point')}: {listing(moved)}."
    blocks: list[Block] = [Table("", cells("", "before", "what if"), rows)]
    for caption, story in (("Before:", before), ("What if:", after)):
        if picture := story.final_picture():
            blocks += [Paragraph(caption), picture]
    return Section("Comparison", summary, blocks)


def _moved_rows(old: Ints, new: Ints) -> list[int]:
    """Return the rows that changed cluster between two labellings, however those are numbered.

    Old and new clusters are paired off greedily, those that share the most points first.
    """
    pairs, shared = np.unique(np.column_stack([old, new]), axis=0, return_counts=True)
    partner: dict[int, int] = {}
    for one, other in pairs[np.argsort(-shared, kind="stable")].tolist():
        if one not in partner and other not in partner.values():
            partner[one] = other
    return [
        row
        for row, (a, b) in enumerate(zip(old.tolist(), new.tolist(), strict=True))
        if partner.get(a) != b
    ]
