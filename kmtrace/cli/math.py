"""`kmtrace math`, which solves or marks a derivative, a limit or a dice problem."""

from dataclasses import dataclass

import click

from kmtrace.cli.main import NOT_RIGHT
from kmtrace.cli.options import DashArgumentCommand, bundle, method_options
from kmtrace.cli.output import TUI, Output, output_options
from kmtrace.cli.replay import replay
from kmtrace.errors import InputError
from kmtrace.explain.document import Formula, Section
from kmtrace.framework.task import Task
from kmtrace.math.api import mark, solve
from kmtrace.math.method import Mathematics, Solved
from kmtrace.methods.registry import MATHS, method_named


@dataclass(frozen=True)
class Request:
    """The options --answer, --hint and --time-limit of `kmtrace math`."""

    answer: str | None
    hint: bool
    seconds: float


request_options = bundle(
    [
        click.option("--answer", metavar="TEXT", help="Mark this answer, in place of the working."),
        click.option("--hint", is_flag=True, help="With --answer: keep the right answer hidden."),
        click.option(
            "--time-limit",
            "seconds",
            type=click.IntRange(1, 3600),
            default=10,
            metavar="SECONDS",
            help="For solving, and again for marking (default 10).",
        ),
    ],
    Request,
    "request",
)


@click.group("math")
def command() -> None:
    """Work or mark a derivative, a limit or a dice problem.

    \b
    Examples:
      kmtrace math derivative "ln(4 + sin^2 x) + e^(3x) cos x"
      kmtrace math limit "(e^x - 1) sin x / (x ln(x + 1))" --at 0
      kmtrace math dice "sum < 11" --answer 33/36
    """


def _subcommand(method: Mathematics) -> click.Command:
    """Build the click command for one kind of problem, such as `kmtrace math limit`."""

    @click.command(method.name, cls=DashArgumentCommand, help=method.__doc__)
    @method_options(method.options)
    @request_options
    @output_options(TUI)
    def subcommand(settings: dict[str, object], request: Request, output: Output) -> None:
        _respond(method, Task(method, settings), request, output)

    return subcommand


def _respond(method: Mathematics, task: Task, request: Request, output: Output) -> None:
    """Show a problem's worked solution, or mark --answer. Exit with 1 if unsolved or not right."""

    output.check()
    problem = method.problem(task)
    title = type(problem).__name__
    if request.answer is None:
        if request.hint:
            raise InputError("--hint needs an --answer to give a hint about.")
        solution = solve(problem, request.seconds)
        worked = Solved(solution.story, solution.to_dict, solution=solution)
        output.show(worked.document(), worked.to_dict, lambda: replay(task, worked, title), title)
        is_good = solution.answer is not None
    else:
        verdict = mark(problem, request.answer, request.seconds)
        reveal = not request.hint
        question = Formula(problem.question)
        sections = [Section("The problem", "", (question,)), verdict.section(reveal)]
        record = {"question": problem.question.to_dict(), **verdict.to_dict(reveal)}
        output.show(sections, lambda: record, title=title)
        is_good = verdict.is_right
    if not is_good:
        click.get_current_context().exit(NOT_RIGHT)


for maths in map(method_named, MATHS):
    assert isinstance(maths, Mathematics)
    command.add_command(_subcommand(maths))
