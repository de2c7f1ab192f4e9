"""The whole examination of one program. It is called wrong only with proof."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from kmtrace.engine.frozen import Floats
from kmtrace.files import real_path
from kmtrace.framework.status import Status
from kmtrace.programs.debug import crashes
from kmtrace.programs.debug.calling.call import Call
from kmtrace.programs.debug.edits.search import EditSearch, Fix
from kmtrace.programs.debug.fault import Fault
from kmtrace.programs.debug.inquiry import Inquiry
from kmtrace.programs.debug.methods import EXAMINERS, likeliest_methods, named_methods
from kmtrace.programs.debug.newer_python import in_our_python
from kmtrace.programs.debug.proof import proof_of_fault
from kmtrace.programs.debug.readings import best_reading
from kmtrace.programs.debug.run import Place, Run
from kmtrace.programs.debug.runner import Python, Runner
from kmtrace.programs.debug.search import Search
from kmtrace.programs.debug.source import Source, UnreadableCodeError, read_source
from kmtrace.programs.debug.subject import Subject, subject_in
from kmtrace.programs.debug.trial import Trial, survey, try_call
from kmtrace.programs.debug.views import WITHOUT_A_COLUMN, view_in_words
from kmtrace.words import count, listing

WORST_FIRST = (Status.WRONG, Status.UNDECIDED, Status.RIGHT)


@dataclass(frozen=True)
class Wishes:
    """What the user has said, in place of our guesses, and who is told how the work is going."""

    algorithm: str | None = None
    variant: str = ""
    data: Floats | None = None
    k: int | None = None
    on_progress: Callable[[str, int, int], None] = lambda text, done, total: None


@dataclass
class Verdict:
    """What was found out about one program."""

    subject: Subject
    outcome: Status = Status.UNDECIDED
    reason: str = ""
    algorithm: str = ""
    call: Call | None = None
    run: Run | None = None  # that shows the fault, or else one that was tried
    loop: int | None = None  # the main loop's index
    fault: Fault | None = None
    fix: Fix = ()  # edits after which every check passes
    notes: list[str] = field(default_factory=list)
    needs_adapter: bool = False


def examine_file(path: Path, entry: str, python: Python, wishes: Wishes) -> Verdict:
    """Return the verdict on the program in a file. `entry` is the function or class to run."""
    source = replace(read_source(path), file=str(real_path(path)))
    try:
        subject = replace(subject_in(in_our_python(source, python), entry), title=path.name)
    except UnreadableCodeError as error:
        fault = Fault("the text", str(error), place=Place(source.file, error.line))
        return Verdict(
            Subject(path.name, source), reason="It cannot be read as Python.", fault=fault
        )
    return examine(subject, python, wishes)


def not_examined(why: str) -> Verdict:
    """Return the verdict on a submission that could not be tried at all."""
    return Verdict(Subject("", Source("", ())), reason=why)


def examine(subject: Subject, python: Python, wishes: Wishes) -> Verdict:
    """Return the verdict on a program, as the first method that it can be understood as."""
    methods = [wishes.algorithm] if wishes.algorithm else likeliest_methods(subject)
    methods = [m for m in methods if not wishes.variant or EXAMINERS[m].variants] or methods
    with Runner(subject, python) as runner:
        if failure := runner.start():
            return Verdict(subject, reason=f"It could not be loaded. {crashes.described(failure)}")
        width = None if wishes.data is None else wishes.data.shape[1]
        search, verdict = Search(runner, wishes.variant, wishes.k, width), None
        for method in methods:
            trials = search.trials(EXAMINERS[method])
            # One method may well look like a wrong version of another.
            if trials and (method == methods[0] or any(map(_is_plainly_right, trials))):
                found = replace(_worst_of(trials, search, wishes), algorithm=method)
                verdict = verdict if verdict and found.outcome is Status.UNDECIDED else found
            is_decided = verdict and verdict.outcome is not Status.UNDECIDED
            if is_decided or method in named_methods(subject):
                break
        verdict = verdict or _not_judged(search, methods[0])
        _add_notes(verdict, runner, wishes)
    return verdict


def _is_plainly_right(trial: Trial) -> bool:
    """Return whether a trial is right in more than a last result, which may be so by chance."""
    return trial.is_right and (trial.shows_steps or not trial.examiner.is_iterative)


def _worst_of(trials: list[Trial], search: Search, wishes: Wishes) -> Verdict:
    """Return the worst verdict on a program's linkages, with the notes on those that were tried."""
    verdicts = []
    for trial in trials:
        others = [other for other in trials if other is not trial]
        verdicts.append(
            _sized_by_dimension(trial, search) or _judged(trial, others, search, wishes)
        )
        if verdicts[-1].outcome is Status.WRONG:
            break
    notes = list(dict.fromkeys(note for verdict in verdicts for note in verdict.notes))
    return replace(min(verdicts, key=lambda x: WORST_FIRST.index(x.outcome)), notes=notes)


def _judged(trial: Trial, others: list[Trial], search: Search, wishes: Wishes) -> Verdict:
    """Return the verdict on one call of a program, from its runs on every kind of input."""
    step = 1 if wishes.data is None else -(-len(wishes.data) // trial.examiner.most_rows)
    inquiry = Inquiry(search.runner, trial, None if wishes.data is None else wishes.data[::step])
    inquiry = _with_a_spare_column(inquiry, search) or inquiry
    verdict = Verdict(
        search.runner.subject, call=inquiry.call, run=trial.run, loop=inquiry.plan.loop
    )
    verdict.notes += [f"Of the table's rows, one in {step} was used."] * (step > 1)
    verdict.notes += list(dict.fromkeys(x.note for x in inquiry.probes if x.note))[:2]
    right = [probe.check for probe in inquiry.probes if probe.is_right]
    remark = (
        inquiry.examiner.remark(inquiry.reading, right)
        if inquiry.is_established and right
        else None
    )
    verdict.notes += filter(None, [view_in_words(inquiry.reading.view)])
    verdict.notes += [remark.text] if remark and remark.text and not remark.is_doubt else []
    if inquiry.faulty:
        return _with_fault(verdict, inquiry, others, wishes)
    if remark and remark.is_doubt:
        verdict.reason = f"It follows a variant that its code does not name. {remark.text}"
    elif len(right) >= 3:
        what = "result" if inquiry.reading.loop is None else "step that was checked"
        verdict.outcome = Status.RIGHT
        verdict.reason = f"Every {what} is right, on {count(len(right), 'input')}."
    else:
        verdict.reason = "It runs, but too few of its steps could be followed."
    return verdict


def _with_a_spare_column(inquiry: Inquiry, search: Search) -> Inquiry | None:
    """Return an inquiry with one more column, if only then is the program right on decimals.

    It may leave a column out on purpose, as one that holds a class or an id.
    """
    if not inquiry.faulty or inquiry.is_right_on_decimals or inquiry.d != 2 or search.d:
        return None
    call = replace(inquiry.call, form=inquiry.call.form._replace(width=3))
    trial = try_call(search.runner, call, inquiry.examiner, inquiry.k)
    wider = Inquiry(search.runner, trial) if trial.is_right else None
    if not (wider and wider.is_right_on_decimals):
        return None
    has_spare = wider.reading.view in WITHOUT_A_COLUMN or "left out" in str(wider.reading.variant)
    return wider if has_spare else None


def _with_fault(verdict: Verdict, inquiry: Inquiry, others: list[Trial], wishes: Wishes) -> Verdict:
    """Complete the verdict on a program that has faults: look for a fix, and for proof."""
    is_confirmed = len({probe.run.sample.points.tobytes() for probe in inquiry.faulty}) > 1
    is_plain = sum(bool(x.check.fault) for x in inquiry.faulty if x.trait == "plain") > 1
    if is_plain and inquiry.d > 1 and inquiry.may_rescale():
        verdict.reason = "It is right only where the columns are alike, so it may rescale them."
        return verdict
    if is_confirmed:
        verdict.fix = EditSearch(inquiry, others, wishes.on_progress).find() or ()
    names = inquiry.explanations()
    probe = inquiry.clearest(names)
    named = zip(probe.fault.explanations, probe.explanations, strict=True)
    explanations = [explanation for explanation, name in named if name in names]
    if not explanations and len(verdict.fix) == 1 and verdict.fix[0].mistake:
        explanations = [(verdict.fix[0].mistake,)]
    verdict.fault, verdict.run = replace(probe.fault, explanations=explanations), probe.run

    if not is_confirmed:
        verdict.reason = "One input shows what may be a fault, but no second input confirms it."
    elif proof := proof_of_fault(inquiry, verdict.fix, is_explained=bool(names)):
        verdict.outcome, verdict.reason = Status.WRONG, proof
    elif inquiry.shows_only_result:
        verdict.reason = "Its steps could not be followed, and its result is not a finished run's."
        verdict.fault, verdict.fix = None, ()  # our call may be at fault
        verdict.needs_adapter = True
    else:
        verdict.reason = "It differs from the textbook, but that may be meant."
    return verdict


def _sized_by_dimension(trial: Trial, search: Search) -> Verdict | None:
    """Return a verdict of wrong if a program is right while k = d, but crashes when k > d."""
    call, examiner, k = trial.call, trial.examiner, trial.run.sample.k
    if k != call.form.width or not (call.gives("k") and trial.is_right) or search.k or search.d:
        return None

    def runs(d: int) -> list[Run]:
        wider = replace(call, form=call.form._replace(width=d))
        return [
            survey(search.runner, wider, examiner, examiner.sample(k + 1, d, "plain", x))
            for x in range(3)
        ]

    uneven = runs(k)
    if not all(
        x.failure and x.failure.kind in ("IndexError", "ValueError") and x.failure.places
        for x in uneven
    ):
        return None
    found = best_reading(examiner, runs(k + 1))
    if not (found and found[1].is_right and uneven[0].failure):
        return None
    fault = replace(
        crashes.crash_fault(uneven[0].failure), explanations=[(crashes.SIZED_BY_DIMENSION,)]
    )
    reason = "It works only while k is the number of columns."
    return Verdict(search.runner.subject, Status.WRONG, reason, "", call, uneven[0], fault=fault)


def _not_judged(search: Search, method: str) -> Verdict:
    """Return the verdict on a program that was not understood, from its likeliest call."""
    subject = search.runner.subject
    verdict = Verdict(subject, algorithm=method, needs_adapter=True)
    if (trial := search.failed.get(EXAMINERS[method])) is None:
        verdict.reason = "Nothing in it looks like code that clusters the data that it is given."
        return verdict
    verdict.call, verdict.run = trial.call, trial.run
    verdict.reason = "It runs, but none of its values could be followed as steps of the method."
    if failure := trial.run.failure:
        verdict.reason = "It fails however it is called here, which may be its fault or the call's."
        verdict.fault = crashes.crash_fault(failure)
        verdict.notes += [
            f"Before the call: {crashes.described(x)}" for x in trial.run.passed_over.values()
        ][:3]
        if crashes.is_misspelt(failure, subject):
            verdict.outcome, verdict.needs_adapter = Status.WRONG, False
            verdict.reason = "It reads a name that nothing gives a value."
    return verdict


def _add_notes(verdict: Verdict, runner: Runner, wishes: Wishes) -> None:
    """Add the notes on how the program was loaded. A missing library can withdraw a verdict."""
    subject = verdict.subject
    others = [x for x in named_methods(subject) if x != verdict.algorithm and not wishes.algorithm]
    verdict.notes += [
        f"Only one method was judged. For another, add --algorithm {x}." for x in others[:1]
    ]
    if verdict.needs_adapter and wishes.data is not None:
        width = count(wishes.data.shape[1], "column")
        verdict.notes.append(f"Your table has {width}. If the code takes fewer, use --columns.")
    if runner.dropped:
        names = listing(f"np.{name}" for name in runner.dropped)
        verdict.notes.append(
            f"It uses {names}, which this NumPy no longer has. That was put back for the test."
        )
    if subject.source.skipped:
        verdict.notes.append(
            f"Left out, as not valid Python: code cell {listing(subject.source.skipped)}."
        )
    if not (missing := dict.fromkeys([*runner.missing, *runner.absent])):
        return
    lack = f"The Python at {runner.python.path} lacks {listing(missing)}."
    is_explained = verdict.fix or (verdict.fault and verdict.fault.explanations)
    if verdict.outcome is Status.RIGHT or (verdict.outcome is Status.WRONG and is_explained):
        verdict.notes.append(f"{lack} If that matters, name another with --python.")
        return
    advice = f"{lack} Install what is missing there, or name another Python with --python."
    verdict.outcome, verdict.reason = Status.UNDECIDED, f"{advice} {verdict.reason}"
    if runner.missing:  # it stopped at an import, so nothing else that was seen says much
        verdict.reason, verdict.fault, verdict.needs_adapter = advice, None, False
