"""A crash or a hang, which is the program's fault only if it cannot be ours or a convention's."""

import re
from contextlib import suppress

from kmtrace.framework.catalogue import Mistake
from kmtrace.programs.debug.examiner import Fault, Judgement
from kmtrace.programs.debug.routines import globals_declared
from kmtrace.programs.debug.run import Failure, Run
from kmtrace.programs.debug.source import UnreadableCodeError, has_exit, stored
from kmtrace.programs.debug.subject import Subject
from kmtrace.programs.sandbox.process import UNPROVED

SIZED_BY_DIMENSION = Mistake(
    "sized-by-dimension",
    "shapes",
    "You seem to have made an array with one entry for each dimension, where it needs one for "
    "each cluster.",
    "That works only when the two numbers are equal. Check the shape of each array that you "
    "create.",
)

_OF_SURROUNDINGS = re.compile(
    r"(ModuleNotFound|Import|FileNotFound|OS|Permission|EOF|URL|HTTP)Error|SystemExit"
    r"|AttributeError: (module|'(DataFrame|Series)' object)|.*\bNothing\b"
)
_OF_A_BUG = re.compile(r"(Index|Value|ZeroDivision|Runtime|UnboundLocal|Recursion)Error")
_OF_INTEGERS = re.compile(r"Cannot cast ufunc|for dtype '?int")


def is_hang(failure: Failure | None) -> bool:
    return failure is not None and failure.kind in ("OutOfTime", "timeout")


def described(failure: Failure) -> str:
    if failure.kind == "OutOfTime":
        return "It was still running when the time was up."
    if failure.kind.islower():
        return failure.message
    return (
        f"It raises {failure.kind}"
        + f": {failure.message}".removesuffix(": ").removesuffix(".")
        + "."
    )


def crash_fault(
    run: Run, judgement: Judgement, subject: Subject, works: bool
) -> tuple[Fault | None, str]:
    """A fault, or else perhaps a note. It `works` if it has soon ended rightly on another input."""
    failure = run.failure
    assert failure is not None
    if failure.kind in UNPROVED:
        return None, failure.message
    if is_hang(failure):
        return _hang(failure, judgement, subject, works)
    fault = Fault(
        "a crash", described(failure), place=failure.places[-1] if failure.places else None
    )
    if failure.kind in ("MemoryError", "memory") or _is_misspelt(failure, subject):
        return fault, ""
    if judgement.excuse:
        return None, f"{fault.message.removesuffix('.')}, but only when {judgement.excuse}."
    if _OF_INTEGERS.search(failure.message) and run.sample.trait != "plain":
        return None, "It needs its data as floats: on integers, one of its steps is refused."
    if _is_of_surroundings(failure, subject):
        note = f"{fault.message} That may come from how it was run."
        return None, note if judgement.is_right else ""
    is_bug = _OF_A_BUG.fullmatch(failure.kind) and "with a sequence" not in failure.message
    return fault if works or (is_bug and judgement.is_understood) else None, ""


def _hang(
    failure: Failure, judgement: Judgement, subject: Subject, works: bool
) -> tuple[Fault | None, str]:
    """The places of a hang are those that it had not left for half of the time."""
    for place in reversed(failure.places):
        with suppress(UnreadableCodeError):
            if (loop := subject.source_of(place.file).open_loop(place.line)) is None:
                continue
            if judgement.excuse and has_exit(loop):
                return None, f"It may not end in time, but only when {judgement.excuse}."
            message = "It never ends: it was still in this loop when the time was up."
            return Fault("the loop", message, place=place._replace(line=loop.lineno)), ""
    if works and not judgement.excuse:
        message = "It ends at once on other inputs, but on this one it ran until the time was up."
        return Fault("a hang", message, place=failure.places[-1] if failure.places else None), ""
    return None, "It is slow, so only its first steps were judged." if judgement.is_right else ""


def _is_misspelt(failure: Failure, subject: Subject) -> bool:
    """It reads a name that nothing in the file could have given a value."""
    missing = re.findall(r"name '(\w+)' is not defined", failure.message)
    source = subject.source
    if not (missing and failure.places) or source.skipped or "import *" in subject.text:
        return False
    bound = set().union(*map(stored, source.statements), globals_declared(source.tree))
    return missing[0] not in bound and failure.places[-1].function != "<module>"


def _is_of_surroundings(failure: Failure, subject: Subject) -> bool:
    """It wants a file, a screen, another version of a library, or a global that was not loaded."""
    if _OF_SURROUNDINGS.match(f"{failure.kind}: {failure.message}"):
        return True
    if failure.kind.islower():
        return False
    if not failure.places:
        return True
    place = failure.places[-1]
    line = "".join(subject.source_of(place.file).lines[place.line - 1 : place.line])
    return failure.kind == "NameError" or bool(re.search(r"\b(plt|ax|axes|sns|colou?rs?)\b", line))
