"""Names in double quotes. Whatever such a name holds, it means that point and nothing else.

Before an answer is read, each quoted name is replaced by a placeholder that no rule of the sheet's
grammar touches. A key quotes every name, and then drops the quotes that it reads the same without.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from kmtrace.errors import InputError
from kmtrace.framework.questions.phrases import is_blank
from kmtrace.framework.questions.question import Question
from kmtrace.framework.questions.working import Parsed

QUOTED = r'"(?:[^"\\]|\\.)*"'
_CURLY = "“([^“”]*)”"  # as a word processor types them
_MAY_BE_BARE = re.compile(r"\w[\w.'’()/+-]*(?: [\w.'’()/+-]+)*")


def in_quotes(name: str) -> str:
    """Return a name in quotes, with an escape for each character that a sheet would not keep."""
    escaped = re.sub(r'["\\]', r"\\\g<0>", name)
    visible = "".join(x if x.isprintable() else ascii(x)[1:-1] for x in escaped)
    return '"' + visible.replace("  ", r" \x20") + '"'


def placeholder(row: int) -> str:
    """Return the word that stands for a point's quoted name while an answer is read."""
    return f"ǂ{row}ǂ"


class Quoting:
    """Lets questions read answers in which the names of points are in double quotes."""

    def __init__(self, names: Sequence[str]) -> None:
        self._rows = {in_quotes(name): row for row, name in enumerate(names)}
        self._answers: dict[tuple[str, str], str] = {}  # a cache, by key and fully quoted answer

    def applied_to(self, question: Question) -> Question:
        """Return the question, able to read quoted names, with few quotes in its own answer."""

        def read(text: str) -> Parsed:
            """Read an answer, after replacing each quoted name by its placeholder."""
            try:
                parsed = question.read(re.sub(f"{QUOTED}|{_CURLY}", self._as_placeholder, text))
            except InputError as error:
                raise InputError(self._with_names(str(error))) from error
            return parsed._replace(text=re.sub(QUOTED, _bare_if_simple, parsed.text))

        quoting = replace(question, read=read)
        if (asked := (question.key, question.answer)) not in self._answers:
            self._answers[asked] = _with_few_quotes(quoting)
        answer = self._answers[asked]
        return quoting if answer == question.answer else replace(quoting, answer=answer)

    def _as_placeholder(self, found: re.Match[str]) -> str:
        """Return the placeholder for a matched quoted name, or its bare text if no point has it."""
        row = self._rows.get(found[0] if found[1] is None else f'"{found[1]}"')
        return found[0][1:-1] if row is None else placeholder(row)

    def _with_names(self, message: str) -> str:
        """Return an error message with each placeholder turned back into its quoted name."""
        for name, row in self._rows.items():
            message = message.replace(placeholder(row), name)
        return message


def _bare_if_simple(name: re.Match[str]) -> str:
    """Return a matched quoted name without its quotes, if a person can read it so."""
    return name[0][1:-1] if _MAY_BE_BARE.fullmatch(name[0][1:-1]) else name[0]


def _with_few_quotes(question: Question) -> str:
    """Return the question's answer without the quotes that make no difference to how it is read."""
    names = dict.fromkeys(re.findall(QUOTED, question.answer))
    if not (simple := [name for name in names if _MAY_BE_BARE.fullmatch(name[1:-1])]):
        return question.answer
    meant = question.mark(question.answer)

    def written(bare: list[str]) -> str:
        """Return the answer with the quotes taken off the names in `bare`."""
        return re.sub(QUOTED, lambda x: x[0][1:-1] if x[0] in bare else x[0], question.answer)

    def reads_the_same(bare: list[str]) -> bool:
        """Return whether the answer means the same with the names in `bare` unquoted."""
        text = written(bare)
        mark = question.mark(text)
        is_same = (mark.status, mark.understood) == (meant.status, meant.understood)
        return is_same and not is_blank(text)

    if reads_the_same(simple):
        return written(simple)
    bare: list[str] = []
    for name in simple:
        if reads_the_same([*bare, name]):
            bare.append(name)
    return written(bare)
