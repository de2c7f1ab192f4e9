"""What a class found hard: its commonest mistakes, and the steps or tests that most got wrong."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from kmtrace.engine.trace import Json
from kmtrace.explain.document import Section, Table, cells
from kmtrace.framework.catalogue import Explanation, explanations_for_teacher, explanations_summary

MOST_ROWS = 8


@dataclass
class Difficulties:
    """What one student got wrong: their known mistakes, and the steps failed or left out."""

    mistakes: dict[str, str] = field(default_factory=dict)  # what was done, by the mistake's id
    failed: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)

    def note_mistake(self, explanations: Sequence[Explanation]) -> None:
        """Record the known mistakes that explain one of the student's wrong answers.

        Where several would each explain the work, they are counted as one: 'a or b'. That is left
        out if one of them is known already, so note the answers with fewest explanations first.
        """
        if len(explanations) == 1:
            for mistake in explanations[0]:
                self.mistakes[mistake.id] = explanations_for_teacher([(mistake,)])
        elif explanations and not any(map(self._is_known, explanations)):
            either = explanations_summary(explanations)
            self.mistakes[either] = explanations_for_teacher(explanations)

    def _is_known(self, explanation: Explanation) -> bool:
        return all(mistake.id in self.mistakes for mistake in explanation)


def statistics_json(students: Sequence[Difficulties]) -> Json:
    """Return a class's commonest mistakes and hardest steps as JSON, the commonest first."""
    messages = {name: message for one in students for name, message in one.mistakes.items()}
    mistakes = Counter(name for one in students for name in one.mistakes)
    failed = Counter(step for one in students for step in one.failed)
    left_out = Counter(step for one in students for step in one.left_out)
    steps = sorted({**failed, **left_out}, key=lambda step: (-failed[step], -left_out[step]))
    return {
        "commonest_mistakes": [
            {"mistake": name, "students": times, "message": messages[name]}
            for name, times in mistakes.most_common()
        ],
        "hardest_steps": [
            {"step": step, "wrong": failed[step], "left_out": left_out[step]} for step in steps
        ],
    }


def statistics_sections(students: Sequence[Difficulties], noun: str) -> Iterator[Section]:
    """Yield the tables of a class's commonest mistakes and hardest steps, unless they are empty.

    `noun` is what a step is called, such as 'step' or 'test'.
    """
    # Mistakes are counted by their words, since several lists of ids can read the same.
    made = Counter(text for one in students for text in dict.fromkeys(one.mistakes.values()))
    mistakes = [(times, text) for text, times in made.most_common()]
    steps = [step.values() for step in statistics_json(students)["hardest_steps"]]
    for title, header, records in (
        ("Commonest mistakes", ("students", "mistake"), mistakes),
        (f"Hardest {noun}s", (noun, "wrong", "left out"), steps),
    ):
        if rows := [cells(*map(str, record)) for record in records[:MOST_ROWS]]:
            yield Section(title, "", [Table("", cells(*header), rows)])
