"""The wheel holds the whole tree, and works away from the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from paths import ROOT
from uv import find_uv_bin


def call(*command, folder):
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy of the tree, so that nothing left by an earlier build can slip in."""
    copy = tmp_path_factory.mktemp("source")
    no_caches = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "kmtrace", copy / "kmtrace", ignore=no_caches)
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, copy)
    return copy


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    call(find_uv_bin(), "build", "--out-dir", folder, folder=source)  # by way of the sdist
    return next(folder.glob("*.whl"))


@pytest.mark.wheel_or_java
def test_the_wheel_holds_every_file_under_one_name(source, wheel):
    files = filter(Path.is_file, (source / "kmtrace").rglob("*"))
    expected = {path.relative_to(source).as_posix() for path in files}
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected


@pytest.mark.parametrize("origin", ["wheel", "git"])
@pytest.mark.wheel_or_java
def test_an_install_runs_the_bundled_example(cli, source, wheel, tmp_path, origin):
    requirement = wheel
    if origin == "git":
        if not shutil.which("git"):
            pytest.skip("git is not installed")
        clone = shutil.copytree(source, tmp_path / "repository")
        author = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        for step in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "All"]):
            call("git", *step, folder=clone)
        requirement = f"git+{clone.as_uri()}"
    call(find_uv_bin(), "venv", "--python", sys.executable, ".venv", folder=tmp_path)
    call(find_uv_bin(), "pip", "install", "--python", ".venv", requirement, folder=tmp_path)
    program = tmp_path / ".venv" / ("Scripts" if os.name == "nt" else "bin") / "kmtrace"
    arguments = ("run", "orphan", "orphan-centroids", "1e-4", "1")
    assert call(program, *arguments, folder=tmp_path) == cli(*arguments).stdout
