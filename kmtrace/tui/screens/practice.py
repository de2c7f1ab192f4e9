"""Practice: the student says what comes next, and only then is it shown."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Footer, Input, Static

from kmtrace.coursework.practice import Practice
from kmtrace.framework.questions.question import Mark
from kmtrace.tui.hosting import HostedScreen, banner
from kmtrace.tui.widgets.desk import desk_lines, page_lines
from kmtrace.tui.widgets.lines import Lines
from kmtrace.words import printable


class PracticeScreen(HostedScreen):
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
        self._practice, self._stage = practice, "asking"  # or revealing, or summary

    def compose(self) -> ComposeResult:
        yield banner(f"Practice · {self._practice.exercise.title}")
        yield Lines()
        yield Static(id="feedback", markup=False)
        yield Static(id="prompt", markup=False)
        yield Input(compact=True, select_on_focus=False)
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        self.query_one(Lines).can_focus = False
        self._ask("This is where you stopped. Ctrl+R starts again." if self._practice.done else "")

    def _show(
        self, stage: str, draw: Callable[[int], list[Text]], prompt: str, example: str = ""
    ) -> None:
        self._stage, page = stage, self.query_one(Lines)
        page.border_title = "As things stand" if stage == "asking" else ""
        page.show(lambda width, _: draw(width))
        self.query_one("#prompt", Static).update(printable(prompt))
        field = self.query_one(Input)
        field.value, field.placeholder = "", example and f"like this: {example}"
        field.visible = stage == "asking"
        self.set_focus(field if field.visible else None)
        self.refresh_bindings()

    def _say(self, words: str) -> None:
        feedback = self.query_one("#feedback", Static)
        feedback.update(Text("\n".join(map(printable, words.split("\n")))))
        feedback.set_class(words.startswith("Right"), "right").display = bool(words)

    def _ask(self, feedback: str = "") -> None:
        practice = self._practice
        self._say(feedback)
        if practice.turn is None:
            self._summarize()
            return
        state, question = practice.situation()

        def draw(width: int) -> list[Text]:
            desk = desk_lines(state, width)
            return [*desk, *([Text()] if desk else []), *page_lines([question], width)]

        self._show(
            "asking",
            draw,
            f"{practice.done + 1}. {practice.turn.question.line.prompt}",
            practice.example,
        )
        self.query_one(Input).insert_text_at_cursor(practice.turn.draft)

    def _summarize(self) -> None:
        summary = partial(page_lines, [self._practice.summary()])
        self._show("summary", summary, "Press Enter to leave.")

    def _close_question(self, feedback: str) -> None:
        if worked := self._practice.revealed():
            self._say(feedback)
            prompt = "This is the step in full. Press Enter to go on."
            self._show("revealing", partial(page_lines, worked), prompt)
        else:
            self._ask(feedback)

    def why_not(self, action: str, parameters: tuple[object, ...]) -> str | None:
        is_idle = action == "give_up" and self._stage != "asking"
        return "No question is open. Press Enter to go on." if is_idle else None

    def action_answer(self) -> None:
        turn, typed = self._practice.turn, self.query_one(Input).value
        if self._stage == "summary":
            self.host.go_back()
        elif self._stage == "revealing" or turn is None:
            self._ask()
        else:  # marking a derivative can take SymPy some seconds
            self.host.in_background(lambda _: turn.question.mark(typed), self._take)

    def _take(self, mark: Mark) -> None:
        turn, feedback = self._practice.turn, self._practice.take(mark)
        (self._say if self._practice.turn is turn else self._close_question)(feedback)

    def action_give_up(self) -> None:
        self._close_question(self._practice.give_up())

    def action_scroll(self, lines: int) -> None:
        self.query_one(Lines).scroll_relative(y=lines, animate=False)

    def action_restart(self) -> None:
        self._practice.restart()
        self._ask()

    def action_stop(self) -> None:
        if self._stage == "asking" and self._practice.turn:
            self._practice.turn.draft = self.query_one(Input).value
        if self._stage == "summary" or not self._practice.done:
            self.host.go_back()
        else:
            self._say("")
            self._summarize()
