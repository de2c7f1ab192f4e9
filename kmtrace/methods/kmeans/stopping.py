"""When a k-means run ends."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from kmtrace.engine.exact import typed
from kmtrace.engine.frozen import Ints, Record
from kmtrace.methods.kmeans.conventions import Conventions
from kmtrace.methods.kmeans.placement import Placement


class Stopped(StrEnum):
    """The reason why a k-means run ended."""

    LABELS_UNCHANGED = "labels-unchanged"
    BELOW_THRESHOLD = "below-threshold"
    DISTORTION_REPEATED = "distortion-repeated"
    CYCLE = "cycle"
    MAX_ITER = "max-iter"


@dataclass(frozen=True, eq=False)
class StopRule(Record):
    """When k-means stops: once no label changes, or the distortion's change is below a threshold.

    The labels are watched only if there is no `threshold`. `max_iter` limits the run either way.
    """

    threshold: float | None = None
    max_iter: int | None = None

    def reason_to_stop(
        self, iteration: int, relabelled: int | None, change: Fraction | None, repeats: int | None
    ) -> Stopped | None:
        """Return why the run ends after this iteration, or None if it goes on.

        `relabelled` counts the labels that changed, and `change` is the distortion's relative
        change. Both are None while there is nothing earlier to compare with. `repeats` is the
        earlier iteration that ended in the same state, if any.
        """
        if self.threshold is None:
            if relabelled == 0:
                return Stopped.LABELS_UNCHANGED
        elif change is not None:
            if change < typed(self.threshold):
                return Stopped.BELOW_THRESHOLD
            if change == 0:  # nothing is below a threshold of 0, but nothing will move again
                return Stopped.DISTORTION_REPEATED
        if repeats is not None:
            return Stopped.CYCLE
        return Stopped.MAX_ITER if iteration == self.max_iter else None


class History:
    """A record of the state after each iteration, to detect a run that goes round in a cycle.

    From the same state a run does the same again, for ever. Standard k-means cannot cycle, but it
    can with other distances or centres.
    """

    def __init__(self, conventions: Conventions) -> None:
        self._can_cycle = not conventions.squares
        self._iterations: dict[object, int] = {}

    def repeated(self, iteration: int, labels: Ints, placement: Placement) -> int | None:
        """Record this iteration's state, and return the earlier one that had it too, or None.

        The iteration just before does not count: that is convergence, not a cycle.
        """
        if not self._can_cycle:
            return None
        spots = placement.values if placement.means_of is None else placement.means_of
        state = labels.tobytes(), spots.tobytes(), placement.on_point, placement.kept
        first = self._iterations.setdefault(state, iteration)
        return first if first < iteration - 1 else None


def relative_change(before: Fraction | None, now: Fraction) -> Fraction | None:
    """Return |(now − before) / before| for two distortions, or None if there is no `before`.

    A distortion of 0 is followed by 0, which is no change.
    """
    if before is None:
        return None
    return abs((now - before) / before) if before else Fraction(0)
