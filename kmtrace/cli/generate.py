"""`kmtrace generate`, which writes new exercises that can be done by hand."""

from collections import ChainMap
from itertools import islice
from pathlib import Path

import click

from kmtrace.cli.destinations import check_destination
from kmtrace.cli.messages import tell
from kmtrace.cli.options import method_options
from kmtrace.cli.output import PATH, write_text
from kmtrace.cli.progress import ProgressBar
from kmtrace.coursework import parse_exercise
from kmtrace.coursework.generating import MAKERS, generate, order_for, rules_of, variants
from kmtrace.coursework.sheets.template import answer_key
from kmtrace.errors import InputError
from kmtrace.files import write_originals
from kmtrace.framework.maker import Order
from kmtrace.framework.options import Kind, Option
from kmtrace.render.json import json_text
from kmtrace.words import count as counted
from kmtrace.words import listing

MOST_VARIANTS = 1000


def _flags() -> list[Option]:
    """Return the generators' options, and then one option for each name of a method's rule.

    Methods read a rule such as `fixed` in their own ways, so its flag takes any text.
    """
    flags = {option.name: option for maker in MAKERS.values() for option in maker.options}
    rules = {kind: {rule.name: rule for rule in rules_of(kind)} for kind in MAKERS}
    for name, rule in ChainMap(*reversed(rules.values())).items():
        kinds = listing(kind for kind in MAKERS if name in rules[kind])
        metavar = "NAME" if rule.kind.choices else rule.metavar or rule.kind.metavar
        flags[name] = Option(name, Kind(), f"A rule of {kinds}.", metavar=metavar, alias=rule.alias)
    return list(flags.values())


@click.command("generate")
@click.argument("kind", type=click.Choice(list(MAKERS)))
@method_options(_flags())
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

    A rule means what it does in the method's own command: see kmtrace kmeans --help, for one.

    \b
    Examples:
      kmtrace generate kmeans --orphan --seed s1234567 -o mine.toml
      kmtrace generate hierarchy --linkage complete --count 3 -o week5
      kmtrace generate dbscan --metric manhattan --eps 2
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
