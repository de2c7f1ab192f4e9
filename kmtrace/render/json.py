"""Strict JSON in full precision, laid out to be read."""

import json
from typing import Any


def json_text(value: Any) -> str:
    """Return a value as readable JSON that ends in a newline. NaN and infinity are errors."""
    return _indented(value, "") + "\n"


def _indented(value: Any, indent: str) -> str:
    """Write a value as JSON with one key or object a line. A list of numbers stays on one line."""
    inner = indent + "  "
    if isinstance(value, dict) and value:
        items = [f"{json.dumps(key)}: {_indented(item, inner)}" for key, item in value.items()]
        opening, closing = "{}"
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        items = [_indented(item, inner) for item in value]
        opening, closing = "[]"
    else:
        return json.dumps(value, allow_nan=False)
    return f"{opening}\n{inner}" + f",\n{inner}".join(items) + f"\n{indent}{closing}"
