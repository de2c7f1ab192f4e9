"""Work that has no peer, against kmtrace 0.2.0: setting and marking a class, and a step in the TUI.

0.2.0 is taken from this clone's git history, and runs on today's Python and libraries.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

from common import HEADER, Figures, print_row, process
from uv import find_uv_bin

ROOT = Path(__file__).resolve().parent.parent
RELEASE = "e1cedfc"  # the commit of 0.2.0
STUDENTS = 100
NOT_ALL_RIGHT = 1


def install_release(folder: Path) -> Path:
    install = find_uv_bin(), "pip", "install", "--quiet", "--no-deps", "--compile-bytecode"
    subprocess.run([*install, "--target", folder, f"git+{ROOT.as_uri()}@{RELEASE}"], check=True)
    return folder


def with_slips(key: str, draw: Random) -> str:
    """A fifth of the lone numbers are wrong, and each costs a search of the known mistakes."""

    def answer(line: re.Match[str]) -> str:
        return f"{line[0]} + 1" if draw.random() < 0.2 else line[0]

    return re.sub(r"(?m)^(iteration|merge) .* = [\d./]+$", answer, key)


def measure(tree: Path, scratch: Path) -> dict[str, Figures]:
    """The figures of the kmtrace that is in the folder `tree`, by the names of their rows."""
    roster, folder = scratch / "roster.csv", scratch / "class"
    scratch.mkdir()
    roster.write_text("id\n" + "".join(f"{number:03}\n" for number in range(STUDENTS)))

    def run(*arguments: object, most_status: int = 0) -> Figures:
        command = sys.executable, "-m", "kmtrace", *map(str, arguments)
        done = process(*command, most_status=most_status, folder=tree)
        assert arguments[0] != "check" or f"{STUDENTS} of {STUDENTS} students" in done.output
        return done.seconds, done.megabytes

    assigned = run("assign", ROOT / "examples" / "quiz.toml", "--roster", roster, "-o", folder)
    all_right = run("check", folder, "--each", folder / "keys")
    draw = Random(0)
    for sheet in sorted((folder / "keys").iterdir()):
        sheet.write_text(with_slips(sheet.read_text("utf-8"), draw), "utf-8")
    slipped = run("check", folder, "--each", folder / "keys", most_status=NOT_ALL_RIGHT)

    script = (ROOT / "benchmarks" / "redraw.py").read_text("utf-8")
    steps = process(sys.executable, "-c", script, folder=tree)
    medians = (line.split("\t") for line in steps.output.splitlines())
    return {
        f"`assign`, examples/quiz.toml, {STUDENTS} students": assigned,
        "`check --each` on their keys": all_right,
        "the same, with a fifth of the numbers wrong": slipped,
        **{f"a TUI step, {name}": (float(seconds), steps.megabytes) for name, seconds in medians},
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        release = install_release(Path(scratch, "release"))
        ours = measure(ROOT, Path(scratch, "ours"))
        theirs = measure(release, Path(scratch, "theirs"))
    print(HEADER)
    for name, figures in ours.items():
        print_row(name, figures, theirs[name], "kmtrace 0.2.0")


if __name__ == "__main__":
    main()
