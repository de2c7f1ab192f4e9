"""The `coins` method: what the commands, exercises and the TUI know of EM for coins."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kmtrace.errors import InputError
from kmtrace.explain.document import Block
from kmtrace.explain.formulas import letter
from kmtrace.framework.method import Traced
from kmtrace.framework.options import Option, Role, Several, Whole
from kmtrace.framework.statements import given_rows, given_table
from kmtrace.framework.task import SecondTable, Task
from kmtrace.methods.coins import steps
from kmtrace.methods.coins.api import trace_coins
from kmtrace.methods.coins.rules import PARAMETERS, Coins, Settings
from kmtrace.methods.coins.story.story import CoinsStory
from kmtrace.methods.em.options import MAX_ITER, TOL
from kmtrace.words import count, listing, quoted


def _state_model(task: Task) -> Iterator[str]:
    """Yield the sentences with which a question sheet describes the mixture of coins."""
    tosses = count(task["tosses"], "toss")
    yield f"For each row a coin is drawn, and each number is its heads in {tosses}."
    if task.data.width > 1:
        yield "A coin has a bias for each column, and the columns are independent."
    if task["fixed"]:
        yield f"Hold the {listing(task['fixed'])} fixed."
    yield "The log-likelihood leaves out the binomial coefficients."


def _state_start(task: Task) -> Iterator[str | Block]:
    """Yield the starting weights and biases, or responsibilities, for a question sheet."""
    if task["weights"] is not None:
        yield from given_rows(task, lambda j: letter("w", j), task["weights"].reshape(-1, 1))
    elif task["biases"] is not None:
        yield "The weights start equal."
    if task["biases"] is not None:
        yield from given_rows(task, lambda j: letter("θ", j), task["biases"])
    if (shares := task["responsibilities"]) is not None:
        coins = [task.notation.cluster(j) for j in range(shares.shape[1])]
        yield given_table("Responsibilities", coins, task.names, shares)


class CoinMixture(Traced[steps.CoinsTrace, CoinsStory]):
    """Trace EM for a mixture of coins: every E and M step.

    Each row of TABLE holds the heads in some tosses of one coin, which is not known.

    \b
    Examples:
      kmtrace coins "[1 4 5 2]" --tosses 5 --biases "[0.4 0.7]" --fixed weights --max-iter 1
      kmtrace coins "[1 1 0; 0 0 1; 1 0 0]" --biases "[.8 .6 .2; .3 .4 .7]" --max-iter 2
    """

    name = "coins"
    takes_codes = True
    function = staticmethod(trace_coins)
    trace_type = steps.CoinsTrace
    story_type = CoinsStory
    task_in_words = "Fit the coins by EM."
    topics = (*PARAMETERS, "responsibilities", "log-likelihood", "iterations")
    records = {  # noqa: RUF012
        "coins": Coins,
        "settings": Settings,
        "start": steps.Start,
        "e": steps.EStep,
        "m": steps.MStep,
    }
    options = (
        Option(
            "tosses", Whole(1), "How many tosses each number of heads is out of.", 1, _state_model
        ),
        Option(
            "biases",
            SecondTable(is_centres=True),
            "Start from each coin's chance of heads, one coin a row. E comes first.",
            states=_state_start,
            role=Role.START,
        ),
        Option(
            "weights",
            SecondTable(),
            "With --biases (default equal).",
            None,
            _state_start,
            Role.WITH_START,
        ),
        Option(
            "responsibilities",
            SecondTable(),
            "Start from these, a row for each row of the table. M comes first.",
            states=_state_start,
            role=Role.START,
        ),
        Option(
            "fixed", Several(PARAMETERS), "Hold the weights or the biases.", states=_state_model
        ),
        MAX_ITER,
        TOL,
    )

    def rewritten(
        self, table: object, settings: dict[str, object]
    ) -> tuple[object, dict[str, object]]:
        """Convert tosses typed as 'HTHH, TTHT' to counts of heads, and set `tosses` to match."""
        rows = re.findall(r"[^\s,;\[\]'\"]+", str(table).upper())
        if not rows or set("".join(rows)) - {"H", "T"} or Path(str(table)[:200]).is_file():
            return table, settings
        tosses = settings.get("tosses", len(rows[0]))
        if odd := [row for row in rows if len(row) != tosses]:
            raise InputError(f"Each row must have {tosses} tosses, but {quoted(odd[0])} does not.")
        return str([row.count("H") for row in rows]), settings | {"tosses": tosses}

    def arguments_of(self, story: CoinsStory) -> dict[str, Any]:
        start = story.trace.start
        arguments = start.points.arguments() | vars(start.settings)
        if start.given_shares is not None:
            return arguments | {"responsibilities": start.given_shares.T}
        return arguments | vars(start.mixture)


METHOD = CoinMixture()
