"""A class's marked sheets as a CSV, as a summary and as JSON, and each student's feedback."""

from collections.abc import Iterator
from statistics import median

from kmtrace.classroom.marks import Mark
from kmtrace.classroom.reports.marks_file import csv_text
from kmtrace.classroom.reports.statistics import Difficulties, statistics_json, statistics_sections
from kmtrace.classroom.roster import in_words
from kmtrace.classroom.sheets import ClassMarks, Student
from kmtrace.coursework.exercise import format_marks
from kmtrace.coursework.sheets.report import Report, as_number
from kmtrace.engine.trace import Json
from kmtrace.explain.document import Paragraph, Section, Table, cells
from kmtrace.framework.status import Status
from kmtrace.words import count


def marks_csv(marks: ClassMarks) -> str:
    """Return the CSV of a class's marks, with a row for each student.

    A student who has no mark has an empty score, and never a 0. Answers in words come last, for
    a person to mark.
    """
    out_of = format_marks(marks.out_of())
    students = marks.students.values()
    parts = max((len(s.report.scores) for s in students if s.report), default=0)
    prose = sorted({index for report in _reports(marks) for index in report.prose})
    numbers = [f"part {number}" for number in range(1, parts + 1) if parts > 1 or prose]
    rows = [["id", "name", "score", "out_of", "status", *numbers, "mistakes", "notes", "file"]]
    rows[0] += [f"answer to part {index + 1}" for index in prose]
    for student in students:
        report = student.report
        scores = [format_marks(s.marks) for s in report.scores] if report else [""] * parts
        for index in report.undecided_parts if report else ():
            scores[index] = ""
        rows.append(
            [
                *(student.id, student.name, _score(student), out_of, student.status),
                *scores[: len(numbers)],
                "; ".join(_difficulties(report).mistakes) if report else "",
                " ".join(student.notes),
                "; ".join(student.reports),
                *(" ".join(report.prose[index].split()) if report else "" for index in prose),
            ]
        )
    return csv_text(rows)


def mark_of(student: Student) -> Mark:
    """Return a student's mark for the gradebook. Any status but 'marked' leaves it in doubt."""
    report, status = student.report, student.status
    if report and status == "marked" and report.out_of:
        return Mark(student.id, student.name, student.sender, report.score / report.out_of)
    doubt = " ".join([f"The status is {status}.", *student.notes])
    return Mark(student.id, student.name, student.sender, None, doubt, status == "missing")


def student_feedback(student: Student) -> Iterator[Section]:
    """Yield one student's feedback: their marked sheet, or why they have no mark yet.

    `student.notes` are left out. They are for the teacher, and may name other students.
    """
    if student.report:
        if student.is_sheet_flagged:
            yield Section(
                "This mark is provisional",
                "The id on this sheet is not that of the student who handed it in. If you typed "
                "another id by mistake, you may have answered other questions than those that we "
                "marked. Tell your teacher.",
            )
        yield from student.report.document()
    else:
        title = f"{in_words(student.id, student.name)}: no mark yet"
        why = [file.why for file in student.refused] or ["No sheet of yours was found."]
        if student.status == "doubled":
            why = ["There are several sheets, and they differ."]
        yield Section(title, " ".join([*why, "Ask your teacher."]))


def summary(marks: ClassMarks) -> Iterator[Section]:
    """Yield the teacher's summary of a class: the marks, the statistics and what to look at."""
    students = marks.students.values()
    scores = sorted(student.score for student in students if student.score is not None)
    text = f"{len(scores)} of {count(len(students), 'student')} were marked"
    if scores:
        low, middle, high = map(format_marks, (scores[0], median(scores), scores[-1]))
        text += (
            f", out of {format_marks(marks.out_of())}: least {low}, median {middle}, most {high}"
        )
    rows = [cells(s.id, s.name, _score(s), s.status) for s in students]
    yield Section("Marks", f"{text}.", [Table("", cells("id", "name", "score", "status"), rows)])
    yield from statistics_sections(_class_difficulties(marks), "step")
    if to_look_at := _to_look_at(marks):
        advice = "Mend a file and run this again, or enter the mark yourself."
        if any(report.waiting for report in _reports(marks)):
            advice += (
                " Type the marks for prose questions into the file of --csv, and then run this "
                "again with --prose-marks and that file."
            )
        yield Section(
            "For a person to look at",
            advice,
            [Paragraph(f"{m['id'] or 'A file'} · {m['kind']}: {m['note']}") for m in to_look_at],
        )


def class_json(marks: ClassMarks) -> Json:
    """Return a class's marks, its statistics and what a person must look at, as JSON."""
    out_of = as_number(marks.out_of())
    return {
        "correct": is_all_right(marks),
        "out_of": out_of,
        "students": [_student_json(student, out_of) for student in marks.students.values()],
        **statistics_json(_class_difficulties(marks)),
        "to_look_at": _to_look_at(marks),
    }


def _student_json(student: Student, out_of: float) -> Json:
    """Return a student's id, name and status as JSON, with their marked sheet if they have one."""
    found: Json = {"id": student.id, "name": student.name, "status": student.status}
    found |= {"score": None, "out_of": out_of}
    return found | (student.report.to_dict() if student.report else {})


def is_all_right(marks: ClassMarks) -> bool:
    """Return whether every student's sheet is right, with nothing left for a person."""
    return not _to_look_at(marks) and all(r.status is Status.RIGHT for r in _reports(marks))


def _score(student: Student) -> str:
    """Return a student's mark as text, or '' if they have none."""
    return "" if student.score is None else format_marks(student.score)


def _reports(marks: ClassMarks) -> list[Report]:
    """Return the marked sheet that counts, for each student who has one."""
    return [report for student in marks.students.values() if (report := student.report)]


def _to_look_at(marks: ClassMarks) -> list[Json]:
    """Return a JSON record for each student or refused file that a person must look at."""
    students = marks.students
    found = [(s.id, s.status, " ".join(s.notes)) for s in students.values() if s.notes]
    found += [
        (file.owner if file.owner in students else "", file.kind, file.why)
        for file in marks.refused
        if file.owner not in students or students[file.owner].report  # or it is in their notes
    ]
    return [{"id": id or None, "kind": kind, "note": note} for id, kind, note in found]


def _class_difficulties(marks: ClassMarks) -> list[Difficulties]:
    """Return what went wrong on each sheet that feeds the class's statistics.

    A sheet that is flagged as a classmate's is left out. It may have been marked against another
    variant than the one that it answers, and would then show mistakes that nobody made.
    """
    return [
        _difficulties(report)
        for student in marks.students.values()
        if (report := student.report) and not student.is_sheet_flagged
    ]


def _difficulties(report: Report) -> Difficulties:
    """Return the known mistakes on a marked sheet, and its wrong and blank steps."""
    difficulties = Difficulties()
    for number, scored in enumerate(report.scores, 1):
        part = f"part {number}, " if len(report.scores) > 1 else ""
        for explanations in sorted((line.mark.explanations for line in scored.lines), key=len):
            difficulties.note_mistake(explanations)
        for line in scored.lines:
            if line.mark.status is Status.WRONG:
                difficulties.failed.append(part + line.question.key)
            elif line.mark.status is Status.BLANK:
                difficulties.left_out.append(part + line.question.key)
    return difficulties
