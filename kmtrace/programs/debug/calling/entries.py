"""Which part of a program runs the whole method. This only orders them: a trial run decides."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from kmtrace.programs.debug.calling.arguments import parameters_of
from kmtrace.programs.debug.calling.roles import role_of
from kmtrace.programs.debug.examiner import Examiner
from kmtrace.programs.debug.subject import Subject
from kmtrace.programs.debug.syntax import Definition, Function, Loop, blocks_of

LIKELY = 6  # a likeness from which a function is tried before any loop at the top level
TOP_LEVEL = "the top level"  # names an entry that is a loop, or a line in no function

AROUND = r"plot|show|draw|visual|display|print|load|read|elbow|test|demo|silhou|score|accura|eval"
AROUND += r"|compress|image"
_NAMES = {  # what a part of a name adds to the likeness
    r"fit|train|run|cluster|solve|learn|execute|estimate|iterate|optimi[sz]e|process|algo|call": 3,
    AROUND: -12,
    r"fuzzy|kernel|medoid|mini_?batch|spectral|bisect|soft|divisive|diana|sk_?learn|scipy": -12,
    r"init|dist|assign|update|closest|nearest|step|likel|pdf|cost|loss|sse|merge|generat": -6,
    r"main|best|repeat|restart|find_?k|select|compare|experiment": -3,
    r"^get|calc|comput|check|predict|^_": -2,
    r"^adapter$": 100,
}


class Entry(NamedTuple):
    """A function, a method with its class, a class alone, or a loop that no call leads to."""

    node: Definition | Loop
    owner: ast.ClassDef | None = None

    @property
    def name(self) -> str:
        own = getattr(self.node, "name", TOP_LEVEL)
        return f"{self.owner.name}.{own}" if self.owner else own

    def takes_variant(self, subject: Subject) -> bool:
        """Return whether it, or its class, has a parameter that may choose the linkage."""
        callees = (x for x in self if isinstance(x, Definition))
        return any(role_of(x.name) == "variant" for c in callees for x in parameters_of(subject, c))


def likeness(subject: Subject, node: ast.AST, kind: type[Examiner]) -> int:
    """Return how much a definition or a loop looks like the code that runs the whole method."""
    name, own = getattr(node, "name", "").lower(), subject.source_of(node).text_of(node)
    mentions = set(re.findall(kind.words, subject.text_with_uses(node).lower()))
    score = min(len(mentions), 5) + 5 * bool(re.search(kind.entry_words, name))
    score += any(isinstance(inner, Loop) for inner in ast.walk(node))
    score += bool(re.search(r"while|break|iter", own))
    return score + sum(worth for pattern, worth in _NAMES.items() if re.search(pattern, name))


def entries(subject: Subject, kind: type[Examiner]) -> Iterator[Entry]:
    """Yield the entries to try, the likeliest first."""
    name, _, method = subject.entry.partition(".")
    if name:
        yield from _entries_of(subject, subject.definitions[name], kind, method)
        return
    scores = {node: likeness(subject, node, kind) for node in subject.definitions.values()}
    ranked = sorted(scores, key=lambda node: -scores[node])[:4]
    likely = [node for node in ranked if scores[node] >= LIKELY]
    for node in likely:
        yield from _entries_of(subject, node, kind)
    mains = [
        x
        for x in scores
        if isinstance(x, Function) and (x in likely or x.name == "main" or not x.args.args)
    ]
    loops = [loop for holder in (subject.source.tree, *mains) for loop in _loops_in(holder, 2)]
    loops = [loop for loop in loops if likeness(subject, loop, kind) > 1]
    loops.sort(key=lambda x: (-likeness(subject, x, kind), -len(subject.text_with_uses(x))))
    yield from map(Entry, loops[:5])
    for node in ranked:
        is_step = kind.steps and re.search(kind.steps[0][0], node.name.lower())
        if node not in likely and (scores[node] > 0 or is_step):
            yield from _entries_of(subject, node, kind)


def _entries_of(
    subject: Subject, node: Definition, kind: type[Examiner], wanted: str = ""
) -> Iterator[Entry]:
    """Yield a function, or else the likeliest methods of a class and then the class alone."""
    if not isinstance(node, ast.ClassDef):
        yield Entry(node)
        return
    methods = [x for name, x in subject.methods(node).items() if not re.match("__(?!call)", name)]
    scores = {method: likeness(subject, method, kind) for method in methods}
    ranked = [x for x in sorted(methods, key=lambda x: -scores[x])[:3] if scores[x] >= 2]
    yield from (Entry(x, node) for x in [x for x in methods if x.name == wanted] or ranked)
    yield Entry(node)


def _loops_in(holder: ast.AST, depth: int) -> Iterator[Loop]:
    """Yield the loops in a function or a module, down to this depth of loops within loops."""
    for statement in (statement for block in blocks_of(holder) for statement in block):
        if isinstance(statement, Loop):
            yield statement
        if not isinstance(statement, Definition) and depth > isinstance(statement, Loop):
            yield from _loops_in(statement, depth - isinstance(statement, Loop))
