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
    """Return a decorator that adds options to a command, and passes them as one dataclass.

    `into` is the dataclass, and `name` is the command's parameter that gets it.
    """
    return _gather_options(options, [field.name for field in fields(into)], into, name)


def _gather_options(
    options: Sequence[Decorator], keys: Sequence[str], make: Callable[..., object], name: str
) -> Callable[[Command], Command]:
    """Return a decorator that adds options, and passes `make(**their values)` as `name`."""

    def decorate(command: Command) -> Command:
        """Return the command with the options added, and their values gathered into one."""

        @wraps(command)
        def gathered(**given: Any) -> Any:
            """Call the command with the values of `keys` gathered into one argument."""
            value = make(**{key: given.pop(key) for key in keys if key in given})
            return command(**given, **{name: value})

        result: Command = gathered
        for option in reversed(options):
            result = option(result)
        return result

    return decorate


class DashArgumentCommand(click.Command):
    """A command whose argument may begin with a minus sign, as -x^2 does."""

    argument = "(?!--[a-z]{2})"  # a regex for the start of a word that is not an option

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Move the positional arguments after a `--`, so that click takes none for an option."""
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


class TableArgumentCommand(DashArgumentCommand):
    """A command whose table may begin with a negative number, as in -1, 2."""

    argument = r"[^-]|-[\d.]|-?$"


class KindParamType(click.ParamType[Any]):
    """A click parameter type that parses its value with one of kmtrace's kinds of option."""

    def __init__(self, kind: Kind) -> None:
        self.kind, self.name = kind, kind.metavar

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        """Parse the option's text, or fail with a message that says what is wanted."""
        try:
            return self.kind.read(value)
        except InputError:
            self.fail(f"{quoted(str(value))} is not {self.kind.wanted}.")


AMOUNT = KindParamType(Amount())


def table_option(name: str, metavar: str, help: str) -> Decorator:
    """Return a click option that takes a table, and is an error if it is given twice.

    Otherwise click would let a second --centroids silently replace the first.
    """

    def only_one(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> str | None:
        """Return the option's one value, or None. Refuse it if it was given twice."""
        if len(values) > 1:
            raise click.BadParameter("give it once, with all its values in one argument.")
        return values[0] if values else None

    return click.option(name, metavar=metavar, multiple=True, callback=only_one, help=help)


def method_options(options: Sequence[Option]) -> Callable[[Command], Command]:
    """Return a decorator that adds a flag for each of a method's options to a command.

    The command gets those that were given as a dict, `settings`.
    """

    def settings(**given: Any) -> dict[str, object]:
        """Return only the options that the user gave, with repeated ones as lists."""
        return {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in given.items()
            if value is not None and value is not False and value != ()
        }

    return _gather_options(
        list(map(_click_parameter, options)), [o.name for o in options], settings, "settings"
    )


def _click_parameter(option: Option) -> Decorator:
    """Return the click option, or the positional argument, for one of a method's options."""
    kind, help = option.kind, option.help
    metavar = option.metavar or kind.metavar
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
        *flags, type=KindParamType(kind), metavar=metavar, required=option.is_required, help=help
    )
