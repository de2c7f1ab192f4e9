"""A few questions in a box."""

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
    key: str
    default: object = ""
    choices: Collection[str] = ()
    hint: str = ""
    suggestions: Collection[str] = ()
    completes: bool = False  # Enter takes the suggestion that is on show
    only_for: Collection[str] = ()  # values of the form's "method" field
    lines: int = 1


AUTO = "auto"  # in a list of choices, for none of them
NEW_LINE = "↵"  # in a field of one line


def field_for(option: Option, value: object = None, only_for: Collection[str] = ()) -> Field:
    """Showing this value, or else the option's default."""
    value = option.default if value is None else value
    choices = option.kind.choices
    if choices and option.default is None:
        choices = (AUTO, *choices)
    shown = (AUTO if choices else "") if value is None else option.kind.written(value)
    hint = option.help.replace("--", "")  # the other options are fields here
    return Field(option.label, shown, choices, hint, only_for=only_for)


class Filled(dict[str, str]):
    """What was typed in the fields on show, by key."""

    button = ""  # that sent them

    def changes(self, options: Iterable[Option], shown: Mapping[str, object]) -> dict[str, Any]:
        """The options whose fields no longer hold the value `shown`, or else the default. An
        emptied field gives None."""
        changed = {}
        for option in options:
            text = self[option.label]
            if text != field_for(option, shown.get(option.name)).default:
                with blaming(option.label):
                    changed[option.name] = None if text in ("", AUTO) else option.kind.read(text)
        return changed

    def settings(self, options: Iterable[Option]) -> dict[str, Any]:
        """Those that differ from their defaults."""
        return {name: x for name, x in self.changes(options, {}).items() if x is not None}


Draft = dict[str, str]  # what a form's fields held when it was last left, by their widgets' ids


class FormScreen(ModalScreen[None]):
    """Stays open until `submit` calls the function that it is given, so a slip costs no typing."""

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
        """The form opens with the `draft` filled in, and updates it when it is sent or closed.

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
        return [field for field in self._fields if not field.only_for or method in field.only_for]

    @on(Select.Changed, "#method")
    async def _show_what_applies(self, event: Select.Changed) -> None:
        """A method's fields are made when it is first picked: all at once would take a second."""
        shown, last = self._shown(str(event.value)), None
        rows: dict[str | None, Widget] = {row.id: row for row in self.query(Horizontal)}
        for field in self._fields:
            row = rows.get(f"row-{_id(field)}")
            if row is None and field in shown:
                await self.query_one("#fields").mount(row := _row(field), after=last)
            if row is not None:
                row.display, last = field in shown, row

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """In an open list, Enter picks. In a field it must wait its turn behind the typing."""
        if action == "second":
            return len(self._buttons) > 1
        is_picking = any(select.expanded for select in self.query(Select))
        is_taken = is_picking or isinstance(self.focused, Input | TextArea | Button)
        return action != "go" or not is_taken

    def action_cancel(self) -> None:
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
        self._send(self._buttons[0])

    def action_second(self) -> None:
        self.query(Button).last().press()  # behind any typing that is still on its way

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self._send(str(event.button.name))

    def _send(self, button: str) -> None:
        self.app.clear_notifications()  # they were about the last try
        method = next((self._value(field) for field in self._fields if field.key == "method"), None)
        answers = Filled({field.key: self._value(field) for field in self._shown(method)})
        answers.button = button
        self._keep_draft()
        try:
            self._submit(answers, self.dismiss)
        except Exception as error:  # a notification, since a crash would lose the typing
            cast("KmtraceApp", self.app).complain(error)


class LineInput(Input):
    """Textual's own keeps only the first line of what is pasted."""

    def _on_paste(self, event: events.Paste) -> None:
        event.text = NEW_LINE.join(event.text.strip().expandtabs(2).splitlines())


def _id(field: Field) -> str:
    return "-".join([*field.only_for, *field.key.split()])


def _row(field: Field) -> Horizontal:
    return Horizontal(Label(field.key), _widget(field), id=f"row-{_id(field)}")


def _widget(field: Field) -> Input | Select[str] | TextArea:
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
