"""Students who work a generated exercise in plain loops, and write their answers in some style.

Each calls `write(key, kind, value)` for every step and goes on from the value that comes back, so a
slip can be planted in any step and is then carried through rightly.
"""

from fractions import Fraction
from itertools import combinations, count
from math import exp, pi, sqrt
from statistics import mean

NAMES = "ABCDEFGHIJKLMNO"


def square(p, c):
    return sum((a - b) ** 2 for a, b in zip(p, c, strict=True))


def kmeans(keys, write):
    points, centroids, last = keys["points"], list(keys["centroids"]), None
    ids = range(len(centroids))
    for iteration in count(1):
        stage, line = f"iteration {iteration}", "clusters"
        for repair in count(1):
            labels = [min(ids, key=lambda j, p=p: square(p, centroids[j])) for p in points]
            labels = write(f"{stage} {line}", "labels", labels)
            if not (orphans := [j for j in ids if j not in labels]):
                break
            gaps = [square(p, centroids[j]) for p, j in zip(points, labels, strict=True)]
            move = write(f"{stage} repair {repair}", "move", (orphans[0], gaps.index(max(gaps))))
            centroids[move[0]], line = points[move[1]], f"clusters after repair {repair}"
        for j in ids:
            members = [p for p, label in zip(points, labels, strict=True) if label == j]
            centre = [mean(map(Fraction, column)) for column in zip(*members, strict=True)]
            centroids[j] = write(f"{stage} centroid c{j}", "point", centre)
        total = sum(square(p, centroids[j]) for p, j in zip(points, labels, strict=True))
        write(f"{stage} distortion", "number", [total])
        write(f"{stage} stop", "stop", labels == last)
        if labels == last:
            return
        last = labels


def hierarchy(keys, write):
    """A cluster is the text of its members' names, in order."""
    names, table = keys["names"], keys["distances"]
    apart = {(a, b): Fraction(table[i][j]) for (i, a), (j, b) in combinations(enumerate(names), 2)}
    clusters = list(names)
    for step in range(1, len(names)):
        a, b = write(f"merge {step}", "merge", (min(sorted(apart), key=apart.get), clusters))[0]
        write(f"merge {step} height", "number", [apart[a, b]])
        new, others, row = "".join(sorted(a + b)), [c for c in clusters if c not in (a, b)], {}
        for c in others:
            x, y = apart[min(a, c), max(a, c)], apart[min(b, c), max(b, c)]
            average = (len(a) * x + len(b) * y) / len(new)
            row[c] = {"single": min(x, y), "complete": max(x, y), "average": average}[
                keys["linkage"]
            ]
        row = write(f"merge {step} distances", "row", row) if others else {}
        apart = {pair: x for pair, x in apart.items() if not {a, b} & set(pair)}
        apart |= {(min(new, c), max(new, c)): x for c, x in row.items()}
        clusters = sorted([*others, new])


def gmm(keys, write):
    xs, shares = (
        keys["points"],
        [[Fraction(str(r)) for r in row] for row in keys["responsibilities"]],
    )
    for iteration in range(1, keys["max_iter"] + 1):
        stage, columns, bells = f"iteration {iteration}", list(zip(*shares, strict=True)), []
        weights = write(f"{stage} weights", "shares", [sum(c) / len(xs) for c in columns])
        for j, column in enumerate(columns, 1):
            pairs = list(zip(column, xs, strict=True))
            middle = sum(r * x for r, x in pairs) / sum(column)
            (mu,) = write(f"{stage} mean c{j}", "number", [middle])
            sigma = sqrt(sum(r * (x - mu) ** 2 for r, x in pairs) / sum(column))
            (sigma,) = write(f"{stage} standard deviation c{j}", "spread", [sigma])
            bells.append((weights[j - 1], mu, sigma))
        shares = []
        for i, x in enumerate(xs, 1):
            row = [w * exp(-(((x - m) / s) ** 2) / 2) / s / sqrt(2 * pi) for w, m, s in bells]
            row = [term / sum(row) for term in row]
            shares.append(write(f"{stage} responsibilities p{i}", "shares", row))


STUDENTS = {"kmeans": kmeans, "hierarchy": hierarchy, "gmm": gmm}


def groups(labels):
    ids = range(max(2, max(labels) + 1))
    return [[NAMES[i] for i, label in enumerate(labels) if label == j] for j in ids]


def decimal(x):
    return f"{float(x):.5f}"


def exact(x):
    is_simple = isinstance(x, Fraction | int) and x.denominator < 1000
    return str(x) if is_simple else decimal(x)


def mixed(x):
    if "/" in exact(x) and x > 1:
        return f"{int(x)}½" if x % 1 == 0.5 else f"{int(x)} {x % 1}"
    return exact(x)


def braced(members):
    return "{" + ", ".join(members) + "}"


PLAIN = {
    "labels": lambda labels: " ".join(map(braced, groups(labels))),
    "move": lambda move: f"c{move[0]} to {NAMES[move[1]]}",
    "point": lambda xs: f"({', '.join(map(exact, xs))})",
    "number": lambda xs: exact(xs[0]),
    "stop": lambda stops: "yes" if stops else "no",
    "merge": lambda merge: " ".join(map(braced, merge[0])),
    "row": lambda row: ", ".join(map(exact, row.values())),
    "shares": lambda xs: ", ".join(map(exact, xs)),
    "spread": lambda xs: decimal(xs[0]),
}
LABELLED = {
    "labels": lambda labels: ", ".join(f"{NAMES[i]}->c{j}" for i, j in enumerate(labels)),
    "move": lambda move: f"c{move[0]} -> {NAMES[move[1]]}",
    "point": lambda xs: f"y = {decimal(xs[1])}, x = {decimal(xs[0])}",
    "number": lambda xs: f"D = {exact(xs[0])} ≈ {decimal(xs[0])}",
    "stop": lambda stops: "converged" if stops else "not converged",
    "merge": lambda merge: " + ".join(merge[0]),
    "row": lambda row: ", ".join(f"{c}: {decimal(x)}" for c, x in reversed(row.items())),
    "shares": lambda xs: ", ".join(f"π{j} = {decimal(x)}" for j, x in enumerate(xs, 1)),
    "spread": lambda xs: f"σ = {decimal(xs[0])}, σ² = {decimal(xs[0] ** 2)}",
}
EVERYDAY = {
    "labels": lambda labels: "; ".join(
        f"Cluster {j}: {' '.join(members) or '{}'}" for j, members in enumerate(groups(labels))
    ),
    "move": lambda move: f"c{move[0]} moves onto {NAMES[move[1]]}.",
    "point": lambda xs: f"it moves to [{', '.join(map(mixed, xs))}]",
    "number": lambda xs: f"{mixed(xs[0])} km",
    "stop": lambda stops: "Yes, nothing changed." if stops else "No, labels changed",
    "merge": lambda merge: " and ".join(f"({','.join(side)})" for side in merge[0]),
    "row": lambda row: "; ".join(f"{decimal(x).replace('.', ',')} to {c}" for c, x in row.items()),
    "shares": lambda xs: " and ".join(f"{float(x):.3%}" for x in xs),
    "spread": lambda xs: f"variance = {decimal(xs[0] ** 2)}",
}
STYLES = {"plain": PLAIN, "labelled": LABELLED, "everyday": EVERYDAY}


def sheet_of(keys, style=PLAIN, change=lambda key, kind, value: value):
    """The answers by their keys. In everyday style, one that has not changed is 'same'."""
    sheet, latest = {}, {}

    def write(key, kind, value):
        value, name = change(key, kind, value), key.split(maxsplit=2)[2:]
        is_same = style is EVERYDAY and keys["kind"] == "kmeans" and kind not in ("stop", "move")
        sheet[key] = "same" if is_same and latest.get(str(name)) == value else style[kind](value)
        latest[str(name) if "after" not in key else str(["clusters"])] = value
        return value

    STUDENTS[keys["kind"]](keys, write)
    return sheet


def slipped(kind, value, draw):
    """The value with one thing wrong in it."""
    match kind:
        case "labels":
            i = draw.choice([i for i, label in enumerate(value) if value.count(label) > 1])
            ids = range(max(2, max(value) + 1))
            return [*value[:i], draw.choice([j for j in ids if j != value[i]]), *value[i + 1 :]]
        case "move":
            return value[0], (value[1] + draw.randint(1, 4)) % 6
        case "stop":
            return not value
        case "merge":
            return draw.choice([p for p in combinations(value[1], 2) if p != value[0]]), value[1]
        case "row":
            other = draw.choice(list(value))
            return value | {other: value[other] + draw.choice([Fraction(-3, 4), 1, 3])}
        case "shares":
            by = Fraction(1, 10) if value[0] < value[1] else Fraction(-1, 10)
            return [value[0] + by, value[1] - by, *value[2:]]
    i = draw.randrange(len(value))
    return [*value[:i], value[i] + draw.choice([Fraction(-3, 4), 1, 3]), *value[i + 1 :]]
