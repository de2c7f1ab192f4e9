"""The mistakes of linkage that only a program can make. `debug` knows each by what it leaves."""

from kmtrace.framework.catalogue import Mistake

SUM_SQUARED = Mistake(
    "sum-squared",
    "cluster distance",
    "The differences are added up and then squared, so they cancel one another.",
    "Square each difference first: sum((a - b) ** 2), not sum(a - b) ** 2.",
)
DUPLICATES_SKIPPED = Mistake(
    "duplicates-skipped",
    "next merge",
    "Equal points are never compared, or a distance of 0 is taken for the diagonal.",
    "Tell clusters apart by their indices, not by their values or by a distance of 0.",
)
DUPLICATES_CONFUSED = Mistake(
    "duplicates-confused",
    "next merge",
    "Equal points get one id, as they do from list.index or as the keys of a dict.",
    "Carry each point's index along with it.",
)
FINITE_MINIMUM = Mistake(
    "finite-minimum",
    "next merge",
    "The search for the least distance starts at a finite number, and misses any that is larger.",
    "Start it at math.inf, or at the first distance.",
)
TIE_MERGES_ANOTHER_PAIR = Mistake(
    "tie-merges-another-pair",
    "ties",
    "In a tie, the two clusters come from different pairs, and are not themselves closest.",
    "Choose among whole pairs, as with min(pairs), and not each id on its own.",
)
WRONG_SIZE = Mistake(
    "wrong-cluster-size",
    "next merge",
    "The size of the new cluster is not the number of points in it.",
    "Add the sizes of the two clusters that merge.",
)
