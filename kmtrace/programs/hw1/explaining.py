"""Finding the known mistakes that account for what a program did on all the HW1 tests.

A suspect is a set of known mistakes, with the k-means rules of someone who makes them.
"""

from dataclasses import dataclass, field
from functools import cache
from itertools import product

from kmtrace.framework.catalogue import Explanation, Mistake, Suspect, combine_suspects
from kmtrace.methods.kmeans.conventions import USUAL
from kmtrace.methods.kmeans.sheet.mistakes import KMEANS
from kmtrace.methods.kmeans.sheet.variation import Variation
from kmtrace.programs.hw1.battery import Case
from kmtrace.programs.hw1.outputs import ROUNDED, Listing, agree
from kmtrace.programs.sandbox.process import UNPROVED

MOST_MISTAKES = 5

Match = tuple[str, int]  # a test, and a flag for which the output is reproduced; 0 for a hang


@dataclass(frozen=True)
class Outcome:
    """The result of one test of a program: its status, a message, and what it printed."""

    case: Case
    status: str  # passed, wrong, unreadable, build-failed, not-run, or a fault of the process
    message: str = ""
    flag: int = 1  # that shows the failure
    errors: str = ""
    listings: list[Listing] = field(default_factory=list)  # all that could be read

    @property
    def score(self) -> int | None:
        """1 if it passed, 0 if it is proved to fail, and None if it was not run or not decided."""
        if self.status in ("not-run", *UNPROVED):
            return None
        return 1 if self.status == "passed" else 0


def explain(outcomes: list[Outcome]) -> tuple[list[Explanation], bool]:
    """Return the sets of known mistakes that reproduce a program's failures.

    Also return whether they account for all that the program printed, in every test.
    """
    printed = [outcome for outcome in outcomes if outcome.listings]
    printed.sort(key=lambda outcome: (outcome.case.time_factor, outcome.status != "wrong"))
    hangs = [o for o in outcomes if o.status == "timeout" and o.case.time_factor == 1]
    is_wrong = any(outcome.status == "wrong" for outcome in outcomes)

    def fits(suspect: Suspect[Variation], hangs: list[Outcome]) -> bool:
        """Return whether these mistakes give every output seen, and never end on `hangs`."""
        never_ends = all(o.case.problem.printed_by(suspect) is None for o in hangs)
        return never_ends and all(o.case.problem.reproduce(suspect, o.listings) for o in printed)

    if not (is_wrong or (hangs and printed)):
        return [], True
    catalogue = KMEANS.under(USUAL)
    found = catalogue.search(lambda suspect: fits(suspect, hangs), in_pairs=is_wrong)
    if hangs and is_wrong and not found:  # one more mistake may hang it, or it may only be slow
        ended = catalogue.search(lambda suspect: fits(suspect, []))
        more = product(ended, catalogue.singles)
        longer = (
            combine_suspects(pair) for pair in more if pair[1].mistakes[0] not in pair[0].mistakes
        )
        found = [suspect for suspect in longer if fits(suspect, hangs)] or ended
    if found or not is_wrong:
        return [suspect.mistakes for suspect in found], True
    return _explain_greedily([o for o in (*printed, *hangs) if o.case.time_factor == 1])


def _explain_greedily(outcomes: list[Outcome]) -> tuple[list[Explanation], bool]:
    """Search greedily for several mistakes that together explain the test outcomes.

    Each round adds the mistake that accounts for the most further output. It must do so in two
    tests at least, or else complete the account, alone or with one more, and spoil nothing. Return
    the explanations, and whether they account for everything.
    """
    singles = KMEANS.under(USUAL).singles
    chosen: list[Suspect[Variation]] = []
    choices: list[list[Mistake]] = []  # for each that was chosen, those that would do as well
    wanted = {(o.case.name, seen.flag) for o in outcomes for seen in o.listings}
    wanted |= {(o.case.name, 0) for o in outcomes if o.status == "timeout"}

    @cache
    def matches(suspects: tuple[Suspect[Variation], ...]) -> set[Match]:
        """Return the (test, flag) outputs that all these mistakes together reproduce."""
        suspect = combine_suspects(sorted(suspects, key=singles.index) or [Suspect((), Variation)])
        return {clue for outcome in outcomes for clue in _reproduced(suspect, outcome)}

    while len(chosen) < MOST_MISTAKES and (known := matches(tuple(chosen))) != wanted:
        gains, slight = {}, []
        for single in (s for s in singles if all(s.mistakes != other.mistakes for other in chosen)):
            found = matches((*chosen, single))
            tests = {test for test, _ in found - known}
            if known <= found and (len(tests) > 1 or found == wanted):
                gains[single] = found == wanted, len(found - known)
            elif known < found:
                slight.append(single)
        for one, other in product(slight, singles) if not gains else ():
            is_new = all(other.mistakes != x.mistakes for x in (*chosen, one))
            if is_new and matches((*chosen, one, other)) == wanted:
                gains[one] = False, 1
        if not gains:
            break
        best = max(gains, key=gains.__getitem__)
        alike = (s for s in gains if matches((*chosen, s)) == matches((*chosen, best)))
        choices.append(list(dict.fromkeys(s.mistakes[0] for s in alike)))
        chosen.append(best)
    if chosen and matches(tuple(chosen)) == wanted:
        return list(product(*choices)), True
    certain = tuple(mistakes[0] for mistakes in choices if len(mistakes) == 1)
    return [certain] if certain else [], False


def _reproduced(suspect: Suspect[Variation], outcome: Outcome) -> list[Match]:
    """Return the (test, flag) pairs of one test whose output a set of mistakes reproduces.

    Flag 0 stands for a run that never ends.
    """
    name = outcome.case.name
    printed = outcome.case.problem.printed_by(suspect)
    if printed is None:
        return [(name, 0)] if outcome.status == "timeout" else []
    return [(name, seen.flag) for seen in outcome.listings if agree([seen], printed, ROUNDED)]
