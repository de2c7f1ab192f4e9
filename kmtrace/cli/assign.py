"""`kmtrace assign`, which gives each student of a class their own exercise."""

from functools import partial
from pathlib import Path

import click

from kmtrace.classroom.assignment.assigning import Assigning
from kmtrace.classroom.assignment.folder import ClassFolder
from kmtrace.classroom.assignment.recipe import Recipe
from kmtrace.classroom.roster import read_roster
from kmtrace.cli.destinations import FORMAT_ENDINGS
from kmtrace.cli.messages import tell
from kmtrace.cli.output import document_text
from kmtrace.cli.progress import ProgressBar
from kmtrace.errors import InputError
from kmtrace.words import count, listing, quoted


@click.command("assign")
@click.argument("name", metavar="RECIPE")
@click.option("--roster", metavar="TABLE", required=True, help="With the columns id and name.")
@click.option("-o", "--output", "path", metavar="FOLDER", required=True, help="Write here.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["html", "latex"]),
    default="html",
    help="Of the question pages (default html).",
)
def command(name: str, roster: str, path: str, form: str) -> None:
    """Give each student of a class their own exercise.

    RECIPE is an exercise, in which a part may say generate = "kmeans". FOLDER gets homework.html
    for the class to answer in, one file to print, and each student's exercise, sheet and key. Run
    it again to add students.

    \b
    Examples:
      kmtrace assign quiz.toml --roster roster.csv -o week5
      kmtrace check week5 --each week5/keys --csv marks.csv
    """
    if path == "-" or Path(path).is_file():
        raise InputError("-o names the folder for the class's files, and not a file.")
    recipe = Recipe(name)
    read = read_roster(roster)
    students = count(len(read.students), "student")
    tell(f"Read {students}, with their ids under {quoted(read.id_heading)}.")
    assigning = Assigning(recipe, read, ClassFolder(Path(path)))
    page = partial(document_text, form=form)
    ending = FORMAT_ENDINGS[form][0]
    with ProgressBar("drawing") as bar:
        assigning.draw(bar.show)
        bar.show("writing")
        assigning.write(page, ending)
    if assigning.absent:
        tell(f"Kept, though not on this roster: {listing(assigning.absent)}.")
    tell(
        f"Made {count(len(assigning.newcomers), 'new exercise')}. Post "
        f"{Path(path, 'homework.html')} for the class, or print {Path(path, f'class{ending}')}. "
        "Keep the rest: it has the keys."
    )
