"""What the tracing commands share: the options for their output, and writing it."""

import shutil
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from importlib import import_module

import click

from kmtrace.cli.destinations import (
    FORMAT_ENDINGS,
    check_outputs,
    ending,
    format_named_by,
)
from kmtrace.cli.messages import tell
from kmtrace.cli.options import Command, Decorator, bundle
from kmtrace.cli.progress import ProgressBar
from kmtrace.engine.trace import Json
from kmtrace.errors import InputError
from kmtrace.explain.document import Section
from kmtrace.explain.reading import Reading
from kmtrace.explain.reading_report import reading_json, reading_sections
from kmtrace.explain.scenes import Scene, film, final_scene, panels
from kmtrace.explain.story import Notation, Story
from kmtrace.files import replacing
from kmtrace.framework.method import Worked
from kmtrace.framework.task import Task
from kmtrace.render.json import json_text
from kmtrace.render.terminal import document_lines
from kmtrace.tables.lists import number_list

PAGE_WIDTH = 100  # of text in a file or a pipe, and the most that a terminal gets
PAGE_FORMATS = ("markdown", "latex", "html")  # each is a module of render.page


@dataclass(frozen=True)
class Output:
    """A command's options for output, such as -o, --format and --plot, which write its result.

    A command has only the options that make sense for it.
    """

    asked_format: str | None = None
    path: str | None = None
    plot: str | None = None
    save: str | None = None
    steps: str | None = None
    one_based: bool = False
    tui: bool = False

    @property
    def notation(self) -> Notation:
        """How the ids of points and clusters are shown: from 0, or from 1 with --one-based."""
        return Notation(self.one_based)

    @property
    def format(self) -> str:
        """The format to write: that of --format, or else the one that the ending of -o implies."""
        return self.asked_format or format_named_by(self.path or "")

    def check(self, *inputs: str | None, text_endings: Sequence[str] = ()) -> None:
        """Check, before the work, that the output files can be written and replace no `inputs`.

        `text_endings` are for a command whose text is a kind of file, such as a sheet.
        """
        if self.tui and (self.path or self.format != "text"):
            raise InputError("--tui takes the place of printed output. Leave out -o and --format.")
        check_outputs(self.path, self.asked_format, self.plot, self.save, inputs, text_endings)

    def show(
        self,
        document: Iterable[Section],
        json: Callable[[], Json],
        replay: Callable[[], bool] | None = None,
        title: str = "",
        readings: Sequence[Reading] = (),
    ) -> None:
        """Write a result in the chosen format or, with --tui and a terminal, replay it.

        A page or JSON also records the `readings`, which say how the tables were read. The HTML
        page of a worked solution is a player.
        """
        if self.tui and replay and replay():
            return
        if self.format == "json":
            write_text(json_text(json() | reading_json(readings)), self.path)
        elif self.format in PAGE_FORMATS:
            page = [*document, *reading_sections([x.without_advice() for x in readings])]
            is_replay = self.format == "html" and any(section.moment for section in page)
            write_text(
                document_text(page, "player" if is_replay else self.format, title), self.path
            )
        else:
            write_document(document, self.path)

    def show_worked(
        self, task: Task, worked: Worked[Story], replay: Callable[[], bool] | None = None
    ) -> None:
        """Save, plot and show a finished run, as the options ask."""
        steps = self.picked_steps(worked.story)
        if self.save and worked.trace:
            from kmtrace.traces.saved import SavedRun, save_run  # only --save needs it

            save_run(SavedRun.of(task, worked.trace), self.save)
        self.draw([(worked.story, "")])
        self.show(worked.document(steps), worked.to_dict, replay, worked.story.title, task.readings)

    def picked_steps(self, story: Story) -> list[int] | None:
        """Return the indices of the run's steps that --steps names, or None if it was not given."""
        return None if self.steps is None else pick_steps(self.steps, len(story))

    def draw(self, stories: Sequence[tuple[Story, str]]) -> None:
        """Draw these runs into the file of --plot, if there is one.

        Each run's story comes with a heading, which is empty unless there are several.
        """
        if self.plot is None:
            return
        from kmtrace.render import figure  # matplotlib is slow to load

        form = ending(self.plot).removeprefix(".")
        with ProgressBar("drawing"):
            scenes = [scene for each in stories for scene in self._scenes(*each, form == "gif")]
            if not scenes:
                raise InputError("This has no picture. Leave out --plot.")
            if form == "gif":
                content = figure.gif_bytes(scenes)
            else:
                content = figure.figure_bytes(figure.figure_of_scenes(scenes), form)
        with replacing(self.plot) as file:
            file.write(content)

    def _scenes(self, story: Story, heading: str, is_film: bool) -> list[Scene]:
        """Return the pictures to plot for one run: its result, its --steps, or a GIF's frames."""
        steps = self.picked_steps(story)
        if not (steps or is_film):
            return final_scene(story, heading)
        scenes = film(story, steps) if is_film else panels(story, steps or ())
        if steps and 0 < len(scenes) < len(steps):
            tell(f"The plot has {len(scenes)} of those {len(steps):,} steps, evenly spread.")
        lead = f"{heading} · " if heading else ""
        return [scene._replace(heading=lead + scene.heading) for scene in scenes]


FORMAT = click.option(
    "--format",
    "asked_format",
    type=click.Choice(list(FORMAT_ENDINGS)),
    help="The default is what the ending of -o says, or else text.",
)
PATH = click.option(
    "-o",
    "--output",
    "path",
    metavar="FILE",
    callback=lambda context, option, name: None if name == "-" else name,
    help="Write here, not to standard output.",
)
PLOT = click.option(
    "--plot",
    metavar="FILE",
    help="Draw the result, or the --steps: .png, .svg or .pdf. A .gif is animated.",
)
SAVE = click.option("--save", metavar="FILE", help="Save the whole trace, with its data.")
STEPS = click.option(
    "--steps",
    metavar="LIST",
    help="The steps to print in full, and to plot: all, none, last, or numbers such as 1,4-6.",
)
ONE_BASED = click.option(
    "--one-based", is_flag=True, help="Show ids from 1, not from 0. JSON is not affected."
)


TUI = click.option("--tui", is_flag=True, help="Replay it step by step, if there is a terminal.")


def output_options(*options: Decorator) -> Callable[[Command], Command]:
    """Return a decorator that adds --format, -o and these options, as a command's `output`."""
    return bundle([FORMAT, PATH, *options], Output, "output")


trace_options = output_options(STEPS, ONE_BASED, SAVE, PLOT, TUI)


def pick_steps(wanted: str, length: int) -> list[int]:
    """Parse --steps, such as 'all', 'last' or '1,4-6', into indices of a run of `length` steps."""
    spelt = wanted.replace("all", "0-last").replace("last", str(length - 1))
    picked = [] if wanted == "none" else number_list(spelt, "--steps")
    if picked and picked[-1] >= length:
        raise InputError(f"There is no step {picked[-1]}: the steps run from 0 to {length - 1}.")
    return picked


def write_text(text: str, path: str | None) -> None:
    """Write text to the file at `path`, or to standard output if that is None."""
    if path is None:
        sys.stdout.write(text)
    else:
        with replacing(path) as file:
            file.write(text.encode(errors="backslashreplace"))


def write_document(sections: Iterable[Section], path: str | None) -> None:
    """Write sections as text to a file or standard output, in colour if that is a terminal."""
    if path is None and sys.stdout.isatty():
        from rich.console import Console  # a file or a pipe need not wait for it

        console = Console()
        for line in document_lines(sections, min(shutil.get_terminal_size().columns, PAGE_WIDTH)):
            console.print(line, soft_wrap=True)
    else:
        write_text(document_text(sections, "text"), path)


def document_text(sections: Iterable[Section], form: str, title: str = "") -> str:
    """Render sections in the format `form`: 'text', 'markdown', 'latex', 'html' or 'player'."""
    if form == "text":
        return "".join(f"{line}\n" for line in document_lines(sections, PAGE_WIDTH))
    renderer = import_module(f"kmtrace.render.page.{form}")
    page: str = getattr(renderer, f"{form}_page")(sections, title)
    return page
