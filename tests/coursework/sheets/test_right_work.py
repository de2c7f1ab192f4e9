"""Right work is never marked wrong. The students here are plain loops that round as they go."""

from fractions import Fraction
from itertools import combinations, count
from math import dist, exp, pi, sqrt
from statistics import mean

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sweeps import sweep

from kmtrace.coursework import parse_exercise
from kmtrace.coursework.sheets.marker import mark_sheet

POINT = st.lists(st.integers(-5, 5), min_size=2, max_size=2)
POINTS = st.lists(POINT, min_size=3, max_size=6, unique_by=tuple)
CHOICES = st.randoms(use_true_random=False)
PLACES = st.integers(3, 6)


def assert_full_marks(sheet, **keys):
    text = "\n".join(f"{key} = {value!r}" for key, value in keys.items())
    marked = mark_sheet(parse_exercise(text, "test").parts[0], sheet)
    assert {m.question.key: m.mark.status for m in marked} == dict.fromkeys(sheet, "right")


def braced(groups, random):
    return " ".join(
        "{" + ", ".join(f"p{i}" for i in random.sample(g, len(g))) + "}" for g in groups
    )


def decimals(values, places):
    return ", ".join(f"{float(value):.{places}f}" for value in values)


def square(p, c):
    return sum((a - b) ** 2 for a, b in zip(p, c, strict=True))


def any_least(random, options, size):
    least = min(map(size, options))
    return random.choice([option for option in options if size(option) == least])


@settings(max_examples=sweep(50))
@given(POINTS, st.lists(POINT, min_size=2, max_size=3), CHOICES, PLACES)
def test_k_means_with_any_choice_in_a_tie(points, start, random, places):
    sheet, centroids, last, ids = {}, list(start), None, range(len(start))
    for iteration in count(1):
        key, line = f"iteration {iteration}", "clusters"
        for repair in count(1):
            labels = [
                any_least(random, ids, lambda j, p=p: square(p, centroids[j])) for p in points
            ]
            groups = [[i for i, label in enumerate(labels) if label == j] for j in ids]
            sheet[f"{key} {line}"] = braced(groups, random)
            gaps = [square(p, centroids[j]) for p, j in zip(points, labels, strict=True)]
            if all(groups):
                break
            far = random.choice([i for i, gap in enumerate(gaps) if gap == max(gaps)])
            centroids[groups.index([])] = points[far]
            sheet[f"{key} repair {repair}"] = f"c{groups.index([])} -> p{far}"
            line = f"clusters after repair {repair}"
        for j, group in enumerate(groups):
            centroids[j] = [mean(Fraction(points[i][d]) for i in group) for d in (0, 1)]
            forms = [decimals(centroids[j], places), "({}, {})".format(*centroids[j])]
            sheet[f"{key} centroid c{j}"] = random.choice(forms)
        distortion = sum(square(p, centroids[j]) for p, j in zip(points, labels, strict=True))
        sheet[f"{key} distortion"] = random.choice(
            [str(distortion), decimals([distortion], places)]
        )
        sheet[f"{key} stop"] = "yes" if labels == last else "no"
        if labels == last:
            break
        last = labels
    assert_full_marks(sheet, kind="kmeans", points=points, centroids=start)


@pytest.mark.parametrize("linkage", ["single", "complete", "average"])
@settings(max_examples=sweep(20))
@given(POINTS, CHOICES, PLACES)
def test_linkages_with_any_choice_in_a_tie(linkage, points, random, places):
    def apart(pair):
        combine = {"single": min, "complete": max, "average": mean}[linkage]
        return round(combine(dist(points[i], points[j]) for i in pair[0] for j in pair[1]), 11)

    sheet, clusters = {}, [[i] for i in range(len(points))]
    for step in range(1, len(points)):
        pair = any_least(random, list(combinations(clusters, 2)), apart)
        sheet[f"merge {step}"] = braced(random.sample(pair, 2), random)
        sheet[f"merge {step} height"] = decimals([apart(pair)], places)
        new, others = pair[0] + pair[1], [cluster for cluster in clusters if cluster not in pair]
        if others := sorted(others, key=min):
            sheet[f"merge {step} distances"] = decimals([apart((new, c)) for c in others], places)
        clusters = [*others, new]
    assert_full_marks(sheet, kind="hierarchy", points=points, linkage=linkage)


@pytest.mark.parametrize("carries", [False, True])
@settings(max_examples=sweep(20))
@given(
    st.lists(st.integers(0, 20), min_size=4, max_size=5, unique=True),
    CHOICES,
    PLACES,
)
def test_em_whether_or_not_rounded_values_are_carried_on(carries, xs, random, places):
    sheet, first = {}, [random.randint(1, 9) for _ in xs]
    start = shares = [[tenths / 10, (10 - tenths) / 10] for tenths in first]

    def written(line, values):
        sheet[f"iteration {iteration} {line}"] = decimals(values, places)
        return [round(value, places) if carries else value for value in values]

    for iteration in (1, 2):  # noqa: B007
        columns, bells = list(zip(*shares, strict=True)), []
        weights = written("weights", [sum(column) / len(xs) for column in columns])
        for j, column in enumerate(columns):
            pairs = list(zip(column, xs, strict=True))
            (mu,) = written(f"mean c{j}", [sum(r * x for r, x in pairs) / sum(column)])
            variance = sum(r * (x - mu) ** 2 for r, x in pairs) / sum(column)
            assume(variance > 0.1)
            bells.append((weights[j], mu, *written(f"standard deviation c{j}", [sqrt(variance)])))
        rows = [
            [w * exp(-(((x - m) / s) ** 2) / 2) / s / sqrt(2 * pi) for w, m, s in bells] for x in xs
        ]
        shares = [
            written(f"responsibilities p{i}", [t / sum(r) for t in r]) for i, r in enumerate(rows)
        ]
    assert_full_marks(sheet, kind="gmm", points=xs, responsibilities=start, max_iter=2)
