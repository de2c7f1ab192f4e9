"""Right programs under every convention, and wrong ones with one mistake planted."""

import pytest
import student_programs as programs
from student_programs import changed

START = "X[np.random.choice(len(X), k, replace=False)].astype(float)"
MEAN = "centroids[j] = X[labels == j].mean(axis=0)"
COV = "covs[j] = (resp[:, j] * gaps.T) @ gaps / sizes[j]"
KMEANS, EM = programs.KMEANS_FUNCTION, programs.EM_FUNCTION
HAC, LISTS = programs.LINKAGE_MATRIX, programs.KMEANS_LISTS

CONVENTIONS = {
    "a random partition": (
        KMEANS,
        START,
        "np.array([part.mean(axis=0) for part in np.array_split(np.random.permutation(X), k)])",
    ),
    "a start that empties clusters": (KMEANS, START, "np.random.rand(k, X.shape[1]) * 5"),
    "an empty cluster started again": (
        KMEANS,
        START,
        "np.random.rand(k, X.shape[1]) * 30",
        MEAN,
        MEAN + " if j in labels else X[np.random.randint(len(X))]",
    ),
    "two iterations": (KMEANS, "range(max_iter)", "range(2)"),
    "a file with a header": (
        KMEANS,
        "def kmeans(X, k, max_iter=100):",
        "def kmeans(path, k, max_iter=100):\n    X = np.loadtxt(path, delimiter=',', skiprows=1)",
    ),
    "a loose tolerance": (KMEANS, "np.allclose(old, centroids)", "abs(old - centroids).max() < 2"),
    "ties to the last, labels from 1": (
        KMEANS,
        "distances(X, centroids).argmin(axis=1)",
        "k - 1 - distances(X, centroids[::-1]).argmin(axis=1)",
        "return centroids, labels",
        "return labels + 1, centroids",
    ),
    "z-scores": (
        KMEANS,
        "    centroids = X[",
        "    X = (X - X.mean(0)) / X.std(0)\n    centroids = X[",
    ),
    "shuffled": (
        KMEANS,
        "    centroids = X[",
        "    X = np.random.permutation(X)\n    centroids = X[",
    ),
    "rounded": (KMEANS, MEAN, MEAN + ".round(2)"),
    "restarts": (
        KMEANS,
        "def kmeans(X, k, max_iter=100):",
        "def kmeans(X, k):\n    return [once(X, k) for _ in range(5)][2]\n"
        "def once(X, k, max_iter=3):",
    ),
    "Manhattan by name": (
        KMEANS,
        "np.sqrt(((X[:, None] - centroids) ** 2).sum(axis=2))",
        "abs(X[:, None] - centroids).sum(axis=2)  # Manhattan",
    ),
    "a division by zero when empty": (
        LISTS,
        "random.sample(points, n)",
        "random.choices(points, k=n)",
    ),
    "the last pair of a tie": (HAC, "min(pairs)", "max(pairs)"),
    "squared heights": (HAC, "math.dist(p, q)", "math.dist(p, q) ** 2"),
    "similarities for heights": (HAC, "b, least,", "b, 1 / (1 + least),"),
    "rounded heights": (HAC, "b, least,", "b, round(least, 2),"),
    "complete, with no name": (HAC, "return min(", "return max("),
    "diagonal": (EM, COV, "covs[j] = np.diag(resp[:, j] @ gaps**2 / sizes[j])"),
    "spherical": (EM, COV, "covs[j] = np.eye(d) * (resp[:, j] @ gaps**2).mean() / sizes[j]"),
    "a ridge in the M step": (EM, COV, COV + " + 0.003 * np.eye(d)"),
    "a ridge in the E step": (EM, "covs[j])\n", "covs[j] + 1e-2 * np.eye(d))\n"),
    "pi for 2 pi, which cancels": (EM, "2 * np.pi", "np.pi"),
    "EM on rescaled data": (
        EM,
        "    n, d = X",
        "    X = (X - X.min(0)) / np.ptp(X, axis=0)\n    n, d = X",
    ),
}

# The mistake, the function and a part of the line that stores the wrong value, and the change.
MISTAKES = [
    ("integer-means", "kmeans", MEAN, KMEANS, ".astype(float)", ""),
    (
        "sum-squared",
        "kmeans",
        "labels =",
        KMEANS,
        "((X[:, None] - centroids) ** 2).sum(axis=2)",
        "(X[:, None] - centroids).sum(axis=2) ** 2",
    ),
    (
        "manhattan-distance",
        "kmeans",
        "labels =",
        KMEANS,
        "(X[:, None] - centroids) ** 2",
        "abs(X[:, None] - centroids)",
    ),
    ("old-centroids-aliased", "kmeans", MEAN, KMEANS, "centroids.copy()", "centroids"),
    ("mean-of-all-coordinates", "kmeans", "centroids[j] =", KMEANS, ".mean(axis=0)", ".mean()"),
    (
        "duplicates-skipped",
        "kmeans",
        "centroids[j] =",
        KMEANS,
        "X[labels == j].mean",
        "np.unique(X[labels == j], axis=0).mean",
    ),
    (
        "sums-not-reset",
        "cluster",
        "new =",
        LISTS,
        "groups = {j + 1: [] for j in range(n)}  # afresh",
        "pass",
    ),
    ("last-point-left-out", "cluster", "new =", LISTS, "point in points:", "point in points[:-1]:"),
    ("finite-minimum", "cluster", "", LISTS, "math.inf", "9999"),
    (
        "centroids-thrown-away",
        "KMeans.means",
        "return",
        programs.KMEANS_CLASS,
        "self.centers = self.means",
        "self.means",
    ),
    (
        "never-assigned-again",
        "KMeans.means",
        "return",
        programs.KMEANS_CLASS,
        "self.labels = self.predict(data)  # again",
        "pass",
    ),
    (
        "objective-over-all-centroids",
        "KMeans.fit",
        "",
        programs.KMEANS_CLASS,
        "sum(min((",
        "sum(sum((",
    ),
    (
        "wrong-count",
        "the top level",
        "centroids =",
        programs.KMEANS_SCRIPT,
        ".mean(axis=0)",
        ".sum(axis=0) / len(points)",
    ),
    ("farthest-centroid", "assign_clusters", "return", programs.KMEANS_STEPS, "argmin", "argmax"),
    ("finite-minimum", "hac", "min(pairs)", HAC, "math.inf", "1000"),
    (
        "duplicates-skipped",
        "hac",
        "Z.append",
        HAC,
        "if i < j:",
        "if i < j and (clusters[i] != clusters[j] or len(clusters) < 3):",
    ),
    ("tie-merges-another-pair", "hac", "Z.append", HAC, "min(pairs)", "map(min, zip(*pairs))"),
    ("wrong-cluster-size", "hac", "Z.append", HAC, "len(merged)", "len(Z) + 2"),
    ("sum-squared", "hac", "Z.append", HAC, "math.dist(p, q)", "abs(sum(p) - sum(q))"),
    (
        "complete-linkage",
        "Agglomerative.fit_predict",
        "groups[a] =",
        programs.LINKAGE_CLASS,
        "np.mean}",
        "np.max}",
    ),
    (
        "average-ignores-sizes",
        "average_linkage",
        "names[a] =",
        programs.LINKAGE_TABLE,
        "len(names[a]), len(names[b])",
        "1, 1",
    ),
    ("density-without-half", "em", "resp /=", EM, "-0.5 * squares", "-squares"),
    ("density-without-root", "em", "resp /=", EM, "np.sqrt(np.linalg", "(np.linalg"),
    ("old-mean-in-variance", "em", "covs[j] =", EM, "X - means[j]", "X - old[j]"),
    (
        "bias-corrected-variance",
        "em",
        "covs[j] =",
        EM,
        COV,
        "covs[j] = np.cov(X.T, aweights=resp[:, j])",
    ),
    ("weights-never-updated", "em", "", EM, "weights = sizes / n", "pass"),
    ("weights-left-out", "em", "resp /=", EM, "weights[j] * density", "density"),
    ("sized-by-dimension", "em", "resp[:, j] =", EM, "np.zeros((n, k))", "np.zeros((n, d))"),
    (
        "variance-for-standard-deviation",
        "Mixture.train",
        "rows =",
        programs.EM_LINE,
        "math.sqrt(spread / size)",
        "spread / size",
    ),
]


@pytest.mark.parametrize("name", [name for name in vars(programs) if name.isupper()])
def test_a_right_program_in_each_style(debug, name):
    result = debug(getattr(programs, name))
    assert (result["verdict"], result["findings"]) == ("right", [])
    assert result["algorithm"] == {"K": "kmeans", "L": "hierarchy", "E": "gmm"}[name[0]]


@pytest.mark.parametrize("name", CONVENTIONS)
def test_a_convention_is_no_mistake(debug, name):
    assert debug(changed(*CONVENTIONS[name]))["verdict"] == "right"


@pytest.mark.parametrize("case", MISTAKES, ids=[f"{case[0]} in {case[1]}" for case in MISTAKES])
def test_a_planted_mistake_is_named_with_its_place(debug, case):
    mistake, function, code, *change = case
    result = debug(text := changed(*change))
    assert (result["verdict"], result["explanations"]) == ("wrong", [[mistake]])
    (finding,) = result["findings"]
    assert (finding["function"], code in text.splitlines()[finding["line"] - 1]) == (function, True)


def test_heights_cut_to_whole_numbers_are_wrong(debug):
    result = debug(changed(HAC, "b, least,", "b, int(least),"))
    assert "at another height" in result["findings"][0]["message"]


def test_a_program_that_is_right_only_by_chance_is_not_called_right(debug):
    distance = "((x - self.centers) ** 2).sum(axis=1)", "np.sqrt((x - self.centers**2).sum(axis=1))"
    assert debug(changed(programs.KMEANS_CLASS, *distance))["verdict"] != "right"


def test_truncated_means_are_caught_though_they_leave_the_clusters_right(debug):
    text = changed(KMEANS, START, "X[:k].copy()", "range(max_iter)", "range(9)")
    assert debug(text)["explanations"] == [["integer-means"]]
