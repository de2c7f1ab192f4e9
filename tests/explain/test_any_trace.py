"""Every step of any trace can be told and drawn."""

import random
import re

import pytest
from sweeps import sweep

import kmtrace
from kmtrace.explain.document import Section
from kmtrace.explain.story import Notation
from kmtrace.methods.hierarchy.linkages import LINKAGES
from kmtrace.methods.registry import story_of
from kmtrace.render.terminal import document_lines


def odd_trace(kind, draw):
    """Few values make equal points, constant columns, ties and collapses."""
    unit, origin = draw.choice([(1, 0), (0.1, 0), (1e-60, 0), (1e60, 0), (1, 1e9), (1 / 3, 0)])
    d = draw.choice([1, 2, 3, 10])
    points = [
        [origin + unit * draw.randint(0, 2) for _ in range(d)] for _ in range(draw.randint(2, 6))
    ]
    k = draw.randint(1, min(3, len(set(map(tuple, points)))))
    if kind == "kmeans":
        return kmtrace.trace_kmeans(
            points,
            k=k,
            init="first",
            standardize=draw.random() < 0.3,
            threshold=draw.choice([None, 0, 0.1]),
        )
    if kind == "hierarchy":
        return kmtrace.trace_hierarchy(
            points, draw.choice(list(LINKAGES)), standardize=draw.random() < 0.3
        )
    start = draw.choice(
        [
            {"k": k},
            {"means": points[:k], "variances": unit**2},
            {"responsibilities": [[1, 0]] * len(points)},
        ]
    )
    covariance, floor = draw.choice(["full", "diag", "spherical"]), draw.choice([0, unit**2 / 10])
    return kmtrace.trace_gmm(
        points, **start, covariance=covariance, variance_floor=floor, max_iter=2
    )


@pytest.mark.parametrize("kind", ["kmeans", "hierarchy", "gmm"])
def test_no_step_fails_or_shows_a_nan(kind):
    for seed in range(sweep(60)):
        draw = random.Random(seed)
        story = story_of(odd_trace(kind, draw), Notation(seed % 2 == 0, seed % 3 > 0))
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
