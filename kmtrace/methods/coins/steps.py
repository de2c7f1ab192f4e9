"""The snapshots of EM for coins, and its trace. What any mixture has is in ../em/steps.py."""

from dataclasses import dataclass
from typing import Any, Self

from kmtrace.engine.frozen import Floats
from kmtrace.engine.trace import Json
from kmtrace.methods.coins.rules import Coins, FastRules, Settings
from kmtrace.methods.em.steps import EmEStep, EmMStep, EmStart, EmTrace


@dataclass(frozen=True, eq=False, repr=False)
class Start(EmStart[Coins, Settings]):
    """The first snapshot of EM for coins: each row's heads, the settings and how it starts."""

    algorithm = "coins"

    @classmethod
    def restored(cls, parts: dict[str, Any]) -> Self:
        """Rebuild a saved start. Version 2 of the format left out its iteration, which is 0."""
        return cls(**{**parts, "iteration": 0})

    @property
    def rules(self) -> FastRules:
        """The arithmetic of the E and M steps, for these rows and settings."""
        return FastRules(self.points.values, self.settings)

    def m_step(self, iteration: int, mixture: Coins, shares: Floats) -> list["MStep"]:
        return [MStep(iteration, mixture)]

    def e_step(self, *fields: Any) -> "EStep":
        return EStep(*fields, start=self)

    def details(self) -> Json:
        return {**vars(self.settings), "fixed": list(self.settings.fixed), **super().details()}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class EStep(EmEStep[Coins]):
    """The snapshot of an E step for coins."""

    algorithm = "coins"

    start: Start

    @property
    def points_shared(self) -> int:
        return len(self.start.points)

    @property
    def responsibilities(self) -> Floats:
        return self.start.rules.e_step(self.mixture)[0].T


@dataclass(frozen=True, eq=False, repr=False)
class MStep(EmMStep[Coins]):
    """The snapshot of an M step for coins."""

    algorithm = "coins"


class CoinsTrace(EmTrace[Coins, Start, EStep]):
    """A finished run of EM for a mixture of coins."""

    algorithm = "coins"
