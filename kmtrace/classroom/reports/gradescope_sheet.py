"""One answer sheet on Gradescope: whether it is the account's own, and its results."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from kmtrace.classroom.handins.owners import Owners
from kmtrace.classroom.reports.gradescope import gradescope_results, gradescope_test
from kmtrace.classroom.sheets import Assignment
from kmtrace.coursework.sheets.report import Report, as_number
from kmtrace.engine.trace import Json
from kmtrace.errors import InputError
from kmtrace.explain.document import Section
from kmtrace.files import read_within, real_path
from kmtrace.words import listing, quoted

METADATA = "submission_metadata.json"


@dataclass(frozen=True)
class Account:
    """The Gradescope account of a student who handed in."""

    name: str
    email: str
    student_id: str  # the roster's, if the course has one. Gradescope's own `id` is not this.

    @property
    def spellings(self) -> list[str]:
        """The id, email address, user name and name of this student, the surest first."""
        ways = self.student_id, self.email, self.email.partition("@")[0], self.name
        return list(filter(None, ways))


def read_accounts(places: Iterable[Path]) -> list[Account] | None:
    """Return who handed in, from Gradescope's metadata beside one of these folders, or None.

    A submission's own files are never looked at, since a student could put any metadata there.
    """
    paths = (real_path(place).parent / METADATA for place in places)
    if not (path := next(filter(Path.is_file, paths), None)):
        return None
    try:
        users = json.loads(read_within(path, 500, "Gradescope's metadata"))["users"]
        return [
            Account(*(str(user.get(key) or "") for key in ("name", "email", "sid")))
            for user in users
        ]
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise InputError(f"{path} does not say who handed this in.") from error


def students_of(accounts: Sequence[Account], assignment: Assignment) -> list[str]:
    """Return the ids that these accounts have on the roster. A group has several."""
    if assignment.roster is None:
        return []
    owners = Owners(assignment.roster, assignment.accounts)
    ids = [next(filter(None, map(owners.named, x.spellings)), None) for x in accounts]
    if not any(ids):
        who = listing(f"{account.name} ({account.email})" for account in accounts) or "nobody"
        raise InputError(f"It was handed in by {who}, who cannot be found on the roster.")
    return list(filter(None, ids))


def refuse_anothers_sheet(line: str, accounts: Sequence[Account], assignment: Assignment) -> None:
    """Refuse a sheet whose line `student` is filled in, and names none of those who handed it in.

    With no roster, an id can be compared only if Gradescope knows the students' ids.
    """
    if assignment.roster is not None:
        owners = Owners(assignment.roster, assignment.accounts)
        is_own = any(owners.may_mean(line, id) for id in students_of(accounts, assignment))
    else:
        ways = {way: account.name for account in accounts for way in account.spellings}
        owners = Owners(ways, {})
        has_ids = all(account.student_id for account in accounts)
        is_own = not has_ids or any(owners.may_mean(line, way) for way in ways)
    if line and not is_own:
        raise InputError(
            f"The sheet's line 'student' says {quoted(line)}, but it was handed in by "
            f"{listing(account.name or account.email for account in accounts)}."
        )


def sheet_results(report: Report, as_text: Callable[[list[Section]], str]) -> Json:
    """Return a marked sheet as Gradescope's results.json, with a test for each part.

    A part that a person must finish marking has no score.
    """
    undecided = report.undecided_parts
    tests = [
        gradescope_test(
            part.title,
            None if index in undecided else as_number(scored.marks),
            as_number(scored.out_of),
            as_text([report.section(index)]),
        )
        for index, (part, scored) in enumerate(
            zip(report.exercise.parts, report.scores, strict=True)
        )
    ]
    return gradescope_results(as_number(report.score), as_text([report.opening()]), tests)
