"""Questions whose answers follow by a formula from the student's own earlier answers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic

import numpy as np
from numpy.typing import ArrayLike

from kmtrace.engine.frozen import Floats
from kmtrace.errors import InputError
from kmtrace.framework.catalogue import Catalogue, Rules, Suspect
from kmtrace.framework.questions.entries import Place
from kmtrace.framework.questions.numbers import carried, number_question, written
from kmtrace.framework.questions.question import Ask, Effort, Line, Question
from kmtrace.framework.questions.typed import by_number

VERSIONS = (0, 1)  # of the student's values: at their best, and as they were typed
UNWORKABLE = InputError, ArithmeticError, np.linalg.LinAlgError

Formula = Callable[[Rules, int], Any]  # by some rules, from a version of the earlier values


@dataclass
class Asker(Generic[Rules]):
    ask: Ask
    right: Rules
    mistakes: Catalogue[Rules]
    make: Callable[[type[Rules]], Rules]  # a suspect's rules, for the same problem
    hints: Mapping[str, str]  # by the rule
    also: Mapping[str, Sequence[str]] = field(default_factory=dict)  # rules that another rests on
    _latest: dict[str, str] = field(default_factory=dict)  # the last answer, by its line's name

    def numbers(
        self,
        line: Line,
        rule: str,
        step: int,
        formula: Formula[Rules],
        effort: Effort = Effort.WORK,
    ) -> list[Floats]:
        """Ask, and return both versions of the answer."""
        question = replace(self.question(line, rule, step, formula), effort=effort)
        return self.take(question, formula(self.right, 0))

    def take(self, question: Question, exact: ArrayLike) -> list[Floats]:
        name = question.line.name
        versions = carried(self.ask(replace(question, same=self._latest.get(name, ""))), exact)
        self._latest[name] = written(versions[0])
        return list(versions)

    def question(
        self, line: Line, rule: str, step: int, formula: Formula[Rules], place: Place = by_number
    ) -> Question:
        def guilty(fits: Callable[..., bool]) -> list[Suspect[Rules]]:
            return self.suspects(rule, lambda rules: fits(*(formula(rules, v) for v in VERSIONS)))

        versions = [formula(self.right, v) for v in VERSIONS]
        return number_question(line, rule, step, versions, self.hints[rule], guilty, place)

    def suspects(self, rule: str, fits: Callable[[Rules], bool]) -> list[Suspect[Rules]]:
        """Those that bear on a rule, and whose own rules give the answer."""
        relevant = (rule, *self.also.get(rule, ()))

        @np.errstate(all="ignore")
        def is_guilty(suspect: Suspect[Rules]) -> bool:
            try:
                is_relevant = all(mistake.rule in relevant for mistake in suspect.mistakes)
                return is_relevant and fits(self.make(suspect.rules))
            except UNWORKABLE:
                return False

        return self.mistakes.search(is_guilty)
