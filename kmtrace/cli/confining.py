"""What `grade` and `debug` share in running other people's programs, as their options ask."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

import click

from kmtrace.classroom.reports.gradescope import left_for_a_person
from kmtrace.cli.classwork import ClassOptions
from kmtrace.cli.output import write_text
from kmtrace.errors import InputError
from kmtrace.programs.sandbox.autograder import autograder_confinement, copy_of_submission
from kmtrace.programs.sandbox.confinement import Confinement, confinement_from
from kmtrace.render.json import json_text

UNCONFINED = click.option(
    "--unconfined",
    is_flag=True,
    help="With --each or --gradescope: run other people's code with your own rights.",
)


def confinement_for(
    classwork: ClassOptions, is_unconfined: bool, output: str | None
) -> Confinement | None:
    """Return the sandbox's settings for students' programs, or None to run unconfined.

    A program is confined with --each or --gradescope, unless --unconfined is given.
    """
    if is_unconfined:
        return None
    if classwork.gradescope:
        return autograder_confinement(classwork.gradescope)
    return confinement_from([*classwork.private_places(), output]) if classwork.each else None


def folder_to_run_in(
    folder: Path, gradescope: str | None, confinement: Confinement | None
) -> AbstractContextManager[Path]:
    """Return a context that gives the folder, or a copy of it if it is confined for Gradescope."""
    if gradescope and confinement:
        return copy_of_submission(folder, gradescope)
    return nullcontext(folder)


@contextmanager
def unmarked_until_judged(gradescope: str | None) -> Iterator[None]:
    """Write Gradescope results that say 'not marked', which stand unless the block replaces them.

    So a crash leaves the submission for a person. With no `gradescope` file this does nothing.
    """
    if not gradescope:
        yield
        return
    write_text(json_text(left_for_a_person("The autograder did not finish.")), gradescope)
    try:
        yield
    except InputError as error:
        write_text(json_text(left_for_a_person(f"It could not be judged. {error}")), gradescope)
        raise
