"""The `kmtrace` command: finds the subcommand, and turns failures into messages."""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import NoReturn

import click

from kmtrace.cli.messages import tell
from kmtrace.errors import InputError
from kmtrace.methods.registry import ON_DATA, method_named

# method.py builds each method's command. Any other is `command` in the module of its name.
GROUPS = {
    "Work a problem": (*ON_DATA, "math", "exercises", "view", "solve", "check"),
    "Find a bug in your code": ("debug", "run", "diagnose"),
    "Teach a class": ("generate", "assign", "grade"),
}
COMMANDS = tuple(name for names in GROUPS.values() for name in names)

# Exit statuses.
NOT_RIGHT = 1
BAD_INPUT = 2
INTERRUPTED = 130
PIPE_CLOSED = 141


@contextmanager
def _failures_as_messages() -> Iterator[None]:
    """Turn bad input, Ctrl+C and failed output in the block into an exit with no traceback."""
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except InputError as error:
        _fail(str(error))
    except MemoryError:
        _fail("There is not enough memory for this. Take a sample of the data.")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except OSError as error:  # files report their own faults, so this is a standard stream
        if error.errno in (errno.EPIPE, errno.EINVAL):  # the second is how Windows says it
            sys.exit(PIPE_CLOSED)
        _fail(f"Cannot write the output: {error.strerror}.")


def _fail(message: str) -> NoReturn:
    """Print an error message, and exit with the status for bad input."""
    with suppress(OSError):  # standard error may be full or closed too
        tell(f"Error: {message}")
    sys.exit(BAD_INPUT)


class Commands(click.Group):
    """The group of kmtrace's subcommands, each of which is imported only when it is wanted.

    So no command waits for another's libraries to load.
    """

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """Import and return the subcommand with this name, or None if there is none."""
        if cmd_name not in COMMANDS:
            return None
        import_module("numpy")  # from deep in a chain of imports it takes half as long again
        if cmd_name in ON_DATA:
            from kmtrace.cli.method import command_of

            return command_of(method_named(cmd_name))
        command: click.Command = import_module(f"kmtrace.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List the subcommands in --help, under a heading for each group."""
        width = max(map(len, COMMANDS))
        for heading, names in GROUPS.items():
            found = {name: command for name in names if (command := self.get_command(ctx, name))}
            with formatter.section(heading):
                formatter.write_dl(
                    [(name.ljust(width), x.get_short_help_str(200)) for name, x in found.items()]
                )

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Parse the arguments as click does, but report a failure without a traceback."""
        with _failures_as_messages():  # --help and --version print from here
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> None:
        """Run the subcommand as click does, but report a failure without a traceback."""
        with _failures_as_messages():
            super().invoke(ctx)


@click.group(
    cls=Commands,
    invoke_without_command=True,
    # A choice, such as Ward, may be typed in any letter case.
    context_settings={"help_option_names": ["-h", "--help"], "token_normalize_func": str.lower},
)
@click.version_option(package_name="kmtrace")
def main() -> None:
    """Clustering, one step at a time.

    With no command, opens the home screen.

    \b
    Examples:
      kmtrace kmeans "A(1,1) B(2,1) C(4,3) D(5,4)" --start "A,B"
      kmtrace debug mine.py
      kmtrace assign quiz.toml --roster roster.csv -o week5
    """
    context = click.get_current_context()
    if context.invoked_subcommand is None:
        from kmtrace.cli.replay import open_home

        if not open_home():
            click.echo(context.get_help())
