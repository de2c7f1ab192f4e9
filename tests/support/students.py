"""Students who work a generated exercise in plain loops, and write their answers in some style.

Each calls `write(key, kind, value)` for every step and goes on from the value that comes back, so a
slip can be planted in any step and is then carried through rightly.
"""

from collections import Counter
from fractions import Fraction
from itertools import combinations, count, product
from math import exp, log2, pi, sqrt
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


def coins(keys, write):
    heads, tosses = keys["points"], keys["tosses"]
    weights, biases = keys["weights"], keys["biases"]
    for iteration in range(keys["max_iter"] + 1):
        stage, shares = f"iteration {iteration}", []
        for i, h in enumerate(heads, 1):
            row = [w * b**h * (1 - b) ** (tosses - h) for w, b in zip(weights, biases, strict=True)]
            row = [term / sum(row) for term in row]
            shares.append(write(f"{stage} responsibilities p{i}", "shares", row))
        if iteration < keys["max_iter"]:
            stage, columns, biases = (
                f"iteration {iteration + 1}",
                list(zip(*shares, strict=True)),
                [],
            )
            weights = write(f"{stage} weights", "shares", [sum(c) / len(heads) for c in columns])
            for j, column in enumerate(columns, 1):
                expected = sum(r * h for r, h in zip(column, heads, strict=True))
                biases += write(f"{stage} bias c{j}", "chance", [expected / sum(column) / tosses])


def dbscan(keys, write):
    """A set of points is written as (its rows, the rows that a slip may add or drop)."""
    points, rows = keys["points"], set(range(len(keys["points"])))
    near = {}
    for i in sorted(rows):
        found = {j for j in rows if square(points[i], points[j]) <= keys["eps"] ** 2}
        near[i], _ = write(f"neighbours p{i}", "set", (found, rows - {i}))
    core, _ = write("core", "set", ({i for i in rows if len(near[i]) >= keys["min_points"]}, rows))
    clusters, taken = [], set()
    for first in sorted(core):
        cluster, waiting = set(), {first} - taken
        while waiting:
            cluster |= waiting
            waiting = {j for i in waiting & core for j in near[i]} - cluster - taken
        taken |= cluster
        clusters += [cluster] if cluster else []
    write("border", "set", (taken - core, rows - core))
    write("noise", "set", (rows - taken, rows - core))
    write("clusters", "sets", clusters)


def pam(keys, write):
    points, medoids = keys["points"], [NAMES.index(name) for name in keys["start"]]
    rows, ids = range(len(points)), range(len(medoids))

    def apart(a, b):
        return sum(abs(x - y) for x, y in zip(points[a], points[b], strict=True))

    def cost(chosen):
        return sum(min(apart(i, m) for m in chosen) for i in rows)

    for iteration in count(1):
        stage = f"iteration {iteration}"
        labels = [min(ids, key=lambda j, i=i: apart(i, medoids[j])) for i in rows]
        labels = write(f"{stage} clusters", "labels", labels)
        write(f"{stage} cost", "number", [sum(apart(i, medoids[labels[i]]) for i in rows)])
        swaps = [(old, new) for old in medoids for new in rows if new not in medoids]
        after = {(a, b): [b if m == a else m for m in medoids] for a, b in swaps} | {(): medoids}
        best = min([(), *swaps], key=lambda swap: cost(after[swap]))
        if not (swap := write(f"{stage} swap", "swap", (best, swaps))[0]):
            return
        medoids = after[swap]


def measures(keys, write):
    xs, labels, classes = list(map(Fraction, keys["points"])), keys["labels"], keys["classes"]
    rows = range(len(xs))
    clusters = [[i for i in rows if labels[i] == j] for j in sorted(set(labels))]

    def put(key, kind, value):
        return write(key, kind, [value])[0]

    def bits(items):
        return -sum(n / len(items) * log2(n / len(items)) for n in Counter(items).values())

    silhouettes = []
    for i in rows:
        gaps = [mean(abs(xs[i] - xs[j]) for j in c if j != i) for c in clusters]
        a = put(f"point {i} a", "number", gaps.pop(labels[i]))
        b = put(f"point {i} b", "number", min(gaps))
        silhouettes.append(put(f"point {i} silhouette", "chance", (b - a) / max(a, b)))
    put("mean silhouette", "chance", mean(silhouettes))
    centres = [mean(xs[i] for i in cluster) for cluster in clusters]
    put("within", "number", sum((xs[i] - centres[labels[i]]) ** 2 for i in rows))
    put("between", "number", sum((centres[labels[i]] - mean(xs)) ** 2 for i in rows))
    kinds = [(labels[i] != labels[j], classes[i] != classes[j]) for i, j in combinations(rows, 2)]
    counts = [Fraction(kinds.count(kind)) for kind in product((False, True), repeat=2)]
    tp, fp, fn, tn = counts = write("pairs", "counts", counts)
    by_chance = (tp + fp) * (tp + fn) / sum(counts)
    put("rand", "chance", (tp + tn) / sum(counts))
    put("adjusted rand", "chance", (tp - by_chance) / (tp + (fp + fn) / 2 - by_chance))
    put("jaccard", "chance", tp / (tp + fp + fn))
    put("f1", "chance", 2 * tp / (2 * tp + fp + fn))
    inside = [[classes[i] for i in cluster] for cluster in clusters]
    put("purity", "chance", Fraction(sum(max(Counter(x).values()) for x in inside), len(xs)))
    entropy = sum(len(x) * bits(x) for x in inside) / len(xs)
    put("entropy", "chance", entropy)
    put("nmi", "chance", 2 * (bits(classes) - entropy) / (bits(classes) + bits(labels)))


STUDENTS = {"kmeans": kmeans, "hierarchy": hierarchy, "gmm": gmm, "coins": coins}
STUDENTS |= {"dbscan": dbscan, "pam": pam, "score": measures}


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


def named(rows):
    return [NAMES[i] for i in sorted(rows)]


PLAIN = {
    "set": lambda x: braced(named(x[0])) if x[0] else "none",
    "sets": lambda sets: " ".join(braced(named(rows)) for rows in sets) or "none",
    "swap": lambda x: f"{NAMES[x[0][1]]} for {NAMES[x[0][0]]}" if x[0] else "none",
    "counts": lambda xs: ", ".join(map(str, xs)),
    "chance": lambda xs: exact(xs[0]),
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
    "set": lambda x: " ".join(named(x[0])) or "∅",
    "sets": lambda sets: "\n".join(f"C{j} = {braced(named(x))}" for j, x in enumerate(sets, 1)),
    "swap": lambda x: f"{NAMES[x[0][0]]} -> {NAMES[x[0][1]]}" if x[0] else "no swap",
    "counts": lambda xs: "TN = {3}, TP = {0}, FP = {1}, FN = {2}".format(*xs),
    "chance": lambda xs: f"{exact(xs[0])} ≈ {decimal(xs[0])}",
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
    "set": lambda x: (" and ".join(named(x[0])) or "none") + " (I measured each one)",
    "sets": lambda sets: "; ".join(", ".join(named(rows)) for rows in sets),
    "swap": lambda x: (
        "replace {} with {}".format(*(NAMES[i] for i in x[0])) if x[0] else "None, so stop."
    ),
    "counts": lambda xs: "TP: {}\nFP: {}\nFN: {}\nTN: {}".format(*xs),
    "chance": lambda xs: f"about {decimal(xs[0]).replace('.', ',')}",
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
        case "set":
            return value[0] ^ {draw.choice(sorted(value[1]))}, value[1]
        case "sets":
            return [value[0] - {draw.choice(sorted(value[0]))}, *value[1:]]
        case "swap":
            return draw.choice([swap for swap in value[1] if swap != value[0]]), value[1]
        case "stop":
            return not value
        case "merge":
            return draw.choice([p for p in combinations(value[1], 2) if p != value[0]]), value[1]
        case "row":
            other = draw.choice(list(value))
            return value | {other: value[other] + draw.choice([Fraction(-3, 4), 1, 3])}
    return slipped_numbers(kind, value, draw)


def slipped_numbers(kind, value, draw):
    match kind:
        case "chance":
            return [value[0] + Fraction(1 if value[0] < 0.5 else -1, 5)]
        case "counts":
            return [value[0] + 1, *value[1:]]
        case "shares":
            by = Fraction(1, 10) if value[0] < value[1] else Fraction(-1, 10)
            return [value[0] + by, value[1] - by, *value[2:]]
    i = draw.randrange(len(value))
    return [*value[:i], value[i] + draw.choice([Fraction(-3, 4), 1, 3]), *value[i + 1 :]]
