"""The Textual application: it opens the screens, runs slow work and reports errors."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import Any, ClassVar, TypeVar

from textual import events
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen

from kmtrace.coursework import Exercise, work
from kmtrace.coursework.practice import Practice
from kmtrace.coursework.runs import exercise_of_trace
from kmtrace.engine.trace import Trace
from kmtrace.errors import InputError
from kmtrace.explain.story import Notation, Story
from kmtrace.framework.method import Progress, Worked
from kmtrace.tui.practice.screen import PracticeScreen
from kmtrace.tui.screens.busy import BusyScreen
from kmtrace.tui.screens.experiment import State
from kmtrace.tui.screens.form import Draft
from kmtrace.tui.screens.help import help_sections
from kmtrace.tui.screens.home import HomeScreen
from kmtrace.tui.screens.page import PageScreen
from kmtrace.tui.screens.replay import ReplayScreen
from kmtrace.words import printable

Result = TypeVar("Result")

LEAST_HEIGHT = 8  # lines, below which a terminal counts as short


class KmtraceApp(App[None]):
    """The terminal application, which owns the stack of screens and the user's unsent typing."""

    TITLE = "kmtrace"
    # Textual's lists fail on PageDown unless they have room for a line, so they may overflow.
    CSS = """
    OptionList { min-width: 10; }
    .-short OptionList { min-height: 3; max-height: 7; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark", "help", "help", tooltip="List the keys and marks"),
        Binding("q", "quit", "quit", tooltip="Leave kmtrace"),
        Binding("ctrl+c,ctrl+q", "quit", show=False, priority=True),
    ]

    def __init__(self, begin: Callable[["KmtraceApp"], object]) -> None:
        """Set up the application. `begin` is called once it runs, to open the first screen."""
        super().__init__()
        self._begin = begin
        # Typing outlives its screen, so that Esc loses nothing.
        self._drafts: list[tuple[str, object, Draft]] = []
        self._practices: dict[Hashable, Practice] = {}
        self._experiments: list[tuple[object, list[State]]] = []

    def on_mount(self) -> None:
        self._begin(self)

    def on_resize(self, event: events.Resize) -> None:
        """Mark a short terminal. Textual's breakpoints would style each new screen twice."""
        self.set_class(event.size.height < LEAST_HEIGHT, "-short")

    def go_home(self) -> None:
        """Open the home screen on top of the current one."""
        self.push_screen(HomeScreen())

    def go_back(self) -> None:
        """Return to the screen underneath, or to the home screen if there is none."""
        if len(self.screen_stack) > 2:
            self.pop_screen()
        else:
            self.switch_screen(HomeScreen())

    def draft(self, form: str, subject: object = None) -> Draft:
        """Return the dictionary in which a form keeps its typing between visits.

        A form has one draft for each `subject`, such as the run that it is about.
        """
        for known_form, known_subject, draft in self._drafts:
            if known_form == form and known_subject == subject:
                return draft
        new_draft: Draft = {}
        self._drafts.append((form, subject, new_draft))
        return new_draft

    def experiment_history(self, trace: Trace[Any]) -> list[State]:
        """Return the list in which an experiment on this run keeps its changes between visits."""
        for start, history in self._experiments:
            if start == trace[0]:
                return history
        new_history: list[State] = []
        self._experiments.append((trace[0], new_history))
        return new_history

    def replay_trace(
        self, trace: Trace[Any], notation: Notation | None = None, title: str = "", **options: Any
    ) -> None:
        """Open the replay screen on a trace, the recorded steps of one run.

        `options` are passed on to the ReplayScreen.
        """
        self.open_part(exercise_of_trace(trace, notation, title), 0, **options)

    def open_part(
        self, exercise: Exercise, index: int, replacing: bool = False, **options: Any
    ) -> None:
        """Solve one part of an exercise in the background, and then open its replay.

        With `replacing`, the replay takes the current screen's place. `options` are passed on to
        the ReplayScreen.
        """

        def show(worked: Worked[Story]) -> None:
            screen = ReplayScreen(exercise, index, **options)
            if replacing:
                self.switch_screen(screen)
            else:
                self.push_screen(screen)

        self.in_background(
            lambda progress: _with_warm_caches(work(exercise.parts[index], progress)), show
        )

    def practise(
        self, make: Callable[[], Exercise], then: Callable[[], object] | None = None
    ) -> None:
        """Build and solve an exercise in the background, and then open its practice screen.

        `make` returns the exercise. `then` is called just before the screen opens.
        """

        def prepare(progress: Progress) -> Practice:
            exercise = make()
            for part in exercise.parts:
                work(part, progress)
            return self._resumed(Practice(exercise))

        def begin(practice: Practice) -> None:
            if then:
                then()
            self.clear_notifications()  # they would hide the question
            self.push_screen(PracticeScreen(practice))

        self.in_background(prepare, begin)

    def _resumed(self, practice: Practice) -> Practice:
        """Return the practice, or an earlier one on the same questions that was left unfinished."""
        earlier = self._practices.get(practice.identity)
        if earlier and earlier.turn:
            return earlier
        self._practices[practice.identity] = practice
        return practice

    def in_background(
        self, job: Callable[[Progress], Result], then: Callable[[Result], object]
    ) -> None:
        """Run a job in a thread behind a progress box, and pass its result to `then`.

        If the job fails, its error is shown instead. If it is cancelled, `then` is not called.
        """

        def finish(outcome: tuple[Result] | Exception | None) -> None:
            """Pass a job's result to `then`, or show its error. Go home if no screen is left."""
            if isinstance(outcome, tuple):
                then(outcome[0])
                return
            if outcome is not None:
                self.show_error(outcome)
            if len(self.screen_stack) < 2:
                self.go_home()

        # Through the application, since the screen that asked may close itself on the result.
        self.push_screen(BusyScreen(job), partial(self.call_next, finish))

    def show_error(self, error: Exception) -> None:
        """Show an error as a notification. Any but an InputError is called a fault in kmtrace."""
        self.clear_notifications()
        is_our_fault = not isinstance(error, InputError)
        text = f"A fault in kmtrace: {error!r}" if is_our_fault else str(error)
        self.notify(
            "\n".join(map(printable, text.split("\n"))), severity="error", markup=False, timeout=12
        )

    async def run_action(self, *arguments: Any, **options: Any) -> bool:
        """Run a key's action, and show any error as a notification instead of crashing."""
        try:
            return await super().run_action(*arguments, **options)
        except Exception as error:
            self.show_error(error)
            return True

    def action_help(self) -> None:
        """Open the page that lists the current screen's keys."""
        self.push_screen(PageScreen(help_sections(self._explained_keys(self.screen))))

    def _explained_keys(self, screen: Screen[Any]) -> list[tuple[str, Binding]]:
        """Return the screen's active key bindings that have a tooltip, each with its key's name."""
        active = [
            found.binding for found in screen.active_bindings.values() if found.binding.tooltip
        ]
        return [(self.get_key_display(binding), binding) for binding in active]

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        """Yield the command palette's entries: one for each explained key, and the theme."""
        for _, binding in self._explained_keys(screen):
            key = binding.key
            yield SystemCommand(
                binding.tooltip,
                f"Key: {self.get_key_display(binding)}",
                partial(self.simulate_key, key),
            )
        yield SystemCommand("Change the theme", "Light or dark", self.action_change_theme)


def _with_warm_caches(worked: Worked[Story]) -> Worked[Story]:
    """Return a solved problem, after filling the caches that its first table and picture use.

    This is slow for a large run, so it is done while the progress bar is still up.
    """
    if (table := worked.story.table(0)) is not None:
        table.rows[0][-1]  # the cells are lazy, so reading one does the work that they share
    worked.story.picture(0)
    return worked
