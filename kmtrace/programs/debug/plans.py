"""The ways in which a program might be called, the likeliest first."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from kmtrace.programs.debug.binding import Binder, form_for
from kmtrace.programs.debug.calls import OURS, Call, Statement
from kmtrace.programs.debug.examiner import Examiner
from kmtrace.programs.debug.roles import role_of
from kmtrace.programs.debug.routines import Routine, reach
from kmtrace.programs.debug.scripts import Script
from kmtrace.programs.debug.subject import Subject

MOST_ENTRIES = 4
PASSES = 6  # through a program's separate steps

_RUNS = r"fit|train|run|cluster|solve|learn|execute|estimate|iterate|optimi[sz]e|process|algo|call"
_AROUND = (
    r"plot|show|draw|visual|print|load|read|elbow|test|demo|silhou|score|accura|compress|image"
)
_WRAPS = r"main|best|repeat|restart|find_?k|select|compare|experiment"
_HELPS = r"init|dist|assign|update|closest|nearest|step|likel|pdf|cost|loss|sse|merge|generat"
_FETCHES = r"read_(csv|table|excel)|loadtxt|genfromtxt|np\.load\(|\bopen\("
_COUSINS = (
    r"fuzzy|kernel|medoid|median|mini_?batch|spectral|bisect|soft|divisive|diana|sk_?learn|scipy"
)


def likeness(routine: Routine, kind: type[Examiner]) -> float:
    """How much it looks like the thing that runs the whole method."""
    name, mentions = routine.name.lower(), set(re.findall(kind.words, routine.text.lower()))
    if name == "adapter":
        return 100 + len(mentions)
    score = (
        min(len(mentions), 5)
        + routine.has_loop
        + bool(re.search(r"while|break|iter", routine.own_text))
    )
    score += 5 * bool(re.search(kind.entry_words, name)) + 3 * bool(re.search(_RUNS, name))
    penalties = (
        (_AROUND, 12),
        (_COUSINS, 12),
        (_HELPS, 6),
        (_WRAPS, 3),
        ("^get|calc|comput|check|predict", 2),
        ("^_", 2),
    )
    return score - sum(cost for pattern, cost in penalties if re.search(pattern, name))


@dataclass(frozen=True)
class Planner:
    subject: Subject
    kind: type[Examiner]

    def calls(self) -> Iterator[Call]:
        name, _, method = self.subject.entry.partition(".")
        routines = list(self.subject.routines.values())
        if name:
            yield from self._entry(self.subject.routines[name], method)
            return
        ranked = sorted(routines, key=lambda routine: -likeness(routine, self.kind))[:MOST_ENTRIES]
        likely = [
            r
            for r in ranked
            if likeness(r, self.kind) >= 6 and re.search(r"\b(for|while)\b|adapter", r.text)
        ]
        for routine in likely:
            yield from self._entry(routine)
        yield from self._scripts()
        yield from self._separate_steps(
            {r.name: r for r in routines if r.methods is None}, self._binder()
        )
        for routine in ranked:
            is_part = re.search(_HELPS.replace("|step", ""), routine.name.lower())
            if routine not in likely and likeness(routine, self.kind) >= 1 and not is_part:
                yield from self._entry(routine)

    def _binder(self, iterations: int | None = None, variant: str = "") -> Binder:
        return Binder(
            self.subject, iterations or self.kind.iterations[0], variant, starts=self.kind.starts
        )

    def _entry(self, routine: Routine, method: str = "") -> Iterator[Call]:
        """A program that takes the name of a variant is called with each one that it mentions."""
        literals = re.findall(r"""["']([\w -]{1,20})["']""", routine.text)
        words = {
            self.kind.variants[key]: x
            for x in literals[::-1]
            if (key := _variant_key(x)) in self.kind.variants
        }
        words |= {
            self.kind.variants[key]: name
            for name in self.subject.routines
            if (key := _variant_key(name)) in self.kind.variants and not words
        }
        everything = [routine, *(routine.methods or {}).values()]
        takes_one = any(role_of(p.name) == "variant" for r in everything for p in r.parameters)
        for iterations in self.kind.iterations:
            for variant, word in sorted(words.items()) if takes_one and words else [("", "")]:
                for call in self._ways(routine, method, self._binder(iterations, word)):
                    if call.has_iterations or iterations == self.kind.iterations[0]:
                        yield replace(call, variant=variant)

    def _ways(self, routine: Routine, wanted: str, binder: Binder) -> Iterator[Call]:
        if routine.methods is None:
            binders = [
                replace(binder, given=[], guess=role) for role in ("k", *self.kind.starts[:1])
            ]
            for line, own in {f"result = {b.call(routine)}": b for b in binders}.items():
                yield from self._with_globals(routine, routine.name, [line], own)
            return
        methods = [m for m in routine.methods.values() if not re.match("__(?!call)", m.name)]
        methods = [m for m in methods if m.name == wanted] or sorted(
            methods, key=lambda m: -likeness(m, self.kind)
        )
        made = f"model = {binder.call(routine, may_lack_data=True)}"
        preparing = [m for m in methods if re.search("init|setup|set_?data", m.name, re.I)]
        for method in (m for m in methods[:3] if wanted or likeness(m, self.kind) >= 3):
            for before in ([], *([m] for m in preparing[:1] if m.name not in method.text)):
                own = replace(binder, given=list(binder.given))
                *first, last = (own.call(m, "model.") for m in (*before, method))
                yield from self._with_globals(
                    routine,
                    f"{routine.name}.{method.name}",
                    [made, *first, f"result = {last}"],
                    own,
                )
        if "data" in binder.given:
            yield from self._with_globals(routine, routine.name, [made], binder)
        yield from self._separate_steps(routine.methods, binder, routine, made)

    def _with_globals(
        self, routine: Routine, entry: str, lines: list[str], binder: Binder
    ) -> Iterator[Call]:
        source = self.subject.source
        script = Script(source, source.statements)
        uses = [
            s.lineno
            for s in source.statements
            if s.lineno != routine.line
            and not isinstance(s, ast.FunctionDef | ast.ClassDef)
            and any(used.name == routine.name for used in reach(s, source, {}))
        ]
        has_data = bool({"data", "file", "distances"} & set(binder.given))
        has_data |= bool(re.search(_FETCHES, routine.text))
        needed = routine.globals & script.variables
        preludes = script.preludes(set(needed), min(uses, default=len(source.lines) + 1), has_data)
        for prelude in preludes:
            changed = sorted(
                needed
                - {name for step in prelude if not step.line for name in step.text.split()[:1]}
            )
            results = (
                "result",
                "model",
                *(name for name in changed if role_of(name) in ("centroids", "labels")),
            )
            steps = (*prelude, *map(Statement, lines))
            yield Call(
                entry,
                steps,
                results,
                routine.text,
                form_for(binder.given),
                _columns(routine.text),
                has_iterations="iterations" in binder.given,
            )

    def _scripts(self) -> Iterator[Call]:
        source = self.subject.source
        mains = [
            d
            for d in source.definitions.values()
            if isinstance(d, ast.FunctionDef) and len(d.args.args) <= len(d.args.defaults)
        ]
        mains.sort(
            key=lambda d: (
                -likeness(self.subject.routines[d.name], self.kind) - 9 * (d.name == "main")
            )
        )
        for name, body in [
            ("the top level", source.statements),
            *((d.name, d.body) for d in mains[:2]),
        ]:
            script = Script(source, body if body is source.statements else [*source.loaded, *body])
            for driver in script.drivers(self.kind.words):
                needed = set().union(*map(script.reads, driver))
                results = sorted(set().union(*map(script.changes, driver)))
                text = "\n".join(
                    source.text(code) for s in driver for code in (s, *reach(s, source, {}))
                )
                for prelude in script.preludes(needed, driver[0].lineno, has_data=False):
                    steps = (
                        *prelude,
                        *(Statement(*source.piece(statement)) for statement in driver),
                    )
                    yield Call(name, steps, tuple(results), text, columns=_columns(text))

    def _separate_steps(
        self,
        routines: dict[str, Routine],
        binder: Binder,
        owner: Routine | None = None,
        made: str = "",
    ) -> Iterator[Call]:
        """For a program that leaves the loop to its user. Each step's results go to the next."""
        usable = [r for r in routines.values() if not re.search(_AROUND, r.name.lower())]
        steps = [
            next((r for r in usable if re.search(p, r.name.lower()) and "init" not in r.name), None)
            for p, _ in self.kind.steps
        ]
        if not steps or None in steps or steps[0] is steps[1]:
            return
        binder = replace(binder, given=list(binder.given), known={})
        prefix = "model." if owner else ""
        lines, loop = [made] if owner else [], [f"for _ in range({PASSES}):"]
        if owner:
            lines += [binder.call(r, prefix) for r in usable if re.match("_?init", r.name, re.I)]
        for role in self.kind.starts[: None if not owner else 0]:
            binder.known[role] = role
            lines.append(f"{role} = {OURS}start[{role!r}]")
        for routine, (_, role) in zip(filter(None, steps), self.kind.steps, strict=True):
            text, roles = binder.call(routine, prefix), _returned(routine, role)
            binder.known |= {name: name for name in roles if name != "_"}
            loop.append(f"    {', '.join(roles)} = {text}" if roles else f"    {text}")
        whole = owner or Routine(
            "",
            (),
            "\n".join(r.text for r in steps if r),
            "",
            frozenset().union(*(r.globals for r in steps if r)),
        )
        entry = " and ".join(r.name for r in steps if r)
        for call in self._with_globals(whole, entry, [*lines, "\n".join(loop)], binder):
            yield replace(call, results=(*call.results, *binder.known), has_iterations=True)


def _returned(routine: Routine, usual: str) -> list[str]:
    """The roles of what it returns, going by the names in its last `return`."""
    if not (found := re.findall(r"(?m)^\s*return +(\S.*?)\s*(?:#.*)?$", routine.own_text)):
        return []
    try:
        value = ast.parse(found[-1], mode="eval").body
    except SyntaxError:
        return [usual]
    if not isinstance(value, ast.Tuple):
        return [usual]
    names = (
        re.findall(r"\w+", re.sub(r"np\.\w+|self\.|_?new_?", "", ast.unparse(x)))
        for x in value.elts
    )
    return [role_of(words[0]) or "_" if words else "_" for words in names]


def _variant_key(word: str) -> str:
    return re.sub(r"[ _-]?(link(age)?|distance)$", "", word.lower())


def _columns(text: str) -> tuple[str, ...]:
    """The headings that code reads by name, and does not make itself."""
    read = re.findall(r"""\[\s*["'](\w[\w ().]*)["']\s*[\],]""", text)
    made = re.findall(r"""["'](\w[\w ().]*)["']\s*(?:\]\s*=[^=]|:)""", text)
    return tuple(name for name in dict.fromkeys(read) if name not in made)
