"""Reading a file whose f-strings only the student's newer Python can parse."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from kmtrace.programs.debug.runner import LOADING_SECONDS, Python
from kmtrace.programs.debug.source import Source, parses
from kmtrace.programs.sandbox.process import run_program

# Writes each f-string again with quotes that differ, on the same lines. It runs none of the code.
_REWRITE = """
import ast, sys
lines = open("code", "rb").read().split(b"\\n")
def rewrite(node):
    if not isinstance(node, ast.JoinedStr):
        for child in reversed(list(ast.iter_child_nodes(node))):
            rewrite(child)
    elif node.lineno == node.end_lineno:
        fields = [x for x in node.values if isinstance(x, ast.FormattedValue)]
        values = ", ".join(ast.unparse(x.value) for x in fields)
        plain = lambda x: x.value.replace("{", "{{").replace("}", "}}")
        parts = ("{}" if x in fields else plain(x) for x in node.values)
        line, text = lines[node.lineno - 1], f"{''.join(parts)!r}.format({values})".encode()
        lines[node.lineno - 1] = line[: node.col_offset] + text + line[node.end_col_offset :]
rewrite(ast.parse(b"\\n".join(lines).decode()))
sys.stdout.buffer.write(b"\\n".join(lines))
"""


def in_our_python(source: Source, python: Python) -> Source:
    """Return the source with its f-strings rewritten, if our Python cannot parse it as it is."""
    if not parses(source.text):
        with TemporaryDirectory(prefix="kmtrace-") as folder:
            Path(folder, "code").write_text(source.text, "utf-8", newline="")
            said = run_program([python.path, "-I", "-c", _REWRITE], Path(folder), LOADING_SECONDS)
        if not said.fault:
            return replace(source, lines=tuple(said.output.decode().split("\n")))
    return source
