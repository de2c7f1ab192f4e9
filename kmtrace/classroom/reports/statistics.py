"""What a class found hard: its commonest mistakes, and the steps or tests that most got wrong."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from kmtrace.engine.trace import Json
from kmtrace.explain.document import Section, Table, cells
from kmtrace.framework.catalogue import Explanation, in_short

MOST_ROWS = 8


@dataclass
class Trouble:
    """One student's."""

    mistakes: dict[str, str] = field(default_factory=dict)  # each one's message, by its name
    failed: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)

    def note_mistake(self, explanations: Sequence[Explanation]) -> None:
        """Where several would each explain the work, they are counted as one: 'a or b'."""
        if len(explanations) == 1:
            self.mistakes |= {mistake.id: mistake.message for mistake in explanations[0]}
        elif explanations:
            self.mistakes[in_short(explanations)] = "Any one of these gives the same values."


def trouble_json(troubles: Sequence[Trouble]) -> Json:
    """The commonest first."""
    messages = {name: message for one in troubles for name, message in one.mistakes.items()}
    mistakes = Counter(name for one in troubles for name in one.mistakes)
    failed = Counter(step for one in troubles for step in one.failed)
    left_out = Counter(step for one in troubles for step in one.left_out)
    steps = sorted({**failed, **left_out}, key=lambda step: (-failed[step], -left_out[step]))
    return {
        "commonest_mistakes": [
            {"mistake": name, "students": students, "message": messages[name]}
            for name, students in mistakes.most_common()
        ],
        "hardest_steps": [
            {"step": step, "wrong": failed[step], "left_out": left_out[step]} for step in steps
        ],
    }


def trouble_sections(troubles: Sequence[Trouble], noun: str) -> Iterator[Section]:
    """`noun` is what a step is called."""
    mistakes, steps = trouble_json(troubles).values()
    for title, header, records in (
        ("Commonest mistakes", ("mistake", "students", "what it is"), mistakes),
        (f"Hardest {noun}s", (noun, "wrong", "left out"), steps),
    ):
        if rows := [cells(*map(str, record.values())) for record in records[:MOST_ROWS]]:
            yield Section(title, "", [Table("", cells(*header), rows)])
