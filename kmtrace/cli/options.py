"""Building blocks for the commands' options."""

import re
from collections.abc import Callable, Sequence
from dataclasses import fields
from functools import wraps
from typing import Any

import click

from kmtrace.errors import InputError
from kmtrace.framework.options import Amount, Kind, Option, Role, Switch
from kmtrace.words import quoted

Command = Callable[..., Any]
Decorator = Callable[[Any], Any]


def bundle(options: Sequence[Decorator], into: type, name: str) -> Callable[[Command], Command]:
    """A decorator that adds options to a command, and passes them to it as one dataclass."""
    return _gathered(options, [field.name for field in fields(into)], into, name)


def _gathered(
    options: Sequence[Decorator], keys: Sequence[str], make: Callable[..., object], name: str
) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        @wraps(command)
        def gathered(**given: Any) -> Any:
            value = make(**{key: given.pop(key) for key in keys if key in given})
            return command(**given, **{name: value})

        result: Command = gathered
        for option in reversed(options):
            result = option(result)
        return result

    return decorate


class Signed(click.Command):
    """A command whose argument may begin with a minus sign, as -x^2 does."""

    argument = "(?!--[a-z]{2})"  # what one starts with

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = [p for p in self.get_params(ctx) if isinstance(p, click.Option)]
        takes_value = {name: not option.is_flag for option in options for name in option.opts}
        named: list[str] = []
        plain: list[str] = []
        words = iter(args)
        for word in words:
            if word == "--":
                plain += words
            elif takes_value.get(word.lower()):
                if (value := next(words, None)) is None:
                    ctx.fail(f"Option '{word}' requires an argument.")
                named += [word, value]
            elif word in takes_value or not re.match(self.argument, word):
                named.append(word)
            else:
                plain.append(word)
        return super().parse_args(ctx, [*named, "--", *plain])


class SignedTable(Signed):
    """Its argument may be a list such as -1, 2."""

    argument = r"[^-]|-[\d.]|-?$"


class OfKind(click.ParamType[Any]):
    def __init__(self, kind: Kind) -> None:
        self.kind, self.name = kind, kind.metavar

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self.kind.read(value)
        except InputError:
            self.fail(f"{quoted(str(value))} is not {self.kind.wanted}.")


AMOUNT = OfKind(Amount())


def table_option(name: str, metavar: str, help: str) -> Decorator:
    """click would let a second --centroids silently replace the first."""

    def only_one(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> str | None:
        if len(values) > 1:
            raise click.BadParameter("give it once, with all its values in one argument.")
        return values[0] if values else None

    return click.option(name, metavar=metavar, multiple=True, callback=only_one, help=help)


def method_options(options: Sequence[Option]) -> Callable[[Command], Command]:
    """A flag for each. The command gets those that were given as its `settings`."""

    def settings(**given: Any) -> dict[str, object]:
        return {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in given.items()
            if value is not None and value is not False and value != ()
        }

    return _gathered(list(map(_flag, options)), [o.name for o in options], settings, "settings")


def _flag(option: Option) -> Decorator:
    kind, metavar, help = option.kind, option.metavar or option.kind.metavar, option.help
    if option.role is Role.SUBJECT:
        return click.argument(option.name)
    if isinstance(kind, Switch):
        return click.option(option.flag, is_flag=True, help=help)
    if kind.repeats:
        return click.option(option.flag, metavar=metavar, multiple=True, help=help)
    if kind.is_about_rows:
        return table_option(option.flag, metavar, help)
    if option.default is not None:
        help = f"{help.removesuffix('.')} (default {kind.written(option.default)})."
    flags = [option.flag, f"--{option.alias}"] if option.alias else [option.flag]
    return click.option(
        *flags, type=OfKind(kind), metavar=metavar, required=option.is_required, help=help
    )
