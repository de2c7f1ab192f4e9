"""The dendrogram of a hierarchical clustering, as it grows and once it is cut."""

from collections.abc import Sequence

from kmtrace.explain import numbers
from kmtrace.explain.pictures import Dendrogram, Join, Leaf
from kmtrace.methods.hierarchy.steps import HierarchyTrace
from kmtrace.methods.hierarchy.story.board import MOST_LEAVES, HierarchyBoard


def growing_tree(board: HierarchyBoard, step: int) -> Dendrogram:
    """Return the dendrogram of the merges up to a step.

    For a large problem it shows just the top of the cluster that was formed last.
    """
    size = len(board.trace)
    colours = [0] * size
    for cluster, members in board.clusters(step).items():
        for row in members:
            colours[row] = board.colour(step, cluster)
    if size > MOST_LEAVES:
        title = "Dendrogram of the newest cluster"
        root = size + step - 1 if step else 0
    else:
        title = "Dendrogram"
        root = 2 * size - 2
    return _dendrogram(board, title, root, step, colours, is_cut=False)


def _bottom(trace: HierarchyTrace) -> float:
    """Return the height at which a dendrogram's leaves stand: 0, or the greatest similarity."""
    return float(trace.start.points.values.max()) if trace.start.similarities else 0.0


def gap_at(trace: HierarchyTrace, clusters: int) -> tuple[float, float] | None:
    """Return the two heights between which a cut gives this many clusters, or None if none does."""
    sign = trace.start.sign
    kept = len(trace) - clusters + 1  # the leaves' level, and one for each merge below the cut
    levels = [sign * x for x in (_bottom(trace), *(merge.height for merge in trace.merges))]
    below, above = max(levels[:kept]), min(levels[kept:], default=None)
    return None if above is None or below >= above else (sign * below, sign * above)


def cut_tree(board: HierarchyBoard) -> Dendrogram:
    """Return the finished dendrogram, coloured by the clusters of the cut, with the cut's line."""
    size = len(board.trace)
    cut, sign = board.start.cut_height, board.start.sign
    clusters = board.cut
    if cut is None and (gap := gap_at(board.trace, clusters)):
        cut = sum(gap) / 2
    if cut is not None and sign * cut < sign * _bottom(board.trace):  # it is off the axis
        cut = None
    title = f"Dendrogram, {board.linkage.name} linkage"
    labels = board.trace.labels(clusters).tolist()
    return _dendrogram(board, title, 2 * size - 2, size - 1, labels, is_cut=True, cut=cut)


def _dendrogram(
    board: HierarchyBoard,
    title: str,
    root: int,
    step: int,
    colours: Sequence[int],
    is_cut: bool,
    cut: float | None = None,
) -> Dendrogram:
    """Return the dendrogram under the node `root`, showing the merges up to a step.

    `colours` has a colour for each point. Until the tree is cut, a join has the colour of the
    cluster that it made.
    """
    forest, merges, size = board.forest, board.trace.merges, len(board.trace)

    # Split the latest merge into its children, until there are only points or enough leaves.
    nodes, opened = [root], []
    while len(nodes) < MOST_LEAVES and (latest := max(nodes)) >= size:
        at = nodes.index(latest)
        nodes[at : at + 1] = forest.children[latest - size]
        opened.append(latest)

    names = board.names if board.points.names else board.listed
    leaves = []
    for node in nodes:
        rows = forest.leaves(node)
        leaf_colours = {colours[row] for row in rows}
        name = names[rows[0]]
        if len(rows) > 1:
            name += f" and {len(rows) - 1:,} more"
        leaves.append(Leaf(name, leaf_colours.pop() if len(leaf_colours) == 1 else None))

    joins: list[Join] = []
    colour_of = [leaf.cluster for leaf in leaves]
    for node in sorted(node for node in opened if node - size < step):
        upper, lower = (nodes.index(child) for child in forest.children[node - size])
        height = merges[node - size].height
        colour_of.append(colour_of[upper] if colour_of[upper] == colour_of[lower] else None)
        colour = colour_of[-1] if is_cut else board.colours[node]
        joins.append(Join(upper, lower, height, numbers.decimal(height), colour))
        nodes.append(node)

    if max(nodes[: len(leaves)]) >= size:
        title += f" (the top {len(leaves)} branches)"
    bottom, sign = _bottom(board.trace), board.start.sign
    heights = [
        bottom,
        *(merges[node - size].height for node in opened),
        bottom if cut is None else cut,
    ]
    top = max(heights, key=lambda x: sign * x)
    axis = "similarity" if sign < 0 else "height"
    return Dendrogram(title, tuple(leaves), tuple(joins), top, cut, bottom, axis)
