"""The dendrogram of a trace, as it grows and once it is cut."""

from collections.abc import Sequence

from kmtrace.explain import numbers
from kmtrace.explain.pictures import Dendrogram, Join, Leaf
from kmtrace.methods.hierarchy.steps import HierarchyTrace
from kmtrace.methods.hierarchy.story.board import MOST_LEAVES, HierarchyBoard


def growing_tree(board: HierarchyBoard, step: int) -> Dendrogram:
    """The merges so far. Of a large tree, just the top of the cluster that was formed last."""
    size, colours = len(board.trace), [0] * len(board.trace)
    for cluster, members in board.clusters(step).items():
        for row in members:
            colours[row] = board.colour(step, cluster)
    title, root = "Dendrogram", 2 * size - 2
    if size > MOST_LEAVES:
        title, root = "Dendrogram of the newest cluster", size + step - 1 if step else 0
    return _tree(board, title, root, step, colours, is_cut=False)


def _bottom(trace: HierarchyTrace) -> float:
    """The height at which the leaves stand."""
    return float(trace.start.points.values.max()) if trace.start.similarities else 0.0


def gap_at(trace: HierarchyTrace, clusters: int) -> tuple[float, float] | None:
    """The heights between which a cut gives this many clusters, if any do."""
    sign, kept = trace.start.sign, len(trace) - clusters + 1
    levels = [sign * x for x in (_bottom(trace), *(merge.height for merge in trace.merges))]
    below, above = max(levels[:kept]), min(levels[kept:], default=None)
    return None if above is None or below >= above else (sign * below, sign * above)


def cut_tree(board: HierarchyBoard) -> Dendrogram:
    size, cut, sign = len(board.trace), board.start.cut_height, board.start.sign
    clusters = board.cut
    if cut is None and (gap := gap_at(board.trace, clusters)):
        cut = sum(gap) / 2
    if cut is not None and sign * cut < sign * _bottom(board.trace):  # it is off the axis
        cut = None
    title = f"Dendrogram, {board.linkage.name} linkage"
    return _tree(
        board, title, 2 * size - 2, size - 1, board.trace.labels(clusters).tolist(), True, cut
    )


def _tree(
    board: HierarchyBoard,
    title: str,
    root: int,
    step: int,
    colours: Sequence[int],
    is_cut: bool,
    cut: float | None = None,
) -> Dendrogram:
    """`colours` are the points'. Until it is cut, a join has the colour of the cluster it made."""
    forest, merges, size = board.forest, board.trace.merges, len(board.trace)
    nodes, opened = [root], []
    while len(nodes) < MOST_LEAVES and (latest := max(nodes)) >= size:
        at = nodes.index(latest)
        nodes[at : at + 1] = forest.children[latest - size]
        opened.append(latest)

    leaves = []
    for node in nodes:
        rows = forest.leaves(node)
        shades = {colours[row] for row in rows}
        name = (board.names if board.points.names else board.listed)[rows[0]] + (
            f" and {len(rows) - 1:,} more" if len(rows) > 1 else ""
        )
        leaves.append(Leaf(name, shades.pop() if len(shades) == 1 else None))

    joins: list[Join] = []
    shade_of = [leaf.cluster for leaf in leaves]
    for node in sorted(node for node in opened if node - size < step):
        upper, lower = (nodes.index(child) for child in forest.children[node - size])
        height = merges[node - size].height
        shade_of.append(shade_of[upper] if shade_of[upper] == shade_of[lower] else None)
        shade = shade_of[-1] if is_cut else board.colours[node]
        joins.append(Join(upper, lower, height, numbers.decimal(height), shade))
        nodes.append(node)

    if max(nodes[: len(leaves)]) >= size:
        title += f" (the top {len(leaves)} branches)"
    bottom, sign = _bottom(board.trace), board.start.sign
    heights = [
        bottom,
        *(merges[node - size].height for node in opened),
        bottom if cut is None else cut,
    ]
    top, axis = max(heights, key=lambda x: sign * x), "similarity" if sign < 0 else "height"
    return Dendrogram(title, tuple(leaves), tuple(joins), top, cut, bottom, axis)
