"""homework.html in a real browser: filled in through its controls, downloaded and marked."""

import json
import re
from pathlib import Path

import pytest
from browsing import PHONE
from paths import STORED

from kmtrace.coursework import load_exercise
from kmtrace.coursework.sheets.asked import questions
from kmtrace.coursework.sheets.keys import named_keys
from kmtrace.coursework.sheets.report import Report
from kmtrace.coursework.sheets.sheet import open_sheet
from kmtrace.framework.questions import controls
from kmtrace.framework.questions.quoting import QUOTED, in_quotes

ROSTER = "id,name,email\ns007,José Núñez,jose@example.org\ns008,Ada Lovelace,ada@example.org\n"
# The clusters are {A, B, C} {D, E, F}, and then twice {A, B} {C, D, E, F}.
MEANS = """kind = "kmeans"
points = "A(0,2) B(2,7) C(7,0) D(9,3) E(9,4) F(9,5)"
centroids = [[5, 1], [9, 5]]"""
HOSTILE = ["</script>", "<img src=x onerror=alert(1)>", 'a "b" for c', "{i}, # $&", "c1", "7"]
PLANE = "points = [[0, 2], [2, 7], [7, 0], [9, 3], [9, 4], [8, 6]]\n"
PARTS = {
    "kmeans": 'generate = "kmeans"\norphan = true',
    "hierarchy": 'generate = "hierarchy"\nlinkage = "average"\nk = 2',
    "gmm": 'generate = "gmm"\niterations = 2',
    "coins": 'generate = "coins"',
    "dbscan": 'generate = "dbscan"',
    "pam": 'generate = "pam"',
    "score": 'generate = "score"',
    "math": 'generate = "math"',
    "elbow": 'kind = "elbow"\npoints = [0, 1, 2, 50, 51, 52]\nk = 4',
    "farthest first": f'kind = "kmeans"\n{PLANE}k = 3\ninit = "farthest"',
    "two repairs": 'kind = "kmeans"\npoints = [5, 10, 12, 16, 23]\ncentroids = [99, 90, 6]',
    "some steps": f'{MEANS}\nasks = ["iteration 1 centroids", "final clusters", "iterations"]',
    "one iteration with repairs": 'kind = "kmeans"\npoints = [5, 10, 12, 16, 23]\n'
    'centroids = [99, 90, 6]\nasks = ["iteration 1 clusters", "iteration 1 repairs"]',
    "build": f'kind = "pam"\n{PLANE}k = 2\nasks = ["picks", "final medoids"]',
    "covariances": f'kind = "gmm"\n{PLANE}means = [[1, 4], [8, 3]]\nmax_iter = 1',
    "cut at a height": 'kind = "hierarchy"\npoints = [0, 1, 4, 10, 30]\ncut_height = 3',
    "branches and cuts": 'kind = "hierarchy"\npoints = [0, 1, 4, 10]\nlinkage = "upgma"\n'
    'cut = [2, 3]\nasks = ["merges", "heights", "branch lengths", "cut"]',
    "more measures": f'kind = "score"\n{PLANE}labels = [0, 0, 1, 2, 2, 2]\n'
    'classes = ["x", "y", "y", "x", "x", "y"]\n'
    'asks = ["precision", "recall", "f measure", "cohesion", "separation"]',
    "decimals": 'kind = "kmeans"\npoints = [0.1, 0.2, 0.4, 5.5]\ncentroids = [0, 5]',
    "all noise": 'kind = "dbscan"\npoints = [0, 5, 10]\neps = 1\nmin_points = 2',
    **{
        f"hostile names in {kind}": f'kind = "{kind}"\n{PLANE}names = {json.dumps(HOSTILE)}\n{more}'
        for kind, more in [
            ("kmeans", "centroids = [[5, 1], [9, 5], [99, 99]]"),
            ("hierarchy", 'metric = "manhattan"\ncut = 2'),
            ("dbscan", "eps = 3\nmin_points = 3"),
            ("pam", "k = 2"),
        ]
    },
}


@pytest.fixture
def homework(cli, tmp_path, monkeypatch):
    """`homework(recipe)` runs `assign`, and returns the path of its page."""
    monkeypatch.chdir(tmp_path)

    def assign(recipe, roster=ROSTER, folder="week"):
        Path("quiz.toml").write_text(recipe, "utf-8")
        Path("roster.csv").write_text(roster, "utf-8")
        cli("assign", "quiz.toml", "--roster", "roster.csv", "-o", folder)
        return tmp_path / folder / "homework.html"

    return assign


def sign_in(page, id="s007"):
    page.fill("#id", id)
    page.keyboard.press("Enter")
    page.wait_for_selector("#work:visible, #sign-in-problem:not(:empty)")
    return page


def field(page, key, part=1):
    return page.locator(f'#part-{part} fieldset[name="{key}"]')


def press(page, name):
    page.get_by_role("button", name=name).last.click()


def downloaded(page):
    with page.expect_download() as download:
        press(page, "Download my answers")
    download.value.save_as(download.value.suggested_filename)
    return Path(download.value.suggested_filename)


def groups_in(answer, part):
    """The rows in each pair of braces of a key's answer, or else in all of it."""
    rows = {spelt: row for row, x in enumerate(part.names) for spelt in (x, in_quotes(x))}
    lists = re.findall(rf"\{{((?:{QUOTED}|[^}}])*)\}}", answer) or [answer]
    return [[rows[x] for x in re.findall(rf"{QUOTED}|[^\s,]+", xs) if x in rows] for xs in lists]


def choose_groups(view, groups, size, has_noise):
    for row in range(size):
        group = next((j for j, rows in enumerate(groups) if row in rows), -1)
        view.locator("[role=radiogroup]").nth(row).locator("input").nth(group + has_noise).check()


def answer(view, question, part):
    """Give the key's answer to one question, by the controls alone."""
    text, lists, boxes = question.answer, view.locator("select"), view.locator("input")
    match question.line.control:
        case controls.Clusters() | controls.Groups() as control:
            has_noise = getattr(control, "has_noise", False)
            choose_groups(view, groups_in(text, part), len(part.names), has_noise)
        case controls.SomePoints():
            for row in groups_in(text, part)[0] or [len(part.names)]:
                boxes.nth(row).check()
        case controls.Merge():
            for i, rows in enumerate(groups_in(text, part)):
                lists.nth(i).select_option(label=f"{{{', '.join(part.names[x] for x in rows)}}}")
        case controls.Repair():
            lists.first.select_option(label=text.split()[0])
            lists.last.select_option(index=1 + groups_in(text.split(" to ", 1)[1], part)[0][0])
        case controls.Swap() | controls.OnePoint() if text != "none":
            for i, row in enumerate(groups_in(re.sub(QUOTED, r" \g<0> ", text), part)[0]):
                lists.nth(i).select_option(index=1 + row)
        case control:
            fill_boxes(boxes, text, control)


def fill_boxes(boxes, text, control):
    if isinstance(control, controls.Swap):
        boxes.check()  # no swap
    elif isinstance(control, controls.Expression):
        boxes.fill(text)
    else:
        text = re.sub(rf"(\{{(?:{QUOTED}|[^}}])*\}}|{QUOTED}|\w+): ", "", text)
        for i, number in enumerate(text.strip("()").split(", ")):
            boxes.nth(i).fill(number)


def fill_in(page, exercise):
    for number, part in enumerate(exercise.parts, 1):
        for question in questions(part):
            view = field(page, named_keys(part).get(question.key, question.key), number)
            if question.line.name == "stop":
                press(page, "The run ends here" if question.answer == "yes" else "Add an iteration")
                continue
            if not view.count():
                press(page, "add a repair" if "repair" in question.key else "Add an iteration")
            answer(view, question, part)


@pytest.mark.parametrize("name", PARTS)
def test_the_form_filled_in_rightly_earns_full_marks(homework, browse, name):
    page = sign_in(browse(homework(PARTS[name]), PHONE))
    exercise = load_exercise("week/students/s007/s007.toml")
    fill_in(page, exercise)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE[0]
    sheet = downloaded(page).read_text("utf-8")
    report = Report(exercise, open_sheet(sheet.encode(), "sheet"), "s007")
    assert report.score == report.out_of > 0, sheet
    assert report.notes() == []

    page.reload()
    page.wait_for_selector("#work:visible")
    assert page.input_value("#sheet") == sheet
    assert "You wrote" not in page.inner_text("#parts")  # every answer is back in its controls


def test_a_reload_keeps_the_answers_though_the_browser_has_lost_its_storage(homework, browse):
    page = sign_in(browse(homework(MEANS)))
    fill_in(page, load_exercise("week/students/s007/s007.toml"))
    sheet = page.input_value("#sheet")
    page.evaluate("localStorage.clear()")
    page.reload()
    page.wait_for_selector("#work:visible")
    assert "iteration 3 stop = yes" in sheet and page.input_value("#sheet") == sheet


def test_a_repair_that_may_not_be_needed_is_not_counted_as_an_answer(homework, browse):
    asks = 'asks = ["iteration 1 clusters", "iteration 1 repairs", "iteration 1 centroids"]'
    page = sign_in(browse(homework(f"{MEANS}\n{asks}")))
    assert "0 of the 3 answers" in page.inner_text("main")


def test_removing_a_repair_leaves_no_hidden_answer_on_the_sheet(homework, browse):
    page = sign_in(browse(homework(MEANS)))
    press(page, "add a repair")
    press(page, "add a repair")
    field(page, "iteration 1 repair 2").locator("select").first.select_option("c0")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Remove this repair").first.click()
    assert page.locator(".repair").count() == 1
    assert "repair" not in page.input_value("#sheet")


def test_the_page_holds_no_name_id_or_answer(homework):
    text = homework(MEANS).read_text("utf-8")
    for secret in ("s007", "José", "Jos\\u00e9", "Lovelace", "example.org", "31.5", "8.5, 3"):
        assert secret not in re.sub(r"(?s)<svg.*?</svg>|\\u003csvg.*?/svg>", "", text), secret


def test_the_form_is_the_same_however_the_run_goes(homework):
    def form(start):
        text = homework(MEANS.replace("[9, 5]]", start), folder=start[1:3]).read_text("utf-8")
        data = json.loads(re.search('id="class">(.*?)</script>', text)[1])
        return [piece for piece in data["shared"] if "blocks" in piece]

    assert form("[9, 5]]") == form("[99, 99]]") == form("[1, 5]]")


def test_a_mistyped_id_gets_a_message_and_another_id_of_the_student_works(homework, browse, cli):
    page = sign_in(browse(homework(MEANS)), "s07")
    assert "Nobody in this class has the id “s07”" in page.inner_text("#sign-in-problem")
    page.fill("#id", " ADA@example.org ")
    page.keyboard.press("Enter")
    page.wait_for_selector("#work:visible")
    assert "(A. L.)" in page.inner_text("#owner")
    field(page, "iteration 1 distortion").locator("input").fill("108/2")
    assert cli("check", "week", downloaded(page), status=1).stdout.startswith(
        "Ada Lovelace (s008): 1 of 15"
    )


def test_work_is_kept_apart_for_each_student_and_assignment(homework, browse):
    first, second = homework(MEANS), homework(f'title = "Next week"\n{MEANS}', folder="next")
    page = sign_in(browse(first))
    box = field(page, "iteration 1 distortion").locator("input")
    box.fill("54")
    press(page, "Not you?")
    assert sign_in(page, "s008") and box.input_value() == ""
    press(page, "Not you?")
    assert sign_in(page, "jose@example.org") and box.input_value() == "54"
    path = first.with_name("homework.html")
    path.write_bytes(second.read_bytes())
    page.reload()
    assert sign_in(page) and box.input_value() == ""


def test_a_point_is_moved_by_tapping_it(homework, browse):
    page = sign_in(browse(homework(MEANS), PHONE, has_touch=True))
    dots = field(page, "iteration 1 clusters").locator(".point circle")
    for row in (0, 1, 2, 3, 3, 4, 4, 5, 5):
        dots.nth(row).tap(force=True)
    assert "iteration 1 clusters = c0: {A, B, C}; c1: {D, E, F}\n" in page.input_value("#sheet")


def test_the_keyboard_alone_will_do(homework, browse):
    page = sign_in(browse(homework(MEANS)))
    while not page.evaluate("document.activeElement.type == 'radio'"):
        page.keyboard.press("Tab")  # a question that scrolls takes a turn too
    for key in ["Space"] + ["Tab", "Space"] * 2 + ["Tab", "ArrowRight"] * 3 + ["Tab"]:
        page.keyboard.press(key)
    for number in ("3", "3", "9", "4", "54"):
        page.keyboard.press("Tab")
        page.keyboard.type(number)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")  # on "Add an iteration"
    page.keyboard.press("Space")  # the focus has moved to the new iteration
    assert page.input_value("#sheet").endswith(
        "iteration 1 clusters = c0: {A, B, C}; c1: {D, E, F}\n"
        "iteration 1 centroid c0 = (3; 3)\niteration 1 centroid c1 = (9; 4)\n"
        "iteration 1 distortion = 54\niteration 1 stop = no\n"
        "iteration 2 clusters = c0: {A}; c1: {}\n"
    )


def test_every_control_has_a_name_for_a_screen_reader(homework, browse):
    recipe = "".join(
        f"[[part]]\n{PARTS[x]}\n" for x in ("kmeans", "hierarchy", "dbscan", "pam", "math")
    )
    tree = sign_in(browse(homework(recipe))).locator("main").aria_snapshot()
    roles = re.findall(r"(?m)^ *- '?(textbox|radio|checkbox|combobox|button|group)\b(.*)", tree)
    assert len(roles) > 100
    assert [role for role, name in roles if not name.startswith(' "')] in (
        [],
        ["group"],
    )  # <details>


def test_an_unfinished_answer_is_pointed_out_and_is_never_wrong(homework, browse, cli):
    page = sign_in(browse(homework(MEANS)))
    field(page, "iteration 1 centroid c0").locator("input").first.fill("3")
    field(page, "iteration 1 distortion").locator("input").fill("54")
    assert "not finished" in field(page, "iteration 1 centroid c0").inner_text()
    assert "iteration 1 centroid c0 is not finished" in page.inner_text("#loose-ends")
    assert "provisional" in cli("check", "week", downloaded(page), status=2).stdout
    assert "Look at the list above" in page.inner_text("#status")
    page.locator("#loose-ends a").first.click()
    page.keyboard.type("(")
    assert "(" in field(page, "iteration 1 centroid c0").locator("input").first.input_value()
    field(page, "iteration 1 centroid c0").locator("input").last.fill("3")
    assert "iteration 1 centroid c0 is not finished" in page.inner_text("#loose-ends")


def test_a_merge_that_an_earlier_one_has_overtaken_is_pointed_out(homework, browse):
    page = sign_in(browse(homework('kind = "hierarchy"\npoints = "A(0) B(1) C(4) D(10)"')))
    for key, side, label in [
        ("merge 1", 0, "{A}"),
        ("merge 1", 1, "{B}"),
        ("merge 2", 0, "{A, B}"),
        ("merge 2", 1, "{C}"),
    ]:
        field(page, key).locator("select").nth(side).select_option(label=label)
    assert not page.inner_text("#loose-ends")
    field(page, "merge 1").locator("select").last.select_option(label="{D}")
    assert "merge 2 may not fit your earlier merges" in page.inner_text("#loose-ends")


def test_a_sheet_is_loaded_again_and_nothing_typed_into_it_is_lost(homework, browse):
    path = homework(MEANS)
    page = sign_in(browse(path))
    field(page, "iteration 1 centroid c0").locator("input").first.fill("7/3")
    sheet = downloaded(page)
    sheet.write_text(sheet.read_text() + "iteration 1 distortion = c0: 52\nc1: 2\ntotal 54\n")

    page = sign_in(browse(path))  # another browser
    for file, said in [
        ("week/keys/s008.answers", "another student's"),
        (STORED / "v2" / "marks.answers", "not a sheet of this assignment"),
        (sheet, "Loaded"),
    ]:
        page.set_input_files("#file", file)
        page.wait_for_selector(f'#status:has-text("{said}")')
    assert field(page, "iteration 1 centroid c0").locator("input").first.input_value() == "7/3"
    assert "You wrote: c0: 52" in field(page, "iteration 1 distortion").inner_text()
    assert page.input_value("#sheet") == sheet.read_text()


def test_copy_gives_the_text_of_the_download(homework, browse):
    page = sign_in(browse(homework(MEANS), permissions=["clipboard-read", "clipboard-write"]))
    field(page, "iteration 1 distortion").locator("input").fill("54")
    press(page, "Copy")
    page.wait_for_selector("#status:not(:empty)")
    assert page.evaluate("navigator.clipboard.readText()") == downloaded(page).read_text()


def test_a_table_too_large_to_show_can_be_downloaded(homework, browse):
    points = [[i, i * i % 17 - 8] for i in range(40)]
    page = sign_in(browse(homework(f'kind = "kmeans"\npoints = {points}\nk = 2\ninit = "first"')))
    with page.expect_download() as download:
        press(page, "Download points.csv")
    lines = Path(download.value.path()).read_text().splitlines()
    assert [list(map(int, line.split(","))) for line in lines] == points


def test_a_student_who_is_added_later_is_on_the_page(homework, browse):
    homework(MEANS)
    page = sign_in(browse(homework(MEANS, ROSTER + "s009,Late Comer,late@example.org\n")), "s009")
    assert "(L. C.)" in page.inner_text("#owner")
    assert not list(Path("week").glob("homework-earlier*"))


def test_a_student_who_typed_a_classmates_id_is_told_and_so_is_the_teacher(homework, cli):
    homework(PARTS["hierarchy"])
    Path("in/s007").mkdir(parents=True)
    Path("in/s007/mine.answers").write_text(Path("week/keys/s008.answers").read_text())
    cli("check", "week", "--each", "in", "--csv", "marks.csv", "--feedback", "back", status=1)
    assert re.search(r"On s008's questions it earns (\d+) of \1\.", Path("marks.csv").read_text())
    assert "This mark is provisional" in next(Path("back").glob("s007*")).read_text()
