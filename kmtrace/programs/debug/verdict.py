"""The whole examination of one program, and what it comes to."""

from dataclasses import dataclass, field
from pathlib import Path

from kmtrace.engine.frozen import Floats
from kmtrace.framework.status import Status
from kmtrace.programs.debug.calls import Call
from kmtrace.programs.debug.crashes import described
from kmtrace.programs.debug.examiner import Fault, Sample
from kmtrace.programs.debug.inquiry import Inquiry
from kmtrace.programs.debug.run import Failure, Place
from kmtrace.programs.debug.runner import Python, Runner, failure_from
from kmtrace.programs.debug.search import EXAMINERS, Search, likeliest_methods, named_methods
from kmtrace.programs.debug.source import Source, UnreadableCodeError, read_source
from kmtrace.programs.debug.subject import Subject, subject_in
from kmtrace.words import count, listing


@dataclass(frozen=True)
class Wishes:
    """What the user has said, in place of our guesses."""

    algorithm: str | None = None
    variant: str = ""
    data: Floats | None = None
    k: int | None = None


@dataclass
class Verdict:
    subject: Subject
    outcome: Status = Status.UNDECIDED
    reason: str = ""
    algorithm: str = ""
    call: Call | None = None
    sample: Sample | None = None  # that shows the fault, or else one that was tried
    fault: Fault | None = None
    notes: list[str] = field(default_factory=list)
    needs_adapter: bool = False


def examine_file(path: Path, entry: str, python: Python, wishes: Wishes) -> Verdict:
    try:
        subject = subject_in(path, entry)
    except UnreadableCodeError as error:  # the student's Python may be newer than ours
        source = read_source(path)
        fault = Fault("the text", str(error), place=Place(source.file, "<module>", error.line))
        return Verdict(
            Subject(path.name, source, {}), reason="It cannot be read as Python.", fault=fault
        )
    return examine(subject, python, wishes)


def not_examined(why: str) -> Verdict:
    return Verdict(Subject("", Source("", ()), {}), reason=why)


def examine(subject: Subject, python: Python, wishes: Wishes) -> Verdict:
    methods = [wishes.algorithm] if wishes.algorithm else likeliest_methods(subject)
    methods = [m for m in methods if not wishes.variant or EXAMINERS[m].variants] or methods
    with Runner(subject, python) as runner:
        if failure := runner.load():
            return Verdict(subject, reason=f"It could not be loaded. {described(failure)}")
        search = Search(
            runner, wishes.variant, wishes.k, None if wishes.data is None else wishes.data.shape[1]
        )
        for method in dict.fromkeys(methods):
            if inquiries := search.inquiries(EXAMINERS[method]):
                verdicts = [_conclusion(inquiry, search, wishes, method) for inquiry in inquiries]
                verdict = min(
                    verdicts,
                    key=lambda v: (Status.WRONG, Status.UNDECIDED, Status.RIGHT).index(v.outcome),
                )
                verdict.notes = list(dict.fromkeys(note for one in verdicts for note in one.notes))
                if verdict.outcome is Status.RIGHT or method in (
                    methods[0],
                    *named_methods(subject),
                ):
                    break  # one method may well look like a wrong version of another
                continue
            if method in named_methods(subject) or any(
                attempt.judgement.is_understood for one in search.tried for attempt in one.attempts
            ):
                verdict = _not_judged(subject, search, method)
                break
        else:
            verdict = _not_judged(subject, search, methods[0])
        if others := [
            m for m in named_methods(subject) if m != verdict.algorithm and not wishes.algorithm
        ]:
            verdict.notes.append(
                f"Only one method was judged. For another, add --algorithm {others[0]}."
            )
        if verdict.needs_adapter and wishes.data is not None:
            width = count(wishes.data.shape[1], "column")
            verdict.notes.append(f"Your table has {width}. If the code takes fewer, use --columns.")
        _allow_for_missing_libraries(verdict, runner)
        verdict.notes += _loading_notes(runner, is_needed=verdict.outcome is Status.UNDECIDED)
    return verdict


def _conclusion(inquiry: Inquiry, search: Search, wishes: Wishes, method: str) -> Verdict:
    verdict = Verdict(inquiry.runner.subject, algorithm=method, call=inquiry.call)
    if wishes.data is not None:
        step = -(-len(wishes.data) // inquiry.examiner.most_rows)
        inquiry.try_own(wishes.data[::step])
        if step > 1:
            verdict.notes.append(
                f"Of the table's {len(wishes.data):,} rows, one in {step} was used."
            )
    inquiry = search.sized_by_dimension(inquiry) or inquiry
    inquiry.complete()
    right = [attempt for attempt in inquiry.attempts if attempt.is_right]
    verdict.sample = inquiry.attempts[0].run.sample
    verdict.notes += dict.fromkeys(note for one in inquiry.attempts for note in one.judgement.notes)
    verdict.notes += inquiry.examiner.conventions()
    if accused := inquiry.accusation():
        verdict.outcome, verdict.fault, verdict.sample = (
            Status.WRONG,
            accused.fault,
            accused.run.sample,
        )
    elif inquiry.faulty and not inquiry.call.is_faithful:
        verdict.reason = "It takes a setting from outside, such as the command line, and had none."
        verdict.needs_adapter = True
    elif inquiry.faulty:
        verdict.reason = "One input shows what may be a fault, but no second input confirms it."
        verdict.fault, verdict.sample = inquiry.faulty[0].fault, inquiry.faulty[0].run.sample
    elif len(right) > max(1, sum(not one.run.failure for one in inquiry.attempts) / 2):
        verdict.outcome = Status.RIGHT
        verdict.reason = f"Every step that was seen is right, on {count(len(right), 'input')}."
    else:
        verdict.reason = "It runs, but too few of its steps could be followed."
    return verdict


def _not_judged(subject: Subject, search: Search, method: str) -> Verdict:
    """With the attempt that got furthest, at the likeliest entry."""
    verdict = Verdict(subject, algorithm=method, needs_adapter=True)
    tried = [one for one in search.tried if isinstance(one.examiner, EXAMINERS[method])]
    if not tried:
        verdict.reason = (
            "Nothing in it looks like a function that clusters the data that it is given."
        )
        return verdict
    furthest = max((x for x in tried if x.call.entry == tried[0].call.entry), key=_progress)
    run = furthest.attempts[0].run
    verdict.call, verdict.sample = furthest.call, run.sample
    verdict.reason = "It runs, but none of its values could be followed as steps of the method."
    if run.failure:
        verdict.reason = "It fails however it is called here, which may be its fault or the call's."
        verdict.fault = Fault(
            "a crash", described(run.failure), place=(run.failure.places or [None])[-1]
        )
    return verdict


def _progress(inquiry: Inquiry) -> tuple[bool, bool, float]:
    attempt = inquiry.attempts[0]
    return attempt.judgement.is_understood, not attempt.run.failure, attempt.run.lines / inquiry.d


def _allow_for_missing_libraries(verdict: Verdict, runner: Runner) -> None:
    """Name what the interpreter lacks, and withdraw an accusation that may come from that.

    One stands if a known mistake reproduces the program's values.
    """
    if not (missing := dict.fromkeys([*runner.missing, *runner.loading.get("absent", [])])):
        return
    lack = f"The Python at {runner.python.path} lacks {listing(missing)}."
    is_proved = verdict.outcome is Status.WRONG and verdict.fault and verdict.fault.explanations
    if verdict.outcome is Status.RIGHT or is_proved:
        verdict.notes.append(f"{lack} If that matters, name another with --python.")
        return
    advice = "Install what is missing there, or name another Python with --python."
    verdict.outcome, verdict.reason = Status.UNDECIDED, f"{lack} {advice} {verdict.reason}".strip()
    if runner.missing:  # it stopped at an import, so nothing else that was seen says much
        verdict.reason, verdict.fault, verdict.needs_adapter = f"{lack} {advice}", None, False


def _loading_notes(runner: Runner, is_needed: bool) -> list[str]:
    notes, source = [], runner.subject.source
    if dropped := runner.loading.get("dropped"):
        names = listing(f"np.{name}" for name in dropped)
        notes.append(
            f"It uses {names}, which this NumPy no longer has. It was put back for the test."
        )
    if source.skipped:
        notes.append(f"Left out, as not valid Python: code cell {listing(source.skipped)}.")
    failures: list[Failure] = list(map(failure_from, runner.loading.get("failures", [])))
    return notes + [
        f"While it loads: {described(failure)}" for failure in failures[:3] if is_needed
    ]
