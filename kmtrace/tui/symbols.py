"""Putting a cluster's symbol (●, ▲, …) before its name, so that the TUI never needs colour."""

from dataclasses import replace

from kmtrace.explain.document import Block, Cell, Groups, Section, Table
from kmtrace.explain.pictures import Dendrogram, Plot
from kmtrace.render.palette import symbol


def _with_symbol(text: str, cluster: int | None) -> str:
    """Return the text with the cluster's symbol before it, or unchanged if there is no cluster."""
    return text if cluster is None else f"{symbol(cluster)} {text}"


def cell_with_symbol(cell: Cell) -> Cell:
    """Return a table cell with its cluster's symbol in front, if the cell holds a name."""
    is_a_name = cell.cluster is not None and cell.term is None and cell.working is None
    return replace(cell, text=_with_symbol(cell.text, cell.cluster)) if is_a_name else cell


def section_with_symbols(section: Section) -> Section:
    """Return a copy of a section with a cluster's symbol before each of its labels."""
    return replace(section, blocks=list(map(with_symbols, section.blocks)))


def with_symbols(block: Block) -> Block:
    """Return a copy of a table, list or picture with a cluster's symbol before its labels."""
    match block:
        case Table():
            header, *rows = ([*map(cell_with_symbol, row)] for row in (block.header, *block.rows))
            return replace(block, header=header, rows=rows)
        case Groups():
            return Groups(
                tuple(replace(g, label=_with_symbol(g.label, g.cluster)) for g in block.groups)
            )
        case Dendrogram():
            leaves = (leaf._replace(label=_with_symbol(*leaf)) for leaf in block.leaves)
            return replace(block, leaves=tuple(leaves))
        case Plot(counts=False):
            series = (
                replace(s, label=_with_symbol(s.label, s.cluster).replace(" ", "", 1))
                for s in block.series
            )
            return replace(block, series=tuple(series))
    return block
