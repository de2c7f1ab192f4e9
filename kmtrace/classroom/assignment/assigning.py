"""From a recipe and a roster to the files of a class. No student's file is ever replaced."""

from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path

from kmtrace.classroom.assignment.drawing import exercises_for
from kmtrace.classroom.assignment.folder import ClassFolder
from kmtrace.classroom.assignment.handout import handout
from kmtrace.classroom.assignment.recipe import Recipe
from kmtrace.classroom.assignment.writing import record_so_far, write_folder
from kmtrace.classroom.homework.page import homework_page
from kmtrace.classroom.roster import RosterFile, in_words
from kmtrace.coursework import Exercise, parse_exercise
from kmtrace.coursework.sheets.scoring import out_of
from kmtrace.coursework.sheets.template import answer_key, template
from kmtrace.errors import InputError
from kmtrace.explain.document import Section
from kmtrace.framework.method import Progress

Page = Callable[[Iterable[Section]], str]


class Assigning:
    """One run of `kmtrace assign`, which draws each student's exercise and writes the files.

    Call `draw`, and then `write`. The class is the roster, and anyone whom the folder has already.
    """

    def __init__(self, recipe: Recipe, roster: RosterFile, folder: ClassFolder) -> None:
        self._recipe, self._folder = recipe, folder
        self.record = record_so_far(folder, recipe)
        self.newcomers = [id for id in roster.students if id not in self.record.students]
        self.absent = [id for id in self.record.students if id not in roster.students]
        self.record.students |= roster.students
        for id, others in roster.accounts.items():
            self.record.accounts.setdefault(id, {}).update(others)
        if len({id.casefold() for id in self.record.students}) < len(self.record.students):
            raise InputError(f"An id differs only in its capitals from one in {folder.path}.")
        self._texts: dict[str, str] = {}
        self.exercises: dict[str, Exercise] = {}

    def draw(self, progress: Progress) -> None:
        """Generate and solve everyone's exercise, so that a fault shows before any writing."""
        taken = set(self.record.drawn)
        students = self.record.students
        totals = set()
        texts = exercises_for(self._recipe, self.newcomers, taken)
        with self._recipe.tables_on_disk() as beside, closing(texts):
            for done, id in enumerate(students):
                progress(id, done, len(students))
                if id in self.newcomers:
                    self._texts[id] = next(texts)
                    exercise = parse_exercise(self._texts[id], self._recipe.name, beside)
                else:
                    exercise = self._folder.exercise(id)
                self.exercises[id] = exercise
                totals.add(sum(map(out_of, exercise.parts)))
        if len(totals) > 1:
            raise InputError("The variants differ in their steps. Give each part its `marks`.")
        self.record.drawn = sorted(taken)

    def write(self, page: Page, ending: str) -> None:
        """Write the students' files that the folder lacks, the class's pages and class.json.

        `page` renders a handout, and `ending` is its file's extension.
        """
        folder = self._folder
        handouts = {
            id: list(
                handout(self.exercises[id], in_words(id, name), folder.own(id, ".answers").name)
            )
            for id, name in self.record.students.items()
        }
        files = {
            path: content
            for id, sections in handouts.items()
            for path, content in self._files_of(id, page(sections), ending).items()
            if id in self.newcomers or not path.exists()
        }
        printed = page(section for own in handouts.values() for section in own)
        for_all = {
            folder.path / f"class{ending}": printed.encode(),
            folder.homework: homework_page(self.record, self.exercises).encode(),
        }
        write_folder(folder, self.record, files, for_all)

    def _files_of(self, id: str, page: str, ending: str) -> dict[Path, bytes]:
        """Return one student's exercise, page, blank sheet, answer key and tables, by path."""
        folder = self._folder
        exercise = self.exercises[id]
        code = self.record.code
        sheet = folder.own(id, ".answers")
        texts = {
            folder.own(id, ".toml"): self._texts.get(id, ""),
            folder.own(id, ending): page,
            sheet: template(exercise, id, code),
            folder.key(id): answer_key(exercise, id, code),
        }
        tables = {sheet.with_name(name): table for name, table in self._recipe.files.items()}
        return tables | {path: text.encode() for path, text in texts.items()}
