"""kmtrace against its peers: in turn, on the same input, with the results compared.

Give words to run only the rows that hold them: `python benchmarks/peers.py gmm`.
"""

import statistics
import sys
import tempfile
import time
import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import fastcluster
import kmedoids
import numpy as np
from common import HEADER, KMTRACE, Figures, blobs, print_row, process, saved_as_text
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cluster import DBSCAN, KMeans
from sklearn.datasets import load_digits
from sklearn.metrics import pairwise_distances, pairwise_distances_argmin, silhouette_samples
from sklearn.mixture import GaussianMixture

import kmtrace

ROUNDS = 7
REST = 0.3  # seconds, for the last contestant's idle threads to stop spinning

LOADTXT_AND_SKLEARN = """
import sys, numpy
from sklearn.cluster import KMeans
points, start = (numpy.loadtxt(name, delimiter=",") for name in sys.argv[1:])
print(*KMeans(len(start), init=start, n_init=1, tol=0, max_iter=999).fit(points).labels_, sep="\\n")
"""

SYMPY = """
import sys, sympy
print(sympy.simplify(sympy.diff(sympy.sympify(sys.argv[1]), "x")))
"""
EIGHT_POINTS = [[2, 10], [2, 5], [8, 4], [5, 8], [7, 5], [6, 4], [1, 2], [4, 9]]
SKLEARN_AND_MATPLOTLIB = f"""
import sys, numpy, matplotlib.pyplot as plt
from sklearn.cluster import KMeans
points = numpy.array({EIGHT_POINTS})
fit = KMeans(3, init=points[[0, 3, 6]], n_init=1).fit(points)
plt.scatter(*points.T, c=fit.labels_)
plt.savefig(sys.argv[1])
"""

Row = tuple[Figures, Figures, str]  # ours, the peer's, and a remark


def race(*calls: Callable[[], object], rounds: int = ROUNDS) -> tuple[list, list[Figures]]:
    """Each call's result; and its median time, and the most that Python and numpy held for it."""
    results, peaks, times = [], [], [[] for _ in calls]
    for call in calls:  # this also warms them up
        tracemalloc.start()
        results.append(call())
        peaks.append(tracemalloc.get_traced_memory()[1] / 1e6)
        tracemalloc.stop()
    for _ in range(rounds):
        for call, own in zip(calls, times, strict=True):
            time.sleep(REST)
            started = time.perf_counter()
            call()
            own.append(time.perf_counter() - started)
    return results, list(zip(map(statistics.median, times), peaks, strict=True))


def race_processes(
    ours: list[str], theirs: list[str], rounds: int = ROUNDS
) -> tuple[list[str], list[Figures]]:
    runs = list(zip(*([process(*ours), process(*theirs)] for _ in range(rounds + 1)), strict=True))
    figures = [(statistics.median(r.seconds for r in own[1:]), own[-1].megabytes) for own in runs]
    return [own[-1].output for own in runs], figures


def whole_run() -> Row:
    points = blobs(10_000, 200, 10)
    with tempfile.TemporaryDirectory() as folder:
        files = [
            saved_as_text(points, Path(folder, "data")),
            saved_as_text(points[:10], Path(folder, "start")),
        ]
        outputs, figures = race_processes(
            [KMTRACE, "run", *files, "0", "2"], [sys.executable, "-c", LOADTXT_AND_SKLEARN, *files]
        )
    assert outputs[0] == outputs[1]
    return *figures, "loadtxt and scikit-learn"


def start_up() -> Row:
    ours = [KMTRACE, "run", "orphan", "orphan-centroids", "1e-4", "3"]
    outputs, figures = race_processes(ours, [sys.executable, "-c", "import numpy"], rounds=31)
    assert outputs[0] == "9.167\n6.000\n6.000\n"
    return *figures, "`import numpy`"


def one_sheet() -> Row:
    with tempfile.TemporaryDirectory() as folder:
        check, sheet = [KMTRACE, "check", "hw4-em"], f"{folder}/key.answers"
        process(*check, "--template", "--reveal", "-o", sheet)
        _, figures = race_processes([*check, sheet], [sys.executable, "-c", "import numpy"], 31)
    return *figures, "`import numpy`"


def derivative(function: str) -> Row:
    ours = [KMTRACE, "math", "derivative", function]
    _, figures = race_processes(ours, [sys.executable, "-c", SYMPY, function])
    return *figures, "SymPy's `diff` and `simplify`"


def pictures(option: str, name: str) -> Row:
    with tempfile.TemporaryDirectory() as folder:
        problem = [KMTRACE, "kmeans", str(EIGHT_POINTS), "--start", "p0,p3,p6"]
        theirs = [sys.executable, "-c", SKLEARN_AND_MATPLOTLIB, f"{folder}/plot.png"]
        _, figures = race_processes([*problem, option, f"{folder}/{name}"], theirs)
    return *figures, "scikit-learn and one plot"


def k_means(make: Callable[[int], np.ndarray], k: int) -> Row:
    """Where the data has ties the runs can part ways, so all stop with the shortest."""
    points, names = make(k), ("lloyd", "elkan")
    peer = partial(KMeans, k, init=points[:k], n_init=1, tol=0)
    run = partial(kmtrace.trace_kmeans, points, points[:k])
    iterations = min(run().end.iteration, peer(max_iter=999).fit(points).n_iter_)
    (trace, *theirs), (figures, *others) = race(
        lambda: run(max_iter=iterations),
        *(partial(peer(max_iter=iterations, algorithm=name).fit, points) for name in names),
        rounds=ROUNDS if points.size < 10**7 else 3,
    )
    is_tied = any(step.ties for step in trace if step.kind == "assign")
    for fit in theirs:
        assert_allclose(trace.end.distortion, fit.inertia_, rtol=0.02 if is_tied else 1e-10)
    assert_array_equal(trace.end.labels, pairwise_distances_argmin(points, trace[-2].centroids))
    best, name = min(zip(others, names, strict=True))
    return figures, best, f"scikit-learn's {name.title()}; {iterations} iterations"


def wide(k: int, rows: int = 10_000) -> np.ndarray:
    return blobs(rows, 200, k)


def pixels(k: int) -> np.ndarray:
    return (128 + 30 * blobs(100_000, 3, k)).clip(0, 255).round()


def plain_manhattan(points: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """The labels that k-means ends with, as one would write it in numpy."""
    labels = np.full(len(points), -1)
    while True:
        distances = [np.abs(points - centroid).sum(axis=1) for centroid in centroids]
        before, labels = labels, np.argmin(distances, axis=0)
        if (labels == before).all():
            return labels
        centroids = np.array([points[labels == j].mean(axis=0) for j in range(len(centroids))])


def manhattan() -> Row:
    points = blobs(10_000, 10, 10, apart=6).round(6)
    (ours, theirs), figures = race(
        lambda: kmtrace.trace_kmeans(points, points[:10], metric="manhattan").end,
        lambda: plain_manhattan(points, points[:10]),
    )
    assert_array_equal(ours.labels, theirs)
    return *figures, f"plain numpy; {ours.iteration} iterations"


def linkage(method: str) -> Row:
    points = blobs(5000, 200, 10)
    ways = [fastcluster.linkage, *[fastcluster.linkage_vector] * (method == "single")]
    (ours, *theirs), (figures, *others) = race(
        lambda: kmtrace.trace_hierarchy(points, method),
        *(partial(way, points, method) for way in ways),
        rounds=5,
    )
    assert_allclose(ours.result["linkage"], theirs[0], rtol=1e-10)
    return figures, min(others), "fastcluster"


def flat_linkage(method: str) -> Row:
    points = blobs(10_000, 2, 10)
    (ours, theirs), figures = race(
        lambda: kmtrace.trace_hierarchy(points, method),
        lambda: fastcluster.linkage_vector(points, method),
    )
    assert_allclose(ours.result["linkage"], theirs, rtol=1e-10)
    return *figures, "fastcluster's `linkage_vector`"


def mixture() -> Row:
    points, start = blobs(10_000, 10, 5), {"tol": 0, "max_iter": 30}
    peer = GaussianMixture(
        5,
        reg_covar=0,
        init_params="random_from_data",
        weights_init=[0.2] * 5,
        means_init=points[:5],
        precisions_init=[np.eye(10)] * 5,
        **start,
    )
    with warnings.catch_warnings(action="ignore"):  # that 30 iterations did not converge
        (ours, theirs), figures = race(
            lambda: kmtrace.trace_gmm(points, means=points[:5], variances=1, **start).end.mixture,
            lambda: peer.fit(points),
        )
    assert_allclose(ours.means, theirs.means_, atol=1e-9)
    assert_allclose(ours.covariances, theirs.covariances_, atol=1e-9)
    return *figures, "scikit-learn"


def density() -> Row:
    points, ways = blobs(10_000, 10, 5, apart=6), ("kd_tree", "brute")
    (ours, *theirs), (figures, *others) = race(
        lambda: kmtrace.trace_dbscan(points, 2.2, 10).labels(),
        *(partial(DBSCAN(2.2, min_samples=10, algorithm=way).fit_predict, points) for way in ways),
    )
    assert_array_equal(ours, theirs[0])
    best, way = min(zip(others, ways, strict=True))
    return figures, best, f"scikit-learn's `{way}`"


def flat_density() -> Row:
    points, peer = blobs(60_000, 2, 10, apart=6), DBSCAN(0.1, min_samples=10)
    (ours, theirs), figures = race(
        lambda: kmtrace.trace_dbscan(points, 0.1, 10).labels(), lambda: peer.fit_predict(points)
    )
    assert_array_equal(ours, theirs)
    return *figures, "scikit-learn's default"


def silhouettes() -> Row:
    points = blobs(10_000, 10, 5, apart=6)
    labels = kmtrace.trace_kmeans(points, k=5).end.labels
    (ours, theirs), figures = race(
        lambda: kmtrace.trace_score(points, labels), lambda: silhouette_samples(points, labels)
    )
    assert_allclose(ours.result["silhouettes"], theirs, atol=1e-9)
    return *figures, "scikit-learn"


def medoids() -> Row:
    points = blobs(2000, 10, 5)
    (ours, theirs), figures = race(
        lambda: kmtrace.trace_pam(points, 5).end,
        lambda: kmedoids.pam(pairwise_distances(points), 5),
    )
    assert sorted(ours.medoids) == sorted(theirs.medoids)
    return *figures, f"kmedoids' PAM; {ours.iteration - 1} swaps"


TABLES: dict[str, Callable[[int], np.ndarray]] = {
    "10,000 × 200": wide,
    "10,000 × 200 to six places": lambda k: wide(k).round(6),
    "100,000 × 3 whole numbers": pixels,
    "20,000 × 2 to two places": lambda k: blobs(20_000, 2, k).round(2),
    "the digits, 1,797 × 64": lambda k: np.ascontiguousarray(load_digits().data),
}
ROWS: dict[str, Callable[[], Row]] = {
    "`kmtrace run`, 10,000 × 200, k = 10": whole_run,
    **{
        f"`trace_kmeans`, {name}, k = {k}": partial(k_means, make, k)
        for name, make in TABLES.items()
        for k in (10, 50)
    },
    "`trace_kmeans`, 100,000 × 200, k = 50": partial(k_means, partial(wide, rows=100_000), 50),
    "`trace_kmeans`, Manhattan, 10,000 × 10, k = 10": manhattan,
    "`trace_hierarchy`, 5,000 × 200, single": partial(linkage, "single"),
    "`trace_hierarchy`, 5,000 × 200, average": partial(linkage, "average"),
    "`trace_hierarchy`, 10,000 × 2, single": partial(flat_linkage, "single"),
    "`trace_hierarchy`, 10,000 × 2, Ward": partial(flat_linkage, "ward"),
    "`trace_gmm`, 10,000 × 10, k = 5, 30 iterations": mixture,
    "`trace_dbscan`, 10,000 × 10": density,
    "`trace_dbscan`, 60,000 × 2": flat_density,
    "`trace_score`, 10,000 × 10": silhouettes,
    "`trace_pam`, 2,000 × 10, k = 5": medoids,
    "`kmtrace run`, six points": start_up,
    "`kmtrace check`, one EM sheet": one_sheet,
    **{
        f"`kmtrace math derivative`, `{function}`": partial(derivative, function)
        for function in ("x^2 * sin(x)", "ln(4 + sin(x)^2) / (1 + exp(3*x))")
    },
    "`kmtrace kmeans`, eight points, nine steps as a GIF": partial(pictures, "--plot", "run.gif"),
    "`kmtrace kmeans`, eight points, nine steps as HTML": partial(pictures, "-o", "run.html"),
}


def main() -> None:
    print(HEADER)
    for name, measure in ROWS.items():
        if any(word in name for word in sys.argv[1:] or [""]):
            print_row(name, *measure())


if __name__ == "__main__":
    main()
