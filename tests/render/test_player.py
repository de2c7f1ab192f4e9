"""A worked solution as an HTML replay, in a real browser."""

import re
import shutil
import subprocess
from functools import cache
from xml.etree import ElementTree

import pytest
from browsing import PHONE

import kmtrace
from kmtrace.explain.document import Groups, Paragraph, Section
from kmtrace.explain.scenes import MOST_FRAMES, replay_moments
from kmtrace.methods.registry import story_of
from kmtrace.render.figure import FrameDrawer
from kmtrace.render.page.beside import split_beside_picture

FOUR = "A(1,1) B(2,1) C(4,3) D(5,4)"
KMEANS = "kmeans", FOUR, "--start", "A,B"
TITLES = [
    "Step 0 · start",
    *("Step 1 · iteration 1: assign", "Step 2 · iteration 1: update"),
    *("Step 3 · iteration 2: assign", "Step 4 · iteration 2: update"),
    *("Step 5 · iteration 3: assign", "Step 6 · iteration 3: update"),
    "Result",
]
SOLUTIONS = [
    KMEANS,
    ("hierarchy", FOUR, "--linkage", "ward"),
    ("gmm", FOUR, "--means", "1,2;4,3", "--variances", "2,3", "--max-iter", "1"),
    ("solve", "hw4-em"),
    ("solve", "two-coins"),
    ("dbscan", FOUR, "--eps", "1.5", "--min-points", "2"),
    ("pam", FOUR, "-k", "2"),
    ("score", FOUR, "--labels", "0,0,1,1"),
    ("elbow", FOUR, "--steps", "all"),
    ("math", "derivative", "ln(4 + sin^2 x) + e^(3x) cos x"),
]
HOSTILE = ["</script>", "<img src=x onerror=alert(1)>", "\"'><b>", "<!--"]


@pytest.fixture(scope="module")
def written(cli, tmp_path_factory):
    """Runs a command once, and returns the path of its HTML page."""

    @cache
    def write(*arguments):
        path = tmp_path_factory.mktemp("player") / "page.html"
        cli(*arguments, "-o", path)
        return path

    return write


def seen(page):
    """Return the headings of the slides that show."""
    return page.locator(".slide > :is(h2, h3):visible").all_inner_texts()


def test_the_keys_move_through_the_steps_and_stop_at_the_ends(browse, written):
    page = browse(written(*KMEANS))
    moves = [("ArrowLeft", 0), ("ArrowRight", 1), ("ArrowRight", 2), ("ArrowLeft", 1), ("End", 7)]
    moves += [("ArrowRight", 7), ("PageUp", 6), ("Home", 0), ("PageDown", 1)]
    for key, index in [*moves, ("Control+ArrowRight", 1)]:
        page.keyboard.press(key)
        assert seen(page) == [TITLES[index]], key
    page.reload()
    assert seen(page) == [TITLES[1]]


def test_a_remote_scrolls_through_a_long_step_before_it_leaves_it(browse, written):
    page = browse(written("solve", "hw4-em"))
    page.get_by_label("Go to a step").select_option(index=2)
    page.get_by_label("Timeline").focus()
    page.keyboard.press("PageDown")
    assert seen(page) == ["Step 1 · iteration 1: M step"]
    assert page.evaluate("scrollY") > 0
    assert page.locator(".current .stage img").bounding_box()["y"] >= 0


def test_the_controls_work_by_keyboard_and_tell_a_screen_reader(browse, written):
    page = browse(written(*KMEANS))
    for key in ("Tab", "Tab", "Tab", "Space"):  # previous, play, next
        page.keyboard.press(key)
    assert page.get_by_role("status").text_content() == (
        f"{TITLES[1]}. Each point goes to its nearest centroid."
    )
    for key in ("Tab", "ArrowRight", "ArrowUp"):  # on the timeline, each moves one step
        page.keyboard.press(key)
    assert page.get_by_role("slider").get_attribute("aria-valuetext") == TITLES[3]
    for key in ("Tab", "ArrowDown"):
        page.keyboard.press(key)
    assert seen(page) == [TITLES[4]]
    alt = page.get_by_role("img").get_attribute("alt")
    assert alt == "A plot of y against x, showing 4 points, c0 and c1."
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    assert seen(page) == TITLES


def test_play_runs_to_the_end_and_a_key_pauses_it(browse, written):
    page = browse(written(*KMEANS))
    page.clock.install(time=0)
    page.clock.pause_at(1000)
    page.keyboard.press("Space")
    page.clock.run_for(5100)
    assert seen(page) == [TITLES[2]]
    page.keyboard.press("ArrowLeft")
    page.clock.run_for(60_000)
    assert seen(page) == [TITLES[1]]
    page.get_by_role("button", name="Play").click()
    page.clock.run_for(60_000)
    assert seen(page) == ["Result"]
    page.get_by_role("button", name="Play").click()
    assert seen(page) == [TITLES[0]]


@pytest.mark.parametrize(("motion", "animation"), [("reduce", "none"), ("no-preference", "appear")])
def test_nothing_fades_for_a_reader_who_asks_for_less_motion(browse, written, motion, animation):
    working = browse(written(*KMEANS), reduced_motion=motion).locator(".current .working")
    assert working.evaluate("x => getComputedStyle(x).animationName") == animation


def test_the_picture_is_large_and_beside_the_table(browse, written):
    page = browse(written(*KMEANS), (1920, 1080))
    page.keyboard.press("ArrowRight")
    picture, table = (page.locator(f"{x}:visible").bounding_box() for x in ("img", "table"))
    assert 700 < picture["width"] < table["x"]
    assert max(box["y"] + box["height"] for box in (picture, table)) < 1000


def test_without_scripts_every_step_shows_and_no_control(browse, written):
    page = browse(written(*KMEANS), java_script_enabled=False)
    assert seen(page) == TITLES
    assert page.locator("img:visible").count() >= 5
    assert page.locator(":is(button, input, select):visible").count() == 0


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
def test_it_prints_whole_from_any_step(browse, written):
    page = browse(written(*KMEANS))
    page.keyboard.press("End")
    text = subprocess.check_output(["pdftotext", "-", "-"], input=page.pdf()).decode()
    assert re.findall(r"(?m)^\f?(Step \d.*|Result)$", text) == TITLES


@pytest.mark.parametrize("command", SOLUTIONS, ids=lambda command: " ".join(command[:2]))
def test_every_method_replays_and_no_formula_is_cut_off_on_a_phone(browse, written, command):
    page = browse(written(*command), PHONE)
    slides = page.evaluate("""() => [...document.querySelectorAll(".slide")].map((slide) => {
        const parts = [...slide.querySelectorAll(".formula math")]
            .filter((x) => x.checkVisibility())
        const facts = {
            shown: slide.checkVisibility(),
            pictures: slide.querySelectorAll(".stage img").length,
            isStep: /^(Step \\d+ ·|k =)/.test(slide.querySelector("h2").textContent),
            width: document.documentElement.scrollWidth,
            cut: parts.filter((x) => x.getBoundingClientRect().right >
                x.closest(".formula").getBoundingClientRect().right).length,
            letters: Math.min(99, ...parts.map((x) => parseFloat(getComputedStyle(x).fontSize))),
        }
        document.getElementById("next").click()
        return facts
    })""")
    assert len(slides) > 2
    for slide in slides:
        assert slide["shown"]
        assert slide["pictures"] or not slide["isStep"]
        assert (slide["cut"], slide["width"] <= 390, slide["letters"] > 9) == (0, True, True)


def test_an_exercise_of_several_parts_says_which_question_a_step_is_of(browse, written):
    page = browse(written("solve", "single-or-complete", "--steps", "1"))
    assert page.locator("#ticks .starts").all_inner_texts() == ["Q1", "Q2"]
    page.keyboard.press("End")
    page.keyboard.press("ArrowLeft")
    assert seen(page) == ["Step 1 · merge"]
    assert page.inner_text(".current .question") == "Question 2 · Complete linkage"
    captions = page.locator("figcaption:visible").all_inner_texts()
    assert captions == ["Clusters", "Dendrogram"]


def test_hostile_names_and_titles_stay_text(browse, written, write):
    part = f"""[[part]]\nkind = "hierarchy"\ntitle = '''{" ".join(HOSTILE)}'''\n"""
    names = ", ".join(f"'''{name} '''" for name in HOSTILE)
    part += f"points = [0, 1, 5, 11]\nnames = [{names}]\n"
    exercise = write(f'version = 1\ntitle = "</title><i>"\n{part}{part}', "hostile.toml")
    page = browse(written("solve", exercise, "--steps", "0"))
    page.get_by_label("Go to a step").select_option(label="Step 0 · start")
    assert page.title() == "</title><i>"
    assert page.locator("script").count() == 1
    assert page.locator("i, [onerror]").count() == 0
    for name in HOSTILE:
        assert name in page.inner_text(".current .working")
        assert name in page.locator("optgroup").first.get_attribute("label")
        assert name in page.locator(".current .stage img").last.get_attribute("alt")


@pytest.mark.parametrize(
    "command",
    [
        ("solve", "hw4-em", "--questions"),
        ("math", "dice", "sum < 11", "--answer", "33/36"),
        ("exercises",),
    ],
)
def test_a_page_that_is_no_replay_has_no_script(written, command):
    assert "<script" not in written(*command).read_text("utf-8")


def test_a_step_that_is_not_drawn_says_whose_picture_it_has():
    trace = kmtrace.trace_gmm([1, 2, 4, 5, 8], means=[4, 4.1], tol=0, max_iter=40)
    moments = replay_moments(story_of(trace), range(len(trace)))
    borrowed = [moment for moment in moments.values() if moment.note]
    assert len(borrowed) == len(trace) - MOST_FRAMES > 0
    for moment in borrowed:
        assert moment.note == f"Drawn after step {moment.step - 1}."
        assert moment.pictures is moments[moment.step - 1].pictures


@pytest.mark.parametrize(
    "trace",
    [kmtrace.trace_kmeans([[1, 1], [2, 1], [4, 3]], k=2), kmtrace.trace_hierarchy([0, 9, 1, 5])],
)
def test_a_frame_keeps_nothing_of_the_one_before(trace):
    def contents(image):
        root = ElementTree.fromstring(image)
        return sorted((x.tag, (x.text or "").strip(), x.get("style", "")) for x in root.iter())

    drawer = FrameDrawer()
    moments = replay_moments(story_of(trace), range(len(trace)))
    for index in (len(trace) - 1, 0, 1):
        picture = moments[index].pictures[-1]
        assert contents(drawer.svg(picture, 3)[0]) == contents(FrameDrawer().svg(picture, 3)[0])


def test_a_list_of_clusters_stays_after_the_sentence_that_leads_into_it():
    blocks = [Paragraph("The cut:"), Groups(())]
    assert split_beside_picture(Section("Result", "", blocks)) == (blocks, [])
