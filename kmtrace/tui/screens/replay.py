"""The replay screen, which steps through any story (a run explained step by step)."""

from dataclasses import replace
from typing import Any, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.geometry import clamp
from textual.reactive import var
from textual.widgets import Static

from kmtrace.coursework import Exercise, work
from kmtrace.coursework.experiment import why_no_experiment
from kmtrace.coursework.statement import introduction, statement
from kmtrace.explain.comparison import comparison
from kmtrace.explain.document import Section
from kmtrace.explain.reading_report import reading_sections
from kmtrace.explain.story import Story
from kmtrace.methods.registry import story_of
from kmtrace.render.text_plot import Spot
from kmtrace.tui.hosting import HostedScreen, banner, key
from kmtrace.tui.screens.experiment import ExperimentScreen
from kmtrace.tui.screens.page import PageScreen
from kmtrace.tui.screens.replay_forms import find_form, what_if_form
from kmtrace.tui.widgets.contents import Contents, offered_panels
from kmtrace.tui.widgets.footer import KeyFooter
from kmtrace.tui.widgets.panels import PANELS, Panels
from kmtrace.tui.widgets.picture_view import PictureView
from kmtrace.tui.widgets.table_view import TableView
from kmtrace.tui.widgets.timeline import Timeline
from kmtrace.words import printable

SECONDS_A_STEP = 1.2
TOO_LARGE = "This run has too many points, clusters or steps to practise by hand."


class ReplayScreen(HostedScreen):
    """The screen that shows a run one step at a time: a timeline, a sentence and panels."""

    DEFAULT_CSS = """
    ReplayScreen #sentence { height: auto; min-height: 3; max-height: 8; padding: 0 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        key("left", "step(-1)", ""),
        key("right", "step(1)", "Go a step on, or back", "step", key_display="←→"),
        key("home", "jump(0)", "Go to the start"),
        key("end", "jump(-1)", "Go to the end"),
        key("space", "play", "Play or pause", "play"),
        key("e", "event(1)", "Go to the next tie, orphan or collapse"),
        key("E", "event(-1)", "Go to the one before"),
        key("tab", "cycle(1)", "Go to the next panel; or press its number", "panel"),
        key("shift+tab", "cycle(-1)", ""),
        *(key(str(i + 1), f"panel({i})", "") for i in range(len(PANELS))),
        key("f", "fractions", "Switch between fractions and decimals"),
        key("slash", "find", "Find a point and follow it"),
        key("i", "question", "Read the question"),
        key("r", "result", "Read the result, and what was read from the table"),
        key("p", "profile", "Describe the clusters, and the followed point"),
        key("w", "what_if", "What if: change something and run again", "what if"),
        key("x", "experiment", "Experiment: move points and starts by hand", "move"),
        key("t", "practise", "Try it yourself: predict each step", "try"),
        key("c", "compare", "Compare with the run before the what-if", "compare"),
        key("o", "open_run", "Replay the run for this k", "open run"),
        key("right_square_bracket", "part(1)", "Go to the next part", "part"),
        key("left_square_bracket", "part(-1)", "Go to the part before"),
        key("escape", "back", "Go back, or home"),
    ]

    position = var(0, init=False)

    def __init__(
        self,
        exercise: Exercise,
        part: int,
        position: int = 0,
        note: str = "",
        before: Story | None = None,
    ) -> None:
        """Set up the replay of one part of an exercise, opening at the step `position`.

        `note` is shown at that step. If this is a what-if run, `before` is the run that it varies.
        """
        super().__init__()
        self.exercise, self.part = exercise, part
        self._notes = {position: note} if note else {}  # extra sentences, by step
        self.worked = work(exercise.parts[part])
        self.story, self.before = self.worked.story, before
        if unusual := next((x for x in exercise.readings if not x.is_plain), None):
            warning = f"Read {unusual.size}, with something set aside or in doubt. Press r to see."
            self._notes = dict.fromkeys((0, len(self.story) - 1), warning) | self._notes
        self.followed: int | None = None  # the row of the point that the user asked to follow
        self.set_reactive(ReplayScreen.position, position)
        title = exercise.title
        if len(exercise.parts) > 1:
            title = f"{part + 1}/{len(exercise.parts)} {exercise.parts[part].title} · {title}"
        self._title = title
        self._is_redraw_pending = False
        self._offered_panels = offered_panels(self.story)
        self._why_no_experiment = why_no_experiment(self.worked.trace, self.story)
        self._events = self.story.events()

    def compose(self) -> ComposeResult:
        yield banner(self._title)
        yield Timeline(len(self.story), self._events, is_counted=not self.story.runs)
        yield Static(id="sentence")
        yield Panels(self._offered_panels)
        yield KeyFooter()

    def on_mount(self) -> None:
        self._player = self.set_interval(SECONDS_A_STEP, self._advance_play, pause=True)
        self.redraw()

    def on_screen_suspend(self) -> None:
        """Pause automatic play when another screen covers this one."""
        self._set_playing(False)

    def watch_position(self) -> None:
        """Schedule one redraw when the step changes, so that a held key skips the steps between."""
        if not self._is_redraw_pending:
            self._is_redraw_pending = True
            self.call_next(self.redraw)

    def redraw(self) -> None:
        """Draw the current step, and show any error as a notification."""
        self._is_redraw_pending = False
        try:
            self._draw(self.story, self.position)
        except Exception as error:  # a notification, never a crash
            self.host.show_error(error)

    def _draw(self, story: Story, index: int) -> None:
        """Update the timeline, the summary sentence and the panels to show one step."""
        section = story.step(index)
        where = followed = None
        if self.followed is not None and (where := story.locate(index, self.followed)):
            followed = story.names[self.followed], where
        extras = [self._notes.get(index, ""), where.sentence if where else ""]
        self.query_one(Timeline).position = index
        self.query_one("#sentence", Static).update(
            Text.assemble(
                (printable(section.title), "bold"),
                f"\n{printable(section.summary)}",
                *((f"\n{printable(extra)}", "italic") for extra in extras if extra),
            )
        )
        followed_row = where.table_row if where else None
        row = index if self.story.runs else followed_row
        self.query_one(Panels).show(Contents(story, index, section, followed), row)

    def why_not(self, action: str, parameters: tuple[Any, ...]) -> str | None:
        """Return why a key's action is unavailable for this run, or None if it is available."""
        story, parts = self.story, len(self.exercise.parts)
        if action == "panel":
            name = PANELS[parameters[0]]
            return None if name in self._offered_panels else f"This has no {name} panel."
        if action == "part":
            reason = "This has just one part." if parts == 1 else "There is no part that way."
            return None if 0 <= self.part + parameters[0] < parts else reason
        no_run = "Press o to open one k's run first." if story.runs else "This is no run on data."
        requirements: dict[str, tuple[object, str]] = {
            "event": (self._events, "This run has no tie, orphan or collapse to go to."),
            "cycle": (self._offered_panels[1:], "This has just one panel."),
            "find": (story.names, "This has no points to follow."),
            "fractions": (self.worked.trace, no_run),
            "what_if": (self.worked.trace, no_run),
            "experiment": (not self._why_no_experiment, self._why_no_experiment or ""),
            "practise": (story.is_small, no_run if story.runs else TOO_LARGE),
            "profile": (story.has_profile, "Only k-means has profiles. Press r for the result."),
            "compare": (self.before, "There is nothing to compare yet. Press w for a what-if."),
            "open_run": (story.runs, "That opens one k's run in an elbow. Files open from home."),
        }
        is_available, reason = requirements.get(action, (True, ""))
        return None if is_available else reason

    # Moving.

    def validate_position(self, position: int) -> int:
        """Clamp a new position to the steps that exist. Textual calls this on assignment."""
        return clamp(position, 0, len(self.story) - 1)

    def action_step(self, steps: int) -> None:
        """Move this many steps on, or back if negative. At either end, tell the user so."""
        if not 0 <= self.position + steps < len(self.story):
            self.app.clear_notifications()
            end = "last step. Press r for the result" if steps > 0 else "first step"
            self.notify(f"This is the {end}.", timeout=2)
        self.position += steps

    def action_jump(self, index: int) -> None:
        """Go to the step with this index, where -1 is the last."""
        self.position = index % len(self.story)

    def on_timeline_picked(self, message: Timeline.Picked) -> None:
        self.position = message.step

    def action_event(self, direction: int) -> None:
        """Go to the next (1) or previous (-1) step with an event such as a tie, wrapping round."""
        self.position = min(
            self._events,
            key=lambda step: (direction * (step - self.position) - 1) % len(self.story),
        )

    def action_play(self) -> None:
        """Start or pause automatic play. At the last step, play starts again from the first."""
        is_playing = self.query_one(Timeline).is_playing
        if not is_playing and self.position == len(self.story) - 1:
            self.position = 0
        self._set_playing(not is_playing)

    def _set_playing(self, is_playing: bool) -> None:
        """Start or pause the timer that advances the steps, and show that on the timeline."""
        for timeline in self.query(Timeline):
            timeline.is_playing = is_playing
            if is_playing:
                self._player.reset()
            else:
                self._player.pause()

    def _advance_play(self) -> None:
        """Advance one step of automatic play, and pause at the last."""
        self.position += 1
        if self.position == len(self.story) - 1:
            self._set_playing(False)

    def action_panel(self, index: int) -> None:
        """Select the panel that has this index in PANELS."""
        self.query_one(Panels).select(PANELS[index])

    def action_cycle(self, direction: int) -> None:
        """Select the next (1) or previous (-1) panel."""
        self.query_one(Panels).cycle(direction)

    def action_part(self, direction: int) -> None:
        """Replace this replay with that of the exercise's next (1) or previous (-1) part."""
        self.host.open_part(self.exercise, self.part + direction, replacing=True)

    def action_back(self) -> None:
        self.host.go_back()

    # Looking closer.

    def _open_page(self, *sections: Section) -> None:
        """Open these sections as a page over the replay."""
        self.app.push_screen(PageScreen(sections))

    def on_table_view_chosen(self, message: TableView.Chosen) -> None:
        """Show the arithmetic behind the chosen cell or, if rows are runs, go to that run."""
        if self.story.runs:
            self.position = message.row
            self.query_one(Panels).select("members")
        elif message.cell.working:
            self._open_page(Section("Arithmetic", "", message.cell.working()))
        else:
            self.notify("This cell has no arithmetic. Move along the row with shift+← and shift+→.")

    def action_fractions(self) -> None:
        """Switch between writing numbers as fractions and as decimals."""
        assert self.worked.trace is not None
        notation = replace(self.story.notation, fractions=not self.story.notation.fractions)
        self.story = story_of(self.worked.trace, notation)
        self.redraw()

    def action_find(self) -> None:
        """Ask for a point's name, and then highlight that point at every step."""

        def follow(row: int | None) -> None:
            self.followed = row
            self.redraw()

        trace = self.worked.trace
        draft = self.host.draft("Find", subject=trace[0] if trace else self.story.names)
        self.app.push_screen(find_form(self.story, draft, follow))

    def action_question(self) -> None:
        """Open the exercise's question as a page."""
        self._open_page(*introduction(self.exercise), statement(self.exercise, self.part))

    def action_result(self) -> None:
        """Open a page with the run's outcome, and with how its table was read."""
        readings = reading_sections(self.exercise.readings)
        self._open_page(self.story.outcome(), *self.worked.more, *readings)

    def action_profile(self) -> None:
        """Open a page that describes the clusters at this step, and the followed point."""
        story, index, row = self.story, self.position, self.followed
        self.host.in_background(
            lambda _: story.profile(index, row), lambda sections: self._open_page(*sections)
        )

    # Running again.

    def action_practise(self) -> None:
        """Start practising the part that is being replayed."""
        alone = replace(self.exercise, parts=self.exercise.parts[self.part : self.part + 1])
        self.host.practise(lambda: alone)

    def action_open_run(self) -> None:
        """Replay the run that the current step stands for, such as one k of an elbow plot."""
        self.host.replay_trace(self.story.runs[self.position], self.story.notation)

    def action_what_if(self) -> None:
        """Ask for changed options, run the method again with them, and replay the new run."""
        assert self.worked.trace is not None
        form = what_if_form(self.host, self.worked.trace, self.story, self.position, self._title)
        self.app.push_screen(form)

    def action_experiment(self, at: Spot | None = None) -> None:
        """Open the run for moving its points and starts by hand, beginning `at` a clicked spot."""
        assert self.worked.trace is not None
        title = self._title.removeprefix("Experiment · ")
        history = self.host.experiment_history(self.worked.trace)
        self.app.push_screen(ExperimentScreen(self.worked.trace, self.story, title, history, at))

    def on_picture_view_pressed(self, message: PictureView.Pressed) -> None:
        if not self._why_no_experiment:
            self.action_experiment(message.pointer.spot)

    def action_compare(self) -> None:
        """Open a page that compares this what-if run's outcome with the original run's."""
        assert self.before is not None
        self._open_page(comparison(self.before, self.story))
