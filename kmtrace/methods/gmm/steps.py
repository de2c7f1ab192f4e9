"""The snapshots of an EM run, and its trace."""

from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from kmtrace.engine.frozen import Floats
from kmtrace.engine.points import Points
from kmtrace.engine.trace import Json, Snapshot, Trace
from kmtrace.methods.gmm.fast import FastRules, fast_rules, responsibilities
from kmtrace.methods.gmm.mixture import Mixture
from kmtrace.methods.gmm.rules import Settings

LISTED_SHARES = 10_000  # an E step in JSON lists its responsibilities if there are no more


@dataclass(frozen=True, eq=False, repr=False)
class GmmStep(Snapshot):
    algorithm = "gmm"

    points: Points
    iteration: int  # how many M steps there have been
    mixture: Mixture | None  # None only at a start from responsibilities

    @property
    def responsibilities(self) -> Floats | None:
        """n × k, if this step gives any."""
        return None

    def __repr__(self) -> str:
        return f"<{self.kind} step of iteration {self.iteration}>"


@dataclass(frozen=True, eq=False, repr=False)
class Start(GmmStep):
    kind = "start"

    given_shares: Floats | None  # k × n
    method: str  # responsibilities, parameters or kmeans
    seed: int | None
    rescaled: bool  # rounded weights or responsibilities were scaled to sum to 1
    settings: Settings

    @property
    def rules(self) -> FastRules:
        return fast_rules(self.points, self.settings)

    def m_step(self, iteration: int, mixture: Mixture, shares: Floats) -> list[GmmStep]:
        """Its snapshot, and then that of any collapse."""
        steps: list[GmmStep] = [MStep(self.points, iteration, mixture)]
        for j in mixture.failed()[:1]:
            holders = np.flatnonzero(shares[j] > 1e-9 * shares[j].max())  # that have any say in it
            steps.append(Collapse(self.points, iteration, mixture, j, tuple(holders.tolist())))
        return steps

    def e_step(
        self,
        iteration: int,
        mixture: Mixture,
        total: float,
        gain: float | None,
        stopped: str | None,
    ) -> "EStep":
        return EStep(self.points, iteration, mixture, total, gain, stopped)

    @property
    def responsibilities(self) -> Floats | None:
        return None if self.given_shares is None else self.given_shares.T

    @property
    def components(self) -> int:
        return len(self.mixture or ()) if self.given_shares is None else len(self.given_shares)

    def details(self) -> Json:
        given = self.responsibilities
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
            **self.points.details(),
            **({} if self.mixture is None else self.mixture.details()),
            **({} if given is None else {"responsibilities": given.tolist()}),
        }


@dataclass(frozen=True, eq=False, repr=False)
class EStep(GmmStep):
    kind = "e"

    mixture: Mixture
    log_likelihood: float
    gain: float | None  # over the E step before
    stopped: str | None  # converged or max-iter, if the run ends here

    @property
    def responsibilities(self) -> Floats:
        """Worked out anew on each call: n × k numbers a step would dwarf the rest of a trace."""
        return responsibilities(self.points, self.mixture)

    def headline(self) -> str:
        return f"iteration {self.iteration}: log-likelihood {self.log_likelihood:.7g}"

    def details(self) -> Json:
        return e_step_details(self, len(self.points) * len(self.mixture))


def e_step_details(step: Any, shares: int) -> Json:
    """Of Gaussians or of coins, with that many responsibilities."""
    return {
        "iteration": step.iteration,
        "responsibilities": step.responsibilities.tolist() if shares <= LISTED_SHARES else None,
        "log_likelihood": step.log_likelihood,
        "gain": step.gain,
        "stopped": step.stopped,
    }


@dataclass(frozen=True, eq=False, repr=False)
class MStep(GmmStep):
    kind = "m"

    mixture: Mixture

    def details(self) -> Json:
        floored = list(self.mixture.floored)
        return {"iteration": self.iteration, **self.mixture.details(), "floored": floored}


@dataclass(frozen=True, eq=False, repr=False)
class Collapse(GmmStep):
    """The last M step left a component with no density, so there can be no E step."""

    kind = "collapse"

    mixture: Mixture
    component: int
    members: tuple[int, ...]  # the points that it shrank onto

    @property
    def stopped(self) -> str:
        return "emptied" if self.component in self.mixture.empty else "collapsed"

    def details(self) -> Json:
        return {
            "iteration": self.iteration,
            "component": self.component,
            "members": list(self.members),
            "stopped": self.stopped,
        }


class GmmTrace(Trace[GmmStep]):
    algorithm = "gmm"

    @property
    def start(self) -> Start:
        return cast(Start, self.steps[0])

    @property
    def end(self) -> EStep | Collapse:
        return cast(EStep | Collapse, self.steps[-1])

    @property
    def result(self) -> Json:
        end = self.end
        return {
            **end.mixture.details(),
            "responsibilities": end.responsibilities.tolist() if isinstance(end, EStep) else None,
            "log_likelihood": end.log_likelihood if isinstance(end, EStep) else None,
            "iterations": end.iteration,
            "stopped": end.stopped,
        }
