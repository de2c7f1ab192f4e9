"""HW1's k-means in plain Python and exact fractions. It shares no code with kmtrace."""

from fractions import Fraction


def variances(points):
    columns = list(zip(*points, strict=True))
    means = [sum(column) / len(points) for column in columns]
    return [sum((x - m) ** 2 for x in c) / len(c) for c, m in zip(columns, means, strict=True)]


def reference_kmeans(points, centroids, threshold=None, standardize=False):
    """Every event of the run. Without a threshold it ends when no label changes.

    With `standardize`, distances are those of the z-scores; centroids stay in the data's units.
    """
    scales = variances(points) if standardize else [1] * len(points[0])

    def squared(a, b):
        return sum((x - y) ** 2 / (s or 1) for x, y, s in zip(a, b, scales, strict=True))

    centroids, events, history = list(centroids), [], []
    while True:
        while True:
            table = [[squared(p, c) for c in centroids] for p in points]
            nearest = [[j for j, d in enumerate(row) if d == min(row)] for row in table]
            labels = [tied[0] for tied in nearest]
            ties = [(i, tuple(tied)) for i, tied in enumerate(nearest) if len(tied) > 1]
            events.append(("assign", labels, ties))
            orphans = [j for j in range(len(centroids)) if j not in labels]
            if not orphans:
                break
            own = [min(row) for row in table]
            farthest = [i for i, d in enumerate(own) if d == max(own)]
            centroids[orphans[0]] = points[farthest[0]]
            events.append(("orphan", orphans[0], farthest))

        for j in range(len(centroids)):
            members = [p for p, label in zip(points, labels, strict=True) if label == j]
            centroids[j] = [Fraction(sum(xs), len(members)) for xs in zip(*members, strict=True)]
        distortion = sum(squared(p, centroids[j]) for p, j in zip(points, labels, strict=True))
        events.append(("update", [[float(x) for x in c] for c in centroids], float(distortion)))

        if history:
            old_labels, old = history[-1]
            if threshold is None:
                if labels == old_labels:
                    return events
            elif distortion == old or abs(distortion - old) / old < threshold:
                return events
        history.append((labels, distortion))
