"""The methods. Each is a folder whose method.py has a `METHOD`, and is loaded when it is used."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kmtrace.methods.method import Method

# Each is a command; the mathematics are under `kmtrace math`.
ON_DATA = ("kmeans", "hierarchy", "gmm", "coins", "dbscan", "pam", "elbow", "score")
MATHS = ("derivative", "limit", "dice")
NAMES = (*ON_DATA, *MATHS)


def method_named(name: str) -> "Method":
    method: Method = import_module(f"kmtrace.methods.{name}.method").METHOD
    return method
