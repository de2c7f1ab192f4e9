"""Parsing answers that name points and clusters, such as '{A, B} {C}'."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate, chain, pairwise

from kmtrace.errors import InputError
from kmtrace.explain.numbers import given
from kmtrace.framework.questions.entries import plain, split, unwrapped
from kmtrace.framework.questions.quoting import in_quotes, placeholder
from kmtrace.framework.questions.working import Parsed
from kmtrace.framework.task import Task
from kmtrace.tables.cells import tidy
from kmtrace.words import SUBSCRIPTS, listing, printable, quote_if_comma, quoted

_OPENING, _CLOSING = tuple("{(["), tuple("})]")
_BREAKS = "{}()[];|/"
_FILLER = (
    r"[\s,+&:=>→⇒∈∪.·–*'\"`$\\-]|(?:and|with|to|onto|on|in|into|is|are|has|the|new|empty|cup"
    r"|(?:move|merge|join|form|contain|belong|point|cluster)s?|go(?:es)?|merged|joined|assigned"
    r"|we|them|fuse|group|observations?|subjects?|items?|objects?)\b"
)
_CLUSTER = (
    r"(?:(?:cluster|centroid|centre|center|group) ?[c#]?|[ckgmμ]_?)(?P<cluster>\d{1,6})\b"
    r"|(?:(?<=[:=>→])|(?<=[:=>→] )|(?=\d+ ?[:=]))(?P<number>\d{1,6})\b(?!\.\d)"
)
_NO_POINT = re.compile(
    rf"{_CLUSTER}|(?P<break>[{re.escape(_BREAKS)}])|{_FILLER}|(?P<other>\w+|.)", re.IGNORECASE
)
_GAPS = (  # widest first
    r"[;|/]",
    r"\s(?:and|with)\s",
    r"\s[-–+&∪]\s|-?>|→",
    r"(?<=[])}])|(?=[\[({])",
    r",\s",
    r"[-–+&∪,]",
    r"\s",
)

Token = tuple[str, int]  # "point" or "cluster" with its index, or a bracket


def braced(groups: Iterable[Iterable[int]], name: Callable[[int], str]) -> str:
    """Return groups of rows as their points' names in braces: '{A, B} {C}'."""
    return " ".join("{" + ", ".join(map(name, rows)) + "}" for rows in groups)


class Names:
    """Reads and writes the names of one problem's points and clusters in students' answers."""

    def __init__(self, task: Task) -> None:
        self.first_id = task.notation.id(0)
        size = len(task.data.values)
        self.id, self.cluster = task.notation.point, task.notation.cluster
        self.shown = [_tidy(name) for name in task.names]
        is_matrix = task.data.holds != "points"
        headings = task.data.columns if is_matrix and task.data.columns else ()
        ids = map(self.id, range(size))
        spellings = chain(enumerate(ids), enumerate(map(_tidy, headings)), enumerate(self.shown))
        # A name that is all punctuation can be written only in quotes.
        bare = {name: row for row, name in spellings if name.strip("{}, :")}
        placeholders = {placeholder(row): row for row in range(size)}
        self._rows = _short_names(self.shown) | bare | placeholders
        self._for_key = list(map(in_quotes, task.names)) if task.data.names else self.shown
        self.values = _coordinate_names(task)
        self.bare_ids = (
            [] if task.data.names or task.data.width == 1 else [name[1:] for name in self.shown]
        )
        self._rows = {id: row for row, id in enumerate(self.bare_ids)} | self._rows
        known = sorted({*self._rows, *self.values}, key=len, reverse=True)
        longest_first = "|".join(map(re.escape, known))
        self._are_letters = all(len(name) == 1 and name.isalpha() for name in self.shown)
        # Names of one letter may be run together, as in "AB".
        run = rf"|(?-i:[{''.join(self.shown)}](?![_\da-z]))" if self._are_letters else ""
        self._point = re.compile(rf"(?:{longest_first})(?:(?!\w)|(?=p\d)){run}", re.IGNORECASE)

    def written(self, row: int) -> str:
        """Return a point's name as an answer key writes it. quoting.py drops needless quotes."""
        return self._for_key[row]

    def named_by(self, text: str) -> int | None:
        """Return the row of the point whose name is the whole text, or None.

        The name must be a word, or have been in quotes.
        """
        is_a_name = text[:1].isalpha() and text in self._rows
        return self._rows[text] if is_a_name else None

    def braced(self, groups: Iterable[Iterable[int]]) -> str:
        """Return groups of rows as an answer key writes them: '{A, B} {C}'."""
        return braced(groups, self.written)

    def labelled(self, labels: Iterable[int], k: int) -> str:
        """Return each of k clusters with its members, given each point's label: 'c0: {A, B}, …'."""
        members: list[list[int]] = [[] for _ in range(k)]
        for row, label in enumerate(labels):
            members[label].append(row)
        return ", ".join(f"{self.cluster(j)}: {self.braced([x])}" for j, x in enumerate(members))

    def listing(self, rows: Iterable[int]) -> str:
        """Return the names of these points as a phrase for a hint: 'A, B and C'."""
        return listing(quote_if_comma(self.shown[row]) for row in rows)

    def shown_braced(self, rows: Iterable[int]) -> str:
        """Return a cluster as a hint shows it, with no needless quotes: '{A, B}'."""
        return braced([rows], lambda row: quote_if_comma(self.shown[row]))

    def read_point(self, text: str) -> Parsed:
        """Read an answer that names one point, as its row."""
        if len(named := self.points(text)) != 1:
            raise InputError(f"Name one point, such as {self.shown[0]}.")
        return Parsed(named[0], self.written(named[0]))

    def tokens(self, text: str) -> Iterator[Token]:
        """Yield (kind, index) for each point, cluster, bracket and separator in an answer.

        Filler words are skipped. Raise InputError at a word that names no point.
        """
        uses: Counter[str] = Counter()
        text = text if "\\" not in text or "\\" in "".join(self.shown) else plain(text)
        text = re.sub(r"\([^()]*\)|\[[^][]*\]|−[\d./]+", self._as_value, text)
        for name, value in zip(self.shown, self.values, strict=False):
            if value.startswith("(") and value in text:  # A(1,2) is one point
                text = re.sub(rf"(?<!\w)({re.escape(name)}) ?{re.escape(value)}", r"\1", text)
        text = re.sub(r"\b[cC](\d+)\b(\s*[=:]\s*[{(\[])?", self._as_cluster, text)
        for token in self._matches(_tidy(text.replace("∅", "{}"))):
            if token.re is self._point and token[0] in self.values:
                # Each mention of a value is the next point that has it.
                rows = [row for row, value in enumerate(self.values) if value == token[0]]
                yield "point", rows[uses[token[0]] % len(rows)]
                uses[token[0]] += 1
            elif token.re is self._point:
                yield "point", self._row(token[0])
            elif number := token["cluster"] or token["number"]:
                yield "cluster", int(number) - self.first_id
            elif token["break"]:
                yield token["break"], 0
            elif token["other"] and (rows := self._run_together(token["other"])):
                yield from (("point", row) for row in rows)
            elif token["other"]:
                points = listing(map(quote_if_comma, self.shown))
                raise InputError(f"No point is named {quoted(token[0])}. The points are {points}.")

    def _matches(self, text: str) -> Iterator[re.Match[str]]:
        """Cut text into pieces, each a point's name or else a match of `_NO_POINT`."""
        start = 0
        while piece := self._point.match(text, start) or _NO_POINT.match(text, start):
            yield piece
            start = piece.end()

    def _run_together(self, word: str) -> list[int]:
        """Return the rows that a word such as 'ab' names letter by letter, or [] if it does not."""
        if not self._are_letters:
            return []
        letters = word.lower() if word.isupper() and "".join(self.shown).islower() else word
        is_a_run = len(set(letters) & set(self.shown)) == len(letters)
        return list(map(self.shown.index, letters)) if is_a_run else []

    def _as_value(self, typed: re.Match[str]) -> str:
        """Return matched coordinates in standard form if they are a point's, or else as typed."""
        value = "".join(typed[0].translate(str.maketrans("−[]", "-()")).split())
        value = re.sub(r"\.0+(?!\d)", "", value)
        return value if value in self.values else typed[0]

    def _as_cluster(self, typed: re.Match[str]) -> str:
        """Rewrite a matched 'c1' as 'centroid1' where it labels a cluster and is not a point.

        Some books have a point C1 in a cluster c1.
        """
        is_label = typed[2] or (typed[0].upper() in self.shown and typed[0] not in self.shown)
        return f"centroid{typed[0][1:]}" if is_label else typed[0]

    def _row(self, name: str) -> int:
        """Return the row of the point with this name, ignoring case if that is not ambiguous."""
        if name in self._rows:
            return self._rows[name]
        rows = {row for known, row in self._rows.items() if known.casefold() == name.casefold()}
        if len(rows) != 1:
            raise InputError(f"Write {quoted(name)} just as the exercise does, capitals and all.")
        return rows.pop()

    def points(self, text: str) -> list[int]:
        """Return the rows of the points that the text names, in the order written."""
        return [index for kind, index in self.tokens(text) if kind == "point"]

    def row_of(self, label: str) -> int | None:
        """Return the row of the point that a label names, or None unless it names just one."""
        with suppress(InputError):
            if len(named := self.points(label)) == 1:
                return named[0]
        return None

    def sides(self, text: str) -> list[list[int]]:
        """Return the rows that the text names, divided into groups at its strongest separator.

        'A, B and C' has the sides {A, B} and {C}.
        """
        first, *rest = split(plain(text), "[=:]") or [""]
        is_repeated = all(set(self.points(x)) == set(self.points(first)) for x in rest)
        text = first if is_repeated else text  # A + B = AB
        points = self.points(text)
        for gap in _GAPS:
            with suppress(InputError):  # the gap may lie inside a name
                sizes = [len(self.points(side)) for side in split(unwrapped(text), gap)]
                sizes = [size for size in sizes if size]
                if len(sizes) > 1 and sum(sizes) == len(points):
                    return [points[a:b] for a, b in pairwise([0, *accumulate(sizes)])]
        return [points]

    def _with_breaks(self, text: str) -> str:
        """Return a bare list of points with ; between its groups: 'A B, C' becomes 'A B; C'."""
        tokens = list(self.tokens(text))
        if any(kind != "point" for kind, _ in tokens):
            return text
        for gap in (r",|\band\b", r"\s+"):
            chunks = [chunk for chunk in re.split(gap, text) if chunk.strip()]
            with suppress(InputError):  # the gap may lie inside a name
                if 1 < len(chunks) < len(tokens) == sum(len(self.points(c)) for c in chunks):
                    return ";".join(chunks)
        return text

    def _without_headings(self, text: str) -> str:
        """Return 'A: {A, B}, C: {C}', where a point heads each cluster, without those headings."""

        def dropped(heading: re.Match[str]) -> str:
            row = self.named_by(heading[1])
            is_listed_again = row is not None and self.points(text).count(row) > 1
            return "; " if is_listed_again else heading[0]

        text = re.sub(r"\b[mM]edoid (?=\w+ ?:)", "", text)
        return re.sub(r"(\w+) ?:", dropped, text).removeprefix("; ")

    def groups(self, text: str, is_complete: bool = True) -> list[tuple[int | None, list[int]]]:
        """Parse a clustering into (cluster id or None, rows) for each group that it lists.

        It may be written '{A, B} {} {C}', 'A B; C', 'c0: A B c2: C' or 'A → c0, …'. No point may
        come twice, and none may be missing if `is_complete`.
        """
        tokens = list(self.tokens(self._with_breaks(self._without_headings(text))))
        kinds = [kind for kind, _ in tokens if kind in ("point", "cluster")]
        if kinds[:1] + kinds[-1:] == ["point", "cluster"]:  # each label follows its points
            if ("cluster", "cluster") in pairwise(kinds):  # as in 'A: 1, 0', which may be distances
                raise InputError("Give each point one cluster.")
            groups = _group_by_label(tokens[::-1])
        elif kinds[:1] == ["cluster"] and kinds.count("cluster") > 1:
            groups = _group_by_label(tokens)
        else:
            groups = _group_by_brackets(tokens)
        listed = [row for _, rows in groups for row in rows]
        uses = ((name, listed.count(row)) for row, name in enumerate(self.shown))
        if miscounted := [name for name, times in uses if times > 1 or (is_complete and not times)]:
            names = listing(map(quote_if_comma, miscounted))
            raise InputError(f"List every point exactly once. Look at {names}.")
        return groups


def _group_by_label(tokens: list[Token]) -> list[tuple[int | None, list[int]]]:
    """Return (cluster id, rows) pairs, putting each point with the last cluster named before it."""
    groups: dict[int | None, list[int]] = {}
    members: list[int] = []
    for kind, index in tokens:
        if kind == "cluster":
            members = groups.setdefault(index, [])
        elif kind == "point":
            members.append(index)
    return list(groups.items())


def _group_by_brackets(tokens: list[Token]) -> list[tuple[int | None, list[int]]]:
    """Return (cluster id or None, rows) for each group that brackets or semicolons set apart.

    Within a list, ((A, B), C) is one group.
    """
    if tokens and tokens[0][0] in _OPENING and 0 not in _depths(tokens)[:-1]:
        return _group_by_brackets(tokens[1:-1] if tokens[-1][0] in _CLOSING else tokens[1:])
    groups: list[tuple[int | None, list[int]]] = []
    label, is_open = None, False
    for (kind, index), before in zip(tokens, [0, *_depths(tokens)], strict=False):
        if before == 0 and (kind in _OPENING or (kind == "point" and not is_open)):
            groups.append((label, []))
            label = None
        if kind == "point":
            groups[-1][1].append(index)
        elif kind == "cluster":
            label = index
        is_open = kind == "point"
    return groups


def _depths(tokens: list[Token]) -> list[int]:
    """Return how many brackets are open after each token."""
    depths = []
    depth = 0
    for kind, _ in tokens:
        if kind in _OPENING:
            depth += 1
        elif kind in _CLOSING and depth > 0:
            depth -= 1
        depths.append(depth)
    return depths


def _coordinate_names(task: Task) -> list[str]:
    """Return each point's coordinates as a student may write them for its name: (1,2) or 2.5.

    The list is empty for a matrix, and for points on a line that have names.
    """
    if task.data.holds != "points" or (task.data.names is not None and task.data.width == 1):
        return []
    rows = (",".join(map(given, row)) for row in task.data.values)
    return [row if task.data.width == 1 else f"({row})" for row in rows]


def _short_names(names: list[str]) -> dict[str, int]:
    """Return rows by short name: 'Madison (MA)' answers to either half, if no other point does."""
    halves: list[tuple[str, int]] = []
    for row, name in enumerate(names):
        if whole := re.fullmatch(r"(.+) \((.+)\)", name):
            halves += [(half, row) for half in whole.groups()]
    uses = Counter(half for half, _ in halves)
    return {half: row for half, row in halves if uses[half] == 1}


@lru_cache(maxsize=1024)
def _tidy(text: str) -> str:
    """Return text with tidy spaces, and each subscript joined on: x_1, x_{1} and x₁ become x1."""
    text = re.sub(r"(?<=[^\W\d])_(?:\{(\d+)\}|(\d))", r"\1\2", tidy(text).translate(SUBSCRIPTS))
    return printable(text)
