"""The application: which screen is open, and how long work is done."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen

from kmtrace.coursework import Exercise, work
from kmtrace.coursework.runs import exercise_of_trace
from kmtrace.engine.trace import Trace
from kmtrace.errors import InputError
from kmtrace.explain.story import Notation, Story
from kmtrace.framework.method import Progress, Worked
from kmtrace.tui.screens.busy import BusyScreen
from kmtrace.tui.screens.form import Draft
from kmtrace.tui.screens.help import help_sections
from kmtrace.tui.screens.home import HomeScreen
from kmtrace.tui.screens.page import PageScreen
from kmtrace.tui.screens.replay import ReplayScreen
from kmtrace.words import printable

if TYPE_CHECKING:
    from kmtrace.coursework.practice import Practice

Result = TypeVar("Result")


class KmtraceApp(App[None]):
    TITLE = "kmtrace"
    # Textual's lists fail on PageDown unless they have room for a line, so they may overflow.
    VERTICAL_BREAKPOINTS = [(0, "-short"), (8, "-tall")]  # noqa: RUF012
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
        super().__init__()
        self._begin = begin
        # Typing outlives its screen, so that Esc loses nothing.
        self._drafts: list[tuple[str, object, Draft]] = []
        self._practices: dict[Hashable, Practice] = {}

    def on_mount(self) -> None:
        self._begin(self)

    def go_home(self) -> None:
        self.push_screen(HomeScreen())

    def go_back(self) -> None:
        """To the screen underneath. Under the first one lies home."""
        if len(self.screen_stack) > 2:
            self.pop_screen()
        else:
            self.switch_screen(HomeScreen())

    def draft(self, form: str, subject: object = None) -> Draft:
        """Return the draft that a form keeps its typing in. It has one for each `subject`."""
        for known_form, known_subject, draft in self._drafts:
            if known_form == form and known_subject == subject:
                return draft
        self._drafts.append((form, subject, draft := {}))
        return draft

    def replay_trace(
        self, trace: Trace[Any], notation: Notation | None = None, title: str = "", **options: Any
    ) -> None:
        self.open_part(exercise_of_trace(trace, notation, title), 0, **options)

    def open_part(
        self, exercise: Exercise, index: int, replacing: bool = False, **options: Any
    ) -> None:
        """`options` are those of a ReplayScreen."""

        def show(worked: Worked[Story]) -> None:
            screen = ReplayScreen(exercise, index, **options)
            (self.switch_screen if replacing else self.push_screen)(screen)

        self.in_background(lambda progress: _warmed(work(exercise.parts[index], progress)), show)

    def practise(
        self, make: Callable[[], Exercise], then: Callable[[], object] | None = None
    ) -> None:
        def prepare(progress: Progress) -> Callable[[], Screen[None]]:
            from kmtrace.coursework.practice import Practice  # with SymPy, which is slow to load
            from kmtrace.tui.screens.practice import PracticeScreen

            exercise = make()
            for part in exercise.parts:
                work(part, progress)
            return partial(PracticeScreen, self._resumed(Practice(exercise)))

        def begin(screen: Callable[[], Screen[None]]) -> None:
            if then:
                then()
            self.clear_notifications()  # they would hide the question
            self.push_screen(screen())

        self.in_background(prepare, begin)

    def _resumed(self, practice: "Practice") -> "Practice":
        """Return the practice, moved on to where the same questions were last left unfinished."""
        earlier = self._practices.get(practice.identity)
        if earlier and earlier.turn:
            practice.resume(earlier)
        self._practices[practice.identity] = practice
        return practice

    def in_background(
        self, job: Callable[[Progress], Result], then: Callable[[Result], object]
    ) -> None:
        """`then` is called only if the job neither fails nor is cancelled."""

        def finish(outcome: tuple[Result] | Exception | None) -> None:
            if isinstance(outcome, tuple):
                then(outcome[0])
                return
            if outcome is not None:
                self.complain(outcome)
            if len(self.screen_stack) < 2:
                self.go_home()

        # Through the application, since the screen that asked may close itself on the result.
        self.push_screen(BusyScreen(job), partial(self.call_next, finish))

    def complain(self, error: Exception) -> None:
        self.clear_notifications()
        is_ours = not isinstance(error, InputError)
        text = f"A fault in kmtrace: {error!r}" if is_ours else str(error)
        self.notify(
            "\n".join(map(printable, text.split("\n"))), severity="error", markup=False, timeout=12
        )

    async def run_action(self, *arguments: Any, **options: Any) -> bool:
        """Whatever a key sets off, an error is a notification and never a crash."""
        try:
            return await super().run_action(*arguments, **options)
        except Exception as error:
            self.complain(error)
            return True

    def action_help(self) -> None:
        self.push_screen(PageScreen(help_sections(self._keys(self.screen))))

    def _keys(self, screen: Screen[Any]) -> list[tuple[str, Binding]]:
        """The explained keys that work on a screen now."""
        active = [
            found.binding for found in screen.active_bindings.values() if found.binding.tooltip
        ]
        return [(self.get_key_display(binding), binding) for binding in active]

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for _, binding in self._keys(screen):
            key = binding.key
            yield SystemCommand(
                binding.tooltip,
                f"Key: {self.get_key_display(binding)}",
                partial(self.simulate_key, key),
            )
        yield SystemCommand("Change the theme", "Light or dark", self.action_change_theme)


def _warmed(worked: Worked[Story]) -> Worked[Story]:
    """With what every step needs worked out, while the progress bar is still up."""
    if (table := worked.story.table(0)) is not None:
        table.rows[0][-1]
    worked.story.picture(0)
    return worked
