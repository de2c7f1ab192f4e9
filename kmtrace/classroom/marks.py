"""One student's result, in the form that `check`, `grade` and `debug` all hand back."""

from dataclasses import dataclass
from fractions import Fraction

from kmtrace.classroom.handins.platforms import Sender


@dataclass(frozen=True)
class Mark:
    """Whose some work is, and what share of the full marks it earns."""

    id: str  # the student's id, or the submission's name
    name: str = ""
    sender: Sender | None = None  # if the work came from Canvas or Moodle
    share: Fraction | None = None  # from 0 to 1, or None while it is in doubt
    doubt: str = ""  # a sentence that says why there is no share
    is_missing: bool = False  # nothing was handed in
