"""Stand-ins for what a program uses but we do not judge: plots, progress bars and pauses."""

from __future__ import annotations

import importlib.machinery
import sys
import time
from dis import opname
from types import FunctionType, ModuleType
from typing import Any, Iterator

SCREENS = (
    *("matplotlib", "mpl_toolkits", "pylab", "seaborn", "plotly", "bokeh", "celluloid"),
    *("imageio", "tkinter", "turtle", "pygame", "IPython", "ipywidgets", "tqdm", "numba"),
)


class Nothing(ModuleType):
    """A stand-in for a module, a function or an object. It allows anything, and does nothing."""

    __all__: list[str] = []  # noqa: RUF012
    __path__: list[str] = []  # noqa: RUF012
    __array_ufunc__ = None  # so that an array leaves arithmetic to it

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return {"tqdm": _progress, "tqdm_notebook": _progress, "trange": _range}.get(name, NOTHING)

    def _nothing(self, *arguments: object, **keywords: object) -> Nothing:
        return NOTHING

    def __call__(self, *arguments: object, **keywords: object) -> Any:
        """Do nothing. Used as a decorator, such as numba's `jit`, leave the function as it is."""
        is_decorator = len(arguments) == 1 and isinstance(arguments[0], FunctionType)
        return arguments[0] if is_decorator else NOTHING

    __getitem__ = __setitem__ = __enter__ = _nothing
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = _nothing

    def __exit__(self, *error: object) -> None:
        pass

    def __iter__(self) -> Iterator[Nothing]:
        """Yield as many stand-ins as the caller unpacks, as in `fig, ax = plt.subplots()`."""
        frame = sys._getframe(1)
        operation, count = frame.f_code.co_code[frame.f_lasti : frame.f_lasti + 2]
        return iter([NOTHING] * (count if opname[operation] == "UNPACK_SEQUENCE" else 10))


NOTHING = Nothing("nothing")


class _Bar(Nothing):
    """A stand-in for a progress bar, which still hands on its items."""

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
    """An import hook that gives a stand-in for each package in `names`."""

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
    """Put the stand-ins in place, and return the import hook."""
    sys.meta_path.insert(0, finder := Finder())
    vars(time)["sleep"] = NOTHING
    return finder


def restore_old_numpy(words: set[str]) -> list[str]:
    """Put back those of these names that NumPy has since dropped, and return them."""
    if (numpy := sys.modules.get("numpy")) is None:
        return []
    old = {
        **{"mat": numpy.asmatrix, "Inf": numpy.inf, "infty": numpy.inf, "NaN": numpy.nan},
        **{"float": float, "int": int, "product": numpy.prod, "row_stack": numpy.vstack},
        **{"float_": numpy.float64, "alltrue": numpy.all},
    }
    dropped = [name for name in old if name in words and name not in vars(numpy)]
    vars(numpy).update((name, old[name]) for name in dropped)
    if scipy := sys.modules.get("scipy"):  # it used to pass NumPy's names on
        vars(scipy).setdefault("random", numpy.random)
    return dropped
