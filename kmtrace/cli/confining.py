"""Deciding from a command's options whether the programs that it runs are confined."""

import click

from kmtrace.cli.classwork import ClassOptions
from kmtrace.marking.grading.confinement import Confinement, confinement_from

UNCONFINED = click.option(
    "--unconfined", is_flag=True, help="With --each: run other people's code with your own rights."
)


def confinement_for(
    classwork: ClassOptions, is_unconfined: bool, output: str | None
) -> Confinement | None:
    """Return the confinement for a class's programs, or None for the user's own program."""
    if not classwork.each or is_unconfined:
        return None
    return confinement_from([*classwork.private_places(), output])
