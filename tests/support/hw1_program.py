"""HW1 as a student would write it, in plain loops. It shares no code with kmtrace.

    python hw1_program.py BUG,BUG DATA CENTROIDS THRESHOLD FLAG

Each bug is switched on by the name that kmtrace should give it; "none" is the right program.
"""

import math
import sys
from operator import mul, sub


def square(p, c):
    gaps = list(map(sub, p, c))
    return sum(map(mul, gaps, gaps))


def distance(p, c, bugs):
    if "manhattan-distance" in bugs:
        return sum(abs(a - b) for a, b in zip(p, c, strict=True))
    d = math.dist(p, c)
    return float(round(d)) if "rounded-distances" in bugs and d == d else d


def assign(points, centroids, bugs):
    labels = []
    for p in points:
        best, least = 0, math.inf
        for j, c in enumerate(centroids):
            d = distance(p, c, bugs)
            if d < least or (d == least and "tie-to-larger-id" in bugs):
                best, least = j, d
        labels.append(best)
    return labels


def repair(points, centroids, labels, bugs):
    if bugs & {"orphan-becomes-nan", "orphan-left-in-place", "orphan-sent-to-origin"}:
        return labels
    for _ in range(100):
        if not (empty := [j for j in range(len(centroids)) if j not in labels]):
            return labels
        orphan = empty[-1] if "last-orphan-first" in bugs else empty[0]
        far, most = 0, -1
        for i, p in enumerate(points):
            d = square(p, centroids[orphan if "farthest-from-orphan" in bugs else labels[i]])
            if d > most or (d == most and "farthest-tie-to-larger-id" in bugs):
                far, most = i, d
        shares = bugs & {"orphan-shares-array", "orphan-shares-array-summed"}
        if "orphan-relabelled-not-moved" not in bugs:
            centroids[orphan] = points[far] if shares else list(points[far])
        if "no-assignment-after-repair" in bugs:
            labels[far] = orphan
        else:
            labels = assign(points, centroids, bugs)
        if "orphan-repaired-once" in bugs:
            return labels
    raise TimeoutError("this would never end")


def update(points, centroids, labels, bugs):
    for j, c in enumerate(centroids):
        members = [p for p, label in zip(points, labels, strict=True) if label == j]
        if not members:
            if "orphan-left-in-place" not in bugs:
                c[:] = [0.0 if "orphan-sent-to-origin" in bugs else math.nan] * len(c)
        elif "orphan-shares-array-summed" in bugs:
            c[:] = [0.0] * len(c)
            for p in members:
                c[:] = [a + b for a, b in zip(c, p, strict=True)]
            c[:] = [a / len(members) for a in c]
        else:
            mean = [sum(column) / len(members) for column in zip(*members, strict=True)]
            c[:] = [float(int(a)) for a in mean] if "integer-means" in bugs else mean


def distortion(points, centroids, labels, bugs):
    if "distortion-after-reassigning" in bugs:
        labels = assign(points, centroids, bugs)
    terms = [square(p, centroids[j]) for p, j in zip(points, labels, strict=True)]
    total = sum(map(math.sqrt, terms) if "distortion-unsquared" in bugs else terms)
    total *= 3 if "made-up" in bugs else 1
    return total / len(points) if "distortion-averaged" in bugs else total


def done(before, now, threshold, bugs):
    if before == now or "threshold-ignored" in bugs:
        return before == now
    change = now - before
    if "absolute-threshold" not in bugs:
        change /= (now if "change-over-new-distortion" in bugs else before) or 1e-300
    return (change if "signed-change" in bugs else abs(change)) < threshold


def outputs(points, centroids, threshold, bugs=frozenset()):
    """The text for each flag."""
    points, centroids = ([list(map(float, row)) for row in t] for t in (points, centroids))
    history = [1.0] * (made_up := "previous-distortion-starts-at-one" in bugs)
    while len(history) < 2 or not done(*history[-2:], threshold, bugs):
        labels = repair(points, centroids, assign(points, centroids, bugs), bugs)
        old = [list(c) for c in centroids]
        update(points, centroids, labels, bugs)
        measured = old if "distortion-before-update" in bugs else centroids
        history.append(distortion(points, measured, labels, bugs))
    if "extra-assignment" in bugs:
        labels = assign(points, centroids, bugs)
    if "last-distortion-missing" in bugs:
        history.pop()
    return {
        1: "".join(",".join(f"{a:.3f}" for a in c) + "\n" for c in centroids),
        2: "".join(f"{j + ('labels-from-one' in bugs)}\n" for j in labels),
        3: "".join(f"{d:.3f}\n" for d in history[made_up:]),
    }


def read(path):
    with open(path) as file:  # noqa: PTH123
        return [line.split(",") for line in file]


if __name__ == "__main__":
    bugs, data, start, threshold, flag = sys.argv[1:]
    texts = outputs(read(data), read(start), float(threshold), set(bugs.split(",")))
    print(texts[int(flag)], end="")
