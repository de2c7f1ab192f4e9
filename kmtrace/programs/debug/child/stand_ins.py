"""Stand-ins for what a program uses but we do not judge: plots, progress bars and pauses."""

from __future__ import annotations

import importlib.machinery
import sys
import time
from dis import opname
from types import ModuleType
from typing import Any, Callable, Iterator

OUR_FILE = "points.csv"
SCREENS = (
    *("matplotlib", "mpl_toolkits", "pylab", "seaborn", "plotly", "bokeh", "celluloid"),
    *("imageio", "tkinter", "turtle", "pygame", "IPython", "ipywidgets", "tqdm"),
)


class Nothing(ModuleType):
    """It allows anything and does nothing."""

    __all__: list[str] = []  # noqa: RUF012
    __path__: list[str] = []  # noqa: RUF012
    __array_ufunc__ = None  # so that an array leaves arithmetic to it

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return {"tqdm": _progress, "tqdm_notebook": _progress, "trange": _range}.get(name, NOTHING)

    def _nothing(self, *arguments: object, **keywords: object) -> Nothing:
        return NOTHING

    __call__ = __getitem__ = __setitem__ = __enter__ = _nothing
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = _nothing

    def __exit__(self, *error: object) -> None:
        pass

    def __iter__(self) -> Iterator[Nothing]:
        """As many as the caller's line unpacks, as in `fig, (left, right) = plt.subplots(1, 2)`."""
        frame = sys._getframe(1)
        operation, count = frame.f_code.co_code[frame.f_lasti : frame.f_lasti + 2]
        return iter([NOTHING] * (count if opname[operation] == "UNPACK_SEQUENCE" else 10))


NOTHING = Nothing("nothing")


class _Bar(Nothing):
    """A progress bar must still hand on its items."""

    def __init__(self, items: Any = (), *arguments: object, **keywords: object) -> None:
        super().__init__("bar")
        self._items = items

    def __iter__(self) -> Iterator[Any]:
        yield from self._items

    def __enter__(self) -> _Bar:  # type: ignore[override]
        return self


def _progress(*arguments: Any, **keywords: object) -> _Bar:
    return _Bar(*arguments, **keywords)


def _range(*arguments: int, **keywords: object) -> _Bar:
    return _Bar(range(*arguments))


class Finder:
    """Gives a stand-in for each package in `names`."""

    def __init__(self) -> None:
        self.names = set(SCREENS)

    def find_spec(self, name: str, *places: object) -> Any:
        is_ours = name.partition(".")[0] in self.names
        return importlib.machinery.ModuleSpec(name, self, is_package=True) if is_ours else None  # type: ignore[arg-type]

    def create_module(self, spec: Any) -> Nothing:
        return Nothing(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        pass


def install() -> Finder:
    sys.meta_path.insert(0, finder := Finder())
    vars(time)["sleep"] = NOTHING
    return finder


def restore_old_numpy(numpy: Any, words: set[str]) -> list[str]:
    """Give back the names in `words` that NumPy has since dropped. Returns them."""
    old = {
        **{"mat": numpy.asmatrix, "Inf": numpy.inf, "infty": numpy.inf, "NaN": numpy.nan},
        **{"float": float, "int": int, "product": numpy.prod, "row_stack": numpy.vstack},
        **{"float_": numpy.float64, "alltrue": numpy.all},
    }
    dropped = [name for name in old if name in words and name not in vars(numpy)]
    vars(numpy).update((name, old[name]) for name in dropped)
    return dropped


class Readers:
    """Where a function fetches its own data, from whatever file or address, it gets ours.

    A file that it has written itself in this run is read as it is.
    """

    def __init__(self, has_written: Callable[[Any], bool]) -> None:
        self._has_written = has_written
        self.ours: dict[str, Any] = {}  # the variables of the present run's setup
        for package, names, make in (
            ("numpy", ("loadtxt", "genfromtxt", "load"), self._array),
            ("pandas", ("read_csv", "read_table", "read_excel"), self._frame),
        ):
            module = vars(sys.modules[package]) if package in sys.modules else {}
            module.update((x, self._serving(module[x], make)) for x in names if x in module)

    def open(self, file: Any, mode: str = "r", *arguments: Any, **keywords: Any) -> Any:
        if mode in ("r", "rt") and not self._is_real(file):
            file = self.ours["saved"](self.ours["rows"], ",")
        return open(file, mode, *arguments, **keywords)  # noqa: PTH123

    def _is_real(self, file: Any) -> bool:
        return str(file) == OUR_FILE or self._has_written(file)

    def _serving(self, read: Any, make: Any) -> Any:
        def serve(file: Any = None, *arguments: Any, **keywords: Any) -> Any:
            return read(file, *arguments, **keywords) if self._is_real(file) else make()

        return serve

    def _array(self) -> Any:
        return sys.modules["numpy"].array(self.ours["rows"])

    def _frame(self) -> Any:
        data = self.ours["X"]
        return (
            data.copy()
            if hasattr(data, "iloc")
            else sys.modules["pandas"].DataFrame(self.ours["rows"])
        )
