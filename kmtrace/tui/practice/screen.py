"""The practice screen: the student says what comes next, and only then is it shown.

No widget here takes the focus. Every key and click goes through `_in_order`, so that those which
come while an answer is being marked wait their turn, and none is lost.
"""

import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from secrets import randbelow
from typing import Any, ClassVar

from rich.text import Text
from textual import actions, events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widgets import Static

from kmtrace.coursework import work
from kmtrace.coursework.practice import Practice
from kmtrace.coursework.practice.fresh import fresh_problem
from kmtrace.coursework.practice.summary import summary
from kmtrace.coursework.practice.turn import Check
from kmtrace.coursework.statement import introduction, statement
from kmtrace.explain.document import Block
from kmtrace.framework.method import Progress
from kmtrace.render.terminal import document_lines
from kmtrace.tui.hosting import HostedScreen, banner
from kmtrace.tui.practice import status
from kmtrace.tui.practice.editing import ARROWS, edit, touch
from kmtrace.tui.practice.keys import KEYS, STAGES, Stage
from kmtrace.tui.practice.panels import AnswerTable, QuestionPanels
from kmtrace.tui.practice.reveal import Reveal
from kmtrace.tui.screens.busy import stop_sympy
from kmtrace.tui.screens.page import PageScreen
from kmtrace.tui.widgets.footer import KeyFooter
from kmtrace.tui.widgets.lines import Lines
from kmtrace.tui.widgets.picture_view import PictureView
from kmtrace.words import printable

NOTICE_DELAY = 0.3  # seconds of marking, before the screen says that it is under way
PAGE = 10  # lines


class PracticeScreen(HostedScreen):
    """The screen that asks a student to predict each step, and marks each answer."""

    DEFAULT_CSS = """
    PracticeScreen #heading, PracticeScreen #feedback { height: auto; padding: 0 1; }
    PracticeScreen #feedback { min-height: 2; max-height: 40%; }
    PracticeScreen #answer { height: 1; padding: 0 1; background: $panel; text-wrap: nowrap; }
    PracticeScreen #summary { padding: 0 1; border: round $foreground 30%; background: $surface; }
    PracticeScreen ToastRack { dock: top; align: right top; }
    """
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = KEYS

    @dataclass
    class Checked(Message):
        """The message that a thread has marked an answer, or has failed to."""

        thread: threading.Thread
        result: Check | Exception

    def __init__(self, practice: Practice, note: str = "") -> None:
        """Set up a practice, which opens at its first unanswered question with this note."""
        super().__init__()
        self.practice, self._note = practice, note
        self.stage = Stage.ASKING
        self.turn = practice.turn or practice.turns[-1]  # the question on show
        self._problem: list[Block] = []
        self._marker: threading.Thread | None = None
        self._waiting: deque[Callable[[], object]] = deque()

    @property
    def is_marking(self) -> bool:
        return self._marker is not None

    def compose(self) -> ComposeResult:
        yield banner("Practice")
        yield Static(id="heading")
        yield QuestionPanels()
        yield Reveal()
        page = Lines(id="summary")
        page.can_focus = False
        yield page
        yield Static(id="feedback")
        yield Static(id="answer")
        yield KeyFooter()

    def on_mount(self) -> None:
        resumed = (
            "This is where you stopped. Ctrl+R starts again." if self.practice.finished else ""
        )
        self._ask(self._note or resumed)

    # Drawing.

    def _enter(self, stage: Stage) -> None:
        self.stage = stage
        is_open = stage in (Stage.ASKING, Stage.ANSWERED)
        self.query_one(QuestionPanels).display = is_open
        self.query_one(Reveal).display = stage is Stage.REVEALING
        self.query_one("#summary").display = stage is Stage.SUMMARY
        self.query_one("#answer").display = stage is Stage.ASKING
        self.query_one("#heading").display = is_open

    def _say(self, words: str, next_move: str = "") -> None:
        """Show some feedback, and after it, faintly, what the student can do now."""
        colour = (
            "green" if words.startswith("Right") else "yellow" if words.startswith("Not") else ""
        )
        text = Text.assemble((printable(words), colour), " " if words else "", (next_move, "dim"))
        self.query_one("#feedback", Static).update(text)
        self.refresh_bindings()

    def on_resize(self) -> None:
        self._redraw()

    def _redraw(self) -> None:
        turn, width = None if self.stage is Stage.SUMMARY else self.turn, self.size.width - 2
        self.query_one("#banner", Static).update(status.banner_line(self.practice, turn, width))
        if self.stage in (Stage.ASKING, Stage.ANSWERED):
            self.query_one(QuestionPanels).show(self.turn, self._problem)
            line = status.answer_line(self.turn, width)
            self.query_one("#answer", Static).update(line)

    def _ask(self, feedback: str = "") -> None:
        """Show this feedback with the next question, or with the summary if none is left."""
        if (turn := self.practice.turn) is None:
            self._summarize(feedback)
            return
        self.turn, self._problem = turn, status.problem_and_answers(self.practice, turn)
        self._enter(Stage.ASKING)
        self.query_one("#heading", Static).update(
            Text(printable(turn.question.line.prompt), "bold")
        )
        self._say(feedback, turn.form.instructions)
        self._redraw()

    def _close_question(self, feedback: str) -> None:
        """Show feedback with the next question or, if this was its step's last, with the step."""
        if self.practice.rest_of_step(self.turn):
            self._ask(feedback)
            return
        self._enter(Stage.REVEALING)
        story = work(self.practice.exercise.parts[self.turn.part]).story
        self.query_one(Reveal).show(story, self.turn.question.step)
        self._say(feedback, "This is the step in full. Press Enter to go on.")

    def _summarize(self, feedback: str = "") -> None:
        self._enter(Stage.SUMMARY)
        sections = summary(self.practice)
        self.query_one("#summary", Lines).show(lambda width, _: [*document_lines(sections, width)])
        shows = ", on which your last mistake would show" if self.practice.last_mistake else ""
        self._say(feedback, f"Ctrl+N gives a fresh problem{shows}. Ctrl+R starts this one again.")

    # Keys and clicks.

    def why_not(self, action: str, parameters: tuple[Any, ...]) -> str | None:
        """Return why an action is unavailable at this stage, or None if it is available."""
        if self.stage not in STAGES.get(action, Stage):
            return "That does nothing here. Press F1 for the keys."
        if action in ("hint", "show_answer") and bool(self.turn.hints_left) != (action == "hint"):
            return "Hints come before the answer."
        if action == "resume" and not self.practice.turn:
            return "No question is left."
        if action == "picture" and self.is_mounted:
            panels = self.query_one(QuestionPanels)
            if not (panels.hides_picture or panels.insists_on_picture):
                return "Any picture is on show already."
        return None

    def check_consume_key(self, key: str, character: str | None) -> bool:
        """Tell Textual that, while a question is open, q is a letter and does not quit."""
        return self.stage is Stage.ASKING and character is not None and character.isprintable()

    def _in_order(self, act: Callable[[], object]) -> None:
        """Carry out a key or a click, once any answer that came before it has been marked."""
        self._waiting.append(act)
        while self._waiting and not self.is_marking:
            try:
                self._waiting.popleft()()
                self._redraw()
            except Exception as error:  # a notification, never a crash
                self.host.show_error(error)

    def on_key(self, event: events.Key) -> None:
        event.prevent_default()
        is_for_app = event.key in ("q", "question_mark") and self.stage is not Stage.ASKING
        if is_for_app:
            return
        event.stop()
        if event.key == "escape" and self.is_marking:
            self._cancel_marking()
        else:
            self._in_order(partial(self._take_key, event.key, event.character))

    def _take_key(self, key: str, character: str | None) -> None:
        for binding in Binding.make_bindings(self.BINDINGS):
            _, action, parameters = actions.parse(binding.action)
            if binding.key == key and self.check_action(action, parameters):
                getattr(self, f"action_{action}")(*parameters)
                return
        if self.stage is Stage.ASKING:
            edit(self.turn.form, key, character)
        elif key in ARROWS:
            self._move(*ARROWS[key])
        elif self.stage is Stage.REVEALING:
            self.query_one(Reveal).take_key(key)

    def _move(self, down: int, right: int) -> None:
        """Move in what is on show, while no question is open."""
        if self.stage is Stage.REVEALING:
            self.query_one(Reveal).move(down, right)
        else:
            self.query_one("#summary", Lines).scroll_relative(y=down, animate=False)

    def _while_asking(self, act: Callable[[], object]) -> None:
        self._in_order(lambda: act() if self.stage is Stage.ASKING else None)

    def on_paste(self, event: events.Paste) -> None:
        text = printable(" ".join(event.text.split()))
        self._while_asking(lambda: self.turn.form.entry.insert(text))

    def on_answer_table_clicked(self, message: AnswerTable.Clicked) -> None:
        self._while_asking(lambda: self.turn.form.click(message.place))

    def on_picture_view_pressed(self, message: PictureView.Pressed) -> None:
        self._while_asking(partial(touch, self.turn.form, message.pointer))

    # Marking.

    def action_check(self) -> None:
        """Mark the answer in a thread, since a derivative can take SymPy some seconds."""
        turn = self.turn
        if (gap := turn.form.go_to_gap()) is not None:
            if gap:
                self._say(gap)
            return
        answer = turn.form.answer()

        def check() -> None:
            try:
                self.post_message(self.Checked(thread, turn.check(answer)))
            except Exception as error:  # the screen shows it
                self.post_message(self.Checked(thread, error))

        def say_if_slow() -> None:
            if self._marker is thread:
                self._say("Checking…", "Esc cancels.")

        self._marker = thread = threading.Thread(target=check, daemon=True)
        thread.start()
        self.set_timer(NOTICE_DELAY, say_if_slow)

    def _cancel_marking(self) -> None:
        self._marker = None
        self._waiting.clear()
        stop_sympy()
        self._say("The answer was not checked.", self.turn.form.instructions)

    def on_practice_screen_checked(self, message: Checked) -> None:
        if message.thread is self._marker:
            self._marker = None
            self._waiting.appendleft(partial(self._record, message.result))
            self._in_order(lambda: None)

    def _record(self, check: Check | Exception) -> None:
        if isinstance(check, Exception):
            raise check
        feedback = self.turn.record(check)
        if self.turn.outcome:
            self._close_question(feedback)
        else:
            fresh = " Ctrl+N: a fresh problem that shows this." if check.mark.mistakes else ""
            self._say(feedback, f"Try again; ? gives help.{fresh}")

    # Commands.

    def action_hint(self) -> None:
        words = self.turn.next_hint()
        self._say(words, "" if self.turn.hints_left else "Press ? again for the answer.")

    def action_show_answer(self) -> None:
        words = self.turn.show_answer()
        self._enter(Stage.ANSWERED)
        self._say(words, "Press Enter to go on.")

    def action_go_on(self) -> None:
        if self.stage is Stage.ANSWERED:
            self._close_question("")
        else:
            self._ask()

    def action_resume(self) -> None:
        self._ask()

    def action_skip(self) -> None:
        self.practice.skip([self.turn])
        self._close_question(f"Skipped. The answer was {self.turn.question.answer}.")

    def action_skip_step(self) -> None:
        self.practice.skip(self.practice.rest_of_step(self.turn))
        self._close_question("Skipped.")

    def action_next_panel(self, direction: int) -> None:
        self.query_one(Reveal).cycle(direction)

    def action_picture(self) -> None:
        panels = self.query_one(QuestionPanels)
        panels.insists_on_picture = not panels.insists_on_picture

    def action_scroll(self, pages: int) -> None:
        if self.stage in (Stage.ASKING, Stage.ANSWERED):
            self.query_one(QuestionPanels).scroll_texts(pages)
        else:
            self._move(pages * PAGE, 0)

    def action_keys(self) -> None:
        self.host.action_help()

    def action_problem(self) -> None:
        exercise = self.practice.exercise
        self.app.push_screen(
            PageScreen([*introduction(exercise), statement(exercise, self.turn.part)])
        )

    def action_restart(self) -> None:
        self.practice.restart()
        self._ask()

    action_again = action_restart  # which the summary's footer shows

    def action_stop(self) -> None:
        """Show the summary, or leave at once if there is nothing to sum up."""
        if self.practice.finished or self.turn.wrong_tries:
            self._summarize()
        else:
            self.host.go_back()

    def action_leave(self) -> None:
        self.host.go_back()

    def action_fresh(self) -> None:
        """Practise a new problem, on which the last named mistake would show. Esc comes back."""
        turn, mistake = self.practice.last_mistake or (self.turn, None)
        part, seed = self.practice.exercise.parts[turn.part], str(1 + randbelow(9999))

        def make(progress: Progress) -> tuple[Practice, str]:
            exercise, shows = fresh_problem(part, mistake, seed, progress)
            note = (
                "A fresh problem, on which your mistake would show."
                if shows
                else "A fresh problem."
            )
            return Practice(exercise), f"{note} {mistake.hint}" if mistake else note

        self.host.in_background(make, lambda made: self.app.push_screen(PracticeScreen(*made)))
