"""What the commands, exercises, marking, generating and the TUI ask of any method."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Protocol, TypeVar

from kmtrace.engine.frozen import Record
from kmtrace.engine.trace import Json, Snapshot, Trace
from kmtrace.explain.document import Block, Section
from kmtrace.explain.story import Notation, Story
from kmtrace.framework.options import Option, Role
from kmtrace.framework.statements import data_table
from kmtrace.framework.task import Task

if TYPE_CHECKING:
    from kmtrace.framework.maker import Maker
    from kmtrace.framework.questions.question import Ask, Line

TraceType = TypeVar("TraceType", bound=Trace[Any])
StoryType = TypeVar("StoryType", bound=Story)
StoryType_co = TypeVar("StoryType_co", bound=Story, covariant=True)


class Progress(Protocol):
    """Told a few words now and then. It may raise, to cancel the work."""

    def __call__(self, text: str, done: int = 0, total: int | None = None) -> object: ...


def quietly(text: str, done: int = 0, total: int | None = None) -> None:
    """For work that nobody is watching."""


@dataclass(frozen=True)
class Worked(Generic[StoryType_co]):
    """A solved problem: its explanation, its JSON and, if its method makes one, its trace."""

    story: StoryType_co
    to_dict: Callable[[], Json]
    trace: Trace[Any] | None = None
    more: tuple[Section, ...] = ()  # what was asked for besides the story
    is_decided: bool = True
    hands_on: Mapping[str, object] = field(default_factory=dict)  # settings for a later part

    def document(self, steps: list[int] | None = None) -> Iterator[Section]:
        yield from self.story.document(steps)
        yield from self.more


class Method(ABC):
    """A subclass's docstring is the help of its command."""

    name: ClassVar[str]
    options: ClassVar[tuple[Option, ...]]
    topics: ClassVar[tuple[str, ...]]  # of its questions, for an exercise's `asks`
    takes_table: ClassVar[bool] = True
    needs_table: ClassVar[bool] = True  # if not, its options may hold all the data
    takes_codes: ClassVar[bool] = False  # a column of small whole numbers is data, and no label
    matrices: ClassVar[tuple[str, ...]] = ()  # what a table may hold, if not points
    task_in_words: ClassVar[str] = ""  # for an exercise that asks no question of its own

    @abstractmethod
    def work(self, task: Task, progress: Progress) -> Worked[Story]:
        """Solve the problem."""

    def walk(self, task: Task, worked: Worked[Story], ask: "Ask") -> None:
        """Ask the questions of a sheet in order, and go on from the answers that come back.

        By default this calls `walk(task, story, ask)` in the method's sheet/questions.py.
        """
        self._sheet_module("questions").walk(task, worked.story, ask)

    def blank_iterations(self, task: Task, worked: Worked[Story]) -> "Iterable[Line]":
        """Return what a blank sheet has in place of the key's iterations, whose number is a secret.

        A method that iterates has `blank_iterations(task, story)` in its sheet/questions.py.
        """
        lines = getattr(self._sheet_module("questions"), "blank_iterations", None)
        return lines(task, worked.story) if lines else ()

    def maker(self) -> "Maker | None":
        """Return what generates fresh exercises, or None if this method has none."""
        return None

    def _sheet_module(self, name: str) -> ModuleType:
        """Import a module of the method's sheet/ folder. A plain run need not wait for these."""
        package = type(self).__module__.rpartition(".")[0]
        return import_module(f"{package}.sheet.{name}")

    def rewritten(
        self, table: object, settings: dict[str, object]
    ) -> tuple[object, dict[str, object]]:
        """A table that is typed in this method's own notation, as one that the reader knows."""
        return table, settings

    def statement(self, task: Task) -> Iterator[str | Block]:
        """All that a student must be given: the data, and what each option has to say."""
        yield from [data_table(task)] if task.table else ()
        for states in dict.fromkeys(option.states for option in self.options):
            yield from states(task) if states else ()

    def arguments(self, task: Task) -> dict[str, Any]:
        """For the method's function."""
        keywords = {option.name for option in self.options if option.role is not Role.REPORT}
        arguments = {name: value for name, value in task.settings.items() if name in keywords}
        if data := task.table:
            arguments |= {
                data.holds: data.values,
                "names": data.names,
                "column_names": data.columns,
            }
        return arguments


class Traced(Method, Generic[TraceType, StoryType]):
    """A method whose run is a Trace, which can be saved and varied."""

    function: Callable[..., TraceType]  # its `trace_…` of api.py, as a staticmethod
    trace_type: type[TraceType]
    story_type: Callable[[TraceType, Notation], StoryType]
    records: ClassVar[Mapping[str, type[Record]]]  # by their names in a saved trace

    @abstractmethod
    def arguments_of(self, story: StoryType) -> dict[str, Any]:
        """Return the keyword arguments that reproduce this story's trace."""

    def story(self, trace: TraceType, notation: Notation | None = None) -> StoryType:
        return self.story_type(trace, notation or Notation())

    def maker(self) -> "Maker":
        maker: Maker = self._sheet_module("generate").MAKER
        return maker

    def steps_expected(self, arguments: Mapping[str, Any]) -> int | None:
        return None

    def work(self, task: Task, progress: Progress) -> Worked[StoryType]:
        return self.worked(self.follow(self.arguments(task), progress), task)

    def worked(self, trace: TraceType, task: Task) -> Worked[StoryType]:
        """Return a finished run with its story, and with any reports that the task asks for."""
        return Worked(self.story(trace, task.notation), trace.to_dict, trace)

    def follow(self, arguments: Mapping[str, Any], progress: Progress) -> TraceType:
        total, steps = self.steps_expected(arguments), []

        def on_step(step: Snapshot) -> None:
            steps.append(step)
            progress(step.headline() or "", len(steps), total)

        return self.function(**arguments, on_step=on_step)

    def what_if_options(self, story: StoryType) -> list[Option]:
        """What can be changed in a finished run: any rule that needs no table."""
        return [
            option
            for option in self.options
            if option.role is not Role.REPORT and not option.kind.is_about_rows
        ]

    def varied(self, story: StoryType, step: int, changes: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments of a what-if. It keeps its start, unless a change is about the start."""
        arguments = self.arguments_of(story)
        starts = [o for o in self.options if o.role in (Role.START, Role.WITH_START)]
        if any(option.name in changes for option in starts):
            for option in starts:
                if option.kind.is_about_rows:
                    arguments.pop(option.name, None)
        return {name: x for name, x in (arguments | dict(changes)).items() if x is not None}
