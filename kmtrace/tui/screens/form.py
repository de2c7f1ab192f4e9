"""A dialogue of labelled fields, used wherever the TUI asks the user for settings."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, cast

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.suggester import SuggestFromList
from textual.widget import Widget
from textual.widgets import Button, Input, Label, Select, Static, TextArea

from kmtrace.coursework.exercise import blaming
from kmtrace.framework.options import Option

if TYPE_CHECKING:
    from kmtrace.tui.app import KmtraceApp


@dataclass(frozen=True)
class Field:
    """The description of one field of a form. Its `key` is also its label.

    It is shown as a drop-down list if it has `choices`, and otherwise as a box to type in.
    """

    key: str
    default: object = ""
    choices: Collection[str] = ()
    hint: str = ""
    suggestions: Collection[str] = ()
    completes: bool = False  # Enter takes the suggestion that is on show
    only_for: Collection[str] = ()  # the methods for which it is shown; empty means all
    lines: int = 1


AUTO = "auto"  # the entry in a drop-down list that leaves the option unset
NEW_LINE = "↵"  # stands for a line break in a one-line field


def field_for(option: Option, value: object = None, only_for: Collection[str] = ()) -> Field:
    """Return the form field for an option, showing this value or else the option's default."""
    value = option.default if value is None else value
    choices = option.kind.choices
    if choices and option.default is None:
        choices = (AUTO, *choices)
    blank = AUTO if choices else ""
    shown = blank if value is None else option.kind.written(value)
    hint = option.help.replace("--", "")  # the other options are fields here
    return Field(option.label, shown, choices, hint, only_for=only_for)


class Filled(dict[str, str]):
    """A submitted form: the text of each visible field, by the field's key."""

    button = ""  # the name of the button that submitted the form

    def changes(self, options: Iterable[Option], shown: Mapping[str, object]) -> dict[str, Any]:
        """Return the parsed value of each option whose field the user changed, by option name.

        A field is compared with its value in `shown`, or else with the option's default. An emptied
        field gives None.
        """
        changed = {}
        for option in options:
            text = self[option.label]
            if text != field_for(option, shown.get(option.name)).default:
                with blaming(option.label):
                    changed[option.name] = None if text in ("", AUTO) else option.kind.read(text)
        return changed

    def settings(self, options: Iterable[Option]) -> dict[str, Any]:
        """Return the parsed value of each option that was set to other than its default."""
        return {name: x for name, x in self.changes(options, {}).items() if x is not None}


Draft = dict[str, str]  # what a form's fields held when it was last left, by their widgets' ids


class FormScreen(ModalScreen[None]):
    """A dialogue of fields and buttons, which passes what was typed to a `submit` function.

    `submit` is also given a function that closes the form. The form stays open until that is
    called, so a mistake costs no typing.
    """

    DEFAULT_CSS = """
    FormScreen { align: center middle; }
    FormScreen #box {
        width: 78; max-width: 100%; height: auto; max-height: 100%; padding: 0 1;
        border: round $border; background: $surface; border-subtitle-color: $text-muted;
    }
    FormScreen #fields { height: auto; max-height: 100%; }
    FormScreen Horizontal { height: auto; }
    FormScreen Label { width: 17; }
    FormScreen Input, FormScreen Select, FormScreen TextArea { width: 1fr; }
    FormScreen Input, FormScreen SelectCurrent, FormScreen TextArea { background: $panel; }
    FormScreen #about { margin-bottom: 1; }
    FormScreen #foot { dock: bottom; height: 3; background: $surface; }
    FormScreen #hint { height: 2; color: $text-muted; }
    FormScreen #buttons { padding-left: 17; }
    FormScreen ToastRack { dock: top; align: right top; }
    FormScreen Button { margin-right: 2; }
    """
    AUTO_FOCUS = "Input, Select, TextArea"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "cancel"),
        Binding("enter", "go", priority=True),
        # Ahead of any key that follows, which must go to the next field.
        Binding("tab", "app.focus_next", priority=True),
        Binding("shift+tab", "app.focus_previous", priority=True),
        Binding("ctrl+t", "second", priority=True),
    ]

    def __init__(
        self,
        title: str,
        about: str,
        fields: Sequence[Field],
        submit: Callable[[Filled, Callable[[], object]], object],
        draft: Draft,
        buttons: Sequence[str] = ("Go",),
    ) -> None:
        """Set up a form that opens with `draft` filled in, and updates it when sent or closed.

        Enter presses the first of the `buttons`, and Ctrl+T any second.
        """
        super().__init__()
        self._title, self._about, self._submit = title, about, submit
        self._draft, self._buttons = draft, buttons
        self._fields = [replace(f, default=draft.get(_id(f), f.default)) for f in fields]

    def compose(self) -> ComposeResult:
        with Vertical(id="box") as box:
            box.border_title = self._title
            box.border_subtitle = "Tab next · Space opens a list · Esc closes"
            method = next((str(f.default) for f in self._fields if f.key == "method"), None)
            with VerticalScroll(can_focus=False, id="fields"):  # the foot stays out of it
                yield Static(self._about, id="about", markup=False)
                yield from map(_row, self._shown(method))
            keys = zip(self._buttons, ("Enter", "Ctrl+T"), strict=False)
            buttons = [Button(f"{x} ({key})", "primary", name=x, compact=True) for x, key in keys]
            hint = Static(id="hint", markup=False)
            yield Vertical(hint, Horizontal(*buttons, id="buttons"), id="foot")

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        """Scroll to the focused field, and show its whole hint at the foot of the form.

        The field itself shows only the start of its hint, and only while it is empty.
        """
        hints = {_id(field): field.hint for field in self._fields}
        if event.widget.id in hints:
            self.query_one("#hint", Static).update(hints[event.widget.id])
            self._scroll_to_focus()

    def on_resize(self) -> None:
        self.call_after_refresh(self._scroll_to_focus)

    def _scroll_to_focus(self) -> None:
        """Bring the focused field into sight at once, scrolling no farther than is needed."""
        if isinstance(self.focused, Input | Select | TextArea):
            self.focused.scroll_visible(animate=False, immediate=True)

    def _value(self, field: Field) -> str:
        """Return a field's text, trimmed and, if the field `completes`, auto-completed."""
        widget = self.query_one(f"#{_id(field)}")
        assert isinstance(widget, Input | Select | TextArea)
        if isinstance(widget, TextArea):
            return widget.text.strip("\n ")
        value = str(widget.value).replace(NEW_LINE, "\n").strip()
        if field.completes and value and value not in field.suggestions:  # as the field shows it
            typed = value.casefold()
            whole = [name for name in field.suggestions if name.casefold() == typed]
            begun = (name for name in field.suggestions if name.casefold().startswith(typed))
            return value if whole or value.isdecimal() else next(begun, value)
        return value

    def _shown(self, method: str | None) -> list[Field]:
        """Return the fields that apply when this method is selected."""
        return [field for field in self._fields if not field.only_for or method in field.only_for]

    @on(Select.Changed, "#method")
    async def _show_what_applies(self, event: Select.Changed) -> None:
        """Show the fields of the newly selected method, and hide those of the others.

        A method's fields are made when it is first picked: all at once would take a second.
        """
        shown = self._shown(str(event.value))
        previous_row = None
        rows: dict[str | None, Widget] = {row.id: row for row in self.query(Horizontal)}
        for field in self._fields:
            row = rows.get(f"row-{_id(field)}")
            if row is None and field in shown:
                row = _row(field)
                await self.query_one("#fields").mount(row, after=previous_row)
            if row is not None:
                row.display = field in shown
                previous_row = row

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Tell Textual whether the form's own Enter or Ctrl+T binding applies just now.

        In an open list, Enter picks an item. In a field, Enter is left to the field, so that it is
        handled after the typing that came before it.
        """
        if action == "second":
            return len(self._buttons) > 1
        is_picking = any(select.expanded for select in self.query(Select))
        is_taken = is_picking or isinstance(self.focused, Input | TextArea | Button)
        return action != "go" or not is_taken

    def action_cancel(self) -> None:
        """Close the form without submitting it, and keep what was typed for the next visit."""
        self.app.clear_notifications()
        self._keep_draft()
        self.dismiss()

    def _keep_draft(self) -> None:
        """Record every field's text, including the hidden fields of other methods."""
        for widget in self.query("Input, Select, TextArea"):
            assert isinstance(widget, Input | Select | TextArea)
            text = widget.text if isinstance(widget, TextArea) else str(widget.value)
            self._draft[str(widget.id)] = text

    @on(Input.Submitted)
    def action_go(self) -> None:
        """Submit the form as its first button does."""
        self._send(self._buttons[0])

    def action_second(self) -> None:
        """Submit the form as its second button does."""
        self.query(Button).last().press()  # behind any typing that is still on its way

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self._send(str(event.button.name))

    def _send(self, button: str) -> None:
        """Pass the visible fields' text to `submit`, and show any error as a notification."""
        self.app.clear_notifications()  # they were about the last try
        method = next((self._value(field) for field in self._fields if field.key == "method"), None)
        answers = Filled({field.key: self._value(field) for field in self._shown(method)})
        answers.button = button
        self._keep_draft()
        try:
            self._submit(answers, self.dismiss)
        except Exception as error:  # a notification, since a crash would lose the typing
            cast("KmtraceApp", self.app).show_error(error)


class LineInput(Input):
    """A one-line input that keeps all of a pasted text, with ↵ for each line break.

    Textual's own Input keeps only the first line.
    """

    def _on_paste(self, event: events.Paste) -> None:
        event.text = NEW_LINE.join(event.text.strip().expandtabs(2).splitlines())


def _id(field: Field) -> str:
    """Return the id of a field's widget, which is unique even if two methods share a label."""
    return "-".join([*field.only_for, *field.key.split()])


def _row(field: Field) -> Horizontal:
    """Return one row of a form: a field's label, and its input widget."""
    return Horizontal(Label(field.key), _widget(field), id=f"row-{_id(field)}")


def _widget(field: Field) -> Input | Select[str] | TextArea:
    """Return the input widget for a field: a text area, a drop-down list or a one-line input."""
    if field.lines > 1:
        area = TextArea(str(field.default), placeholder=field.hint, id=_id(field), compact=True)
        area.cursor_location = area.document.end
        area.styles.height = field.lines
        return area
    if field.choices:
        return Select.from_values(
            field.choices, value=str(field.default), allow_blank=False, id=_id(field), compact=True
        )
    suggester = SuggestFromList(field.suggestions, case_sensitive=False)
    return LineInput(
        str(field.default), field.hint, suggester=suggester, id=_id(field), compact=True
    )
