"""What a student is told at the end of a practice: what went well, and what to practise."""

from collections import Counter
from collections.abc import Iterable

from kmtrace.coursework.practice.progress import Practice
from kmtrace.coursework.practice.turn import Outcome, Turn
from kmtrace.explain.document import Block, Paragraph, Section, Table, cells
from kmtrace.framework.catalogue import explanations_by_hand
from kmtrace.words import count, listing

SIGNS = {Outcome.AT_ONCE: "✓", Outcome.WITH_HELP: "~", Outcome.SHOWN: "✗", Outcome.SKIPPED: "·"}


def summary(practice: Practice) -> list[Section]:
    """Return what went well, what to practise, and then the outcomes by topic and by question."""
    turns = practice.finished
    topics: dict[str, Counter[Outcome | None]] = {}
    for turn in turns:
        topics.setdefault(_topic(turn), Counter())[turn.outcome] += 1
    rows = [cells(topic, *(str(tally[x]) for x in Outcome)) for topic, tally in topics.items()]
    header = cells("topic", *(f"{SIGNS[x]} {x.value}" for x in Outcome))
    at_once = sum(turn.outcome is Outcome.AT_ONCE for turn in turns)
    score = f"Of {count(len(turns), 'question')}, you got {at_once} right at once."
    tried = [turn for turn in practice.turns if _gave_trouble(turn)]
    trouble = dict.fromkeys(map(_topic, tried))
    good = [x for x, tally in topics.items() if tally[Outcome.AT_ONCE] and x not in trouble]
    skipped = [x for x, tally in topics.items() if tally.total() == tally[Outcome.SKIPPED]]
    skipped = [x for x in skipped if x not in trouble]  # one may try, and then skip

    sections = [Section("Summary", score)]
    praise = [f"You needed no help with {listing(good, most=len(good))}."] if good else []
    if mostly := [x for x in trouble if _is_mostly_right(x, practice.turns)]:
        praise.append(f"Most of your answers on {listing(mostly)} were right at once.")
    if mended := sum(turn.outcome is Outcome.WITH_HELP for turn in turns):
        praise.append(f"You worked out {count(mended, 'answer')} after a hint or another try.")
    if praise:
        sections.append(Section("What went well", " ".join(praise)))
    mistakes = dict.fromkeys(mistake for turn in tried for mistake in turn.mistakes)
    advice: list[Block] = [Paragraph(explanations_by_hand([(x,)])) for x in mistakes]
    again = f"Practise {listing(trouble, most=len(trouble))} again." if trouble else ""
    untried = f"You have not tried {listing(skipped)}." if skipped else ""
    verdict = f"{again} {untried}".strip() or "Nothing gave you trouble. Try a fresh problem."
    sections.append(Section("What to practise", verdict, advice))
    numbered = [(turn, number) for number, turn in enumerate(practice.turns, 1) if turn.outcome]
    if review := [cells(in_review(*pair)) for pair in numbered]:
        each = Table("", cells("each question, and its answer"), review)
        sections.append(Section("In detail", "", [Table("", header, rows), each]))
    return sections


def in_review(turn: Turn, number: int) -> str:
    """Return a line with a finished question's outcome, number, prompt and right answer."""
    assert turn.outcome
    return f"{SIGNS[turn.outcome]} {number}. {turn.question.line.prompt}  {turn.question.answer}"


def _is_mostly_right(topic: str, turns: Iterable[Turn]) -> bool:
    """Return whether over half of the questions met on a topic were right at once."""
    met = [x for x in turns if _topic(x) == topic and (x.outcome or _gave_trouble(x))]
    return 2 * sum(turn.outcome is Outcome.AT_ONCE for turn in met) > len(met)


def _gave_trouble(turn: Turn) -> bool:
    return bool(turn.wrong_tries or turn.hints_taken or turn.outcome is Outcome.SHOWN)


def _topic(turn: Turn) -> str:
    """Return what a question is about, in words that can stand in a sentence."""
    topic = turn.question.line.topic
    if topic in ("core", "border"):
        return f"{topic} points"
    return {"stop": "stopping", "cut": "the cut", "a": "a(x)", "b": "b(x)"}.get(topic, topic)
