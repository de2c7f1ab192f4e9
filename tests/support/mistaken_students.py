"""Students who work a generated exercise with one mistake throughout.

They share no code with kmtrace. Each takes an exercise's keys and a mistake's id, or None, and
returns its answers by topic. A list holds numbers. Anything else must be given exactly.
"""

from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from fractions import Fraction
from itertools import combinations, product
from math import dist, exp, log, log2, sqrt
from statistics import mean, median

from reference_linkage import reference_linkage


def is_caught(right, wrong):
    """Whether an answer is wrong by more than 0.02, and by more than rounding to two digits."""
    if not (isinstance(right, list) and isinstance(wrong, list)) or len(right) != len(wrong):
        return right != wrong
    pairs = zip(right, wrong, strict=True)
    return any(abs(x - y) > 0.02 and not shortened(x) & shortened(y) for x, y in pairs)


def shortened(x):
    x = Decimal(f"{float(x):.9f}")
    unit = Decimal(10) ** max(-2, x.adjusted() - 1)
    return {(x / unit).quantize(1, way) * unit for way in (ROUND_DOWN, ROUND_HALF_UP)}


def rows_of(table):
    return [tuple(map(Fraction, row if isinstance(row, list) else [row])) for row in table]


def groups(labels):
    return {frozenset(i for i, x in enumerate(labels) if x == label) for label in labels}


def distance(p, q, metric):
    gaps = [abs(x - y) for x, y in zip(p, q, strict=True)]
    return sum(gaps) if metric == "manhattan" else round(dist(p, q), 10)


def metric_of(keys, is_mistaken):
    metric = keys.get("metric", "euclidean")
    return {"euclidean": "manhattan", "manhattan": "euclidean"}[metric] if is_mistaken else metric


def kmeans(keys, mistake=None):
    points, centroids = rows_of(keys["points"]), rows_of(keys["centroids"])
    metric = metric_of(keys, mistake in ("manhattan-distance", "euclidean-distance"))
    is_median = keys.get("centre") == "median" and mistake != "mean-for-centre"
    is_squared = "metric" not in keys and "centre" not in keys
    power = 1 + (is_squared != (mistake in ("distortion-unsquared", "distortion-squared")))
    repairs = keys.get("empty") != "keep" and mistake != "orphan-left-in-place"
    ids = range(len(centroids))[:: -1 if mistake == "tie-to-larger-id" else 1]

    def assign():
        return [min(ids, key=lambda j, p=p: distance(p, centroids[j], metric)) for p in points]

    history, distortions = [], []
    while len(history) < 30 and (len(history) < 2 or history[-1] != history[-2]):
        labels = assign()
        for _ in points:
            if not (repairs and (orphans := sorted(set(ids) - set(labels)))):
                break
            ends = [orphans[0]] * len(points) if mistake == "farthest-from-orphan" else labels
            gaps = [distance(p, centroids[j], metric) for p, j in zip(points, ends, strict=True)]
            far = gaps.index(max(gaps))
            centroids[orphans[0]], labels[far] = points[far], orphans[0]
            labels = labels if mistake == "no-assignment-after-repair" else assign()
        old = list(centroids)
        for j in set(labels):
            members = [p for p, label in zip(points, labels, strict=True) if label == j]
            centroids[j] = tuple(map(median if is_median else mean, zip(*members, strict=True)))
        ends = old if mistake == "distortion-before-update" else centroids
        own = zip(points, labels, strict=True)
        total = sum(distance(p, ends[j], metric_of(keys, False)) ** power for p, j in own)
        distortions.append(
            round(total / (len(points) if mistake == "distortion-averaged" else 1), 7)
        )
        history.append(labels)
    return {
        "first clusters": groups(history[0]),
        "final clusters": groups(history[-1]),
        "final centroids": [x for centroid in sorted(centroids) for x in centroid],
        "distortion": distortions,
        "final distortion": distortions[-1:],
    }


def hierarchy(keys, mistake=None):
    linkage = "weighted" if mistake == "average-ignores-sizes" else keys["linkage"]
    if mistake and mistake.endswith("-linkage"):
        linkage = mistake.removesuffix("-linkage")
    metric = metric_of(keys, mistake == "another-metric") if "points" in keys else None
    merges = reference_linkage(rows_of(keys.get("points") or keys["distances"]), linkage, metric)
    labels = list(range(len(merges) + 1))
    for _, ((a, b), *_) in merges[: len(labels) - keys.get("cut", 1)]:
        labels = [a if label == b else label for label in labels]
    return {
        "merges": tuple(pairs[0] for _, pairs in merges),
        "heights": [height ** (1 + (mistake == "height-squared")) for height, _ in merges],
        "cut": groups(labels),
    }


def dbscan(keys, mistake=None):
    points, metric = rows_of(keys["points"]), metric_of(keys, mistake == "another-metric")
    rows = range(len(points))

    def is_near(a, b):
        gap = distance(points[a], points[b], metric) ** (1 + (mistake == "square-against-radius"))
        return gap < keys["eps"] if mistake == "radius-left-out" else gap <= keys["eps"] + 1e-7

    near = [[b for b in rows if is_near(a, b)] for a in rows]
    core = {
        a for a in rows if len(near[a]) - (mistake == "itself-not-counted") >= keys["min_points"]
    }
    labels = {}
    for seed in rows:
        if seed not in core and mistake == "noise-never-revised":
            labels.setdefault(seed, None)
        if seed in core and seed not in labels:
            labels[seed], queue = seed, [seed]
            for row in queue:
                for other in near[row] if row in core or mistake == "grows-from-border" else ():
                    if other not in labels:
                        labels[other] = seed
                        queue.append(other)
    noise = {row for row in rows if labels.get(row) is None}
    border = set(rows) - core - noise
    clusters = groups([labels.get(row) for row in rows])
    return {"core": core, "border": border, "noise": noise, "clusters": clusters}


def pam(keys, mistake=None):
    points, metric = rows_of(keys["points"]), metric_of(keys, mistake == "another-metric")
    table = [[distance(p, q, metric) for q in points] for p in points]
    power, divisor = (
        1 + (mistake == "cost-squared"),
        len(points) if mistake == "cost-averaged" else 1,
    )

    def cost(chosen):
        return round(sum(min(row[m] for m in chosen) ** power for row in table) / divisor, 8)

    def labels(chosen):
        return [min(range(len(chosen)), key=lambda j, row=row: row[chosen[j]]) for row in table]

    history = [[keys["names"].index(name) for name in keys["start"]]]
    while len(history) < 2 or history[-1] != history[-2]:
        now = history[-1]
        swaps = [
            [*now[:j], x, *now[j + 1 :]]
            for j, x in product(range(len(now)), range(len(points)))
            if x not in now and (mistake != "swap-within-cluster" or labels(now)[x] == j)
        ]
        better = [swap for swap in swaps if cost(swap) < cost(now)] or [now]
        history.append(better[0] if mistake == "first-swap-that-helps" else min(better, key=cost))
    return {
        "clusters": groups(labels(history[0])),
        "cost": [cost(history[0])],
        "swap": set(history[1]),
        "medoids": set(history[-1]),
    }


def gmm(keys, mistake=None):
    """The first M step from the given responsibilities, and the E step after it."""
    xs, n = keys["points"], len(keys["points"])
    weights, means, variances = [], [], []
    for share in zip(*keys["responsibilities"], strict=True):
        size = sum(share)
        total = sum(r * x for r, x in zip(share, xs, strict=True))
        mu = total / (n if mistake == "mean-divided-by-n" else size)
        counted = [1] * n if mistake == "unweighted-variance" else share
        squares = sum(r * (x - mu) ** 2 for r, x in zip(counted, xs, strict=True))
        divisors = {"variance-divided-by-n": n, "unweighted-variance": n}
        divisors["bias-corrected-variance"] = abs(size - 1) or 1e-9
        weights.append(size / (1 if mistake == "weights-not-divided" else n))
        means.append(mu)
        variances.append(squares / divisors.get(mistake, size))

    def term(x, weight, mu, variance):
        powers = {"variance-for-standard-deviation": 2, "standard-deviation-for-variance": 0.5}
        variance **= powers.get(mistake, 1)
        bell = exp(-((x - mu) ** 2) / variance / (1 if mistake == "density-without-half" else 2))
        factor = 1 if mistake == "density-without-factor" else sqrt(6.283185307 * variance)
        return (1 if mistake == "weights-left-out" else weight) * bell / factor

    table = [[term(x, *bell) for bell in zip(weights, means, variances, strict=True)] for x in xs]
    return {
        "weights": weights,
        "means": means,
        "variances": variances,
        "deviations": list(map(sqrt, variances)),
        "responsibilities": [r for row in table for r in divided(row, mistake)],
    }


def divided(row, mistake):
    return row if mistake == "responsibilities-not-divided" else [x / sum(row) for x in row]


def coins(keys, mistake=None):
    heads, tosses, weights, biases = (keys[x] for x in ("points", "tosses", "weights", "biases"))

    def term(h, weight, bias):
        bias = 1 - bias if mistake == "heads-and-tails-exchanged" else bias
        tails = 1 if mistake == "tails-left-out" else (1 - bias) ** (tosses - h)
        return (1 if mistake == "weights-left-out" else weight) * bias**h * tails

    def e_step():
        pairs = list(zip(weights, biases, strict=True))
        return [divided([term(h, *coin) for coin in pairs], mistake) for h in heads]

    def bias(share):
        share = [r > 0.5 for r in share] if mistake == "rows-not-shared" else share
        rows = len(heads) if mistake == "bias-over-all-tosses" else sum(share) or 1e-9
        total = sum(r * h for r, h in zip(share, heads, strict=True))
        return total / rows / (1 if mistake == "bias-is-mean-heads" else tosses)

    first = e_step()
    columns = list(zip(*first, strict=True))
    if "weights" not in keys.get("fixed", ()):
        weights = [sum(c) / (1 if mistake == "weights-not-divided" else len(c)) for c in columns]
    biases = list(map(bias, columns))
    shares = [r for row in first + e_step() for r in row]
    return {"responsibilities": shares, "weights": weights, "biases": biases}


def score(keys, mistake=None):
    xs, labels, classes = keys["points"], keys["labels"], keys["classes"]
    clusters = [[x for x, j in zip(xs, labels, strict=True) if j == label] for label in set(labels)]
    power = 1 + (mistake == "distances-squared")

    def silhouette(x, own):
        a = sum(abs(x - y) ** power for y in own) / (len(own) - (mistake != "a-counts-itself"))
        others = [[abs(x - y) ** power for y in other] for other in clusters if other is not own]
        b = min(map(min if mistake == "b-to-nearest-point" else mean, others))
        b = mean(y for other in others for y in other) if mistake == "b-over-all-others" else b
        top = a - b if mistake == "silhouette-reversed" else b - a
        return top / (b if mistake == "silhouette-over-b" else max(a, b))

    scores = [[silhouette(x, own) for x in own] for own in clusters]
    everyone = [s for own in scores for s in own]
    size = (lambda _: 1) if mistake == "between-ignores-sizes" else len
    answers = {
        "silhouettes": everyone,
        "mean silhouette": [
            mean(map(mean, scores) if mistake == "mean-of-cluster-means" else everyone)
        ],
        "between": [sum(size(own) * (mean(own) - mean(xs)) ** 2 for own in clusters)],
    }

    if mistake == "clusters-and-classes-exchanged":
        labels, classes = classes, labels
    both = list(zip(labels, classes, strict=True))
    pairs = [(p[0] == q[0], p[1] == q[1]) for p, q in combinations(both, 2)]
    tp, fp, fn, tn = counts = tuple(map(pairs.count, product((True, False), repeat=2)))
    indices = [(tp + tn) / len(pairs), tp / (tp + fp + fn)]
    rand, jaccard = indices[:: -1 if mistake == "rand-for-jaccard" else 1]
    purity = entropy = 0
    for label in set(labels):
        own = [kind for j, kind in both if j == label]
        is_equal = mistake == "clusters-weighted-equally"
        weight = 1 / len(set(labels)) if is_equal else len(own) / len(both)
        shares = [own.count(kind) / len(own) for kind in set(own)]
        purity += weight * max(shares)
        entropy -= weight * sum(
            p * (log if mistake == "another-logarithm" else log2)(p) for p in shares
        )
    measures = {"rand": rand, "jaccard": jaccard, "purity": purity, "entropy": entropy}
    return answers | {"pairs": counts} | {name: [x] for name, x in measures.items()}


STUDENTS = {
    student.__name__: student for student in (kmeans, hierarchy, dbscan, pam, gmm, coins, score)
}
