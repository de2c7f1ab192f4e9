"""The snapshots of EM for Gaussians, and its trace. What any mixture has is in ../em/steps.py."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from kmtrace.engine.frozen import Floats
from kmtrace.engine.points import Points
from kmtrace.engine.trace import Json
from kmtrace.methods.em.steps import EmEStep, EmMStep, EmStart, EmStep, EmTrace
from kmtrace.methods.gmm.fast import FastRules, fast_rules, responsibilities
from kmtrace.methods.gmm.mixture import Mixture
from kmtrace.methods.gmm.rules import Settings

GmmStep = EmStep[Mixture]


@dataclass(frozen=True, eq=False, repr=False)
class Start(EmStart[Mixture, Settings]):
    """The first snapshot of EM for Gaussians: the points, the settings and how it starts."""

    algorithm = "gmm"

    method: str  # responsibilities, parameters or kmeans
    seed: int | None
    rescaled: bool  # rounded weights or responsibilities were scaled to sum to 1

    @property
    def rules(self) -> FastRules:
        """The arithmetic of the E and M steps, for these points and settings."""
        return fast_rules(self.points, self.settings)

    def m_step(self, iteration: int, mixture: Mixture, shares: Floats) -> list[GmmStep]:
        fitted = MStep(iteration, mixture, self.points)
        if not (failed := mixture.failed()):
            return [fitted]
        share = shares[failed[0]]
        members = np.flatnonzero(share > 1e-9 * share.max())  # the points that have any say in it
        return [
            fitted,
            Collapse(iteration, mixture, self.points, failed[0], tuple(members.tolist())),
        ]

    def e_step(self, *fields: Any) -> "EStep":
        return EStep(*fields, points=self.points)

    def details(self) -> Json:
        return {
            "iteration": self.iteration,
            "method": self.method,
            "seed": self.seed,
            "covariance": self.settings.covariance,
            "tol": self.settings.tol,
            "max_iter": self.settings.max_iter,
            "variance_floor": self.settings.floor,
            "fixed": list(self.settings.fixed),
            "rescaled": self.rescaled,
            **super().details(),
        }


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class EStep(EmEStep[Mixture]):
    """The snapshot of an E step for Gaussians."""

    algorithm = "gmm"

    points: Points

    @property
    def points_shared(self) -> int:
        return len(self.points)

    @property
    def responsibilities(self) -> Floats:
        return responsibilities(self.points, self.mixture)


@dataclass(frozen=True, eq=False, repr=False)
class MStep(EmMStep[Mixture]):
    """The snapshot of an M step for Gaussians."""

    algorithm = "gmm"

    points: Points

    def details(self) -> Json:
        return {**super().details(), "floored": list(self.mixture.floored)}


@dataclass(frozen=True, eq=False, repr=False)
class Collapse(GmmStep):
    """The last snapshot of a run whose M step left a component with no density."""

    algorithm, kind = "gmm", "collapse"

    mixture: Mixture
    points: Points
    component: int
    members: tuple[int, ...]  # the points that it shrank onto

    @property
    def stopped(self) -> str:
        """Why the run ends: the component lost all its points, or its variance fell to 0."""
        return "emptied" if self.component in self.mixture.empty else "collapsed"

    def details(self) -> Json:
        return {
            "iteration": self.iteration,
            "component": self.component,
            "members": list(self.members),
            "stopped": self.stopped,
        }


class GmmTrace(EmTrace[Mixture, Start, EStep | Collapse]):
    """A finished run of EM for a mixture of Gaussians."""

    algorithm = "gmm"
