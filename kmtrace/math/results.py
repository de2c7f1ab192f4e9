"""What solving and marking give back. All of it is immutable."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from kmtrace.explain.document import Block, Formula, Highlight, Paragraph, Section, Table
from kmtrace.explain.formulas import Written
from kmtrace.explain.story import Story
from kmtrace.expressions.numeric import as_float, value_at
from kmtrace.expressions.tree import Expr, variables
from kmtrace.framework.status import Status
from kmtrace.math.writing import formula


@dataclass(frozen=True)
class Step:
    kind: str  # a stable id, such as chain-rule
    section: Section


def step(kind: str, title: str, summary: str, *blocks: Block) -> Step:
    return Step(kind, Section(title, summary, blocks))


@dataclass(frozen=True)
class Working(Story):
    steps: tuple[Step, ...]
    ending: Section

    def __len__(self) -> int:
        return len(self.steps)

    def step(self, index: int) -> Section:
        return self.steps[index].section

    def outcome(self) -> Section:
        return self.ending


@dataclass(frozen=True)
class Solution:
    kind: str
    question: Written
    answer: Written | None  # None where it is undecided
    story: Working
    value: Expr | None = None  # the answer, unless that is in words

    @property
    def decimal(self) -> float | None:
        """For an answer that is a number within the range of a float."""
        found = None if self.value is None or variables(self.value) else value_at(self.value)
        return as_float(found) if found is not None and abs(found).b < 1e308 else None

    def _repr_html_(self) -> str:
        return _in_a_notebook(self.story.document())

    def to_dict(self) -> dict[str, Any]:
        return {
            "algorithm": self.kind,
            "question": self.question.to_dict(),
            "steps": [{"kind": s.kind, **_section_dict(s.section)} for s in self.story.steps],
            "result": {
                "decided": self.answer is not None,
                "answer": self.answer and self.answer.text,
                "latex": self.answer and self.answer.latex,
                "decimal": self.decimal,
            },
        }


def _in_a_notebook(sections: Iterable[Section]) -> str:
    from kmtrace.render.page.html import html_fragment  # not before a notebook asks

    return html_fragment(sections)


def _section_dict(section: Section) -> dict[str, Any]:
    blocks = [_block_dict(block) for block in section.blocks]
    return {"title": section.title, "summary": section.summary, "blocks": blocks}


def _block_dict(block: Block) -> dict[str, Any]:
    if isinstance(block, Table):
        cells = [(r, c, cell) for r, row in enumerate(block.rows) for c, cell in enumerate(row)]
        return {
            "caption": block.caption,
            "header": [cell.text for cell in block.header],
            "rows": [[cell.text for cell in row] for row in block.rows],
            "chosen": [[r, c] for r, c, cell in cells if Highlight.CHOSEN in cell.mark],
        }
    if isinstance(block, Formula) and isinstance(block.term, Written):
        return block.term.to_dict()
    return asdict(block)


def undecided(kind: str, question: Written, reason: str, *steps: Step) -> Solution:
    ending = Section("Undecided", reason, (formula("{}", question),))
    return Solution(kind, question, None, Working(steps, ending))


@dataclass(frozen=True)
class Slip:
    """A mistake that gives exactly the student's answer. Nothing in it gives the right one."""

    id: str
    message: str
    hint: str


@dataclass(frozen=True)
class Verdict:
    """Only `evidence` and `expected` give the right answer away."""

    status: Status
    read_as: Written
    reason: str
    slips: tuple[Slip, ...] = ()
    evidence: str = ""
    expected: Written | None = None

    @property
    def is_right(self) -> bool:
        return self.status is Status.RIGHT

    def section(self, reveal: bool = False) -> Section:
        blocks: list[Block] = [Paragraph("Your answer was read as:"), formula("{}", self.read_as)]
        blocks += [Paragraph(f"{slip.message} {slip.hint}") for slip in self.slips]
        if reveal and self.evidence:
            blocks.append(Paragraph(self.evidence))
        if reveal and self.expected and self.expected != self.read_as:
            blocks += [Paragraph("The worked answer is:"), formula("{}", self.expected)]
        return Section(self.status.capitalize(), self.reason, tuple(blocks))

    def _repr_html_(self) -> str:
        return _in_a_notebook([self.section()])

    def to_dict(self, reveal: bool = False) -> dict[str, Any]:
        revealing = {"evidence": self.evidence, "expected": self.expected and self.expected.text}
        return {
            "verdict": self.status.value,
            "correct": self.is_right,
            "read_as": self.read_as.text,
            "reason": self.reason,
            "mistakes": [asdict(slip) for slip in self.slips],
        } | (revealing if reveal else {})
