"""A short script that shows a program's fault on a small input, and needs nothing of ours."""

import re
from pathlib import Path

from kmtrace.programs.debug.calling.forms import SAVED
from kmtrace.programs.debug.methods import EXAMINERS
from kmtrace.programs.debug.subject import OURS
from kmtrace.programs.debug.verdict import Verdict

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
'''


def reproducer(verdict: Verdict) -> str | None:
    """Return the text of the script, or None if the verdict has no fault to show."""
    call, run, fault, subject = verdict.call, verdict.run, verdict.fault, verdict.subject
    if not (call and run and fault) or verdict.needs_adapter:
        return None
    witness, sample = fault.witness, run.sample
    loop = subject.loop_at(verdict.loop)
    is_cut = bool(
        witness and witness.after_rounds is not None and (not loop or loop.source is subject.source)
    )
    hooks = {loop.source: loop.hook} if loop and is_cut else {}
    pieces = [
        x.piece(hooks).text for i, x in enumerate(call.statements) if i not in run.passed_over
    ]
    start = EXAMINERS[verdict.algorithm]("", "").start(sample) if call.gives("start") else {}
    setup = re.sub(
        r"(?<!['\w.])(rows|X|k|n|d|start|columns(?!=)|distances)\b(?!')",
        rf"{OURS}\1",
        call.form.setup(sample, start),
    )
    rows = [] if fault.values is None else [fault.values.header, *fault.values.rows]
    said = "\n".join([fault.message, *("   ".join(cell.text for cell in row) for row in rows)])
    parts = [
        f"# Shows a fault in {subject.title!a}, on a copy of its code: {fault.step}.",
        'import itertools, os, random, sys\n\nos.environ["MPLBACKEND"] = "Agg"  # no plot opens',
        *(
            [f"sys.path.insert(0, {str(Path(subject.source.file).parent)!r})"]
            if subject.siblings
            else []
        ),
        *([SAVED] if "saved(" in setup else []),
        f"\n# The input\n{setup}\nrandom.seed({sample.seed})",
        *([f"import numpy\nnumpy.random.seed({sample.seed})"] if "numpy" in subject.text else []),
        *([_SEEDED] if "default_rng" in subject.text else []),
        f"\nFAULT = {said!r}",
    ]
    if witness:
        when = f"after {witness.after_rounds} of its rounds" if is_cut else "at the end"
        name = witness.variable if is_cut or witness.after_rounds is None else "result"
        parts += [
            f"NAME = {name!r}\nRIGHT = {[round(x, 5) for x in witness.right]}\n",
            _SHOW.format(when=when),
        ]
        parts += [_ROUNDS.format(rounds=witness.after_rounds)] if is_cut else []
    parts += [
        "\n# The program",
        *(f"\n{x}\n" if x.startswith(("def ", "class ")) else x for x in pieces),
    ]
    if fault.step not in ("a crash", "a hang", "the loop"):  # those show themselves
        parts.append("show(eval(NAME))" if witness else "sys.exit(FAULT)")
    return "\n".join(parts).replace(f"{OURS}return(", "sys.exit(").replace(OURS, "given_") + "\n"
