"""A verdict as a document and as JSON."""

from collections.abc import Iterator
from contextlib import suppress
from difflib import ndiff
from pathlib import Path

from kmtrace.engine.trace import Json
from kmtrace.explain import numbers
from kmtrace.explain.document import Block, Code, Paragraph, Section
from kmtrace.framework.catalogue import Explanation, explanations_json, explanations_text
from kmtrace.framework.status import Status
from kmtrace.programs.debug.calling.entries import TOP_LEVEL
from kmtrace.programs.debug.calling.forms import KINDS
from kmtrace.programs.debug.live import LIVE_FILE
from kmtrace.programs.debug.methods import EXAMINERS
from kmtrace.programs.debug.run import Place
from kmtrace.programs.debug.samples import Sample
from kmtrace.programs.debug.source import UnreadableCodeError
from kmtrace.programs.debug.verdict import Verdict
from kmtrace.programs.sandbox.commands import join_command
from kmtrace.words import count


def verdict_document(verdict: Verdict, reveal: bool = True) -> Iterator[Section]:
    """Yield the report on a program. Without `reveal`, it has the line to edit but no edit."""
    fault, is_wrong = verdict.fault, verdict.outcome is Status.WRONG
    if is_wrong and verdict.fix:
        if len(verdict.fix) == 1:
            title = f"Wrong, and {'this' if reveal else 'a small'} edit fixes it"
        else:
            title = f"Wrong, and {'these' if reveal else 'some small'} edits fix it"
        yield Section(title, "", list(_fix(verdict, reveal)))
    else:
        yield Section(verdict.outcome.capitalize(), verdict.reason, list(_lead(verdict, reveal)))
    if fault and fault.values and verdict.run:
        blocks = [fault.values, *_input(verdict.run.sample, verdict)]
        yield Section(
            f"The first {'wrong' if is_wrong else 'different'} step: {fault.step}",
            fault.message,
            blocks,
        )
    elif fault and verdict.run and not verdict.needs_adapter:
        yield Section("The input", "", list(_input(verdict.run.sample, verdict)))
    if verdict.notes:
        yield Section("Notes", "", list(map(Paragraph, verdict.notes)))
    if verdict.needs_adapter:
        yield _adapter(verdict)
    if (call := verdict.call) and not (is_wrong and verdict.fix):  # the edit must stay on screen
        method, width = EXAMINERS[verdict.algorithm].title, count(call.form.width, "dimension")
        text = f"As {method}, on points X in {width}, given as {KINDS[call.form.kind][0]}:"
        yield Section("How it was run", text, [Code(tuple(call.in_words()))])


def _fix(verdict: Verdict, reveal: bool) -> Iterator[Block]:
    """Yield each edit as a diff, or only its line, with a sentence on why it is needed."""
    explanations = _explanations(verdict)
    for edit in verdict.fix:
        for change in edit.changes:
            place = _in_words(_located(verdict, Place(edit.source.file, change.line)))
            old, new = change.old.split("\n"), change.new.split("\n")
            is_lacking = not reveal and new[1:] == old
            yield Paragraph(f"{place}{', a line is missing before this one' * is_lacking}:")
            yield Code(tuple(_diff(old, new) if reveal else old))
        if reveal and not (edit.is_formula and explanations):
            yield Paragraph(edit.why)
    if explanations and (not reveal or any(edit.is_formula for edit in verdict.fix)):
        yield from explanations_text(explanations, "these values")
    elif not reveal:
        yield from (Paragraph(edit.why) for edit in verdict.fix if not edit.is_formula)
    if verdict.fault and not verdict.fault.values:
        yield Paragraph(verdict.fault.message)


def _diff(old: list[str], new: list[str]) -> Iterator[str]:
    """Yield the lines of a diff, each after '-', '+' or a space."""
    return (line for line in ndiff(old, new) if not line.startswith("?"))


def _lead(verdict: Verdict, reveal: bool) -> Iterator[Block]:
    """Yield what is known of a fault that no edit is proved to fix, and where to look for it."""
    if not (fault := verdict.fault):
        return
    if not fault.values:
        yield Paragraph(fault.message)
    if explanations := _explanations(verdict):
        yield from explanations_text(explanations, "these values")
    place = location(verdict)
    if verdict.fix:
        yield Paragraph(
            "With this edit it would follow the textbook." if reveal else "It differs here."
        )
        yield from _fix(verdict, reveal)
    elif fault.place:
        yield Paragraph(f"{_in_words(place)}:")
        yield Code((place["code"],))
    elif place["function"]:
        yield Paragraph(
            f"No small edit fixes it. Look in {place['function']}, and in what that calls."
        )


def _explanations(verdict: Verdict) -> list[Explanation]:
    is_wrong = verdict.outcome is Status.WRONG
    return list(verdict.fault.explanations) if verdict.fault and is_wrong else []


def location(verdict: Verdict) -> Json:
    """Return the line to edit or that crashed or, with neither, just the function to look in."""
    if verdict.fix:
        edit = verdict.fix[0]
        return _located(verdict, Place(edit.source.file, edit.changes[0].line))
    if verdict.fault and verdict.fault.place:
        return _located(verdict, verdict.fault.place)
    function = verdict.call and verdict.call.entry
    if loop := verdict.subject.loop_at(verdict.loop):
        function = loop.source.function_at(loop.node.lineno) or TOP_LEVEL
    elif verdict.call and verdict.call.steps:
        function = " or ".join(verdict.call.steps)
    return {"file": None, "function": function, "line": None, "cell": None, "code": None}


def _located(verdict: Verdict, place: Place) -> Json:
    """Return a line as the student would find it: by its file, its cell and its function."""
    source, function = verdict.subject.source_named(place.file), ""
    cell, line = source.cell_of(place.line)
    with suppress(UnreadableCodeError):
        function = source.function_at(place.line)
    is_live = source.file == LIVE_FILE
    return {
        "file": "its definition" if is_live else Path(source.file).name,
        "function": function or TOP_LEVEL,
        "line": line,
        "cell": None if is_live else cell,
        "code": "".join(source.lines[place.line - 1 : place.line]).strip(),
    }


def _in_words(place: Json) -> str:
    cell = f"code cell {place['cell']}, " if place["cell"] else ""
    return f"In {place['function']}, at {place['file']}, {cell}line {place['line']}"


def _input(sample: Sample, verdict: Verdict) -> Iterator[Block]:
    """Yield the input on which the fault shows."""
    k = f", with k = {sample.k}" if verdict.call and verdict.call.gives("k") else ""
    if sample.trait == "own":
        yield Paragraph(f"This is on your table{k}.")
        return
    rows = ", ".join(f"[{', '.join(map(numbers.given, row))}]" for row in sample.points)
    yield Paragraph(
        f"This is on points p0 to p{len(sample.points) - 1}{k}, and the random seed {sample.seed}:"
    )
    yield Code((f"X = [{rows}]",))


def adapter_lines(verdict: Verdict) -> tuple[str, ...]:
    """Return an adapter for the student to finish, around the call that was tried first."""
    returned, call = EXAMINERS[verdict.algorithm].adapter[0], verdict.call
    lines = call.in_words() if call and not call.is_authors else []
    if not (lines and lines[-1].startswith("result = ")) or "start_" in "".join(lines):
        lines = ["result = your_function(X, k)"]
    lines[-1] = lines[-1].replace("result", returned, 1) + "  # change this to suit your code"
    body = ['"""X is a NumPy array with a row for each point."""', *lines, f"return {returned}"]
    return "def adapter(X, k):", *(f"    {line}" for line in body)


def _adapter(verdict: Verdict) -> Section:
    """Return the section that tells the student how to say how their code is called."""
    meaning = EXAMINERS[verdict.algorithm].adapter[1]
    if verdict.call and verdict.call.entry == "adapter":
        advice = (
            "If it does, the fault is one that kmtrace cannot follow. Try a few points by hand."
        )
        return Section("Your adapter", f"It should return {meaning}. {advice}")
    target = f"{verdict.subject.title}:adapter"
    command = join_command(["kmtrace", "debug", target, "--algorithm", verdict.algorithm])
    how = "Give it to kmtrace.debug." if verdict.subject.pickled else f"Then run: {command}"
    return Section(
        "Write an adapter",
        f"Add a function that runs your code, and returns {meaning}.",
        [Code(adapter_lines(verdict)), Paragraph(how)],
    )


def verdict_json(verdict: Verdict) -> Json:
    """Return a verdict as JSON. docs/debug.md lists the keys."""
    call, sample = verdict.call, verdict.run and verdict.run.sample
    findings = [
        {
            "step": fault.step,
            "message": fault.message,
            **location(verdict),
            "input": sample
            and {"points": sample.points.tolist(), "k": sample.k, "seed": sample.seed},
            "values": fault.values
            and [[cell.text for cell in row] for row in (fault.values.header, *fault.values.rows)],
        }
        for fault in filter(None, [verdict.fault])
    ]
    fix = [
        {key: place[key] for key in ("file", "cell", "line")} | {"old": x.old, "new": x.new}
        for edit in verdict.fix
        for x in edit.changes
        for place in [_located(verdict, Place(edit.source.file, x.line))]
    ]
    return {
        "verdict": verdict.outcome,
        "correct": verdict.outcome is Status.RIGHT,
        "reason": verdict.reason,
        "algorithm": verdict.algorithm or None,
        "entry": call and call.entry,
        "call": call and call.in_words(),
        "findings": findings,
        "fix": fix or None,
        **explanations_json(_explanations(verdict), in_code=True),
        "notes": verdict.notes,
        "adapter": "\n".join(adapter_lines(verdict)) if verdict.needs_adapter else None,
    }
