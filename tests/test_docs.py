"""What the manual and the help show really runs."""

import doctest
import os
import re
import shlex
import shutil
import sys
from importlib import import_module
from pathlib import Path

import pytest
from paths import ROOT

from kmtrace.cli.main import COMMANDS
from kmtrace.methods.registry import ON_DATA

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WRONG_ON_PURPOSE = (
    "mine.py",
    "check hw4-em mine.answers",
    "check hw1-cities cities.answers",
    '--output3 "[38 26.5]"',
    '--output1 "[0.5 11.5 NaN]"',
)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def commands_in(text):
    return [line.strip() for line in text.splitlines() if line.strip().startswith("kmtrace ")]


def run_commands(cli, text):
    """Those that need the reader's own program are left out."""
    lines = [line for line in commands_in(text) if " -- " not in line]
    for line in lines:
        status = 1 if any(part in line for part in WRONG_ON_PURPOSE) else 0
        cli(*shlex.split(line)[1:], status=status)
    return lines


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
def test_a_pages_examples_run_and_its_links_lead_somewhere(cli, page):
    run_commands(cli, "".join(blocks(page, "sh")))
    run_commands(
        cli, "\n".join(re.findall(r"\| `(kmtrace .*)` \|$", page.read_text("utf-8"), re.M))
    )
    exec("".join(blocks(page, "python")), {})
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target


@pytest.mark.parametrize("command", COMMANDS)
def test_each_commands_help_has_examples_that_run(cli, command):
    examples = run_commands(cli, cli(command, "--help").stdout)
    assert any(example.startswith(f"kmtrace {command}") for example in examples)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_commands_paste_into_any_shell(page):
    lines = "".join(blocks(page, "sh")).splitlines() + commands_in("".join(blocks(page, "text")))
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
