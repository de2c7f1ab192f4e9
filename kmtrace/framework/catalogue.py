"""Named mistakes, and the search for the fewest of them that explain a student's work.

A method's rules are a class with one function for each step of the calculation. A mistake is a
subclass that gets a step wrong. To explain a wrong answer, we redo the work with each such
subclass, and see which of them gives that answer.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import Any, Generic, TypeVar

from kmtrace.engine.trace import Json
from kmtrace.explain.document import Paragraph

Rules = TypeVar("Rules")
MistakenRules = TypeVar("MistakenRules", bound=type)


@dataclass(frozen=True)
class Mistake:
    """A known mistake: its id, the rule that it breaks, and what the student is told."""

    id: str
    rule: str  # the rule that it breaks
    message: str  # what the student did
    hint: str  # what to do instead
    # Whether it can be made under a run's settings. None means always.
    when: Callable[[Any], bool] | None = field(default=None, compare=False)

    def is_possible_under(self, settings: object) -> bool:
        """Return whether this mistake can be made in a run that has these settings."""
        return self.when is None or self.when(settings)

    def to_dict(self) -> Json:
        return {"id": self.id, "rule": self.rule, "message": self.message, "hint": self.hint}


Explanation = tuple[Mistake, ...]  # one mistake, or two made together


@dataclass(frozen=True)
class Suspect(Generic[Rules]):
    """A possible cause of a wrong answer: some mistakes, and a rules class that makes them."""

    mistakes: Explanation
    rules: type[Rules]


def combine_suspects(suspects: Sequence[Suspect[Rules]]) -> Suspect[Rules]:
    """Combine several suspects into one whose rules class makes all their mistakes.

    Where two of them override the same function, the later one's is called first.
    """
    mistakes = tuple(mistake for suspect in suspects for mistake in suspect.mistakes)
    bases = tuple(suspect.rules for suspect in reversed(suspects))
    return Suspect(mistakes, type("together", bases, {}))


class Catalogue(Generic[Rules]):
    """The known mistakes of one clustering method, and the search through them.

    Each mistake is a subclass of the right rules, so to make two is to inherit from both.
    """

    def __init__(self) -> None:
        self.singles: list[Suspect[Rules]] = []  # one for each form of each mistake
        # The results of `under`, kept so that their pairs are built only once.
        self._subsets: dict[tuple[Suspect[Rules], ...], Catalogue[Rules]] = {}

    def under(self, settings: object) -> "Catalogue[Rules]":
        """Return a catalogue of just the mistakes that can be made under a run's settings."""
        singles = [s for s in self.singles if s.mistakes[0].is_possible_under(settings)]
        subset = self._subsets.setdefault(tuple(singles), Catalogue())
        subset.singles = singles
        return subset

    def only(self, *names: str) -> "Catalogue[Rules]":
        """Return a new catalogue of the mistakes that have these ids or break these rules."""
        subset: Catalogue[Rules] = Catalogue()
        subset.singles = [
            s for s in self.singles if s.mistakes[0].id in names or s.mistakes[0].rule in names
        ]
        return subset

    @property
    def mistakes(self) -> list[Mistake]:
        """Each mistake once, however many forms it has, in the order of definition."""
        return list(dict.fromkeys(suspect.mistakes[0] for suspect in self.singles))

    def add(
        self,
        id: str,
        rule: str,
        message: str,
        hint: str,
        forms: Iterable[Json] = ({},),
        when: Callable[[Any], bool] | None = None,
    ) -> Callable[[MistakenRules], MistakenRules]:
        """Return a class decorator that registers a subclass of the rules as a mistake.

        `forms` are the ways to make the mistake, each a dict of class attributes to set. `when` is
        given a run's settings, and says whether the mistake can be made under them.
        """

        def register(mistaken_rules: MistakenRules) -> MistakenRules:
            mistake = Mistake(id, rule, message, hint, when)
            self.singles += [
                Suspect((mistake,), type(id, (mistaken_rules,), form)) for form in forms
            ]
            return mistaken_rules

        return register

    @cached_property
    def pairs(self) -> list[Suspect[Rules]]:
        """A suspect for each way to make two different mistakes together."""
        return [
            combine_suspects([one, other])
            for one, other in combinations(self.singles, 2)
            if one.mistakes != other.mistakes
        ]

    def search(
        self, fits: Callable[[Suspect[Rules]], bool], in_pairs: bool = True
    ) -> list[Suspect[Rules]]:
        """Return every single mistake that `fits` accepts or, if there is none, every such pair.

        Of a mistake's several forms, only the first that fits is returned.
        """
        found: dict[Explanation, Suspect[Rules]] = {}
        for suspects in (self.singles, self.pairs if in_pairs else []):
            for suspect in suspects:
                if suspect.mistakes not in found and fits(suspect):
                    found[suspect.mistakes] = suspect
            if found:
                break
        return list(found.values())


def distinct_mistakes(explanations: Iterable[Explanation]) -> list[Mistake]:
    """Return each mistake that occurs in the explanations, once and in order."""
    return list(dict.fromkeys(mistake for found in explanations for mistake in found))


def explanations_summary(explanations: Iterable[Explanation]) -> str:
    """Return the explanations' ids on one line, as in 'a + b or c'."""
    return " or ".join(" + ".join(mistake.id for mistake in found) for found in explanations)


def explanations_json(explanations: list[Explanation]) -> Json:
    """Return the mistakes in full, and each explanation as a list of ids, for a JSON report."""
    return {
        "mistakes": [mistake.to_dict() for mistake in distinct_mistakes(explanations)],
        "explanations": [[mistake.id for mistake in found] for found in explanations],
    }


def explanations_text(explanations: list[Explanation], work: str) -> list[Paragraph]:
    """Return paragraphs that tell a student which mistakes reproduce their work, if any do.

    `work` is the phrase for what was reproduced, such as 'this answer'.
    """
    if not explanations:
        return [Paragraph(f"No mistake that we know reproduces {work}.")]
    names = [" together with ".join(mistake.id for mistake in found) for found in explanations]
    if len(names) == 1:
        lead = f"Making the mistake {names[0]} reproduces {work}."
    else:
        lead = f"Several mistakes fit. Any one of these reproduces {work}: {'; '.join(names)}."
    mistakes = distinct_mistakes(explanations)
    details = [f"{mistake.message} Hint: {mistake.hint}" for mistake in mistakes]
    if len(mistakes) > 1:
        details = [f"{mistake.id}: {text}" for mistake, text in zip(mistakes, details, strict=True)]
    return [Paragraph(text) for text in (lead, *details)]
