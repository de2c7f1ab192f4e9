"""Right programs in students' styles. The tests plant mistakes by changing their text."""

KMEANS_FUNCTION = """
import numpy as np
import matplotlib.pyplot as plt


def distances(X, centroids):
    return np.sqrt(((X[:, None] - centroids) ** 2).sum(axis=2))


def kmeans(X, k, max_iter=100):
    centroids = X[np.random.choice(len(X), k, replace=False)].astype(float)
    for _ in range(max_iter):
        labels = distances(X, centroids).argmin(axis=1)
        old = centroids.copy()
        for j in range(k):
            centroids[j] = X[labels == j].mean(axis=0)
        if np.allclose(old, centroids):
            break
    fig, (left, right) = plt.subplots(1, 2)
    plt.show()
    return centroids, labels


data = np.loadtxt("missing.csv")
open("ran-the-top-level", "w")
print(kmeans(data, int(input("k? "))))
"""

KMEANS_LISTS = """
import math
import random


def nearest(point, centres):
    best, least = 0, math.inf
    for j, centre in enumerate(centres):
        d = math.sqrt(sum((a - b) ** 2 for a, b in zip(point, centre)))
        if d < least:
            best, least = j, d
    return best


def cluster(points, n):
    centres = [list(p) for p in random.sample(points, n)]
    groups = {j + 1: [] for j in range(n)}
    while True:
        groups = {j + 1: [] for j in range(n)}  # afresh
        for point in points:
            groups[nearest(point, centres) + 1].append(point)
        new = [[sum(c) / len(group) for c in zip(*group)] for group in groups.values()]
        if math.dist(sum(new, []), sum(centres, [])) < 0.01:
            return {tuple(c): group for c, group in zip(centres, groups.values())}
        centres = new
"""

KMEANS_CLASS = """
import numpy as np


class KMeans:
    def __init__(self, n_clusters=8, iterations=20):
        self.k, self.iterations = n_clusters, iterations

    def fit(self, data):
        self.centers = data[: self.k] * 1.0
        self.labels = self.predict(data)
        for _ in range(self.iterations):
            self.labels = self.predict(data)  # again
            self.centers = self.means(data)
        self.inertia = sum(min(((x - self.centers) ** 2).sum(axis=1)) for x in data)
        return self

    def predict(self, data):
        return np.array([((x - self.centers) ** 2).sum(axis=1).argmin() for x in data])

    def means(self, data):
        return np.array([data[self.labels == j].mean(axis=0) for j in range(self.k)])
"""

KMEANS_FRAME = """
import numpy as np
import pandas as pd


def k_means(df, k):
    centroids = df[["x", "y"]].sample(k).to_numpy(float)
    for step in range(10):
        table = [np.hypot(df["x"] - x, df["y"] - y) for x, y in centroids]
        df["cluster"] = np.argmin(table, axis=0)
        centroids = df.groupby("cluster")[["x", "y"]].mean().to_numpy()
    return df
"""

KMEANS_SCRIPT = """
import numpy as np

points = np.loadtxt("missing.csv")
K = 4
centroids = points[:K].astype(float)


def assign():
    return np.array([np.linalg.norm(p - centroids, axis=1).argmin() for p in points])


for step in range(15):
    labels = assign()
    centroids = np.array([points[labels == j].mean(axis=0) for j in range(K)])
open("ran-the-top-level", "w")
"""

KMEANS_STEPS = """
import numpy as np


def assign_clusters(X, centroids):
    return np.linalg.norm(X[:, None] - centroids, axis=2).argmin(axis=1)


def update_centroids(X, labels, k):
    return np.array([X[labels == j].mean(axis=0) for j in range(k)])
"""

LINKAGE_MATRIX = """
import math


def apart(one, other):
    return min(math.dist(p, q) for p in one for q in other)


def hac(dataset):
    clusters = {i: [point] for i, point in enumerate(dataset)}
    Z = []
    while len(clusters) > 1:
        least, pairs = math.inf, []
        for i in clusters:
            for j in clusters:
                if i < j:
                    d = apart(clusters[i], clusters[j])
                    if d < least:
                        least, pairs = d, []
                    if d == least:
                        pairs.append((i, j))
        a, b = min(pairs)
        merged = clusters.pop(a) + clusters.pop(b)
        clusters[len(dataset) + len(Z)] = merged
        Z.append([a, b, least, len(merged)])
    return Z
"""

LINKAGE_CLASS = """
import numpy as np


class Agglomerative:
    def __init__(self, n_clusters, linkage="single"):
        self.n_clusters, self.linkage = n_clusters, linkage

    def between(self, table):
        return {"single": np.min, "complete": np.max, "average": np.mean}[self.linkage](table)

    def fit_predict(self, X):
        D = np.linalg.norm(X[:, None] - X, axis=2)
        groups = [[i] for i in range(len(X))]
        while len(groups) > self.n_clusters:
            pairs = [(a, b) for b in range(len(groups)) for a in range(b)]
            a, b = min(pairs, key=lambda p: self.between(D[np.ix_(groups[p[0]], groups[p[1]])]))
            groups[a] = groups[a] + groups.pop(b)
        labels = np.zeros(len(X), int)
        for label, rows in enumerate(groups, 1):
            labels[rows] = label
        return labels
"""

LINKAGE_TABLE = """
def average_linkage(dist_matrix):
    names = [[i] for i in range(len(dist_matrix))]
    table = [list(row) for row in dist_matrix]
    while len(names) > 1:
        d, a, b = min((table[a][b], a, b) for b in range(len(names)) for a in range(b))
        m, n = len(names[a]), len(names[b])
        for c in range(len(names)):
            table[a][c] = table[c][a] = (m * table[a][c] + n * table[b][c]) / (m + n)
        table = [row[:b] + row[b + 1 :] for row in table[:b] + table[b + 1 :]]
        names[a] = names[a] + names.pop(b)
        print(names, d)
"""

EM_FUNCTION = """
import numpy as np


def density(X, mean, cov):
    gaps = X - mean
    squares = (gaps @ np.linalg.inv(cov) * gaps).sum(axis=1)
    return np.exp(-0.5 * squares) / np.sqrt(np.linalg.det(2 * np.pi * cov))


def em(X, k, n_iter=50):
    n, d = X.shape
    weights, means = np.ones(k) / k, X[np.random.choice(n, k, replace=False)] * 1.0
    covs = np.array([np.cov(X.T)] * k)
    for _ in range(n_iter):
        resp = np.zeros((n, k))
        for j in range(k):
            resp[:, j] = weights[j] * density(X, means[j], covs[j])
        resp /= resp.sum(axis=1, keepdims=True)
        sizes, old = resp.sum(axis=0), means
        weights = sizes / n
        means = resp.T @ X / sizes[:, None]
        for j in range(k):
            gaps = X - means[j]
            covs[j] = (resp[:, j] * gaps.T) @ gaps / sizes[j]
    return means, covs, weights
"""

EM_LINE = """
import math
import random


def normal(x, mu, sigma):
    return math.exp(-((x - mu) ** 2) / (2 * sigma**2)) / (sigma * math.sqrt(2 * math.pi))


class Mixture:
    def __init__(self, data, K):
        self.data = data
        self.parts = [{"w": 1 / K, "mu": x, "sigma": 2.0} for x in random.sample(data, K)]

    def train(self):
        for _ in range(12):
            rows = [[p["w"] * normal(x, p["mu"], p["sigma"]) for p in self.parts]
                    for x in self.data]
            rows = [[r / sum(row) for r in row] for row in rows]
            for j, p in enumerate(self.parts):
                size = sum(row[j] for row in rows)
                p["w"] = size / len(rows)
                p["mu"] = sum(row[j] * x for row, x in zip(rows, self.data)) / size
                spread = sum(row[j] * (x - p["mu"]) ** 2 for row, x in zip(rows, self.data))
                p["sigma"] = math.sqrt(spread / size)
"""

LINKAGE_NODES = """
import math


def hac(points):
    nodes = [(point, 1, None) for point in points]
    while len(nodes) > 1:
        pairs = [(a, b) for a in range(len(nodes)) for b in range(a + 1, len(nodes))]
        pair = min(pairs, key=lambda p: math.dist(nodes[p[0]][0], nodes[p[1]][0]))
        right, left = nodes.pop(pair[1]), nodes.pop(pair[0])
        size = left[1] + right[1]
        centre = [(x * left[1] + y * right[1]) / size for x, y in zip(left[0], right[0])]
        nodes.append((centre, size, object()))
"""


def changed(text, *changes):
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


def edited(text, fix):
    """The program after the edits in the `fix` of debug's JSON."""
    lines = text.split("\n")
    for change in sorted(fix, key=lambda change: -change["line"]):
        first, old = change["line"] - 1, change["old"].split("\n")
        assert lines[first : first + len(old)] == old
        lines[first : first + len(old)] = [change["new"]]
    return "\n".join(lines)
