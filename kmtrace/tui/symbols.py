"""In the TUI a cluster's name always comes with its symbol, so that colour is never needed."""

from dataclasses import replace

from kmtrace.explain.document import Block, Cell, Groups, Section, Table
from kmtrace.explain.pictures import Dendrogram, Plot
from kmtrace.render.palette import symbol


def _named(text: str, cluster: int | None) -> str:
    return text if cluster is None else f"{symbol(cluster)} {text}"


def cell_with_symbol(cell: Cell) -> Cell:
    is_a_name = cell.cluster is not None and cell.term is None and cell.working is None
    return replace(cell, text=_named(cell.text, cell.cluster)) if is_a_name else cell


def section_with_symbols(section: Section) -> Section:
    return replace(section, blocks=list(map(with_symbols, section.blocks)))


def with_symbols(block: Block) -> Block:
    match block:
        case Table():
            header, *rows = ([*map(cell_with_symbol, row)] for row in (block.header, *block.rows))
            return replace(block, header=header, rows=rows)
        case Groups():
            return Groups(tuple(replace(g, label=_named(g.label, g.cluster)) for g in block.groups))
        case Dendrogram():
            leaves = (leaf._replace(label=_named(*leaf)) for leaf in block.leaves)
            return replace(block, leaves=tuple(leaves))
        case Plot(counts=False):
            series = (
                replace(s, label=_named(s.label, s.cluster).replace(" ", "", 1))
                for s in block.series
            )
            return replace(block, series=tuple(series))
    return block
