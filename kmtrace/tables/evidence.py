"""Finding the columns of numbers that measure nothing: ids, class labels, dates and totals.

A column's heading and its values each give evidence. Where they agree, it is set aside. Where
neither speaks, it is a coordinate. Where only one does, it is doubtful, and we ask. A heading that
its values rule out, or small values that may be counts, is used and shown as doubtful.
"""

import re
from dataclasses import replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from kmtrace.tables import patterns, vocabulary
from kmtrace.tables.cells import hides_numbers, is_gap
from kmtrace.tables.grid import Reason
from kmtrace.tables.numbers import Numbers
from kmtrace.tables.patterns import are_small_counts, are_whole, finite, have_repeats
from kmtrace.tables.regions import WIDE
from kmtrace.tables.roles import Roles
from kmtrace.tables.table import Need, ReadOptions
from kmtrace.words import quoted

Action = Literal["set aside", "ask", "use"]


class Finding(NamedTuple):
    """Why a column may measure nothing, and what to do with it."""

    reason: Reason
    evidence: str
    action: Action = "ask"
    unasked: Action = "use"  # in place of asking, where nobody is there to answer


def with_findings(numbers: Numbers, options: ReadOptions, need: Need) -> Numbers:
    """Return the numbers with columns of ids, labels, dates or totals set aside or flagged."""
    roles, schema = numbers.roles, numbers.regions.grid.schema
    if numbers.regions.grid.is_typed:
        return numbers
    found = _ColumnChecks(numbers).findings()
    if need.codes:
        found = {i: x for i, x in found.items() if x.action == "set aside"}
    if (options.name_column or "").lower() == "none":
        found = {i: x for i, x in found.items() if x.reason is not Reason.IDS}
    actions = {i: "use" if options.columns else x.action for i, x in found.items()}
    asked = [i for i in found if actions[i] == "ask"]
    width = len(roles.coordinates) - list(actions.values()).count("set aside")
    for unwanted in ([], asked, asked[:1], asked[-1:]):
        if width - len(unwanted) in (need.widths or ()):  # the centroids settle every doubt
            actions = {i: "set aside" for i in found if actions[i] == "set aside" or i in unwanted}
            break
    if need.trusting:
        actions = {i: found[i].unasked if x == "ask" else x for i, x in actions.items()}

    asides = {i: found[i].reason for i in actions if actions[i] == "set aside"}
    hidden = {} if schema or options.columns or need.trusting else _numbers_in_text(roles)
    roles = replace(
        roles,
        coordinates=[column for column in roles.coordinates if column not in asides],
        asides=roles.asides | asides,
        doubts={i: found[i].evidence for i in actions if i not in asides} | hidden,
        asked=tuple(sorted([*hidden, *(i for i in actions if actions[i] == "ask")])),
    )
    return replace(numbers, roles=roles)


class _ColumnChecks:
    """Tests a table's numeric columns for ids, class labels, dates and totals.

    In its methods, `j` is a column's index among the numeric columns, and `rest` lists those about
    which nothing has been found yet.
    """

    def __init__(self, numbers: Numbers) -> None:
        summaries = set(numbers.regions.summaries)
        is_data = [row not in summaries for row in numbers.rows] if summaries else slice(None)
        self._numbers, self._table = numbers, numbers.values[is_data]
        # A few thousand rows show a pattern. An odd stride sees both of two alternating values.
        stride = (len(self._table) // 2000) | 1
        self._sample = self._table[::stride]
        self._headings = [numbers.regions.heading(column) for column in numbers.columns]
        self._alike: dict[patterns.Test, list[bool]] = {}  # caches each test of every column

    @cached_property
    def _are_counts(self) -> bool:
        """Whether the table could hold counts of words, where any word at all is a heading."""
        return are_whole(self._sample) and (self._sample > patterns.SMALL).mean() < 0.1

    def findings(self) -> dict[int, Finding]:
        """Return a finding for each suspect column, but always leave one column as a coordinate."""
        found: dict[int, Finding] = {}
        for judge in (self._by_heading, self._as_ids, self._as_totals, self._as_classes):
            rest = [j for j in range(len(self._headings)) if j not in found]
            new = {j: x for j in rest if len(rest) > 1 and (x := judge(j, rest))}
            if len(new) < len(rest):
                found |= new
        return {self._numbers.columns[j]: found[j] for j in sorted(found)}

    def _by_heading(self, j: int, rest: list[int]) -> Finding | None:
        """Return a finding if column j's heading suggests ids, classes, dates or totals."""
        heading, values = self._headings[j], finite(self._sample[:, j])
        is_whole = are_whole(values)
        is_count = is_whole and self._are_counts
        is_class = vocabulary.CLASS_HEADING.fullmatch(heading)
        may_name = is_class or vocabulary.names_rows(heading) or re.fullmatch("(?i)i|.*id", heading)
        is_index = j == 0 and not heading and any(self._headings)  # as pandas and R write it
        if may_name and is_whole and patterns.are_row_numbers(self._table[:, j], True, 2):
            reason, agrees = Reason.IDS, True
        elif is_index or vocabulary.ID_HEADING.fullmatch(heading):
            reason, agrees = Reason.IDS, is_whole and not (is_count and have_repeats(values))
        elif vocabulary.NUMBERING_HEADING.fullmatch(heading):
            reason, agrees = Reason.IDS, False
        elif is_class:
            reason = Reason.CLASSES
            agrees = is_whole and have_repeats(values) and self._stands_out(j, rest, have_repeats)
        elif vocabulary.DATE_HEADING.fullmatch(heading):
            cells = self._numbers.roles.examples[self._numbers.columns[j]]
            reason, agrees = Reason.DATES, bool((values >= 1000).all()) or "/" in cells[0]
        elif vocabulary.SUMMARY.search(heading) and self._sums_up(j, rest, may_be_rounded=True):
            reason, agrees = Reason.TOTALS, True
        elif vocabulary.TOTAL.fullmatch(heading) and len(rest) > 2:
            reason, agrees = Reason.TOTALS, False
        else:
            return None
        may_agree = reason in (Reason.IDS, Reason.CLASSES) and is_whole
        is_word_count = is_count and not (have_repeats(values) and j in (rest[0], rest[-1]))
        otherwise: Action = "ask" if may_agree and not is_word_count else "use"
        action: Action = "set aside" if agrees else otherwise
        return Finding(reason, f"it is headed like {reason}", action, "set aside")

    def _as_ids(self, j: int, rest: list[int]) -> Finding | None:
        """Return a finding if column j's values look like row numbers or serial numbers."""
        headings, values = self._headings, self._table[:, j]
        is_axis = bool(vocabulary.AXIS_HEADING.fullmatch(headings[j]))
        if is_axis and all(map(vocabulary.AXIS_HEADING.fullmatch, headings[:2])):
            return None  # but R heads its row numbers X, beside other words
        if not are_whole(self._sample[:, j]):
            return None
        first_rows = self._table[:20]
        is_diagonal = (first_rows[1:] == first_rows[:-1] + 1).all()  # (1, 1), (2, 2), …
        if patterns.are_row_numbers(values, j == 0) and not is_diagonal:
            is_counter = j == 0 and 4 < len(values) >= values.max() and not is_axis
            return Finding(Reason.IDS, "it numbers the rows", "ask", "ask" if is_counter else "use")
        if (j == 0 or not headings[j]) and patterns.are_serials(self._sample, j, bool(headings[j])):
            return Finding(Reason.IDS, "it has a number of its own for each row, as ids do")
        return None

    def _as_totals(self, j: int, rest: list[int]) -> Finding | None:
        """Return a finding if column j is one of the last two, and sums or averages others."""
        if j in rest[-2:] and self._sums_up(j, rest, may_be_rounded=False):
            return Finding(Reason.TOTALS, "it is the sum or the mean of other columns")
        return None

    def _as_classes(self, j: int, rest: list[int]) -> Finding | None:
        """Return a finding if column j has a few small whole values, or a few years.

        Counts and yes or no look the same, so with no further sign it is used, but named.
        """
        heading, values = self._headings[j], finite(self._sample[:, j])
        if not patterns.are_codes(values, least_uses=5 if heading else 2):
            return None
        kinds, is_at_edge = np.unique(values), j in (rest[0], rest[-1])
        if int(kinds[0]) in patterns.YEARS:
            return Finding(Reason.DATES, f"it has only {len(kinds)} values, which look like years")
        finding = Finding(Reason.CLASSES, f"it has only {len(kinds)} values, as class labels do")
        is_sorted = np.count_nonzero(np.diff(values)) < len(kinds)
        if is_sorted and is_at_edge and len(values) >= 20:
            return finding
        if not self._stands_out(j, rest, are_small_counts):
            is_mixed = len(rest) < WIDE and not are_whole(self._sample)
            return finding._replace(action="use") if is_mixed else None
        beside = self._sample[:, rest[1] if j == rest[0] else rest[-2]]
        is_alone_at_edge = is_at_edge and set(finite(beside)) != set(kinds)
        is_likely = is_sorted or is_alone_at_edge or vocabulary.CLASS_HEADING.search(heading)
        return finding if is_likely else finding._replace(action="use")

    def _sums_up(self, j: int, rest: list[int], may_be_rounded: bool) -> bool:
        """Return whether column j is the sum or the mean of some columns beside it."""
        parts = [i for i in rest if i != j and not vocabulary.TOTAL.fullmatch(self._headings[i])]
        return patterns.sums_up(self._sample[:30], j, parts, may_be_rounded)

    def _stands_out(self, j: int, rest: list[int], is_alike: patterns.Test) -> bool:
        """Return whether many other columns are unlike column j, by the test `is_alike`.

        A column of class labels stands out in this way. One of several columns of scores does not.
        """
        if is_alike not in self._alike:
            self._alike[is_alike] = [are_whole(x) and is_alike(finite(x)) for x in self._sample.T]
        alike = self._alike[is_alike]
        unlike = sum(not alike[i] for i in rest if i != j)
        return unlike >= (len(rest) - 1) / 2 or (unlike >= 3 and j == rest[-1] and len(rest) < WIDE)


def _numbers_in_text(roles: Roles) -> dict[int, str]:
    """Find text columns with cells such as '12 kg' or '<5'. Return a message for each one."""
    found = {}
    for column in roles.regions.shape.text:
        cells, heading = roles.examples[column], roles.regions.heading(column)
        is_label = vocabulary.names_rows(heading) or vocabulary.CLASS_HEADING.fullmatch(heading)
        is_names = column == roles.names and (roles.name_column or "." not in "".join(cells))
        is_text = roles.asides[column] is Reason.TEXT
        are_bands = len(set(cells)) <= min(8, len(cells) / 3)  # such as '25-40', on many rows
        if is_text and hides_numbers(cells) and not (is_label or is_names or are_bands):
            example = quoted(next(cell for cell in cells if not is_gap(cell)))
            found[column] = f"cells such as {example} are not plain numbers"
    return found
