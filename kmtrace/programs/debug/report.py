"""A verdict as a document and as JSON."""

import re
from collections.abc import Iterator
from pathlib import Path

from kmtrace.engine.trace import Json
from kmtrace.explain import numbers
from kmtrace.explain.document import Block, Code, Paragraph, Section
from kmtrace.framework.catalogue import explanations_json, explanations_text
from kmtrace.framework.status import Status
from kmtrace.methods.registry import story_of
from kmtrace.programs.debug.calls import FORMS
from kmtrace.programs.debug.examiner import Fault, Sample
from kmtrace.programs.debug.search import EXAMINERS
from kmtrace.programs.debug.verdict import Verdict
from kmtrace.words import count


def verdict_document(verdict: Verdict) -> Iterator[Section]:
    fault, sample = verdict.fault, verdict.sample
    if verdict.outcome is Status.WRONG and fault:
        yield Section(f"Wrong: {fault.step}", fault.message, list(_evidence(verdict, fault)))
    else:
        doubt = [Paragraph(fault.message), *_where(verdict, fault)] if fault else []
        yield Section(verdict.outcome.capitalize(), verdict.reason, doubt)
    if verdict.outcome is Status.WRONG and fault and sample:
        yield _input(sample, has_k=not verdict.call or verdict.call.gives("k"))
        if fault.replay:
            trace, position = fault.replay()
            if (story := story_of(trace)).is_small:
                step = story.step(position)
                title = "The right working, from where the program stood"
                afresh = "Here this is iteration 1. " if hasattr(trace[0], "iteration") else ""
                yield Section(title, afresh + step.summary, step.blocks)
    if verdict.notes:
        yield Section("Notes", "", list(map(Paragraph, verdict.notes)))
    if verdict.needs_adapter:
        yield _adapter(verdict)
    if assumed := list(_assumed(verdict)):
        yield Section("What was assumed", "", assumed)


def _evidence(verdict: Verdict, fault: Fault) -> Iterator[Block]:
    yield from filter(None, [fault.values])
    yield from _where(verdict, fault)
    if fault.explanations or fault.values:
        yield from explanations_text(
            list(fault.explanations), "these values" if fault.values else "this result"
        )


def _where(verdict: Verdict, fault: Fault) -> Iterator[Block]:
    if (place := location(verdict, fault))["line"] is None:
        return
    cell = f"code cell {place['cell']}, " if place["cell"] else ""
    lead = "The wrong value is first stored in" if fault.is_wrong_value else "This is in"
    yield Paragraph(f"{lead} {place['function']}, at {place['file']}, {cell}line {place['line']}:")
    yield Code((place["code"],))


def location(verdict: Verdict, fault: Fault) -> Json:
    if (place := fault.place) is None:
        return {
            "file": None,
            "function": verdict.call and verdict.call.entry,
            "line": None,
            "cell": None,
            "code": None,
        }
    source = verdict.subject.source_of(place.file)
    cell, line = source.cell_of(place.line)
    function = re.sub(r"(\.<\w+>)+$|^.*<locals>\.(?=\w)", "", place.function)
    if function.startswith("<"):  # before Python 3.11, a comprehension does not know its function
        function = source.function_at(place.line)
    is_cell = "ipykernel" in place.file or place.file.startswith("<")
    return {
        "file": "its cell" if is_cell else Path(place.file).name,
        "function": function or "the top level",
        "line": line,
        "cell": cell,
        "code": "".join(source.lines[place.line - 1 : place.line]).strip(),
    }


def _input(sample: Sample, has_k: bool) -> Section:
    points, k = sample.points, f", with k = {sample.k}" if has_k else ""
    if sample.trait == "own":
        return Section("The input", f"Your table{k}.")
    rows = ", ".join(f"[{', '.join(map(numbers.given, row))}]" for row in points)
    seed = f"Both random and np.random had the seed {sample.seed}."
    summary = f"{count(len(points), 'point')}, called p0, p1 and so on{k}. {seed}"
    return Section("The smallest input found", summary, [Code((f"X = [{rows}]",))])


def _assumed(verdict: Verdict) -> Iterator[Block]:
    if (call := verdict.call) and verdict.sample:
        width = count(verdict.sample.points.shape[1], "dimension")
        method = EXAMINERS[verdict.algorithm].title
        yield Paragraph(
            f"The method is {method}. X has points in {width}, as {FORMS[call.form][0]}. "
            "It is run by:"
        )
        yield Code(tuple(call.in_words()))


def adapter_lines(verdict: Verdict) -> tuple[str, ...]:
    """Round the call that got furthest."""
    returned, call = EXAMINERS[verdict.algorithm].adapter[0], verdict.call
    lines = call.in_words() if call and not any(step.line for step in call.steps) else []
    if not (lines and lines[-1].startswith("result = ")) or "start_" in "".join(lines):
        lines = ["result = your_function(X, k)"]
    lines[-1] = lines[-1].replace("result", returned, 1) + "  # change this to suit your code"
    body = ['"""X is a NumPy array with a row for each point."""', *lines, f"return {returned}"]
    return "def adapter(X, k):", *(f"    {line}" for line in body)


def _adapter(verdict: Verdict) -> Section:
    meaning = EXAMINERS[verdict.algorithm].adapter[1]
    if verdict.call and verdict.call.entry == "adapter":
        advice = (
            "If it does, the fault is one that kmtrace cannot follow. Try a few points by hand."
        )
        return Section("Your adapter", f"It should return {meaning}. {advice}")
    command = f"kmtrace debug {verdict.subject.title}:adapter --algorithm {verdict.algorithm}"
    how = "Give it to kmtrace.debug." if verdict.subject.pickled else f"Then run: {command}"
    return Section(
        "Write an adapter",
        f"Add a function that runs your code, and returns {meaning}.",
        [Code(adapter_lines(verdict)), Paragraph(how)],
    )


def verdict_json(verdict: Verdict) -> Json:
    fault, sample, call = verdict.fault, verdict.sample, verdict.call
    findings = [
        {
            "step": fault.step,
            "message": fault.message,
            **location(verdict, fault),
            "input": sample
            and {"points": sample.points.tolist(), "k": sample.k, "seed": sample.seed},
            "values": fault.values
            and [[cell.text for cell in row] for row in (fault.values.header, *fault.values.rows)],
        }
        for fault in filter(None, [fault])
    ]
    return {
        "verdict": verdict.outcome,
        "correct": verdict.outcome is Status.RIGHT,
        "reason": verdict.reason,
        "algorithm": verdict.algorithm or None,
        "entry": call and call.entry,
        "call": call and call.in_words(),
        "findings": findings,
        **explanations_json(
            list(fault.explanations) if fault and verdict.outcome is Status.WRONG else [],
            in_code=True,
        ),
        "notes": verdict.notes,
        "adapter": "\n".join(adapter_lines(verdict)) if verdict.needs_adapter else None,
    }
