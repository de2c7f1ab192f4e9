"""`kmtrace generate`, which writes new exercises that can be done by hand."""

from itertools import islice
from pathlib import Path

import click

from kmtrace.cli.destinations import check_destination
from kmtrace.cli.messages import tell
from kmtrace.cli.options import method_options
from kmtrace.cli.output import PATH, write_text
from kmtrace.cli.progress import ProgressBar
from kmtrace.coursework import parse_exercise
from kmtrace.coursework.generating import MAKERS, generate, order_for, variants
from kmtrace.coursework.sheets.template import answer_key
from kmtrace.errors import InputError
from kmtrace.files import write_originals
from kmtrace.framework.maker import Order
from kmtrace.render.json import json_text
from kmtrace.words import count as counted

MOST_VARIANTS = 1000

GENERATOR_OPTIONS = list(
    {option.name: option for m in MAKERS.values() for option in m.options}.values()
)


@click.command("generate")
@click.argument("kind", type=click.Choice(list(MAKERS)))
@method_options(GENERATOR_OPTIONS)
@click.option("--seed", default="0", metavar="TEXT", help="A number or a student's id (default 0).")
@click.option(
    "--count",
    type=click.IntRange(1, MOST_VARIANTS),
    metavar="N",
    help="Write N variants and their keys into the folder -o.",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json"]),
    default="text",
    help="JSON gives the seeds, texts and files.",
)
@PATH
def command(
    kind: str,
    settings: dict[str, object],
    seed: str,
    count: int | None,
    form: str,
    path: str | None,
) -> None:
    """Write a new exercise that can be done by hand.

    \b
    Examples:
      kmtrace generate kmeans --orphan --seed s1234567 -o mine.toml
      kmtrace generate hierarchy --linkage complete --count 3 -o week5
    """
    order = order_for(kind, **settings)
    made = (
        [{"seed": seed, "exercise": generate(order, seed)}]
        if count is None
        else _variants_with_keys(order, seed, count, path)
    )
    if count is None and path is not None:
        check_destination(path, "An exercise", [".toml"])
        made[0]["exercise_file"] = path
    files = {
        Path(each[f"{what}_file"]): each[what].encode(errors="backslashreplace")
        for each in made
        for what in ("exercise", "key")
        if f"{what}_file" in each
    }
    write_originals(files)  # an exercise may have been handed out since

    if form == "json":
        write_text(json_text({"kind": order.kind, "seed": seed, "exercises": made}), None)
    elif not files:
        write_text(made[0]["exercise"], None)
    what = f"{counted(count, 'exercise')} with keys" if count else "an exercise"
    tell(f"Made {what} from the seed {seed}" + (f", in {path}." if files else "."))


def _variants_with_keys(
    order: Order, seed: str, count: int, folder: str | None
) -> list[dict[str, str]]:
    """Generate `count` different exercises, each with its seed, answer key and file names."""

    if not folder:
        raise InputError("--count writes several files, so name a folder for them with -o.")
    digits = max(2, len(str(count)))
    made = []
    with ProgressBar("drawing", total=count) as bar:
        for number, (own_seed, text) in enumerate(islice(variants(order, seed), count), 1):
            stem = Path(folder, f"{order.kind}-{number:0{digits}}")
            key = answer_key(parse_exercise(text, stem.name))
            made.append(
                {
                    "seed": own_seed,
                    "exercise": text,
                    "key": key,
                    "exercise_file": f"{stem}.toml",
                    "key_file": f"{stem}.answers",
                }
            )
            bar.show(f"variant {number}", number, count)
    return made
