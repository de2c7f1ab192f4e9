"""The methods that `debug` knows, and which of them a program seems to be."""

import re

from kmtrace.programs.debug.calling.entries import likeness
from kmtrace.programs.debug.em.examiner import EmExaminer
from kmtrace.programs.debug.examiner import Examiner
from kmtrace.programs.debug.kmeans.examiner import KMeansExaminer
from kmtrace.programs.debug.linkage.examiner import LinkageExaminer
from kmtrace.programs.debug.subject import Subject

EXAMINERS: dict[str, type[Examiner]] = {
    "kmeans": KMeansExaminer,
    "hierarchy": LinkageExaminer,
    "gmm": EmExaminer,
}
LINKAGES = list(dict.fromkeys(LinkageExaminer.variants.values()))


def likeliest_methods(subject: Subject) -> list[str]:
    """Return the methods, the likeliest first. Code with k-means and EM is about EM."""
    ranked = sorted(EXAMINERS, key=lambda name: -method_score(subject, name))
    first = named_methods(subject)[-1:] if ranked[0] in named_methods(subject) else []
    return list(dict.fromkeys([*first, *ranked]))


def named_methods(subject: Subject) -> list[str]:
    """Return the methods for which the program has a function or a class of that name."""
    definitions = [] if subject.entry else subject.definitions.values()
    return [
        name
        for name, kind in EXAMINERS.items()
        if any(
            re.search(kind.entry_words, x.name.lower()) and likeness(subject, x, kind) > 8
            for x in definitions
        )
    ]


def method_score(subject: Subject, name: str) -> float:
    """Return how much a program looks like a method, by its names and by what it speaks of."""
    kind, entry = EXAMINERS[name], subject.definitions.get(subject.entry.partition(".")[0])
    definitions = [entry] if entry else subject.definitions.values()
    text = subject.text_with_uses(entry) if entry else subject.text
    is_titled = bool(re.search(kind.entry_words, subject.title.lower().partition(".")[0]))
    best = max((likeness(subject, x, kind) for x in definitions), default=0)
    return best + 5 * is_titled + len(set(re.findall(kind.words, text.lower())))
