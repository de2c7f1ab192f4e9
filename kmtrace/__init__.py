"""kmtrace: clustering, one step at a time.

This module holds the public Python names, such as `trace_kmeans`; docs/python.md describes them. To
read the code, start at methods/kmeans, and see docs/architecture.md for the layers.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from kmtrace.errors import InputError

if TYPE_CHECKING:
    from kmtrace.engine.trace import Snapshot, Trace
    from kmtrace.methods.coins.api import trace_coins
    from kmtrace.methods.dbscan.api import trace_dbscan
    from kmtrace.methods.elbow.api import find_elbow
    from kmtrace.methods.gmm.api import trace_gmm
    from kmtrace.methods.hierarchy.api import trace_hierarchy
    from kmtrace.methods.kmeans.api import trace_kmeans
    from kmtrace.methods.pam.api import trace_pam
    from kmtrace.methods.score.api import trace_score
    from kmtrace.programs.debug.api import debug
    from kmtrace.traces.plotting import plot
    from kmtrace.traces.saved import load, save

__all__ = [
    "InputError",
    "Snapshot",
    "Trace",
    "debug",
    "find_elbow",
    "load",
    "plot",
    "save",
    "trace_coins",
    "trace_dbscan",
    "trace_gmm",
    "trace_hierarchy",
    "trace_kmeans",
    "trace_pam",
    "trace_score",
]

_DEFINING_MODULES = {
    "Snapshot": "engine.trace",
    "Trace": "engine.trace",
    "debug": "programs.debug.api",
    "find_elbow": "methods.elbow.api",
    "load": "traces.saved",
    "plot": "traces.plotting",
    "save": "traces.saved",
    "trace_coins": "methods.coins.api",
    "trace_dbscan": "methods.dbscan.api",
    "trace_pam": "methods.pam.api",
    "trace_score": "methods.score.api",
    "trace_gmm": "methods.gmm.api",
    "trace_hierarchy": "methods.hierarchy.api",
    "trace_kmeans": "methods.kmeans.api",
}


def __getattr__(name: str) -> object:
    """Import a public name on first use, so that `kmtrace run` loads only k-means."""
    if name not in _DEFINING_MODULES:
        raise AttributeError(f"module 'kmtrace' has no attribute {name!r}")
    return getattr(import_module(f"kmtrace.{_DEFINING_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
