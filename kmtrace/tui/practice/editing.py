"""What a key that is no command, or a click on the picture, does to the answer in a form."""

from kmtrace.coursework.practice.forms import Form
from kmtrace.explain.pictures import Plot, Stroke
from kmtrace.tui.widgets.picture_view import Pointer

ARROWS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}  # down, and right


def edit(form: Form, key: str, character: str | None) -> None:
    """Pass a key on to the form: to move in it, to erase, or to type its character."""
    if key in ARROWS:
        form.move(*ARROWS[key])
    elif key in ("tab", "shift+tab"):
        form.advance(1 if key == "tab" else -1)
    elif key in ("backspace", "delete"):
        form.erase(is_forward=key == "delete")
    elif key in ("home", "end"):
        form.entry.move(len(form.entry.text) * (1 if key == "end" else -1))
    elif key == "ctrl+u":
        form.entry.set("")
    elif character and character.isprintable():
        form.write(character)


def touch(form: Form, pointer: Pointer) -> None:
    """Pass a click on to the form, as one on the nearest point or else on the nearest centre."""
    plot, spots = form.sheet.picture, form.sheet.spots
    centres = (
        [x for x in plot.series if x.stroke is Stroke.CENTRE] if isinstance(plot, Plot) else []
    )
    near = pointer.near([*spots, *((centre.x[0], centre.y[0]) for centre in centres)])
    if points := [index for index in near if index < len(spots)]:
        form.touch_point(form.cursor[0] if form.cursor[0] in points else points[0])
    elif near and (cluster := centres[near[0] - len(spots)].cluster) is not None:
        form.touch_centre(cluster)
