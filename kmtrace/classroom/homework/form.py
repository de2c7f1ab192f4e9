"""A part's questions as the fields of a form, in the JSON that form.js reads.

The fields come from the lines of the blank sheet, so they say no more about the run than it does.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from kmtrace.coursework import Part
from kmtrace.coursework.sheets import prose
from kmtrace.coursework.sheets.asked import all_lines, blank_lines, is_asked_each_time
from kmtrace.coursework.sheets.keys import named_keys
from kmtrace.engine.trace import Json
from kmtrace.framework.questions import controls
from kmtrace.framework.questions.asks import FINAL
from kmtrace.framework.questions.question import Line
from kmtrace.framework.questions.quoting import in_quotes
from kmtrace.words import printable

USE_BRACKETS = "Type brackets round an exponent or a denominator, as in e^(2x)/(1 + x)."


class Form:
    """The form for one part. In a field's key, {i} stands for an iteration and {r} for a repair."""

    def __init__(self, part: Part) -> None:
        self._part = part
        self._named = named_keys(part)
        self._lines = _with_merges(blank_lines(part), part)
        needs_points = any(not isinstance(x.control, controls.Numbers) for x in self._lines)
        names = part.names if part.table and needs_points else ()
        are_plain = not (names and part.data.names) or all(re.fullmatch("[A-Z]", x) for x in names)
        self._points = [_option(name, name if are_plain else in_quotes(name)) for name in names]

    def to_dict(self) -> Json:
        """Return the points, and the fields in blocks such as 'Merge 2'."""
        if self._part.method.is_prose:
            field = {
                "key": prose.KEY,
                "prompt": "Your answer, which a person marks",
                "type": "prose",
            }
            return {"points": [], "blocks": [{"title": "", "fields": [field]}]}
        blocks = []
        for stage, lines in groupby(self._lines, self._block_of):
            if stage is None:
                blocks.append(self._run(list(lines)))
            else:
                blocks.append({"title": self._title(stage), "fields": self._fields(lines)})
        return {"points": self._points, "blocks": blocks}

    def _block_of(self, line: Line) -> str | None:
        """Return the stage that heads a line's block: '' for none, or None if it is repeated."""
        if re.match("iteration [1-9]", line.stage) and is_asked_each_time(line, self._part):
            return None
        return line.stage if " " in line.stage or line.stage == FINAL else ""

    def _title(self, stage: str) -> str:
        """Return the heading of a stage's block."""
        kind, _, number = stage.partition(" ")
        if kind == "point":
            return f"Point {printable(self._part.names[int(number) - self._part.notation.id(0)])}"
        return {FINAL: "At the end", "iteration 0": "The first E step"}.get(
            stage, stage.capitalize()
        )

    def _run(self, lines: list[Line]) -> Json:
        """Return the block for iterations, of which the student adds as many as they need."""
        fields = self._fields(line for line in lines if line.stage == "iteration 1")
        for field in fields:
            field["key"] = field["key"].replace("iteration 1", "iteration {i}", 1)
        # Where no line says whether the run stops, a comment on the sheet remembers it.
        stop = next(
            (x["key"] for x in fields if x["key"].endswith("} stop")), "# iteration {i} stop"
        )
        limit = self._part.settings.get("max_iter")
        is_known = limit == 1 or self._part.settings.get("tol") == 0
        run = {"stop": stop, "least": limit if limit and is_known else 1, "most": limit}
        return {"title": "Iteration", "fields": [x for x in fields if x["key"] != stop], "run": run}

    def _fields(self, lines: Iterable[Line]) -> list[Json]:
        """Return the fields for one stage's lines. All its repairs share one set of them."""
        fields = (self._field(line) for line in lines)
        with_repairs = (x | {"key": re.sub(r"repair \d+$", "repair {r}", x["key"])} for x in fields)
        return list({field["key"]: field for field in with_repairs}.values())

    def _field(self, line: Line) -> Json:
        """Return the field for one line of the sheet."""
        field = {"key": self._named.get(line.key, line.key), "prompt": printable(line.prompt)}
        if isinstance(line.control, controls.Expression):
            field["prompt"] = f"{USE_BRACKETS} {field['prompt']}"
        return field | self._inputs(line.control)

    def _inputs(self, control: controls.Control) -> Json:
        """Return the type of a field, and what the script needs to show it and write its answer."""
        match control:
            case controls.Numbers(labels, columns):
                pieces = ["(", *["; "] * (len(labels) - 1), ")"] if len(labels) > 1 else ["", ""]
                slots = [{"label": printable(x) if len(labels) > 1 else ""} for x in labels]
                return _slots(pieces, slots, columns=columns)
            case controls.Expression(example):
                return _slots(["", ""], [{"label": ""}], example=example)
            case controls.Clusters(ids):
                return {"type": "partition", "groups": list(ids)}
            case controls.Groups(count, has_noise):
                groups = [f"cluster {j + 1}" for j in range(count or len(self._points))]
                noise = ["noise"] if has_noise else []
                return {"type": "partition", "groups": [*noise, *groups], "isOpen": not count}
            case controls.SomePoints():
                return {"type": "points"}
            case controls.Merge() | controls.Distances():  # they depend on the student's merges
                return {"type": type(control).__name__.lower()}
        return self._choices(control)

    def _choices(self, control: controls.Control) -> Json:
        """Return a field whose answer is made by choosing from lists."""
        match control:
            case controls.Repair(ids):
                centroids = _list("Move", [_option(id, id) for id in ids])
                return _slots(
                    ["", " to ", ""], [centroids, _list("onto", self._points)], none="No repair"
                )
            case controls.Swap():
                lists = [_list("Put", self._points), _list("in place of", self._points)]
                return _slots(["", " for ", ""], lists, none="No swap lowers the cost")
            case controls.YesOrNo():
                return _slots(["", ""], [_list("", [_option(x, x) for x in ("yes", "no")])])
        return _slots(["", ""], [_list("", self._points)])


def _with_merges(lines: list[Line], part: Part) -> list[Line]:
    """Return the lines, with the merges too if distances are asked: those need their clusters."""
    if not any(isinstance(line.control, controls.Distances) for line in lines):
        return lines
    return [x for x in all_lines(part) if x in lines or isinstance(x.control, controls.Merge)]


def _slots(pieces: Sequence[str], slots: Sequence[Json], **more: object) -> Json:
    """Return a field of boxes or lists. Its answer is their values, with the `pieces` between."""
    return {"type": "slots", "pieces": pieces, "slots": slots, **more}


def _list(label: str, options: Sequence[Json]) -> Json:
    """Return a slot in which the student chooses one of the options."""
    return {"label": label, "options": options}


def _option(text: str, value: str) -> Json:
    """Return something to choose: its `text` is shown, and its `value` is written on the sheet."""
    return {"text": printable(text), "value": value}
