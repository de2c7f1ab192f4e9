"""Each cluster's colour and symbol, which are the same in every picture and table."""

import numpy as np

from kmtrace.engine.frozen import Floats

# Middling in brightness, so that each can be read on white and on black.
COLOURS = (
    "#2f86d6",
    "#d9730d",
    "#1f9d63",
    "#d6499a",
    "#8f6fe0",
    "#a08a00",
    "#109aa8",
    "#e0504a",
    "#7d8790",
    "#a9714b",
)


def colour(cluster: int) -> str:
    """Return a cluster's colour as a hex code. The colours repeat after ten clusters."""
    return COLOURS[cluster % len(COLOURS)]


def blended(shares: Floats) -> list[str]:
    """Return a hex code for each row of n × k shares: the clusters' colours, so weighted."""
    own = np.array([list(bytes.fromhex(colour(j)[1:])) for j in range(shares.shape[1])])
    mixed = (shares @ own / shares.sum(axis=1, keepdims=True)).round().astype(np.uint8)
    return [f"#{row.tobytes().hex()}" for row in mixed]


def ink(cluster: int | None) -> str:
    """Return a cluster's colour as a terminal style, or "" (the user's own colour) for None."""
    return "" if cluster is None else colour(cluster)


# A symbol for the terminal, and matplotlib's marker of the same shape. There is one fewer than
# there are colours, so the first 90 clusters all differ in one or the other.
SYMBOLS = ("●o", "▲^", "■s", "◆D", "▼v", "★*", "✚P", "◀<", "▶>")


def symbol(cluster: int) -> str:
    """Return the character, such as ● or ▲, that stands for a cluster in the terminal."""
    return SYMBOLS[cluster % len(SYMBOLS)][0]


def marker(cluster: int) -> str:
    """Return the matplotlib marker for a cluster, which has the shape of its terminal symbol."""
    return SYMBOLS[cluster % len(SYMBOLS)][1]
