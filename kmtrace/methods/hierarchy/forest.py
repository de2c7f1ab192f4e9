"""The binary trees that record which clusters have merged with which."""

from collections.abc import Container


class Forest:
    """The merges so far, as one binary tree for each cluster.

    Nodes are numbered as in SciPy: the n points first, then one node for each merge.
    """

    def __init__(self, points: int) -> None:
        self.points = points
        self.children: list[tuple[int, int]] = []  # the two children of node n, n + 1, …
        self.node = list(range(points))  # for each cluster id, the root of its tree

    def merge(self, a: int, b: int) -> None:
        """Join the trees of clusters a and b under a new node, which becomes the root of a."""
        self.children.append((self.node[a], self.node[b]))
        self.node[a] = self.points + len(self.children) - 1

    def unmerge(self, a: int) -> None:
        """Undo the latest merge, which must be the one that grew cluster a."""
        self.node[a] = self.children.pop()[0]

    def subtree(self, top: int, done: Container[int] = ()) -> list[int]:
        """Return a node and its descendants, each after its children.

        The nodes in `done` are left out, and so are their descendants.
        """
        nodes = [] if top in done else [top]
        for node in nodes:  # breadth first: the list grows as it is read
            if node >= self.points:
                nodes += [child for child in self.children[node - self.points] if child not in done]
        return nodes[::-1]

    def leaves(self, node: int) -> list[int]:
        """Return the row numbers of the points under a node, in ascending order."""
        return sorted(row for row in self.subtree(node) if row < self.points)
