"""One way to call a program: some of its own statements, and a few of ours."""

import ast
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from textwrap import dedent
from typing import NamedTuple

from kmtrace.programs.debug.calling.forms import Form
from kmtrace.programs.debug.source import Source, Splice
from kmtrace.programs.debug.subject import OURS
from kmtrace.programs.debug.syntax import Definition, Import

OUR_LOOP = f"for _ in {OURS}rounds(-1, range(8)):"  # for a program that leaves the loop to its user

Splices = Mapping[Source, Sequence[Splice]]


class Piece(NamedTuple):
    """Some code for the child process to run, with the file and the line that it starts on."""

    file: str
    text: str
    line: int
    is_needed: bool  # or else it is passed over if it fails


class Statement(NamedTuple):
    """A statement of the student's, which `splices` may change, or else some `text` of ours."""

    text: str = ""
    source: Source | None = None
    node: ast.stmt | ast.expr | None = None
    splices: tuple[Splice, ...] = ()
    is_needed: bool = False

    def piece(self, more: Splices) -> Piece:
        """Return the statement as code, with these further changes."""
        if self.source is None or self.node is None:
            return Piece("<call>", self.text, 1, self.is_needed)
        text, line = self.source.piece(self.node, [*self.splices, *more.get(self.source, ())])
        return Piece(self.source.file, text, line, self.is_needed)


@dataclass(frozen=True)
class Call:
    """The statements that run a program on our points, in the order in which they run."""

    entry: str  # the function or method that they call, or "the top level"
    statements: tuple[Statement, ...]
    text: str  # of the code that they run
    data_role: str  # how it takes the points: data, file, distances, or "own file" that it opens
    answer: str = ""  # what it gets from the keyboard or the command line
    is_authors: bool = False  # its author wrote the call
    authors_k: int = 0  # the k that its author wrote, which ours has replaced
    own_data: tuple[Statement, ...] = ()  # these put the author's own data into `result`
    form: Form = Form()  # noqa: RUF009

    def gives(self, name: str) -> bool:
        """Return whether the program is given our value of this name, such as 'k'."""
        texts = (statement.piece({}).text for statement in self.statements)
        return any(re.search(rf"{OURS}{name}\b", text) for text in texts)

    @property
    def gives_word(self) -> bool:
        """Whether the program is told which linkage to use, in an argument or from outside."""
        texts = [x.piece({}).text for x in self.statements if not isinstance(x.node, Definition)]
        ours = [x.text for x in self.statements] + [
            s.text for x in self.statements for s in x.splices
        ]
        is_asked = any(re.search(r"\bargv\b|\binput\(", text) for text in texts)
        return is_asked or any(re.search(rf"\b{re.escape(self.answer)}\b", x) for x in ours)

    @property
    def has_unknown_settings(self) -> bool:
        """Whether we have given it None, or a word from outside, that it may not be meant for."""
        texts = "\n".join(statement.piece({}).text for statement in self.statements)
        is_asked = not self.answer and re.search(r"\bargv\b|\binput\(|parse_args", texts)
        has_none = any(re.search(r"\bNone\b", statement.text) for statement in self.statements)
        return has_none or bool(is_asked and re.search(r"""[=!]= *["']""", texts))

    @property
    def steps(self) -> list[str]:
        """The functions or methods that a loop of ours calls in turn, if the loop is ours."""
        _, _, body = self.statements[-1].text.partition(OUR_LOOP)
        return re.findall(r"^ +(?:.* = )?(?:model\.)?(\w+)\(", body, re.MULTILINE)

    def in_words(self) -> list[str]:
        """Return the call as a student would write it, without its imports and definitions."""
        lines: list[str] = []
        for statement in self.statements:
            if isinstance(statement.node, Definition | Import):
                continue
            text = re.sub(rf"{OURS}rounds\(-1, (.*)\):", r"\1:", statement.piece({}).text)
            text = re.sub(rf"{OURS}start\['(\w+)'\]", r"start_\1", text).replace(OURS, "")
            first, *rest = dedent(text.removeprefix("if True:\n")).splitlines()
            lines += [f"{first} ..."] if statement.node and rest else [first, *rest]
        return [line for line in dict.fromkeys(lines) if line not in ("X = X", "k = k")]
