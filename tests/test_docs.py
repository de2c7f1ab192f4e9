"""What the manual and the help show really runs, and prints what they say.

A page's code blocks are run in order, in one scratch folder:

    ```sh                       commands
    ```console                  commands after `$ `, each with its output; a line `…` skips lines
    ```text file=mine.answers   a file for the commands after it, in any language
    ```python and ```pycon      Python, and Python at its prompt with its output
"""

import doctest
import os
import re
import shlex
import shutil
import sys
from importlib import import_module
from pathlib import Path

import pytest
from click.testing import CliRunner
from paths import ROOT

from kmtrace.cli.main import COMMANDS, main
from kmtrace.methods.registry import ON_DATA

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)(?: file=(\S+))?\n(.*?)^```", re.DOTALL | re.MULTILINE)
WRONG_ON_PURPOSE = (
    "mine.py",
    "check hw4-em mine.answers",
    "check hw1-cities cities.answers",
    '--output1 "[0.5 11.5 NaN]"',
)


def blocks(page, language):
    found = BLOCK.findall(page.read_text("utf-8"))
    return [text for kind, _, text in found if kind == language]


def commands_in(text):
    return [line.strip() for line in text.splitlines() if line.strip().startswith("kmtrace ")]


def run_commands(cli, text):
    """Those that need the reader's own program are left out."""
    lines = [line for line in commands_in(text) if " -- " not in line]
    for line in lines:
        status = 1 if any(part in line for part in WRONG_ON_PURPOSE) else 0
        cli(*shlex.split(line)[1:], status=status)
    return lines


def without_layout(text):
    """The words alone: a page may wrap lines, and shorten the rules after headings."""
    return " ".join(re.sub("─+", " ", text).split())


def check_transcript(transcript):
    for line, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", transcript, re.MULTILINE):
        program, *arguments = shlex.split(line)
        if program == "cat":
            printed = Path(*arguments).read_text("utf-8-sig")
        else:
            assert program == "kmtrace"
            result = CliRunner().invoke(main, arguments, catch_exceptions=False)
            assert result.exit_code in (0, 1) or "Error: " in shown, result.output
            printed = result.output
        pieces = map(without_layout, re.split(r"(?m)^ *…\n", shown))
        assert re.fullmatch(".*".join(map(re.escape, pieces)), without_layout(printed)), printed


def check_python_prompt(text, names):
    test = doctest.DocTestParser().get_doctest(text, names, "the page", None, 0)
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE)
    assert runner.run(test, clear_globs=False).failed == 0
    names.update(test.globs)


def anchors(page):
    """The names that GitHub gives to a page's headings."""
    headings = re.findall(r"(?m)^#+ (.*)", BLOCK.sub("", page.read_text("utf-8")))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def not_portable(lines):
    """Those that bash, zsh and PowerShell would not all read as the same words.

    At zsh's prompt # starts no comment and brackets are a pattern. PowerShell 5 has no && or <.
    """
    word = r"""[\w./:+-][\w./:+,=%-]*|"[^"$`!\\]+"|>"""
    return [line for line in lines if not re.fullmatch(rf"(?:{word})(?: (?:{word}))*", line)]


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    """With the recipe, the roster and the program that the manual shows."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    for folder in (".", "examples"):
        shutil.copytree(ROOT / "examples", folder, dirs_exist_ok=True)


def test_the_examples_are_those_that_the_manual_shows():
    for path in (ROOT / "examples").glob("*.*"):
        assert any(path.read_text("utf-8") in page.read_text("utf-8") for page in PAGES), path


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_run_and_print_what_it_shows(cli, page):
    text, names = page.read_text("utf-8"), {}
    for language, file, block in BLOCK.findall(text):
        if file:
            Path(file).parent.mkdir(parents=True, exist_ok=True)
            Path(file).write_text(block, "utf-8")
        elif language == "sh":
            run_commands(cli, block)
        elif language == "console":
            check_transcript(block)
        elif language == "python":
            exec(block, names)
        elif language == "pycon":
            check_python_prompt(block, names)
    run_commands(cli, "\n".join(re.findall(r"\| `(kmtrace .*)` \|$", text, re.M)))


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


@pytest.mark.parametrize("command", COMMANDS)
def test_each_commands_help_has_examples_that_run(cli, command):
    examples = run_commands(cli, cli(command, "--help").stdout)
    assert any(example.startswith(f"kmtrace {command}") for example in examples)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_commands_paste_into_any_shell(page):
    lines = "".join(blocks(page, "sh")).splitlines() + commands_in("".join(blocks(page, "text")))
    lines += re.findall(r"(?m)^\$ (.*)", "".join(blocks(page, "console")))
    lines += re.findall(r"`(kmtrace [^`]*)`", page.read_text("utf-8"))
    assert not_portable(lines) == []


@pytest.mark.parametrize("command", ["", *COMMANDS, "math derivative", "math limit", "math dice"])
def test_each_commands_examples_paste_into_any_shell(cli, command):
    examples = re.search(
        r"Examples?:\n(.*?)\n\n", cli(*command.split(), "--help").stdout, re.DOTALL
    )
    assert not_portable(line.strip() for line in examples[1].splitlines()) == []


@pytest.mark.parametrize("algorithm", [name for name in ON_DATA if name != "elbow"])
def test_the_docstring_example(algorithm):
    assert doctest.testmod(import_module(f"kmtrace.methods.{algorithm}.api")) == (0, 1)
