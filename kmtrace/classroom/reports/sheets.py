"""A class's marked sheets as a CSV, as a summary and as JSON, and each student's feedback."""

from collections.abc import Iterator
from statistics import median

from kmtrace.classroom.reports.marks_file import csv_text
from kmtrace.classroom.reports.statistics import Trouble, trouble_json, trouble_sections
from kmtrace.classroom.roster import in_words
from kmtrace.classroom.sheets import ClassMarks, Student
from kmtrace.coursework.exercise import in_figures
from kmtrace.coursework.sheets.report import Report, as_number
from kmtrace.engine.trace import Json
from kmtrace.explain.document import Paragraph, Section, Table, cells
from kmtrace.framework.status import Status
from kmtrace.words import count


def marks_csv(marks: ClassMarks) -> str:
    """A student who has no mark has an empty score, and never a 0."""
    out_of, students = in_figures(marks.out_of()), marks.students.values()
    parts = max((len(s.report.scores) for s in students if s.report), default=0)
    numbers = [f"part {number}" for number in range(1, parts + 1) if parts > 1]
    rows = [["id", "name", "score", "out_of", "status", *numbers, "mistakes", "notes", "file"]]
    for student in students:
        report = student.report
        scores = [in_figures(s.marks) for s in report.scores] if report else [""] * parts
        for index in report.undecided_parts if report else ():
            scores[index] = ""
        rows.append(
            [
                *(student.id, student.name, _score(student), out_of, student.status),
                *scores[: len(numbers)],
                "; ".join(_trouble(report).mistakes) if report else "",
                " ".join(student.notes),
                "; ".join(student.reports),
            ]
        )
    return csv_text(rows)


def student_feedback(student: Student) -> Iterator[Section]:
    """The notes are for the teacher: they may name other students."""
    if student.report:
        yield from student.report.document()
    else:
        title = f"{in_words(student.id, student.name)}: no mark yet"
        why = [file.why for file in student.refused] or ["No sheet of yours was found."]
        why = ["There are several sheets, and they differ."] if student.status == "doubled" else why
        yield Section(title, " ".join([*why, "Ask your teacher."]))


def summary(marks: ClassMarks) -> Iterator[Section]:
    students = marks.students.values()
    scores = sorted(student.score for student in students if student.score is not None)
    text = f"{len(scores)} of {count(len(students), 'student')} were marked"
    if scores:
        low, middle, high = map(in_figures, (scores[0], median(scores), scores[-1]))
        text += f", out of {in_figures(marks.out_of())}: least {low}, median {middle}, most {high}"
    rows = [cells(s.id, s.name, _score(s), s.status) for s in students]
    yield Section("Marks", f"{text}.", [Table("", cells("id", "name", "score", "status"), rows)])
    yield from trouble_sections(_class_troubles(marks), "step")
    if open_matters := _open_matters(marks):
        yield Section(
            "For a person to look at",
            "Mend a file and run this again, or enter the mark yourself.",
            [Paragraph(f"{m['id'] or 'A file'} · {m['kind']}: {m['note']}") for m in open_matters],
        )


def class_json(marks: ClassMarks) -> Json:
    out_of = as_number(marks.out_of())
    return {
        "correct": is_all_right(marks),
        "out_of": out_of,
        "students": [_student_json(student, out_of) for student in marks.students.values()],
        **trouble_json(_class_troubles(marks)),
        "to_look_at": _open_matters(marks),
    }


def _student_json(student: Student, out_of: float) -> Json:
    found: Json = {"id": student.id, "name": student.name, "status": student.status}
    found |= {"score": None, "out_of": out_of}
    return found | (student.report.to_dict() if student.report else {})


def is_all_right(marks: ClassMarks) -> bool:
    return not _open_matters(marks) and all(r.status is Status.RIGHT for r in _reports(marks))


def _score(student: Student) -> str:
    return "" if student.score is None else in_figures(student.score)


def _reports(marks: ClassMarks) -> list[Report]:
    return [report for student in marks.students.values() if (report := student.report)]


def _open_matters(marks: ClassMarks) -> list[Json]:
    students = marks.students
    found = [(s.id, s.status, " ".join(s.notes)) for s in students.values() if s.notes]
    found += [
        (file.owner if file.owner in students else "", file.kind, file.why)
        for file in marks.refused
        if file.owner not in students or students[file.owner].report  # or it is in their notes
    ]
    return [{"id": id or None, "kind": kind, "note": note} for id, kind, note in found]


def _class_troubles(marks: ClassMarks) -> list[Trouble]:
    """Return what went wrong on each sheet that feeds the class's statistics.

    A sheet that is flagged as a classmate's is left out. It may have been marked against another
    variant than the one that it answers, and would then show mistakes that nobody made.
    """
    return [
        _trouble(report)
        for student in marks.students.values()
        if (report := student.report) and not student.is_sheet_flagged
    ]


def _trouble(report: Report) -> Trouble:
    trouble = Trouble()
    for number, scored in enumerate(report.scores, 1):
        part = f"part {number}, " if len(report.scores) > 1 else ""
        for line in scored.lines:
            trouble.note_mistake(line.mark.explanations)
            if line.mark.status is Status.WRONG:
                trouble.failed.append(part + line.question.key)
            elif line.mark.status is Status.BLANK:
                trouble.left_out.append(part + line.question.key)
    return trouble
