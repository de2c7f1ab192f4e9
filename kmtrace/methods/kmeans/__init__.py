"""k-means: group points around k centroids, one step at a time.

To learn it, read these six files in order. The first two are the whole algorithm.

    algorithm.py    the loop: assign the points, repair empty clusters, move the centroids, stop
    rules.py        the arithmetic of each of those steps, in exact fractions
    steps.py        the snapshot that each step leaves, and the trace that holds them all
    api.py          `trace_kmeans`, which checks your arguments and runs the loop
    options.py      the options of `kmtrace kmeans`
    method.py       how k-means plugs into the commands, the exercises and the TUI

Those six call on five more. Open one when you want its detail.

    starts.py       the four ways to give the first centroids
    seeding.py      picking them from the data: at random, by k-means++ or farthest-first
    stopping.py     when a run ends
    conventions.py  the choices on which courses differ, such as the metric
    placement.py    where the centroids are, and how each got there

You need none of the folders to understand k-means.

    fast/           the same rules, made quick for large tables
    story/          the text, tables and pictures that explain each step
    sheet/          exercises: their questions, common mistakes and fresh problems
"""
