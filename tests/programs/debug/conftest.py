import json
import sys

import pytest
from click.testing import CliRunner

from kmtrace.cli.main import main


@pytest.fixture
def debug(write):
    """Runs the command on a program's text, in the tests' own Python, and returns its JSON."""

    def run(text, *options, name="mine.py", entry=""):
        arguments = ["debug", write(text, name) + entry, "--python", sys.executable, *options]
        shown = CliRunner().invoke(main, [*arguments, "--format", "json"], catch_exceptions=False)
        result = json.loads(shown.stdout)
        assert shown.exit_code == (result["verdict"] != "right")
        return result

    return run
