"""Fixtures for all the tests."""

import gc
import os

from paths import ROOT

# Before numpy loads. Each core has a worker already, so idle threads would only spin.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
# Many container images forbid bytecode. Each process that a test starts would compile numpy anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

import pytest
from browsing import browse, chromium  # noqa: F401 (fixtures)
from click.testing import CliRunner
from hypothesis import HealthCheck, settings
from sweeps import IS_FULL, sweep
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from kmtrace import InputError
from kmtrace.cli.main import main
from kmtrace.programs.sandbox.confinement import confinement_from

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=sweep(100),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_xdist_auto_num_workers():
    """Use a worker for each core, but only four, since each must import everything."""
    return min(4, os.cpu_count() or 1)


def pytest_collection_modifyitems(config, items):
    """Leave the wheel and Java tests to CI, unless they are asked for by name or by marker."""
    if IS_FULL or config.option.markexpr or any("::" in argument for argument in config.args):
        return
    left = [item for item in items if item.get_closest_marker("wheel_or_java")]
    config.hook.pytest_deselected(items=left)
    items[:] = [item for item in items if item not in left]


def pytest_configure():
    """Collect garbage seldom. Imports and Textual's widgets make many objects that stay alive."""
    gc.set_threshold(300_000)


def pytest_collection_finish():
    """Spare the collector from searching the libraries and the tests again and again."""
    gc.freeze()


@pytest.fixture(autouse=True, scope="session")
def own_receipts(tmp_path_factory):
    """Keeps the checksums of the tests' outputs out of the user's home folder."""
    os.environ["XDG_CONFIG_HOME"] = str(tmp_path_factory.mktemp("config"))


@pytest.fixture
def course():
    """The courses' own files state no licence, so they live beside the checkout, not in it."""
    folder = ROOT.parent / "shared" / "course"
    if not folder.is_dir():
        pytest.skip("the courses' files are not in ../shared/course")
    return folder


@pytest.fixture(scope="session")
def cli():
    """Runs a command, checks its exit status, and returns its output and messages."""

    def run(*arguments, status=0, stdin=None):
        arguments = [str(argument) for argument in arguments]
        result = CliRunner().invoke(main, arguments, input=stdin, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def write(tmp_path):
    """Writes text or bytes to a scratch file, and returns its path."""

    def write_file(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return str(path)

    return write_file


@pytest.fixture
def golden(snapshot):
    """`assert text == golden("txt")`. Rewrite the files with `pytest --snapshot-update`."""

    def with_extension(extension):
        attributes = {"file_extension": extension, "_write_mode": WriteMode.TEXT}
        return snapshot(extension_class=type("Golden", (SingleFileSnapshotExtension,), attributes))

    return with_extension


@pytest.fixture
def bubblewrap():
    """For tests that run a class's programs."""
    try:
        confinement_from([])
    except InputError as error:
        pytest.skip(str(error))
