"""Every step of any trace can be told and drawn."""

import random
import re
from itertools import product

import pytest
from sweeps import sweep

import kmtrace
from kmtrace.explain.document import Section
from kmtrace.explain.story import Notation
from kmtrace.methods.hierarchy.linkages import LINKAGES
from kmtrace.methods.registry import story_of
from kmtrace.render.terminal import document_lines


def odd_trace(kind, seed):
    """Few values make equal points, constant columns, ties and collapses."""
    draw = random.Random(seed)

    def in_turn(choices):
        return choices[seed % len(choices)]

    unit, origin = in_turn([(1, 0), (0.1, 0), (1e-60, 0), (1e60, 0), (1, 1e9), (1 / 3, 0)])
    d, standardize = in_turn([1, 2, 3, 10]), in_turn([False, True, False, False, True])
    points = [
        [origin + unit * draw.randint(0, 2) for _ in range(d)] for _ in range(draw.randint(2, 6))
    ]
    k = draw.randint(1, min(3, len(set(map(tuple, points)))))
    if kind == "kmeans":
        return kmtrace.trace_kmeans(
            points,
            k=k,
            init="first",
            standardize=standardize,
            threshold=in_turn([None, 0, 0.1]),
        )
    if kind == "hierarchy":
        return kmtrace.trace_hierarchy(points, in_turn(list(LINKAGES)), standardize=standardize)
    starts = [
        {"k": k},
        {"means": points[:k], "variances": unit**2},
        {"responsibilities": [[1, 0]] * len(points)},
    ]
    start, covariance = in_turn(list(product(starts, ["full", "diag", "spherical"])))
    floor = in_turn([0, unit**2 / 10])
    return kmtrace.trace_gmm(
        points, **start, covariance=covariance, variance_floor=floor, max_iter=2
    )


@pytest.mark.parametrize("kind", ["kmeans", "hierarchy", "gmm"])
def test_no_step_fails_or_shows_a_nan(kind):
    for seed in range(sweep(60, short=9)):  # nine reach each start with each covariance
        story = story_of(odd_trace(kind, seed), Notation(seed % 2 == 0, seed % 3 > 0))
        sections = list(story.document(range(len(story))))
        for index in range(len(story)):
            table = story.table(index)
            workings = [block for cell in table.rows[0] if cell.working for block in cell.working()]
            panels = [table, story.groups(index), story.picture(index), story.objective(index)]
            sections.append(
                Section("", story.locate(index, 0).sentence, [*filter(None, panels), *workings])
            )
        text = "\n".join(map(str, document_lines(sections, 80)))
        assert not re.search(r"\b(nan|NaN|inf|Infinity|None)\b", text), seed
