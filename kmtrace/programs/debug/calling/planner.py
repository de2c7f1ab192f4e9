"""The calls to try for one entry: first its author's own, and then any that names suggest."""

import ast
import builtins
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from pathlib import Path

from kmtrace.programs.debug.calling.arguments import (
    Guesser,
    are_coordinates,
    arguments_in,
    is_size,
    parameters_of,
)
from kmtrace.programs.debug.calling.call import Call, Statement
from kmtrace.programs.debug.calling.entries import Entry
from kmtrace.programs.debug.calling.guessing import guessed_calls
from kmtrace.programs.debug.calling.roles import TABLES, role_of
from kmtrace.programs.debug.calling.slicing import Slice, Slicer, statements_before
from kmtrace.programs.debug.examiner import Examiner
from kmtrace.programs.debug.source import Source, Splice
from kmtrace.programs.debug.subject import OURS, Subject
from kmtrace.programs.debug.syntax import (
    Definition,
    Function,
    Loop,
    called,
    calls_in,
    last_name,
    loaded,
    root,
    stored,
)

MOST_SITES = 2  # of the author's calls of one entry
MOST_SLOTS = 3  # variables or arguments that are tried as the place of the data

# Our values, each under the variable or the argument whose place it takes.
Substitution = dict[str | ast.expr, str]


def calls_for(subject: Subject, entry: Entry, kind: type[Examiner], word: str) -> Iterator[Call]:
    """Yield the ways to call an entry. `word` is what to give for the linkage, if it takes one."""
    if isinstance(entry.node, Loop):
        yield from Site(subject, kind, entry, word, entry.node).calls()
        return
    for node in _authors_calls(subject, entry)[:MOST_SITES]:
        yield from Site(subject, kind, entry, word, node).calls()
    for text, guesser in guessed_calls(subject, entry, kind, word):
        role = next((role for role in guesser.given if role in TABLES), "")
        yield from Site(subject, kind, entry, word, ast.parse(text), text, role).calls()


def _authors_calls(subject: Subject, entry: Entry) -> list[ast.Call]:
    """Return the calls of an entry that its author wrote, outside any class."""
    source, name = subject.source, getattr(entry.node, "name", "")

    def is_outside(call: ast.Call) -> bool:
        holders = source.ancestors(call)
        return not any(x is entry.node or isinstance(x, ast.ClassDef | ast.Lambda) for x in holders)

    calls = [x for x in calls_in(source.tree) if last_name(x.func) == name and is_outside(x)]
    # A call in a loop is most likely one of many, as for an elbow plot.
    return sorted(calls, key=lambda x: any(isinstance(a, Loop) for a in source.ancestors(x)))


@dataclass
class Site:
    """The code that starts the method: a call or a loop of the author's, or our `text`."""

    subject: Subject
    kind: type[Examiner]
    entry: Entry
    word: str
    driver: ast.AST
    text: str = ""
    data_role: str = ""  # of the argument that our text gives the points as, if it does

    def __post_init__(self) -> None:
        self._source: Source = self.subject.source
        if not self.text:
            self._source = self.subject.source_of(self.driver)
        earlier = statements_before(self._source, None if self.text else self.driver)
        self._slicer = Slicer(self.subject, [s for s in earlier if not self._runs_entry(s)])
        self._needed = self._slicer.reads(self.driver)
        self._whole = self._slicer.slice(self._needed)
        self._guesser = Guesser(self.subject, self.kind, self.word)
        self._roles = {name: role_of(name) for name in self._whole.names}
        for _, _, parameter, value in self._arguments():
            if isinstance(value, ast.Name) and role_of(parameter):
                self._roles[value.id] = role_of(parameter)

    def calls(self) -> Iterator[Call]:
        """Yield a call for each place where the data may go, with the author's start and ours."""
        owner = self.entry.owner
        names = self._whole.names.union(*map(called, [self.driver, *self._whole.statements]))
        if owner and owner.name not in names:  # it is a library's method of that name
            return
        settings, start = self._settings(), self._start()
        for data, role in self._data_slots(settings):
            for ours in (settings | data, settings | start | data)[: 1 + bool(start)]:
                yield self._call(ours, role, list(data))

    def _runs_entry(self, statement: ast.stmt) -> bool:
        """Return whether a statement would run the method too, before our run."""
        if isinstance(statement, Definition) or isinstance(self.entry.node, ast.ClassDef):
            return False
        holders = [
            self.entry.node,
            *self.subject.source_of(self.entry.node).ancestors(self.entry.node),
        ]
        inner = [x for x in holders if isinstance(x, Function)]
        used = (x for x in self.subject.reach(statement) if not isinstance(x, ast.ClassDef))
        calls = called(statement).union(*map(called, used))
        return bool(inner) and inner[0].name in calls and not self._makes_model(statement)

    def _makes_model(self, statement: ast.stmt) -> bool:
        """Return whether a statement only makes an object of the entry's class."""
        value = getattr(statement, "value", None)
        return isinstance(value, ast.Call) and self._callee(value) is self.entry.owner is not None

    def _callee(self, call: ast.Call) -> Definition | None:
        """Return the student's own function, method or class that a call is to, if it is to one."""
        if call is self.driver and isinstance(self.entry.node, Definition):
            return self.entry.node
        return self.subject.definitions.get(last_name(call.func))

    def _arguments(self) -> Iterator[tuple[ast.Call, Definition, str, ast.expr]]:
        """Yield each argument of the author's calls to their own code, with its parameter."""
        simple = [s for s in reversed(self._whole.statements) if not hasattr(s, "body")]
        for code in [self.driver, *simple] if isinstance(self.driver, ast.Call) else simple:
            for call in calls_in(code):
                if callee := self._callee(call):
                    for parameter, value in arguments_in(self.subject, call, callee).items():
                        yield call, callee, parameter, value

    def _assigned(self, name: str) -> ast.expr | None:
        """Return the last value that a plain assignment gives this variable, if one does."""
        makers = (s for s in reversed(self._whole.statements) if name in stored(s))
        return next((s.value for s in makers if isinstance(s, ast.Assign)), None)

    def _settings(self) -> Substitution:
        """Return our values for k, for the linkage, and for any number of points written in."""
        wanted = ("k", "variant") if self.word else ("k",)
        places: list[tuple[str | ast.expr, str, str, ast.expr | None]] = [
            (name, name, self._roles[name], self._assigned(name))
            for name in sorted(self._whole.names & (self._slicer.variables | self._whole.unset))
        ]
        places += [(x, name, role_of(name), x) for _, _, name, x in self._arguments()]
        ours: Substitution = {}
        for place, name, role, value in places:
            if role in wanted or is_size(name, value):
                ours[place] = self._guesser.value(name, role if role in wanted else "n", self._user)
        return ours

    def _start(self) -> Substitution:
        """Return our start in place of the author's, which may lie far from our points."""
        names = sorted(self._needed & self._slicer.variables)
        roles: dict[str | ast.expr, str] = {name: self._roles[name] for name in names}
        roles |= {x: role_of(name) for call, _, name, x in self._arguments() if call is self.driver}
        wanted = ("centroids", "covariances", "weights")
        return {
            x: f"{OURS}start[{y!r}]"
            for x, y in roles.items()
            if y in wanted and y in self.kind.starts
        }

    @property
    def _user(self) -> ast.AST:
        """The student's code that reads the values which we give."""
        return self.entry.owner or self.entry.node

    def _data_slots(self, settings: Substitution) -> Iterator[tuple[Substitution, str]]:
        """Yield the ways to put our points in place of the author's, each with the place's role."""
        variables = self._whole.names & (self._slicer.variables | self._whole.unset)
        variables -= {root(x) for x in calls_in(self.driver) if self._callee(x)} | (
            {*stored(self.driver)} if self.text else set()
        )
        variables -= {
            x for x in self._whole.unset - self._given() if self._roles[x] not in TABLES
        } - self._slicer.variables
        variables -= vars(builtins).keys() - self._slicer.variables
        order = {x: i for i, s in enumerate(self._whole.statements) for x in stored(s)}
        names = sorted(variables, key=lambda x: (x not in self._needed, -order.get(x, 0), x))
        arguments = [
            (x, role_of(name))
            for _, callee, name, x in self._arguments()
            if callee in (self.entry.node, self.entry.owner)
        ]
        slots: dict[str | ast.expr, str] = {}
        places: list[tuple[str | ast.expr, str]] = [*arguments]
        for place, role in places + [(name, self._roles[name]) for name in names]:
            key = place.id if isinstance(place, ast.Name) else place
            value = self._assigned(key) if isinstance(key, str) else key
            is_table = role in TABLES or not (role or isinstance(value, ast.Constant))
            if is_table and key not in settings and not str(key).startswith(OURS):
                slots.setdefault(key, role)
        if self.data_role:  # a global may hold the points too
            yield (
                {x: f"{OURS}X" for x in slots if slots[x] == "data" and x in self._needed},
                self.data_role,
            )
            return
        ranked = sorted(
            slots, key=lambda x: (slots[x] not in ("data", "distances"), slots[x] == "file")
        )
        for x, y in permutations([name for name in ranked if isinstance(name, str)], 2):
            if are_coordinates(self.subject, x, y, self._user):
                yield (
                    {
                        x: self._guesser.value(x, "x", self._user),
                        y: self._guesser.value(y, "y", self._user),
                    },
                    "data",
                )
        for place in ranked[:MOST_SLOTS]:
            inside = [] if isinstance(place, str) else sorted(loaded(place) & slots.keys())
            yield dict.fromkeys([place, *inside[:1]], f"{OURS}X"), slots[place]
        yield {}, "data"  # it may read a file by itself, and then gets our points

    def _call(self, ours: Substitution, role: str, data: Sequence[str | ast.expr]) -> Call:
        """Return the call in which our values take these places."""
        names = {name: value for name, value in ours.items() if isinstance(name, str)}
        splices = (*self._splices(ours), *self._returns())
        found = self._slicer.slice(self._needed, names)
        driver = Statement(self.text, is_needed=True)
        if isinstance(self.driver, ast.stmt | ast.expr):
            driver = Statement("", self._source, self.driver, splices, is_needed=True)
        statements = (*self._prelude(found, names, splices), driver)
        code = [self.driver, *(s for s in found.statements if not hasattr(s, "body"))]
        code = [self._user, *(code[1:] if self.text else code)]
        text = "\n".join(dict.fromkeys(self.subject.text_with_uses(node) for node in code))
        call = Call(self.entry.name, statements, text, role, self.word, not self.text)
        return replace(call, authors_k=self._authors_k(ours), own_data=self._own_data(data))

    def _given(self) -> set[str]:
        """Return the parameters of the function that the driver is in, and its loops' counters."""
        holders = self._source.ancestors(self.driver)
        functions = (holder for holder in holders if isinstance(holder, Function))
        counters = (stored(holder.target) for holder in holders if isinstance(holder, ast.For))
        return {x.name for f in functions for x in parameters_of(self.subject, f)}.union(*counters)

    def _prelude(
        self, found: Slice, names: Mapping[str, str], splices: tuple[Splice, ...]
    ) -> Iterator[Statement]:
        """Yield what runs before the driver: our values, and the author's statements it needs."""
        for name in sorted(found.unset & self._given()):
            value = self._guesser.value(name, self._roles.get(name, ""), self._user)
            yield Statement(f"{name} = {value}")
        if self.text and (home := self.subject.source_of(self._user)) is not self._source:
            yield Statement(f"from {Path(home.file).stem} import *")
        presets = {x: Statement(f"{x} = {names[x]}") for x in names if x in found.names}
        yield from presets.values()
        for statement in found.statements:
            yield Statement("", self._source, statement, splices)
            yield from (presets[x] for x in presets if x in self._slicer.changes(statement))

    def _splices(self, ours: Substitution) -> Iterator[Splice]:
        """Yield the changes to the author's arguments, and add k or a linkage left to default."""
        for place, value in ours.items():
            if isinstance(place, ast.expr):
                yield self._source.replacing(place, value)
        calls = {call: callee for call, callee, _, _ in self._arguments()}
        for call, callee in calls.items():
            given, end = arguments_in(self.subject, call, callee), self._source.span(call)[1] - 1
            comma = "" if self._source.text[:end].rstrip().endswith(",") else ", "
            for name, _ in parameters_of(self.subject, callee):
                is_ours = role_of(name) == "k" or (role_of(name) == "variant" and self.word)
                if is_ours and name not in given and callee in (self.entry.node, self.entry.owner):
                    value = self._guesser.value(name, role_of(name), self._user)
                    yield Splice(end, end, f"{comma}{name}={value}")
                    comma = ", "

    def _returns(self) -> Iterator[Splice]:
        """Yield the changes that let a loop with a `return` in it run outside its function."""
        for node in ast.walk(self.driver) if isinstance(self.driver, Loop) else ():
            if isinstance(node, ast.Return):
                start, end = self._source.span(node)
                yield Splice(start, start + len("return"), f"{OURS}return((")
                yield Splice(end, end, "))")

    def _authors_k(self, ours: Substitution) -> int:
        """Return the number that the author has written for k, or 0."""
        places = (place for place, value in ours.items() if value == f"{OURS}k")
        values = (self._assigned(x) if isinstance(x, str) else x for x in places)
        return next(
            (x.value for x in values if isinstance(x, ast.Constant) and type(x.value) is int), 0
        )

    def _own_data(self, places: Sequence[str | ast.expr]) -> tuple[Statement, ...]:
        """Return statements that make the author's own data, so that we can see its form."""
        if len(places) != 1 or self.text:
            return ()
        text = places[0] if isinstance(places[0], str) else ast.unparse(places[0])
        found = self._slicer.slice(loaded(ast.parse(text)))
        if not found.statements or re.search(
            r"read_|loadtxt|open\(", ast.unparse(ast.Module(found.statements, []))
        ):
            return ()
        return *(Statement("", self._source, s) for s in found.statements), Statement(
            f"result = {text}"
        )
