"""The inputs on which a student's k-means is tried."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from kmtrace.engine.frozen import Floats
from kmtrace.programs.debug.examiner import Examiner, Judgement, Sample
from kmtrace.programs.debug.kmeans.case import Case
from kmtrace.programs.debug.run import Run
from kmtrace.programs.debug.samples import with_trait

POINTS = 18


class KMeansExaminer(Examiner):
    title = "k-means"
    entry_words = r"k_?-?means?|lloyd"
    words = r"k_?means|centroid|cent(?:er|re)|argmin|nearest|closest|assign|inertia|mean|cluster"
    steps = (
        (r"assign|closest|nearest|label|e_?step|expect", "labels"),
        (r"update|move|(?:new|compute|calc\w*|get|find)_?(?:cent|mean)|m_?step|maxim", "centroids"),
    )
    starts = ("centroids",)
    adapter = ("centroids, labels", "the final centroids and each point's cluster")

    def sample(self, k: int, d: int, trait: str, seed: int) -> Sample:
        """With no plain clusters, so that a run takes several iterations from any start."""
        points = np.random.RandomState(seed).uniform(-8, 12, (max(POINTS, 3 * k), d)).round(1)
        return Sample(with_trait(points, trait), k, trait, seed)

    def traits(self) -> Iterator[str]:
        yield from ("plain", "integers", "duplicates", "large", "plain") * 2

    def start(self, sample: Sample) -> dict[str, Floats]:
        rows = np.sort(np.unique(sample.points, axis=0, return_index=True)[1])
        return {"centroids": sample.points[rows[: sample.k]]}

    def judge(self, run: Run) -> Judgement:
        found = []
        for points, note in run.versions():
            found.append(judgement := Case(run, points, self).judgement())
            if judgement.is_right:
                return replace(judgement, notes=(*filter(None, [note]), *judgement.notes))
        return max(found, key=lambda one: (bool(one.fault), one.is_understood))
