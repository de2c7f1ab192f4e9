"""numpy's .npy and .npz, and MATLAB's .mat. Nothing in them is ever run."""

import math
from functools import partial
from io import BytesIO
from typing import Any

import numpy as np

from kmtrace.engine.frozen import Floats
from kmtrace.errors import InputError
from kmtrace.tables.grid import Grid, Row, Schema, row_of
from kmtrace.tables.questions import Doubt, answers_for
from kmtrace.words import find_name, listing, quoted

MOST_NUMBERS = 75_000_000  # 600 MB of doubles
MOST_ROWS = 3_000_000
_REAL = "biuf"  # numpy's letters for booleans, integers and floats


def holds_arrays(content: bytes) -> bool:
    """Return whether these bytes start as a .npy, .npz or MATLAB .mat file does."""
    is_npz = content.startswith(b"PK") and b".npy" in content[:200]
    return is_npz or content.startswith((b"\x93NUMPY", b"MATLAB 5.0 MAT", b"MATLAB 7.3 MAT"))


def array_grid(content: bytes, source: str, wanted: str | None) -> Grid:
    """Return a Grid of one array in a numpy or MATLAB file: the `wanted` one, or its only table."""
    if content.startswith(b"MATLAB 7.3"):
        raise InputError(f"{source} is in MATLAB's format 7.3. Save it again with save -v7.")
    try:
        arrays = _load_matlab(content) if content.startswith(b"MATLAB") else _load_numpy(content)
    except MemoryError:
        raise
    except Exception as error:  # these libraries raise a dozen kinds for a damaged file
        cause = "it holds Python objects" if "pickle" in str(error) else str(error).rstrip(".")
        raise InputError(f"{source} cannot be opened as an array: {cause}.") from error

    names = [name for name, array in arrays.items() if array.size > 1 and _is_table(array)]
    if wanted is not None and list(arrays) != [""]:
        names = [list(arrays)[find_name(wanted, arrays, "variable")]]
    if len(names) > 1:
        sizes = (f"{quoted(name)} ({' × '.join(map(str, arrays[name].shape))})" for name in names)
        names_by_size = sorted(names, key=lambda name: -arrays[name].size)
        raise Doubt(f"{source} holds {listing(sizes)}.", answers_for("sheet", *names_by_size))
    if not names or not _is_table(arrays[names[0]]):
        raise InputError(f"{source} holds no table of real numbers. Save a plain array in it.")
    array = arrays[names[0]]
    source = f"{source}, variable {quoted(names[0])}" if names[0] else source
    return _records(array, source) if array.dtype.names else grid_of_array(array, source)


def grid_of_array(array: Any, source: str) -> Grid:
    """Return a Grid of a numeric array. A row or column vector becomes one-dimensional points."""
    if array.ndim > 2:
        array = array.squeeze()
    if array.ndim > 2:
        raise InputError(f"{source} has the shape {array.shape}. Reshape it to one point a row.")
    values = np.asarray(array, dtype=np.float64)
    values = values.reshape(-1, 1) if values.ndim < 2 or len(values) == 1 else values
    if len(values) > MOST_ROWS:
        raise InputError(f"{source} has over {MOST_ROWS:,} rows, the limit for a table.")
    rows = [Row(line, "", partial(_cells, row)) for line, row in enumerate(values, 1)]
    return Grid(source, rows, unit="row", schema=Schema(array=values), may_be_sideways=True)


def _cells(numbers: Floats, _text: str) -> list[str]:
    """Return an array's row as cells of text. This is a Row's splitter, which needs no text."""
    return [repr(number).removesuffix(".0") for number in numbers.tolist()]


def _records(array: Any, source: str) -> Grid:
    """Return a Grid of a structured array, with its field names as the header."""
    table = [array.dtype.names, *array.ravel().tolist()]
    rows = [row_of(line, map(_text, record)) for line, record in enumerate(table)]
    return Grid(source, rows, unit="row")


def _text(field: object) -> str:
    """Return one field of a structured array as text."""
    return field.decode("latin-1") if isinstance(field, bytes) else str(field)


def _is_table(array: Any) -> bool:
    """Return whether an array, or any of its named fields, holds real numbers."""
    fields = [array.dtype[name] for name in array.dtype.names or ()]
    return array.dtype.kind in _REAL or any(field.kind in _REAL for field in fields)


def _load_numpy(content: bytes) -> dict[str, Any]:
    """Load a .npy or .npz file, and return its arrays by name. A .npy's one array is named ''."""
    loaded = np.load(BytesIO(content), allow_pickle=False)
    if isinstance(loaded, np.ndarray):
        return {"": loaded}
    _check_size(sum(member.file_size for member in loaded.zip.infolist()) // 8)
    return {name: np.asarray(loaded[name]) for name in loaded}


def _load_matlab(content: bytes) -> dict[str, Any]:
    """Load a .mat file, and return its arrays by name. A struct's are named 'struct.field'."""
    from scipy import io, sparse  # slow to load

    _check_size(sum(math.prod(shape) for _, shape, _ in io.whosmat(BytesIO(content))))
    found = {}
    for name, value in io.loadmat(BytesIO(content)).items():
        if sparse.issparse(value):
            found[name] = value.toarray()
        elif not name.startswith("__") and value.dtype.names and value.size == 1:  # a struct
            found |= {f"{name}.{field}": value[field].item() for field in value.dtype.names}
        elif not name.startswith("__"):
            found[name] = value
    return found


def _check_size(numbers: int) -> None:
    """Raise InputError if a file would unpack to more than MOST_NUMBERS numbers."""
    if numbers > MOST_NUMBERS:
        raise InputError(f"it unpacks to over {MOST_NUMBERS:,} numbers, the limit")
