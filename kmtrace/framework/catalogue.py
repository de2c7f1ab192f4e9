"""What a mistake is, and the search for the fewest that explain some work."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import Any, Generic, TypeVar

from kmtrace.engine.trace import Json
from kmtrace.explain.document import Paragraph

Rules = TypeVar("Rules")
Changed = TypeVar("Changed", bound=type)


@dataclass(frozen=True)
class Mistake:
    id: str
    rule: str  # the rule that it breaks
    message: str
    hint: str
    when: Callable[[Any], bool] | None = field(default=None, compare=False)  # it can be made

    def to_dict(self) -> Json:
        return {"id": self.id, "rule": self.rule, "message": self.message, "hint": self.hint}


Explanation = tuple[Mistake, ...]  # one mistake, or two made together


@dataclass(frozen=True)
class Suspect(Generic[Rules]):
    """Some mistakes, and the rules of someone who makes them."""

    mistakes: Explanation
    rules: type[Rules]


def together(suspects: Sequence[Suspect[Rules]]) -> Suspect[Rules]:
    """Someone who makes all their mistakes. A later one has the last word."""
    mistakes = tuple(mistake for suspect in suspects for mistake in suspect.mistakes)
    return Suspect(mistakes, type("together", tuple(s.rules for s in reversed(suspects)), {}))


class Catalogue(Generic[Rules]):
    """Each mistake is a subclass of the right rules, so making two is inheriting from both."""

    def __init__(self) -> None:
        self.singles: list[Suspect[Rules]] = []
        self._parts: dict[tuple[Suspect[Rules], ...], Catalogue[Rules]] = {}

    def under(self, settings: object) -> "Catalogue[Rules]":
        """Just the mistakes that can be made under a run's settings."""
        singles = [s for s in self.singles if not (when := s.mistakes[0].when) or when(settings)]
        part = self._parts.setdefault(tuple(singles), Catalogue())
        part.singles = singles
        return part

    def only(self, *names: str) -> "Catalogue[Rules]":
        """A new one, with the mistakes that have these ids or break these rules."""
        part: Catalogue[Rules] = Catalogue()
        part.singles = [
            s for s in self.singles if {s.mistakes[0].id, s.mistakes[0].rule} & set(names)
        ]
        return part

    @property
    def mistakes(self) -> list[Mistake]:
        return list(dict.fromkeys(suspect.mistakes[0] for suspect in self.singles))

    def add(
        self,
        id: str,
        rule: str,
        message: str,
        hint: str,
        forms: Iterable[Json] = ({},),
        when: Callable[[Any], bool] | None = None,
    ) -> Callable[[Changed], Changed]:
        """A class decorator. `forms` are the ways to make the mistake, as class attributes."""

        def register(changed: Changed) -> Changed:
            mistake = Mistake(id, rule, message, hint, when)
            self.singles += [Suspect((mistake,), type(id, (changed,), form)) for form in forms]
            return changed

        return register

    @cached_property
    def pairs(self) -> list[Suspect[Rules]]:
        return [
            together([one, other])
            for one, other in combinations(self.singles, 2)
            if one.mistakes != other.mistakes
        ]

    def search(
        self, fits: Callable[[Suspect[Rules]], bool], in_pairs: bool = True
    ) -> list[Suspect[Rules]]:
        """Every single mistake that fits or, failing that, every pair. One form of each."""
        found: dict[Explanation, Suspect[Rules]] = {}
        for suspects in (self.singles, self.pairs if in_pairs else []):
            for suspect in suspects:
                if suspect.mistakes not in found and fits(suspect):
                    found[suspect.mistakes] = suspect
            if found:
                break
        return list(found.values())


def named(explanations: Iterable[Explanation]) -> list[Mistake]:
    return list(dict.fromkeys(mistake for found in explanations for mistake in found))


def in_short(explanations: Iterable[Explanation]) -> str:
    """'a + b or c'."""
    return " or ".join(" + ".join(mistake.id for mistake in found) for found in explanations)


def explanations_json(explanations: list[Explanation]) -> Json:
    return {
        "mistakes": [mistake.to_dict() for mistake in named(explanations)],
        "explanations": [[mistake.id for mistake in found] for found in explanations],
    }


def explanations_text(explanations: list[Explanation], work: str) -> list[Paragraph]:
    """Says that none fits, or which one does, or that several do."""
    if not explanations:
        return [Paragraph(f"No mistake that we know reproduces {work}.")]
    names = [" together with ".join(mistake.id for mistake in found) for found in explanations]
    if len(names) == 1:
        lead = f"Making the mistake {names[0]} reproduces {work}."
    else:
        lead = f"Several mistakes fit. Any one of these reproduces {work}: {'; '.join(names)}."
    details = [f"{m.message} Hint: {m.hint}" for m in named(explanations)]
    if len(details) > 1:
        details = [f"{m.id}: {text}" for m, text in zip(named(explanations), details, strict=True)]
    return [Paragraph(text) for text in (lead, *details)]
