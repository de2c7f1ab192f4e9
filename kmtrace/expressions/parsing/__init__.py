"""Parsing typed mathematics into an expression tree. No text is ever run as code.

Start at reader.py, which has the entry points. tokens.py cuts the text into tokens, grammar.py
builds the tree, and grouping.py decides how far a function's argument reaches. Text that can be
read in two ways is refused, with a message that shows both.
"""

from kmtrace.expressions.parsing.reader import (
    read_answer,
    read_expression,
    read_function,
    read_variable,
)

__all__ = ["read_answer", "read_expression", "read_function", "read_variable"]
