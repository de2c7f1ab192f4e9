"""What the benchmarks share: their data, how a process is measured, and their table."""

import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np

KMTRACE = str(Path(sys.executable).with_name("kmtrace"))

# A child's peak memory starts from its parent's, so a small process in between does the measuring.
_METER = """
import os, subprocess, sys, time
started = time.perf_counter()
_, ending, usage = os.wait4(subprocess.Popen(sys.argv[1:]).pid, 0)
status = os.waitstatus_to_exitcode(ending)
print(status, time.perf_counter() - started, usage.ru_maxrss, file=sys.stderr)
"""


HEADER = """| work | peer | kmtrace | the peer | ratio | peak MB, ours and theirs |
| --- | --- | --- | --- | --- | --- |"""

Figures = tuple[float, float]  # seconds and megabytes


class Measured(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def blobs(rows: int, columns: int, k: int, apart: float = 1.5) -> np.ndarray:
    """k clusters of variance 1, whose centres lie about `apart` from the origin: they overlap."""
    draw = np.random.default_rng(0)
    centres = draw.normal(size=(k, columns)) * apart / np.sqrt(columns)
    return centres[draw.integers(k, size=rows)] + draw.normal(size=(rows, columns))


def saved_as_text(table: np.ndarray, path: Path, form: str = "%.6f") -> str:
    np.savetxt(path, table, fmt=form, delimiter=",")
    return str(path)


def process(*command: str, most_status: int = 0, folder: Path | None = None) -> Measured:
    done = subprocess.run(
        [sys.executable, "-S", "-c", _METER, *command], capture_output=True, text=True, cwd=folder
    )
    status, seconds, peak = map(float, done.stderr.splitlines()[-1].split())
    if not 0 <= status <= most_status:
        raise SystemExit(f"{command} failed:\n{done.stderr}")
    return Measured(seconds, peak / (1e6 if sys.platform == "darwin" else 1e3), done.stdout)


def print_row(name: str, ours: Figures, theirs: Figures, peer: str) -> None:
    times = f"{ours[0]:.3g} s | {theirs[0]:.3g} s | **{ours[0] / theirs[0]:.2f}**"
    print(f"| {name} | {peer} | {times} | {ours[1]:.0f}, {theirs[1]:.0f} |", flush=True)
