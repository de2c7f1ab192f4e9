"""What the machine or the interpreter causes is never held against the program."""

import json
import sys
import venv

import pytest
from student_programs import KMEANS_FUNCTION


def has_no_score(path):
    results = json.loads(path.read_text("utf-8"))
    scored = [one for one in (results, *results["tests"]) if "score" in one]
    return not scored and "A person must look" in results["output"]


@pytest.mark.parametrize("text", ["x = 1", "def kmeans(:"])
def test_gradescope_gets_no_score_for_an_undecided_program(debug, tmp_path, text):
    result = debug(text, "--unconfined", "--gradescope", str(path := tmp_path / "results.json"))
    assert result["verdict"] == "undecided" and has_no_score(path)


def test_gradescope_gets_no_score_if_there_is_no_program(cli, tmp_path):
    options = ["--python", sys.executable, "--unconfined", "--gradescope"]
    cli("debug", tmp_path, *options, path := tmp_path / "results.json", status=2)
    assert has_no_score(path) and "no .py" in path.read_text("utf-8")


def test_a_missing_library_names_the_interpreter(debug, tmp_path):
    venv.create(bare := tmp_path / "bare", symlinks=sys.platform != "win32")
    options = ["--python", str(bare), "--unconfined", "--gradescope"]
    result = debug(KMEANS_FUNCTION, *options, str(path := tmp_path / "results.json"))
    assert (result["verdict"], result["adapter"], result["findings"]) == ("undecided", None, [])
    assert all(word in result["reason"] for word in (str(bare), "lacks numpy", "--python"))
    assert has_no_score(path)


def test_time_off_the_processor_is_not_a_hang(debug):
    """The first run is held up for longer than its limit, as a busy machine would hold it."""
    pause = "    sys.__dict__.setdefault('held', 0) or threading.Event().wait(0.6); sys.held = 1\n"
    text = KMEANS_FUNCTION.replace("    centroids = X[np", f"{pause}    centroids = X[np")
    result = debug(f"import sys, threading\n{text}", "--timeout", "0.4")
    usual = debug(KMEANS_FUNCTION, "--timeout", "0.4")
    assert (result["verdict"], result["reason"]) == ("right", usual["reason"])
