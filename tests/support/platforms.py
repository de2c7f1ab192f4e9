"""Files as Canvas and Moodle lay them out, and the rules by which they take uploads.

The rules were read from the platforms' source, and share no code with kmtrace.
"""

import csv
import html
import io
import re
from pathlib import Path
from zipfile import ZipFile

TEST_LOGIN = "5e" * 20
CANVAS = (
    "\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,Notes,Homework 5 (88124),Current Score\n"
    ",,,,,,Manual Posting,\n"
    "    Points Possible,,,,,,20.00,(read only)\n"
    '"Lee, Ann",101,0091001,alee,A,"=1+1, ""so""",,80.00\n'
    '"Lee, Ann",102,0091002,alee2,A,,,\n'
    '"Núñez, Bo",103,0091003,bn,B,,,\n'
    f'"Student, Test",999,,{TEST_LOGIN},A and B,,,\n'
)
WORKSHEET = (
    '\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum grade",'
    '"Grade can be changed","Last modified (submission)","Online text","Last modified (grade)"\r\n'
    '"Participant 11","Ann Lee",alee@example.edu,Submitted,,20.00,Yes,-,"<p>a,</p>\n<p>b</p>",-\r\n'
    '"Participant 12","Ann Lee",o\'lee@example.edu,Submitted,,20.00,Yes,-,,-\r\n'
    '"Participant 13","Bo Núñez",bn@example.edu,Submitted,,20.00,Yes,-,,-\r\n'
)
GERMAN_WORKSHEET = (
    'ID,"Vollständiger Name",E-Mail-Adresse,Status,Bewertung,Bestwertung,Änderbar,Abgabe,Zuletzt\n'
    'Teilnehmer/in11,"Ann Lee",alee@example.edu,Abgegeben,,"20,00",Ja,-,-\n'
    'Teilnehmer/in12,"Ann Lee",o\'lee@example.edu,Abgegeben,,"20,00",Ja,-,-\n'
    'Teilnehmer/in13,"Bo Núñez",bn@example.edu,Abgegeben,,"20,00",Ja,-,-\n'
)
_MOODLE_ROWS = (
    "Ann,Lee,CS/1,,,alee@example.edu,-,-,1798000000\n"
    "Ann,Lee,CS/2,,,o'lee@example.edu,-,-,1798000000\n"
    "Bo,Núñez,CS/3,,,bn@example.edu,-,-,1798000000\n"
)
MOODLE = (
    '"First name","Last name","ID number",Institution,Department,"Email address",'
    '"Assignment: Homework 5 (Real)","Course total (Real)","Last downloaded from this course"\n'
) + _MOODLE_ROWS
GERMAN_MOODLE = (
    "Vorname,Nachname,ID-Nummer,Institution,Abteilung,E-Mail-Adresse,"
    '"Aufgabe: Blatt 5 (Punkte)","Kurs gesamt (Punkte)","Zuletzt geladen"\n'
) + _MOODLE_ROWS


def download(files, name="in.zip"):
    with ZipFile(name, "w") as archive:
        for path, content in files.items():
            archive.writestr(path, content)


def as_pasted(text):
    """TinyMCE makes a paragraph of each stretch between blank lines."""
    paragraphs = html.escape(text).strip().replace("= \n", "=&nbsp;\n").split("\n\n")
    return "\n".join("<p>" + paragraph.replace("\n", "<br>") + "</p>" for paragraph in paragraphs)


def canvas_page(body):
    title = "Assignment: Bo Núñez"
    head = f"<!DOCTYPE html>\n<html>\n<head>\n  <title>{title}</title>\n</head>\n"
    return f'{head}<body>\n<h1>{title}</h1>\n<div style="width: 600px;">\n  {body}\n</div>\n</body>'


def moodle_page(body):
    return f'<!DOCTYPE html><html><head><meta charset="UTF-8"></head><body>{body}</body></html>'


def column(path, heading, by, delimiter=","):
    """Return the cells of a CSV's column that are not empty, by the cells of the column `by`."""
    text = io.StringIO(Path(path).read_bytes().decode("utf-8-sig"), newline="")
    rows = csv.DictReader(text, delimiter=delimiter)
    return {row[by]: row[heading] for row in rows if row[by] and row[heading] not in ("", "-")}


def delivered_by_canvas(path, attachments):
    """Return each user's feedback. `attachments` has the user who uploaded each attachment."""
    found = {}
    with ZipFile(path) as archive:
        for name in archive.namelist():
            words = [word for word in Path(name).name.split("_") if word != "LATE"]
            ids = words[1:3] if words[0] == "anon" else [x for x in words if x.isdecimal()][:2]
            if len(ids) == 2 and attachments.get(ids[1]) == ids[0]:
                found[ids[0]] = archive.read(name).decode()
    return found


def delivered_by_moodle(path):
    """Return each participant's feedback."""
    with ZipFile(path) as archive:
        return {
            found[1]: archive.read(name).decode()
            for name in archive.namelist()
            if (found := re.fullmatch(r"[^_/.~][^_/]*_(\d+)_assignsubmission_file_.+", name))
        }
