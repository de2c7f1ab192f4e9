"""An example of each option of each method, and ways to give it as a flag or as a key."""

import json

import pytest

from kmtrace.framework.options import Role
from kmtrace.methods.registry import MATHS, NAMES, method_named

POINTS = [[1, 9], [2, 1], [4, 70], [7, 30], [9, 90], [8, 2], [3, 40], [5, 55]]
K, MEANS = {"k": 3}, {"means": [[2, 10], [7, 60]], "max_iter": 2}
FAR = {"centroids": [[1, 1], [5, 50], [900, 900]]}
COINS = {"tosses": 90, "biases": [[0.1, 0.2], [0.05, 0.6]], "max_iter": 2}
DENSE, HALVES = {"eps": 15, "min_points": 2}, {"labels": [0, 0, 0, 0, 1, 1, 1, 1]}
ONE_SIDED = {"expression": "abs(x)/x", "at": "0", "side": "right"}

# For each option: some settings, and a value that changes the answers under them.
EXAMPLES = {
    "kmeans": {
        "centroids": (FAR, [[1, 1], [9, 9]]),
        "labels": ({"labels": [0, 0, 0, 0, 1, 1, 1, 1]}, [0, 1, 0, 1, 0, 1, 0, 1]),
        "start": (K | {"init": "farthest"}, [3]),
        "k": (K, 2),
        "init": (K, "farthest"),
        "seed": (K, 5),
        "metric": (K, "cosine"),
        "centre": (K, "median"),
        "empty": (FAR, "keep"),
        "threshold": (K | {"init": "first"}, 0.9),
        "max_iter": (K, 1),
        "standardize": (K, True),
        "profile": (K, True),
        "about": (K, "p2"),
    },
    "hierarchy": {
        "linkage": ({}, "ward"),
        "metric": ({}, "hamming"),
        "cut": ({}, 3),
        "cut_height": ({}, 12.5),
        "standardize": ({}, True),
    },
    "gmm": {
        "responsibilities": (
            {"responsibilities": [[1, 0]] * 4 + [[0, 1]] * 4, "max_iter": 1},
            [[0.2, 0.8], [0.7, 0.3]] * 4,
        ),
        "means": (MEANS, [[1, 1], [8, 80]]),
        "weights": (MEANS, [0.2, 0.8]),
        "variances": (MEANS, [90, 400]),
        "sd": (MEANS, [[3, 20], [2, 30]]),
        "k": ({"k": 2}, 1),
        "seed": (K, 5),
        "covariance": (MEANS, "diag"),
        "fixed": (MEANS, ["weights", "means"]),
        "max_iter": (MEANS, 1),
        "tol": (MEANS, 100),
        "variance_floor": (MEANS, 50),
    },
    "coins": {
        "tosses": (COINS, 100),
        "biases": (COINS, [[0.1, 0.3], [0.05, 0.6]]),
        "weights": (COINS, [0.2, 0.8]),
        "responsibilities": (
            {"tosses": 90, "responsibilities": [[1, 0]] * 4 + [[0, 1]] * 4, "max_iter": 1},
            [[0.2, 0.8], [0.7, 0.3]] * 4,
        ),
        "fixed": (COINS, ["weights"]),
        "max_iter": (COINS, 1),
        "tol": (COINS, 100),
    },
    "dbscan": {
        "eps": (DENSE, 9),
        "min_points": (DENSE, 3),
        "metric": (DENSE, "manhattan"),
        "standardize": (DENSE, True),
    },
    "pam": {
        "start": (K, [3]),
        "k": (K, 2),
        "metric": (K, "cosine"),
        "standardize": (K, True),
    },
    "score": {
        "labels": (HALVES, [0, 1, 0, 1, 0, 1, 0, 1]),
        "classes": (HALVES, ["a", "b", "b", "a", "a", "a", "c", "c"]),
        "contingency": ({"contingency": [[1, 2], [3, 0]]}, [[1, 2], [3, 1]]),
        "metric": (HALVES, "manhattan"),
        "standardize": (HALVES, True),
    },
    "elbow": {
        "k": ({}, [2, 4]),
        "init": ({}, "first"),
        "restarts": ({}, 2),
        "max_iter": ({}, 1),
        "seed": ({}, 5),
        "standardize": ({}, True),
    },
    "derivative": {
        "expression": ({"expression": "x^2"}, "x^3"),
        "variable": ({"expression": "x^2 y"}, "y"),
    },
    "limit": {
        "expression": (ONE_SIDED, "x + 2"),
        "at": (ONE_SIDED, "-1"),
        "side": (ONE_SIDED, "left"),
        "variable": (ONE_SIDED | {"expression": "x + 2y", "variable": "x"}, "y"),
    },
    "dice": {
        "event": ({"event": "sum = 3"}, "sum = 7"),
        "dice": ({"event": "sum = 3"}, "3d6"),
    },
}
OPTIONS = [
    pytest.param(name, option, id=f"{name} {option.name}")
    for name in NAMES
    for option in method_named(name).options
]


def points_for(name, settings):
    return None if name in MATHS or "contingency" in settings else POINTS


def command(name, settings):
    words = ["math", name] if name in MATHS else [name]
    words += [json.dumps(POINTS)] if points_for(name, settings) else []
    for option in method_named(name).options:
        if (value := settings.get(option.name)) is None:
            continue
        if option.role is Role.SUBJECT:
            words.append(value)
        elif value is True:
            words.append(option.flag)
        elif option.kind.repeats:
            words += [word for item in value for word in (option.flag, item)]
        elif isinstance(value, list) and not option.kind.is_about_rows:
            words += [option.flag, ",".join(map(str, value))]
        else:
            words += [option.flag, json.dumps(value) if isinstance(value, list) else value]
    return [*words, "--format", "json"]


def exercise(name, settings):
    keys = {"kind": name, **({"points": POINTS} if points_for(name, settings) else {}), **settings}
    return "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
