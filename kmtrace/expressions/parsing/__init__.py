"""Typed mathematics, read by a grammar of our own. No text is ever run as code."""

from kmtrace.expressions.parsing.reader import (
    read_answer,
    read_expression,
    read_function,
    read_variable,
)

__all__ = ["read_answer", "read_expression", "read_function", "read_variable"]
