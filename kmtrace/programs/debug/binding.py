"""Arguments for a function, chosen by the names of its parameters."""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from kmtrace.programs.debug.calls import OURS
from kmtrace.programs.debug.roles import role_of
from kmtrace.programs.debug.routines import Parameter, Routine
from kmtrace.programs.debug.subject import Subject

STARTS = ("centroids", "covariances", "weights", "shares")
_PLAIN = {"tolerance": "1e-6", "seed": "0", "flag": "False", "restarts": "1"}
_AXES = ("across", "up")
_GIVEN = {"data": "X", "file": "X", "distances": "X", "k": "k", "n": "n", "d": "d"}


@dataclass
class Binder:
    """It remembers what it has given, for the calls that make up one way to run a program."""

    subject: Subject
    iterations: int
    variant: str = ""  # the word to give for one
    known: dict[str, str] = field(default_factory=dict)  # variables that hold a role, by the role
    given: list[str] = field(default_factory=list)  # roles
    guess: str = "k"  # the role of an unknown parameter, once the data has one
    starts: tuple[str, ...] = ()  # the roles that the method has a start for

    def call(self, routine: Routine, prefix: str = "", may_lack_data: bool = False) -> str:
        roles = self._roles(routine, may_lack_data) | self._axes(routine)
        arguments, is_in_order = [], True
        for parameter in routine.parameters:
            value = self._value(parameter, roles[parameter.name], routine)
            is_in_order &= value is not None and parameter.default is None
            if value is not None:
                self.given.append(roles[parameter.name])
                is_positional = is_in_order and "*," not in routine.own_text.partition(":\n")[0]
                arguments.append(value if is_positional else f"{parameter.name}={value}")
        return f"{prefix}{routine.name}({', '.join(arguments)})"

    def _roles(self, routine: Routine, may_lack_data: bool) -> dict[str, str]:
        """A parameter with an unknown name is the data if nothing else is, or else k."""
        roles = {p.name: role_of(p.name) for p in routine.parameters}
        needed = [p.name for p in routine.parameters if p.default is None]
        tables = [name for name in roles if roles[name] in ("data", "file", "distances")]
        roles |= dict.fromkeys(tables[1:], "")
        unsure = [
            name
            for name in needed
            if roles[name] in ("", "labels") and roles[name] not in self.known
        ]
        unsure = [name for name in unsure if f"{name}.get(" not in routine.own_text]
        if (
            not (tables or may_lack_data or {"data", "file", "distances"} & set(self.given))
            and unsure
        ):
            roles[unsure.pop(0)] = "data"
        has_k = "k" in (*roles.values(), *self.given) or set(STARTS) & set(roles.values())
        counts = [
            p.name
            for p in routine.parameters
            if re.fullmatch(r"n|m|c|clusters|num", p.name.lower())
        ]
        if not has_k and (
            counts := counts or [name for name in unsure if name not in tables and name != "y"]
        ):
            roles[counts[0]] = self.guess
        elif (
            counts and roles[counts[0]] == "centroids" and "k" not in (*roles.values(), *self.given)
        ):
            is_count = re.search(rf"range\({counts[0]}\)|self\.{counts[0]}\)", routine.text)
            roles[counts[0]] = "k" if is_count else "centroids"
        return roles

    def _axes(self, routine: Routine) -> dict[str, str]:
        """Two lists such as xs and ys, if both are indexed alike, are the two coordinates."""
        x, y = [*(p.name for p in routine.parameters if p.default is None), "", ""][:2]
        is_pair = (x[:1] + y[:1]) == "xy" and x[1:] == y[1:]
        if is_pair and re.search(rf"\b{x}(\[\w+\]).*\b{y}\1", routine.own_text):
            self.given.append("data")
            return {x: "across", y: "up"}
        return {}

    def _value(self, parameter: Parameter, role: str, routine: Routine) -> str | None:
        """None leaves it to its default."""
        if parameter.name in self.known or role in self.known:
            return self.known.get(parameter.name) or self.known[role]
        if role in _AXES:
            return f"[point[{_AXES.index(role)}] for point in {OURS}X]"
        if role in _GIVEN and (
            parameter.default is None
            or role not in ("data", "file", "distances")
            or "data" not in self.given
        ):
            return OURS + _GIVEN[role]
        if role == "iterations" and not (parameter.default or "").startswith(("True", "False")):
            return str(self.iterations)
        if role == "variant" and self.variant:
            return (
                self.variant
                if self.variant in self.subject.routines and f"{parameter.name}(" in routine.text
                else repr(self.variant)
            )
        if parameter.default is not None:
            return "False" if role == "flag" and parameter.default == "True" else None
        if role in self.starts:
            return f"{OURS}start[{role!r}]"
        return _PLAIN.get(role) or self._as_its_author_does(parameter, role, routine)

    def _as_its_author_does(self, parameter: Parameter, role: str, routine: Routine) -> str:
        """A constant from the file's own calls, a function of its own, or what one returns."""
        position = routine.parameters.index(parameter)
        for call in self._calls_of(routine):
            named = [word.value for word in call.keywords if word.arg == parameter.name]
            for value in [*named, *call.args[position : position + 1]]:
                if isinstance(value, ast.Constant) or ast.unparse(value) in self.subject.routines:
                    return ast.unparse(value)
        others = [
            r for r in self.subject.routines.values() if r is not routine and r.methods is None
        ]
        if role == "metric" or re.search(rf"\b{parameter.name}\(", routine.own_text):
            measures = [
                r.name for word in ("euclid", "dist") for r in others if word in r.name.lower()
            ]
            return (
                measures[0] if measures and f"{parameter.name}(" in routine.text else "'euclidean'"
            )
        if sizes := {"n": "n", "m": "n", "d": "d", "p": "d"}.get(parameter.name.lower()):
            return OURS + sizes
        makers = [
            r for r in others if re.search("init|start", r.name, re.I) and r.name not in self.given
        ]
        if makers and re.search("init|theta|param|state|model|cluster", parameter.name, re.I):
            self.given.append(makers[0].name)
            return self.call(makers[0], may_lack_data=True)
        if re.search(rf"range\((\d, ?)?{parameter.name}\b", routine.own_text):
            return str(self.iterations)
        words = re.findall(r"""== ?(["'][\w+ -]+["'])""", self.subject.text)
        if words and re.search("init|start|method|mode|strategy", parameter.name, re.I):
            return str(max(words, key=lambda word: "rand" in word))
        return "{}" if f"{parameter.name}.get(" in routine.own_text else "None"

    def _calls_of(self, routine: Routine) -> Iterator[ast.Call]:
        for node in ast.walk(self.subject.source.tree):
            if (
                isinstance(node, ast.Call)
                and ast.unparse(node.func).rpartition(".")[2] == routine.name
            ):
                yield node


def form_for(roles: list[str]) -> str:
    forms: Mapping[str, str] = {"file": "csv", "distances": "distances"}
    return "array" if "data" in roles else next((forms[r] for r in roles if r in forms), "array")
