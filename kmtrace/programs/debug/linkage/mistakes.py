"""The mistakes of linkage that only a program can make. `debug` knows each by what it leaves."""

from kmtrace.framework.catalogue import Mistake

SUM_SQUARED = Mistake(
    "sum-squared",
    "cluster distance",
    "You seem to have added up the differences first and squared the total.",
    "Square each difference first, so that they cannot cancel: sum((a - b) ** 2), not sum(a - b) "
    "** 2.",
)
DUPLICATES_SKIPPED = Mistake(
    "duplicates-skipped",
    "next merge",
    "You seem to have skipped pairs of equal points, whose distance is 0.",
    "Skip a pair only when its two indices are the same, not when its values are equal or its "
    "distance is 0.",
)
DUPLICATES_CONFUSED = Mistake(
    "duplicates-confused",
    "next merge",
    "You seem to have given equal points the same index.",
    "list.index and the keys of a dict cannot tell equal points apart. Keep each point's index "
    "with it.",
)
FINITE_MINIMUM = Mistake(
    "finite-minimum",
    "next merge",
    "You seem to have started the search for the smallest distance at a fixed number that is too "
    "small.",
    "Start it at math.inf, or at the first distance.",
)
TIE_MERGES_ANOTHER_PAIR = Mistake(
    "tie-merges-another-pair",
    "ties",
    "You seem to have broken a tie by taking the two clusters from different pairs.",
    "Choose one whole pair, as with min(pairs). Do not choose each index separately.",
)
WRONG_SIZE = Mistake(
    "wrong-cluster-size",
    "next merge",
    "You seem to have given the new cluster the wrong size.",
    "Add the sizes of the two clusters that merge.",
)
