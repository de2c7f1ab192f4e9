"""The keys of an exercise file: those of any part, those of its table, and its method's options."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from kmtrace.framework.method import Method
from kmtrace.framework.options import Amount, Choice, Kind, Switch
from kmtrace.framework.questions.asks import Asks
from kmtrace.framework.task import AboutRows, SecondTable
from kmtrace.methods.registry import NAMES, method_named
from kmtrace.tables.table import CHOICES
from kmtrace.words import find_name


class Marks(Amount):
    """The parser of the key `marks`: a number, or a table with a number for each kind of step."""

    def read(self, value: object) -> Any:
        if isinstance(value, dict) and value:
            return {step: Amount().read(marks) for step, marks in value.items()}
        return super().read(value)


COMMON_KEYS: dict[str, Kind] = {
    "kind": Choice(NAMES),
    "title": Kind(),
    "question": Kind(),
    "teaches": Kind(),  # for a list of exercises; no sheet shows it
    "scheme": Kind(),  # for whoever marks an exam; no student is given it
    "one_based": Switch(),
    "ties": Choice(["lowest", "any"]),
    "marks": Marks(),
}
READING: dict[str, Kind] = {
    "columns": Kind(),
    "name_column": Kind(),
    "header": Switch(),
    "sheet": Kind(),
    "encoding": Kind(),
    **{key: Choice(choices) for key, choices in CHOICES.items() if key != "taken_as"},
}


def table_keys(method: Method) -> tuple[str, ...]:
    """Return the keys that can give a part of this method its table, such as 'points'."""
    if not method.takes_table:
        return ()
    return "points", *method.matrices


def keys_of(method: Method) -> dict[str, Kind]:
    """Return every key that a part of this method may have, with the parser of its value."""
    keys = COMMON_KEYS | {"asks": Asks(method.topics)}
    keys |= dict.fromkeys(table_keys(method), SecondTable())
    if method.takes_table:
        keys |= {"names": AboutRows(), **READING}
    return keys | {option.name: option.kind for option in method.options}


@cache
def all_keys() -> tuple[str, ...]:
    """Return every key that a part of any kind may have."""
    return tuple(dict.fromkeys(key for name in NAMES for key in keys_of(method_named(name))))


@cache
def aliases() -> Mapping[str, str]:
    """Return the standard spelling of each key that has another, such as centre for center."""
    options = (option for name in NAMES for option in method_named(name).options)
    return {option.alias: option.name for option in options if option.alias}


def standard_key(as_typed: str, kinds: Iterable[str] = ()) -> str:
    """Return a key in its standard spelling, or raise InputError if no method has it.

    The keys of the methods in `kinds` are tried first, which saves importing all the others.
    """
    if any(as_typed in keys_of(method_named(kind)) for kind in kinds):
        return as_typed
    keys = all_keys()
    return keys[find_name(aliases().get(as_typed.lower(), as_typed.replace("-", "_")), keys, "key")]
