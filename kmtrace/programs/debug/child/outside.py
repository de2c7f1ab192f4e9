"""What a program takes from outside: files, the keyboard, its command line and chance.

Each gets a stand-in, so that the program works on our points, and does the same in every run.
"""

from __future__ import annotations

import argparse
import random
import sys
from typing import Any, Callable

OUR_FILE = "points.csv"
CLOCK = 10**8  # a seed this large is taken from the time
MOST_INPUTS = 50  # a menu that refuses our answer would ask for ever


class Answer(str):
    """A word from the keyboard or the command line, which passes for k or a tolerance too."""

    k = 0

    def __int__(self) -> int:
        return self.k

    def __float__(self) -> float:
        return 1e-6


class Outside:
    """The stand-ins. A file that the program has itself written in this run is read as it is."""

    def __init__(self, has_written: Callable[[Any], bool]) -> None:
        self._has_written = has_written
        self._ours: dict[str, Any] = {}
        self._answer, self._inputs = Answer(), 0
        self.has_read = False  # the program has been given our points in place of a file
        self._seeds = [random.seed]
        vars(random)["seed"] = _without_the_clock(random.seed)
        if numpy := sys.modules.get("numpy"):
            self._serve(numpy, ("loadtxt", "genfromtxt", "load"), self._array)
            self._seeds.append(numpy.random.seed)
            generator = numpy.random.default_rng
            numpy.random.seed = _without_the_clock(numpy.random.seed)
            numpy.random.default_rng = lambda seed=None: generator(
                random.getrandbits(32) if seed is None else seed
            )
        if pandas := sys.modules.get("pandas"):
            self._serve(pandas, ("read_csv", "read_table", "read_excel"), self._frame)
        argparse.ArgumentParser.parse_args = lambda parser, *_, **__: self._options(parser)  # type: ignore[method-assign,assignment]

    def prepare(self, ours: dict[str, Any], answer: str, seed: int) -> None:
        """Get ready for a run. `ours` has the variables of its setup, such as `rows` and `k`."""
        self._ours, self.has_read = ours, False
        self._answer, self._inputs = Answer(answer or ours["k"]), 0
        self._answer.k = ours["k"]
        sys.argv = ["program", *[self._answer] * 5]
        for set_seed in self._seeds:
            set_seed(seed)

    def input(self, prompt: object = "") -> str:
        """Stand in for the built-in `input`."""
        self._inputs += 1
        if self._inputs > MOST_INPUTS:
            raise EOFError
        return self._answer

    def open(self, file: Any, mode: str = "r", *arguments: Any, **keywords: Any) -> Any:
        """Stand in for the built-in `open`. Whatever is opened to be read has our points."""
        if mode in ("r", "rt") and not self._is_real(file):
            is_saved = isinstance(self._ours["X"], str)
            file = OUR_FILE if is_saved else self._ours["saved"](self._ours["rows"], ",")
            self.has_read = True
        return open(file, mode, *arguments, **keywords)  # noqa: PTH123

    def _options(self, parser: argparse.ArgumentParser) -> argparse.Namespace:
        """Return the default of each of a parser's options, or our answer where it has none."""
        options = argparse.Namespace()
        for action in parser._actions:
            convert: Any = action.type if action.type in (int, float) else str
            value = convert(self._answer) if action.default is None else action.default
            setattr(options, action.dest, value)
        return options

    def _is_real(self, file: Any) -> bool:
        return str(file) == OUR_FILE or self._has_written(file)

    def _serve(self, library: Any, readers: tuple[str, ...], make: Callable[..., Any]) -> None:
        """Make each of a library's readers return our points, as `make` gives them."""

        def serving(read: Any) -> Any:
            def serve(file: Any = None, *arguments: Any, **keywords: Any) -> Any:
                if self._is_real(file):
                    return read(file, *arguments, **keywords)
                self.has_read = True
                return make(**keywords)

            return serve

        for name in readers:
            setattr(library, name, serving(getattr(library, name)))

    def _array(self, unpack: bool = False, **ignored: object) -> Any:
        rows = sys.modules["numpy"].array(self._ours["rows"]).squeeze()
        return rows.T if unpack else rows

    def _frame(self, names: list[str] | None = None, **ignored: object) -> Any:
        data = self._ours["X"]
        frame = sys.modules["pandas"].DataFrame
        is_ready = isinstance(data, frame) and names is None
        return data.copy() if is_ready else frame(self._ours["rows"], columns=names)


def _without_the_clock(set_seed: Callable[[Any], None]) -> Callable[..., None]:
    """Return a `seed` function that ignores a seed which would differ from run to run."""

    def set_fixed_seed(seed: Any = None, a: Any = None) -> None:
        if isinstance(seed, int) and seed < CLOCK:
            set_seed(seed)

    return set_fixed_seed
