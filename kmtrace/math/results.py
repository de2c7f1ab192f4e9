"""The immutable results of solving and marking: `Solution`, `Verdict` and their parts."""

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
    """One step of a worked solution: its explanation, and an id for the kind of step."""

    kind: str  # a stable id, such as chain-rule
    section: Section


def step(kind: str, title: str, summary: str, *blocks: Block) -> Step:
    """Return a step of a worked solution. `kind` is its stable id, such as chain-rule."""
    return Step(kind, Section(title, summary, blocks))


@dataclass(frozen=True)
class Working(Story):
    """The explanation of a solution: its steps in order, and a closing section with the answer."""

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
    """A worked mathematics problem: its question, its answer and the steps that explain it."""

    kind: str
    question: Written
    answer: Written | None  # None where it is undecided
    story: Working
    value: Expr | None = None  # the answer, unless that is in words

    @property
    def decimal(self) -> float | None:
        """The answer as a float, or None if it is not a number within the range of a float."""
        found = None if self.value is None or variables(self.value) else value_at(self.value)
        return as_float(found) if found is not None and abs(found).b < 1e308 else None

    def _repr_html_(self) -> str:
        """Return the worked solution as HTML, for a notebook to display."""
        return _notebook_html(self.story.document())

    def to_dict(self) -> dict[str, Any]:
        """Return the question, the steps and the result as data for JSON."""
        return {
            "algorithm": self.kind,
            "question": self.question.to_dict(),
            "steps": [{"kind": s.kind, **_section_dict(s.section)} for s in self.story.steps],
            "result": {
                "decided": self.answer is not None,
                "answer": self.answer.text if self.answer else None,
                "latex": self.answer.latex if self.answer else None,
                "decimal": self.decimal,
            },
        }


def _notebook_html(sections: Iterable[Section]) -> str:
    """Render sections as an HTML fragment for a notebook to display."""
    from kmtrace.render.page.html import html_fragment  # not before a notebook asks

    return html_fragment(sections)


def _section_dict(section: Section) -> dict[str, Any]:
    """Return a section's title, summary and blocks as data for JSON."""
    blocks = [_block_dict(block) for block in section.blocks]
    return {"title": section.title, "summary": section.summary, "blocks": blocks}


def _block_dict(block: Block) -> dict[str, Any]:
    """Return a table, formula or paragraph as data for JSON."""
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
    """Return a solution with no answer, which gives the reason and any steps that were reached."""
    ending = Section("Undecided", reason, (formula("{}", question),))
    return Solution(kind, question, None, Working(steps, ending))


@dataclass(frozen=True)
class Slip:
    """A known mistake that gives exactly the student's answer, with a message and a hint.

    Nothing in it reveals the right answer.
    """

    id: str
    message: str
    hint: str


@dataclass(frozen=True)
class Verdict:
    """The result of marking an answer: right, wrong or undecided, with the reason and mistakes.

    Only `evidence` and `expected` give the right answer away.
    """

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
        """Return the feedback as a document section. With `reveal`, it shows the right answer."""
        blocks: list[Block] = [Paragraph("Your answer was read as:"), formula("{}", self.read_as)]
        blocks += [Paragraph(f"{slip.message} {slip.hint}") for slip in self.slips]
        if reveal and self.evidence:
            blocks.append(Paragraph(self.evidence))
        if reveal and self.expected and self.expected != self.read_as:
            blocks += [Paragraph("The worked answer is:"), formula("{}", self.expected)]
        return Section(self.status.capitalize(), self.reason, tuple(blocks))

    def _repr_html_(self) -> str:
        """Return the feedback as HTML for a notebook, without the right answer."""
        return _notebook_html([self.section()])

    def to_dict(self, reveal: bool = False) -> dict[str, Any]:
        """Return the verdict as data for JSON. With `reveal`, it includes the right answer."""
        result: dict[str, Any] = {
            "verdict": self.status.value,
            "correct": self.is_right,
            "read_as": self.read_as.text,
            "reason": self.reason,
            "mistakes": [asdict(slip) for slip in self.slips],
        }
        if reveal:
            result["evidence"] = self.evidence
            result["expected"] = self.expected.text if self.expected else None
        return result
