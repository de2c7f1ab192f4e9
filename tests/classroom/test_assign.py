"""From a recipe and a roster to each student's files."""

import json
import shutil
import subprocess
import tomllib
from collections import Counter
from pathlib import Path

import pytest
from openpyxl import Workbook

from kmtrace import InputError
from kmtrace.classroom.roster import read_roster


def files(folder):
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def parts(id, folder="week"):
    return tomllib.loads(Path(folder, "students", id, f"{id}.toml").read_text("utf-8"))["part"]


def numbered(size):
    return "id\n" + "".join(f"{number:03}\n" for number in range(size))


def test_each_student_gets_a_page_an_exercise_and_a_blank_sheet(assign, cli):
    assign()
    made = files("week")
    own = [name for name in made if "007" in name]
    assert sorted(own) == ["keys/007.answers"] + [
        f"students/007/007.{ending}" for ending in ("answers", "html", "toml")
    ]
    assert b"student = 007\n" in made["students/007/007.answers"]
    for sheet, score, status in (("students/007", 0, 1), ("keys", 14, 0)):
        arguments = "week/students/007/007.toml", f"week/{sheet}/007.answers", "--format", "json"
        result = json.loads(cli("check", *arguments, status=status).stdout)
        assert (result["score"], result["out_of"]) == (score, 14)
    page = made["class.html"].decode()
    assert page.count('class="new-page"') == 4
    assert "=cmd|&lt;b&gt; (010)" in page
    assert page.count("Working of José Núñez (007)") == 2


def test_a_student_added_later_changes_nobody_elses_work(assign):
    assign()
    Path("week/students/007/007.answers").write_text("begun")
    before = files("week")
    later = assign.roster.replace("007", "001,First\n007")
    assert "Made 1 new exercise" in assign(roster=later).stderr
    after = files("week")
    changed = {name for name in before if before[name] != after[name]}
    assert changed == {"class.html", "class.json", "homework.html"}
    assign(assign.recipe, later, "afresh")
    assert [parts(id, "afresh") for id in ("001", "007")] == [parts(id) for id in ("001", "007")]
    assert "Kept, though not on this roster: 007" in assign(roster="id\nnew").stderr


def test_variants_differ_even_where_draws_repeat(assign):
    recipe = 'generate = "gmm"\npoints = 3'
    assign(recipe, numbered(30))
    assign(recipe, numbered(60))
    made = [parts(f"{number:03}")[0] for number in range(60)]
    assert len({str([part["points"], part["responsibilities"]]) for part in made}) == 60
    tables = [part["responsibilities"] for part in made]
    weights = Counter(round(sum(row[0] for row in table), 1) for table in tables)
    assert len(set(map(str, tables))) > 15  # on three points, few give a tidy variance
    assert max(weights.values()) < 25


def test_a_class_gets_the_same_exercises_on_any_number_of_cores(assign, monkeypatch):
    made = []
    for cores in (1, 2):
        monkeypatch.setattr("os.cpu_count", lambda cores=cores: cores)
        shutil.rmtree("week", ignore_errors=True)
        assign('generate = "gmm"\npoints = 3', numbered(20))
        made.append(files("week"))
    assert made[0] == made[1]


def test_another_title_or_seed_gives_other_variants_and_other_marks_do_not(assign):
    recipes = [
        f'generate = "hierarchy"\n{key}' for key in ("", "marks = 3", "seed = 1", 'title = "B"')
    ]
    for number, recipe in enumerate(recipes):
        assign(recipe, "id\n1", f"w{number}")
    tables = [str(parts("1", f"w{number}")[0]["distances"]) for number in range(4)]
    assert [tables.index(table) for table in tables] == [0, 0, 2, 3]


def test_a_fixed_part_takes_its_keys_and_its_file_along(assign, cli):
    Path("data").mkdir()
    Path("data/towns.csv").write_text("name,x\nA,0\nB,1\nC,5\n")
    top = 'kind = "hierarchy"\npoints = "data/towns.csv"\nlinkage = "complete"\nmarks = 5\n'
    assign(top + '[[part]]\ncut = 2\n[[part]]\ngenerate = "hierarchy"', "id\n1")
    shutil.rmtree("data")
    assert [(part["linkage"], part["marks"]) for part in parts("1")] == [
        ("complete", 5),
        ("single", 5),
    ]
    assert cli("check", "week", "week/keys/1.answers").stdout.startswith("1: 10 of 10")


def test_the_parts_of_a_warm_up_share_its_marks(assign, cli):
    assign('generate = "math"\nmarks = 10', "id\n1")
    assert cli("check", "week", "week/keys/1.answers").stdout.startswith("1: 10 of 10")


@pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs TeX"
)
def test_on_paper_each_student_starts_a_page_and_no_question_is_split(assign):
    recipe = '[[part]]\ngenerate = "kmeans"\npoints = 12\n' + '[[part]]\ngenerate = "gmm"\n' * 2
    assign(recipe, "id,name\n1,A_&%\n2,B", "week", "--format", "latex")
    subprocess.run(["pdflatex", "-interaction=batchmode", "week/class.tex"], check=True)
    pages = subprocess.check_output(["pdftotext", "class.pdf", "-"], text=True).split("\f")[:-1]
    assert all(page.count("Question") == page.count("Rules:") for page in pages)
    assert all("Working of" in page for page in pages)
    assert pages[len(pages) // 2].startswith("B (2)")


@pytest.mark.parametrize(
    ("recipe", "cause"),
    [
        ('generate = "dbscam"', "it must be"),
        ('generate = "kmeans"\npoints = 99', "takes 3 to 15"),
        ('generate = "kmeans"\norphans = true', "Did you mean 'orphan'"),
        ('metric = "manhattan"\n[[part]]\ngenerate = "kmeans"', "'metric': no part takes it"),
        ('generate = "gmm"\nasks = ["clusters"]', "no step of this kind"),
        ('generate = "math"\nmarks = "many"', "it must be a number"),
        ('kind = "kmeans"\npoints = "nowhere.csv"\nk = 2', "There is no file"),
    ],
)
def test_a_faulty_recipe_writes_nothing(assign, recipe, cause):
    assert cause in assign(recipe, status=2).stderr
    assert not Path("week").exists()


def test_a_folder_is_not_filled_from_two_recipes(assign, cli):
    assign()
    before = files("week")
    assert "another recipe" in assign('generate = "gmm"', status=2).stderr
    assert files("week") == before
    assert "kmtrace assign" in cli("solve", "quiz.toml", status=2).stderr


@pytest.mark.parametrize(
    "text",
    [
        "id,name\n007,José Ng\n1e3,Bo",
        "Name;ID\r\nJosé Ng;007\r\nBo;1e3\r\n;\r\n".encode("cp1252"),
        "Week 5\n\nStudent ID\tFirst name\tSurname\n007\tJosé\tNg\n1e3\tBo\t".encode("utf-16"),
        "Student,ID,Lab\n,,Manual Posting\n    Points Possible,,10\nJosé Ng,007,3\nBo,1e3,",
        "First name,Last name,ID number,Email address\nJosé,Ng,,007\nBo,,55,1e3",
    ],
)
def test_a_roster_as_it_is_saved(write, text):
    assert read_roster(write(text))[0] == {"007": "José Ng", "1e3": "Bo"}


def test_a_roster_in_a_workbook(tmp_path):
    book = Workbook()
    for row in (("id", "name"), ("007", "A"), (20261234, "B")):
        book.active.append(row)
    book.save(path := tmp_path / "roster.xlsx")
    assert read_roster(str(path))[0] == {"007": "A", "20261234": "B"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("007,Ann\n008,Bo", "no column headed id"),
        ("id,name\nab,Ann\nAB,Bo", "line 3: the id 'AB' is also on line 2"),
        ("id,name\n1,Ann\n,Bo", "line 3: 'Bo' has no id"),
        ("name,id\nLee, Ann,1", "Quote a name"),
        ("id\n../1", "cannot name a file"),
        ("id\ncon", "cannot name a file"),
        ("id,name\n", "not 0"),
    ],
)
def test_a_faulty_roster(write, text, cause):
    with pytest.raises(InputError, match=cause):
        read_roster(write(text))
