"""A short script that shows a program's fault on a small input, and needs nothing of ours."""

import re
from collections.abc import Iterator
from pathlib import Path

from kmtrace.programs.debug.calling.call import Call
from kmtrace.programs.debug.calling.forms import SAVED
from kmtrace.programs.debug.fault import Fault, Witness
from kmtrace.programs.debug.methods import EXAMINERS
from kmtrace.programs.debug.run import Run
from kmtrace.programs.debug.showing import silencing
from kmtrace.programs.debug.subject import OURS, HookedLoop, Subject
from kmtrace.programs.debug.verdict import Verdict

GIVEN = "given_"  # starts the name of each value of ours in the script
SELF_EVIDENT = ("a crash", "a hang", "the loop")  # faults that show without any check
CANNOT_TELL = "This script cannot tell if a change has fixed that. Debug the changed file again."

# The variables that a form's setup makes, but not as a keyword, an attribute or a string.
_SETUP_NAMES = re.compile(r"(?<!['\w.])(rows|X|k|n|d|start|columns(?!=)|distances)\b(?!')")

_IMPORTS = """import itertools, os, random, sys

os.environ["MPLBACKEND"] = "Agg"  # no plot opens"""
_SEEDED = """generator = numpy.random.default_rng
numpy.random.default_rng = lambda seed=None: generator(
    random.getrandbits(32) if seed is None else seed
)"""
_SHOW = '''
def numbers_in(value):
    """Return all the numbers in a value, however it is nested."""
    value = getattr(value, "values", value) if hasattr(value, "iloc") else value
    value = value.tolist() if hasattr(value, "tolist") else getattr(value, "__dict__", value)
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, (list, tuple, set)):
        return [x for item in value for x in numbers_in(item)]
    return [value] if isinstance(value, (int, float)) else []


def show(value):
    """Print the program's value. Exit with 0 only if it has the right numbers."""
    sys.stdout.write(f"{{NAME}} {when}:\\n{{value}}\\n")
    found = numbers_in(value)
    if RIGHT and all(any(abs(x - y) <= 1e-3 * (1 + abs(y)) for x in found) for y in RIGHT):
        sys.stdout.write("That is right.\\n")
        sys.stdout.flush()
        os._exit(0)
    sys.stdout.write(f"\\n{{FAULT}}\\n")
    sys.stdout.flush()
    os._exit(1)
'''
_UNCUT_ROUNDS = """
def given_rounds(loop, items):
    return items
"""
_ROUNDS = '''
def given_rounds(loop, items):
    """Hand on the main loop's items, and stop the program after {rounds} of them."""
    frame, items = sys._getframe(1), iter(items)
    yield from itertools.islice(items, {rounds})
    show(eval(NAME, frame.f_globals, frame.f_locals))


def given_rounds_while(loop, test):
    frame = sys._getframe(1)
    yield from itertools.islice(iter(lambda: bool(test()), False), {rounds})
    show(eval(NAME, frame.f_globals, frame.f_locals))


def given_again(loop, calls=itertools.count()):
    """Count a function's calls of itself, which are rounds too."""
    frame = sys._getframe(1)
    if next(calls) == {rounds}:
        show(eval(NAME, frame.f_globals, frame.f_locals))
'''


def reproducer(verdict: Verdict) -> str | None:
    """Return the text of the script, or None if the verdict has no fault to show."""
    call, run, fault, subject = verdict.call, verdict.run, verdict.fault, verdict.subject
    if not (call and run and fault) or verdict.needs_adapter:
        return None
    loop, witness = subject.loop_at(verdict.loop), fault.witness
    # A loop in another file is imported as it stands, so it cannot be cut.
    can_cut = not loop or loop.source is subject.source
    is_cut = can_cut and witness is not None and witness.after_rounds is not None
    parts = [
        f"# Shows a fault in {subject.title!a}, on a copy of its code: {fault.step}.",
        _IMPORTS,
        *_input(verdict, call, run),
        f"\nFAULT = {_in_words(fault)!r}",
        *(_check(witness, is_cut) if witness else ()),
        *([_UNCUT_ROUNDS] if call.steps and not is_cut else []),  # for a loop of our own
        "\n# The program",
        *_program(subject, call, run, loop if is_cut else None),
    ]
    if fault.step not in SELF_EVIDENT:
        parts.append("show(eval(NAME))" if witness else "sys.exit(FAULT)")
    return "\n".join(parts).replace(f"{OURS}return(", "sys.exit(").replace(OURS, GIVEN) + "\n"


def _input(verdict: Verdict, call: Call, run: Run) -> Iterator[str]:
    """Yield the code that makes the points and seeds the random numbers."""
    subject, sample = verdict.subject, run.sample
    start = EXAMINERS[verdict.algorithm]("", "").start(sample) if call.gives("start") else {}
    setup = _SETUP_NAMES.sub(rf"{OURS}\1", call.form.setup(sample, start))
    if subject.siblings:
        yield f"sys.path.insert(0, {str(Path(subject.source.file).parent)!r})"
    if "saved(" in setup:
        yield SAVED
    yield f"\n# The input\n{setup}\nrandom.seed({sample.seed})"
    if "numpy" in subject.text:
        yield f"import numpy\nnumpy.random.seed({sample.seed})"
    if "default_rng" in subject.text:
        yield _SEEDED


def _in_words(fault: Fault) -> str:
    """Return a fault's message, with its table of values under it."""
    rows = [] if fault.values is None else [fault.values.header, *fault.values.rows]
    lines = [fault.message, *("   ".join(cell.text for cell in row) for row in rows)]
    if not (fault.witness and fault.witness.right):
        lines = ["Before any change of yours, this was wrong:", *lines, CANNOT_TELL]
    return "\n".join(lines)


def _check(witness: Witness, is_cut: bool) -> Iterator[str]:
    """Yield the code that prints the faulty variable, and compares it with the right numbers."""
    name = witness.variable if is_cut or witness.after_rounds is None else "result"
    yield f"NAME = {name!r}\nRIGHT = {[round(float(x), 5) for x in witness.right]}\n"
    yield _SHOW.format(
        when=f"after {witness.after_rounds} of its rounds" if is_cut else "at the end"
    )
    if is_cut:
        yield _ROUNDS.format(rounds=witness.after_rounds)


def _program(subject: Subject, call: Call, run: Run, cut: HookedLoop | None) -> Iterator[str]:
    """Yield the statements of the call that ran, with a hook in the loop that is cut."""
    changes = {subject.source: [*silencing(subject, subject.source), *(cut.hook if cut else ())]}
    for index, statement in enumerate(call.statements):
        if index not in run.passed_over:
            text = statement.piece(changes).text
            yield f"\n{text}\n" if text.startswith(("def ", "class ")) else text
