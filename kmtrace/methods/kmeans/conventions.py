"""The choices in k-means on which courses differ. Every step of a run carries them."""

from dataclasses import dataclass

from kmtrace.engine.frozen import Record
from kmtrace.engine.metrics import DEFAULT_METRIC

CHOICES = {
    "metric": ("euclidean", "manhattan", "cosine"),
    "centre": ("mean", "median", "medoid"),
    "empty": ("repair", "keep"),
}


@dataclass(frozen=True, eq=False)
class Conventions(Record):
    """Which variant of k-means is run: its metric, its kind of centre, and its empty clusters."""

    metric: str = DEFAULT_METRIC
    centre: str = "mean"
    empty: str = "repair"  # what becomes of a centroid that gets no point

    @property
    def is_euclidean(self) -> bool:
        return self.metric == "euclidean"

    @property
    def squares(self) -> bool:
        """Whether the distortion adds up squared distances, rather than plain ones.

        It does in standard k-means, with Euclidean distance and means, since a mean minimises them.
        """
        return self.is_euclidean and self.centre == "mean"


USUAL = Conventions()
