"""Named mistakes, and the search for the fewest of them that explain a student's work.

A method's rules are a class with one function for each step of the calculation. A mistake is a
subclass that gets a step wrong. To explain a wrong answer, we redo the work with each such
subclass, and see which of them gives that answer.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import Any, Generic, TypeVar

from kmtrace.engine.trace import Json
from kmtrace.explain.document import Paragraph
from kmtrace.words import count

Rules = TypeVar("Rules")
MistakenRules = TypeVar("MistakenRules", bound=type)

YOU_SEEM = "You seem to have "  # how a mistake's message begins
# How many of the explanations that fit equally well are spelt out.
MOST_BY_HAND = 3
MOST_IN_CODE = 5


@dataclass(frozen=True)
class Mistake:
    """A known mistake: its id, the rule that it breaks, and what the student is told."""

    id: str
    rule: str  # the rule that it breaks
    message: str  # what the student did, as one sentence that begins with YOU_SEEM
    hint: str  # what to do instead
    # Whether it can be made under a run's settings. None means always.
    when: Callable[[Any], bool] | None = field(default=None, compare=False)
    code_hint: str = ""  # what a programmer is told in place of `hint`, if that differs
    # A more general message, shared by similar mistakes. It is said once if several of them fit.
    family: str = ""

    def for_code(self) -> "Mistake":
        """Return this mistake with the hint that a programmer should get."""
        return replace(self, hint=self.code_hint or self.hint)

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
        code_hint: str = "",
        family: str = "",
    ) -> Callable[[MistakenRules], MistakenRules]:
        """Return a class decorator that registers a subclass of the rules as a mistake.

        `forms` are the ways to make the mistake, each a dict of class attributes to set. `when` is
        given a run's settings, and says whether the mistake can be made under them. The other
        arguments are the fields of `Mistake`.
        """

        def register(mistaken_rules: MistakenRules) -> MistakenRules:
            mistake = Mistake(id, rule, message, hint, when, code_hint, family)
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


def explanations_json(explanations: list[Explanation], in_code: bool = False) -> Json:
    """Return the mistakes in full, and each explanation as a list of ids, for a JSON report.

    With `in_code`, the hints are those for a programmer.
    """
    mistakes = distinct_mistakes(_for_code(explanations) if in_code else explanations)
    return {
        "mistakes": [mistake.to_dict() for mistake in mistakes],
        "explanations": [[mistake.id for mistake in found] for found in explanations],
    }


def explanations_by_hand(explanations: Sequence[Explanation]) -> str:
    """Return one paragraph that tells a student what they seem to have done, and what to do.

    It is for work on paper, and is empty if there is no explanation.
    """
    return " ".join(_feedback(explanations, "this answer", MOST_BY_HAND))


def explanations_text(explanations: Sequence[Explanation], work: str) -> list[Paragraph]:
    """Return paragraphs that tell a programmer what they seem to have done, and what to do.

    `work` is the phrase for what the mistakes would give, such as 'this output'.
    """
    if not explanations:
        return [Paragraph(f"kmtrace tried the common mistakes, and none of them gives {work}.")]
    return list(map(Paragraph, _feedback(_for_code(explanations), work, MOST_IN_CODE)))


def explanations_for_teacher(explanations: Sequence[Explanation]) -> str:
    """Return what a student seems to have done, in the third person and without the hints."""
    ways = _merge_families(explanations)
    first = "Seems to have " if len(ways) == 1 else "May have "
    sentences = [
        _what_was_done("Or may have " if index else first, found)
        for index, found in enumerate(ways[:MOST_BY_HAND])
    ]
    if others := ways[MOST_BY_HAND:]:
        sentences.append(f"{count(len(others), 'other explanation')} would fit too.")
    return " ".join(sentences)


def _for_code(explanations: Iterable[Explanation]) -> list[Explanation]:
    """Return the explanations with the hints that a programmer should get."""
    return [tuple(mistake.for_code() for mistake in found) for found in explanations]


def _feedback(explanations: Sequence[Explanation], work: str, most: int) -> Iterator[str]:
    """Yield a passage on each mistake that all the explanations share, and then on the rest.

    The rest are alternatives, of which at most `most` are spelt out.
    """
    ways = _merge_families(explanations)
    shared = [m for m in distinct_mistakes(ways) if all(m in found for found in ways)]
    for index, mistake in enumerate(shared):
        yield _passage("You also seem to have " if index else YOU_SEEM, (mistake,))

    alternatives = [tuple(m for m in found if m not in shared) for found in ways]
    if not alternatives or not all(alternatives):  # the shared mistakes alone explain the work
        return
    if shared:
        yield "Something else is wrong too, and more than one mistake would explain it."
    else:
        yield f"More than one mistake would give {work}."
    for index, found in enumerate(alternatives[:most]):
        yield _passage("Or you may have " if index else "You may have ", found)
    if len(alternatives) > most:
        yield "If you did none of these, go through your steps one at a time."


def _merge_families(explanations: Sequence[Explanation]) -> list[Explanation]:
    """Return the explanations with one general mistake in place of several of the same family."""
    sizes = Counter(mistake.family for mistake in distinct_mistakes(explanations) if mistake.family)

    def general(mistake: Mistake) -> Mistake:
        is_merged = sizes[mistake.family] > 1
        return Mistake("", mistake.rule, mistake.family, mistake.hint) if is_merged else mistake

    return list(dict.fromkeys(tuple(dict.fromkeys(map(general, found))) for found in explanations))


def _passage(opening: str, mistakes: Explanation) -> str:
    """Return a sentence that says what was done, with this opening, and then the hints."""
    hints = dict.fromkeys(mistake.hint for mistake in mistakes)
    return " ".join([_what_was_done(opening, mistakes), *hints])


def _what_was_done(opening: str, mistakes: Explanation) -> str:
    """Join the mistakes' messages into one sentence that has `opening` in place of YOU_SEEM.

    Messages that begin in another way, such as those on rounding, are left as they are.
    """
    messages = [mistake.message for mistake in mistakes]
    if not all(message.startswith(YOU_SEEM) for message in messages):
        return " ".join(messages)
    actions = (message.removeprefix(YOU_SEEM).removesuffix(".") for message in messages)
    return f"{opening}{', and also '.join(actions)}."
