"""From a recipe and a roster to the files of a class. No student's file is ever replaced."""

from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from kmtrace.classroom.assignment.folder import ClassFolder, ClassRecord
from kmtrace.classroom.assignment.handout import handout
from kmtrace.classroom.assignment.recipe import Recipe
from kmtrace.classroom.handins.files import is_hidden
from kmtrace.classroom.homework.page import homework_page
from kmtrace.classroom.roster import RosterFile, in_words
from kmtrace.coursework import Exercise, parse_exercise
from kmtrace.coursework.sheets.scoring import out_of
from kmtrace.coursework.sheets.template import answer_key, template
from kmtrace.errors import InputError
from kmtrace.explain.document import Section
from kmtrace.files import replacing, write_originals
from kmtrace.framework.method import Progress
from kmtrace.overwriting import is_replaceable, keep_earlier

Page = Callable[[Iterable[Section]], str]


class Assigning:
    """One run of `kmtrace assign`, which draws each student's exercise and writes the files.

    Call `draw`, and then `write`. The class is the roster, and anyone whom the folder has already.
    """

    def __init__(self, recipe: Recipe, roster: RosterFile, folder: ClassFolder) -> None:
        self._recipe, self._folder = recipe, folder
        self.record = self._record_so_far()
        self.newcomers = [id for id in roster.students if id not in self.record.students]
        self.absent = [id for id in self.record.students if id not in roster.students]
        self.record.students |= roster.students
        for id, others in roster.accounts.items():
            self.record.accounts.setdefault(id, {}).update(others)
        if len({id.casefold() for id in self.record.students}) < len(self.record.students):
            raise InputError(f"An id differs only in its capitals from one in {folder.path}.")
        self._texts: dict[str, str] = {}
        self.exercises: dict[str, Exercise] = {}

    def _record_so_far(self) -> ClassRecord:
        """Return the folder's class.json, or a new record. Refuse a folder of another recipe."""
        folder, recipe = self._folder, self._recipe
        if folder.record_file.exists():
            if (record := folder.record()).recipe != recipe.digest:
                raise InputError(f"{folder.path} was made from another recipe. Pick a new folder.")
            return record
        return ClassRecord(recipe.code, recipe.digest)

    def draw(self, progress: Progress) -> None:
        """Generate and solve everyone's exercise, so that a fault shows before any writing."""
        taken = set(self.record.drawn)
        students = self.record.students
        totals = set()
        with TemporaryDirectory(prefix="kmtrace-") as beside:
            for name, content in self._recipe.files.items():
                Path(beside, name).write_bytes(content)
            for done, id in enumerate(students):
                progress(id, done, len(students))
                if id in self.newcomers:
                    self._texts[id] = self._recipe.exercise_for(id, taken)
                    exercise = parse_exercise(self._texts[id], self._recipe.name, Path(beside))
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

        The record comes last. Until then the same command draws the same exercises, and so finishes
        a folder that was left half written.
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
        try:
            earlier = folder.record_file.read_bytes() if folder.record_file.exists() else None
            if earlier is None:
                self._refuse_other_files(files | for_all)
            write_originals(files)
            for path, content in for_all.items():
                if earlier and not is_replaceable(path, content):  # it may have been edited
                    keep_earlier(path, [path])
        except OSError as error:
            raise InputError(f"Cannot write in {folder.path}: {error.strerror}.") from error
        for path, content in for_all.items():
            with replacing(path) as file:
                file.write(content)
        with replacing(folder.record_file, is_result=False, superseded=earlier) as file:
            file.write(self.record.text().encode())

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

    def _refuse_other_files(self, ours: dict[Path, bytes]) -> None:
        """Raise InputError if the folder holds students' files or keys that are not in `ours`.

        In a folder with no class.json, such a file could be handed out as one of ours.
        """
        folder = self._folder.path
        for pattern in ("students/**/*", "keys/**/*", "class.html", "class.tex", "homework.html"):
            for path in folder.glob(pattern):
                is_ours = path in ours and is_replaceable(path, ours[path])
                if path.is_file() and not is_ours and not is_hidden(path.name):
                    name = path.relative_to(folder)
                    raise InputError(f"{folder} has {name} in it already. Pick a new folder.")
