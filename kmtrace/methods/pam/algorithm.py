"""PAM: choose k of the points as medoids, so that the total distance to them is small."""

from collections.abc import Iterator
from itertools import count

from kmtrace.methods.pam.rules import Rules
from kmtrace.methods.pam.steps import MOST_TIES, Assign, Pick, Start, Swap


def pam(start: Start, rules: Rules) -> Iterator[Start | Pick | Assign | Swap]:
    """Run PAM, yielding the start, each medoid that BUILD picks, and each assignment and swap."""
    yield start

    # BUILD: add the medoid that lowers the cost most, until there are k.
    medoids = start.medoids
    while len(medoids) < start.k:
        medoids, *ties = rules.cheapest(rules.additions(medoids))
        yield Pick(medoids, rules.total(medoids), tuple(ties[:MOST_TIES]))

    for iteration in count(1):
        # Each point goes to its nearest medoid.
        cost = rules.total(medoids)
        yield Assign(iteration, medoids, rules.labels(medoids), cost)

        # SWAP: the best exchange of a medoid for another point. Staying put wins a tie.
        best, *ties = rules.cheapest([medoids, *rules.swaps(medoids)])
        yield Swap(iteration, medoids, best, rules.change(medoids, best), tuple(ties[:MOST_TIES]))
        if best == medoids:
            return
        medoids = best
