"""Building the command of any method that works on a table, such as `kmtrace kmeans`."""

import click

from kmtrace.cli.messages import tell
from kmtrace.cli.options import TableArgumentCommand, method_options, table_option
from kmtrace.cli.output import PLOT, STEPS, TUI, Output, output_options, trace_options
from kmtrace.cli.progress import ProgressBar
from kmtrace.cli.reading import TABLE_HELP, reading_options, refuse_two_stdins, report_readings
from kmtrace.cli.replay import replay
from kmtrace.framework.method import Method, Traced
from kmtrace.framework.task import Sources, Task, check_settings, pose
from kmtrace.tables import ReadOptions


def command_of(method: Method) -> click.Command:
    """Build the click command that reads a table, runs this method on it and shows the result."""

    @click.command(method.name, cls=TableArgumentCommand, help=method.__doc__, epilog=TABLE_HELP)
    @click.argument("table", required=method.needs_table)
    @method_options(method.options)
    @table_option(
        "--row-names", "LIST", 'Names for the rows: a file with one a line, or "[A B C]".'
    )
    @(trace_options if isinstance(method, Traced) else output_options(STEPS, PLOT, TUI))
    @reading_options
    def command(
        table: str | None,
        settings: dict[str, object],
        row_names: str | None,
        output: Output,
        reading: ReadOptions,
    ) -> None:
        task = Task(method, settings, notation=output.notation)
        check_settings(task, lambda option: option.flag)
        tables = (settings.get(o.name) for o in method.options if o.kind.is_about_rows)
        files = [value for value in tables if isinstance(value, str)]
        refuse_two_stdins(table, row_names, *files)
        output.check(table, row_names, *files)
        with ProgressBar("reading"):
            task = pose(task, table, reading, Sources(), row_names)
        report_readings(task.readings)
        for note in task.notes:
            tell(note)
        with ProgressBar("working") as bar:
            worked = method.work(task, bar.show)
        output.show_worked(task, worked, lambda: replay(task, worked))

    return command
