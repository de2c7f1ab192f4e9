"""The practice screen: the student says what comes next, and only then is it shown."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input, Static

from kmtrace.coursework.practice import Practice
from kmtrace.framework.questions.question import Mark
from kmtrace.tui.hosting import HostedScreen, banner
from kmtrace.tui.widgets.footer import KeyFooter
from kmtrace.tui.widgets.lines import Lines
from kmtrace.tui.widgets.practice_lines import page_lines, side_by_side_lines
from kmtrace.words import printable


class PracticeScreen(HostedScreen):
    """The screen that asks a student to predict each step, and marks each answer."""

    DEFAULT_CSS = """
    PracticeScreen Lines { padding: 0 1; border: round $foreground 30%; background: $surface; }
    PracticeScreen #feedback, PracticeScreen #prompt { height: auto; padding: 0 1; }
    PracticeScreen #feedback { color: $text-warning; }
    PracticeScreen #feedback.right { color: $text-success; }
    PracticeScreen ToastRack { dock: top; align: right top; }
    PracticeScreen #prompt { text-style: bold; }
    PracticeScreen Input.-textual-compact { padding: 0 1; background: $panel; }
    """
    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "answer", "go on", tooltip="Send the answer, or go on", priority=True),
        Binding("tab", "give_up", "show me", tooltip="Give up on this question", priority=True),
        Binding("up", "scroll(-1)", show=False, priority=True),
        Binding("down", "scroll(1)", "scroll", key_display="↑↓", priority=True),
        Binding("pageup", "scroll(-10)", show=False, priority=True),
        Binding("pagedown", "scroll(10)", show=False, priority=True),
        Binding("ctrl+r", "restart", "restart", tooltip="Start again from the first question"),
        Binding("escape", "stop", "stop", tooltip="Stop, with a summary"),
    ]

    def __init__(self, practice: Practice) -> None:
        super().__init__()
        self._practice = practice
        self._stage = "asking"  # or revealing, or summary

    def compose(self) -> ComposeResult:
        yield banner(f"Practice · {self._practice.exercise.title}")
        yield Lines()
        yield Static(id="feedback", markup=False)
        yield Static(id="prompt", markup=False)
        yield Input(compact=True, select_on_focus=False)
        yield KeyFooter()

    def on_mount(self) -> None:
        self.query_one(Lines).can_focus = False
        self._ask("This is where you stopped. Ctrl+R starts again." if self._practice.done else "")

    def _show(
        self, stage: str, draw: Callable[[int], list[Text]], prompt: str, example: str = ""
    ) -> None:
        """Enter a stage (asking, revealing or summary), and show its page and its prompt.

        `draw` returns the page's lines for a width. The answer box shows only while asking.
        """
        self._stage = stage
        page = self.query_one(Lines)
        page.border_title = "As things stand" if stage == "asking" else ""
        page.show(lambda width, _: draw(width))
        self.query_one("#prompt", Static).update(printable(prompt))
        field = self.query_one(Input)
        field.value = ""
        field.placeholder = f"like this: {example}" if example else ""
        field.visible = stage == "asking"
        self.set_focus(field if field.visible else None)
        self.refresh_bindings()

    def _show_feedback(self, words: str) -> None:
        """Show feedback under the page, in green if it starts with "Right". Empty text hides it."""
        feedback = self.query_one("#feedback", Static)
        feedback.update(Text("\n".join(map(printable, words.split("\n")))))
        feedback.set_class(words.startswith("Right"), "right")
        feedback.display = bool(words)

    def _ask(self, feedback: str = "") -> None:
        """Show this feedback with the current question, or with the summary if none is left."""
        practice = self._practice
        self._show_feedback(feedback)
        if practice.turn is None:
            self._summarize()
            return
        state, question = practice.situation()

        def draw(width: int) -> list[Text]:
            state_lines = side_by_side_lines(state, width)
            return [
                *state_lines,
                *([Text()] if state_lines else []),
                *page_lines([question], width),
            ]

        self._show(
            "asking",
            draw,
            f"{practice.done + 1}. {practice.turn.question.line.prompt}",
            practice.example,
        )
        self.query_one(Input).insert_text_at_cursor(practice.turn.draft)

    def _summarize(self) -> None:
        """Show the summary of how the student did."""
        summary = partial(page_lines, [self._practice.summary()])
        self._show("summary", summary, "Press Enter to leave.")

    def _close_question(self, feedback: str) -> None:
        """Show feedback on a finished question, and then the worked step or the next question."""
        if worked := self._practice.revealed():
            self._show_feedback(feedback)
            prompt = "This is the step in full. Press Enter to go on."
            self._show("revealing", partial(page_lines, worked), prompt)
        else:
            self._ask(feedback)

    def why_not(self, action: str, parameters: tuple[object, ...]) -> str | None:
        """Return why the student cannot give up, if no question is open, and otherwise None."""
        is_idle = action == "give_up" and self._stage != "asking"
        return "No question is open. Press Enter to go on." if is_idle else None

    def action_answer(self) -> None:
        """Handle Enter: mark the typed answer, go on to the next question, or leave the summary."""
        turn, typed = self._practice.turn, self.query_one(Input).value
        if self._stage == "summary":
            self.host.go_back()
        elif self._stage == "revealing" or turn is None:
            self._ask()
        else:  # marking a derivative can take SymPy some seconds
            self.host.in_background(lambda _: turn.question.mark(typed), self._record_mark)

    def _record_mark(self, mark: Mark) -> None:
        """Record an answer's mark and show its feedback. Move on if that finishes the question."""
        turn = self._practice.turn
        feedback = self._practice.take(mark)
        if self._practice.turn is turn:  # the student may try again
            self._show_feedback(feedback)
        else:
            self._close_question(feedback)

    def action_give_up(self) -> None:
        """Show the answer to the open question, and move on."""
        self._close_question(self._practice.give_up())

    def action_scroll(self, lines: int) -> None:
        self.query_one(Lines).scroll_relative(y=lines, animate=False)

    def action_restart(self) -> None:
        self._practice.restart()
        self._ask()

    def action_stop(self) -> None:
        """Keep any half-typed answer and show the summary, or leave if there is none to show."""
        if self._stage == "asking" and self._practice.turn:
            self._practice.turn.draft = self.query_one(Input).value
        if self._stage == "summary" or not self._practice.done:
            self.host.go_back()
        else:
            self._show_feedback("")
            self._summarize()
