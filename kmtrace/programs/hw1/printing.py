"""Writing a k-means run's result exactly as `java HW1` must print it."""

from decimal import ROUND_HALF_UP, Context, Decimal

from kmtrace.methods.kmeans.steps import KMeansTrace

_JAVA = Context(prec=400, rounding=ROUND_HALF_UP)
_THREE_PLACES = Decimal("0.001")


def java_format(value: float) -> str:
    """Format a number as Java's "%.3f" does.

    Java rounds the shortest decimal form half up, so 1.0005 is 1.001, not 1.000.
    """
    return f"{_JAVA.quantize(Decimal(repr(value)), _THREE_PLACES):f}"


def hw1_output(trace: KMeansTrace, flag: int) -> str:
    """Return what HW1 prints for a run: flag 1 the centroids, 2 the labels, 3 the distortions."""
    result = trace.result
    if flag == 1:
        lines = [",".join(map(java_format, centroid)) for centroid in result["centroids"]]
    elif flag == 2:
        lines = list(map(str, result["labels"]))
    else:
        lines = list(map(java_format, result["distortions"]))
    return "".join(f"{line}\n" for line in lines)
