"""`kmtrace.debug`, for a notebook."""

import sys
from collections.abc import Callable
from dataclasses import dataclass

from numpy.typing import ArrayLike

from kmtrace.engine.checks import one_of, whole_number
from kmtrace.engine.points import as_points
from kmtrace.engine.trace import Json
from kmtrace.programs.debug.live import subject_of
from kmtrace.programs.debug.methods import EXAMINERS, LINKAGES
from kmtrace.programs.debug.report import verdict_document, verdict_json
from kmtrace.programs.debug.runner import SECONDS, Python
from kmtrace.programs.debug.verdict import Verdict, Wishes, examine
from kmtrace.render.page.html import html_fragment
from kmtrace.render.terminal import document_lines


@dataclass(frozen=True, repr=False)
class Debugged:
    """The report on your code. It shows itself in a notebook, or when it is printed."""

    _verdict: Verdict

    @property
    def verdict(self) -> str:
        """One of 'right', 'wrong' and 'undecided'."""
        return self._verdict.outcome

    @property
    def correct(self) -> bool:
        return self.verdict == "right"

    def to_dict(self) -> Json:
        """Return what `kmtrace debug --format json` gives."""
        return verdict_json(self._verdict)

    def __repr__(self) -> str:
        return "\n".join(map(str, document_lines(verdict_document(self._verdict), 100)))

    def _repr_html_(self) -> str:
        return html_fragment(verdict_document(self._verdict))


def debug(
    code: Callable[..., object],
    *,
    algorithm: str | None = None,
    linkage: str | None = None,
    data: ArrayLike | None = None,
    k: int | None = None,
    timeout: float = SECONDS,
) -> Debugged:
    """Find the edit that fixes your own k-means, linkage or EM, and its first wrong step.

    `code` is the function or the class that runs it. A copy is run in another process, so nothing
    of yours is changed. `algorithm` is kmeans, hierarchy or gmm, if the code does not show which.
    `data` is your own n × d table, to be tried first, and `timeout` the seconds of processor time
    for one round of its main loop.
    """
    wishes = Wishes(
        algorithm and one_of(algorithm, EXAMINERS, "The algorithm"),
        one_of(linkage, sorted(LINKAGES), "The linkage") if linkage else "",
        None if data is None else as_points(data).values,
        None if k is None else whole_number(k, "k", least=2),
    )
    return Debugged(examine(subject_of(code), Python(sys.executable, timeout), wishes))
