"""A job that overruns is stopped, from any thread, and no process outlives its parent."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import sympy

from kmtrace.math import Limit, Status, mark
from kmtrace.math.worker import OUT_OF_TIME, best_within, stop_helpers

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")


def endless(base):
    yield os.getpid()
    yield base**base**base  # one operation, which Python cannot interrupt


def failing(in_sympy):
    yield "so far"
    yield sympy.Poly("x", "x").root(5) if in_sympy else [][0]


@posix_only
def test_an_overrun_in_a_thread_gives_the_best_so_far_and_its_process_is_gone():
    with ThreadPoolExecutor() as threads:
        helper = threads.submit(best_within, 0.3, endless, 9).result()
    with pytest.raises(ProcessLookupError):
        os.kill(helper, 0)


def test_out_of_time_is_undecided():
    assert mark(Limit("x^x^x", "9"), "1", seconds=0.3).status is Status.UNDECIDED


def test_sympy_may_give_up_but_our_own_faults_are_raised():
    assert best_within(60, failing, True) == "so far"
    with pytest.raises(RuntimeError, match="IndexError"):
        best_within(60, failing, False)


@posix_only
def test_ctrl_c_is_quiet_and_leaves_no_process():
    script = (
        "import pickle; from kmtrace.cli.main import main\n"
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "load = pickle.load\n"
        "pickle.load = lambda pipe: print(flush=True) or load(pipe)\n"  # says that it is waiting
        "main(['math', 'limit', 'x^x^x', '--at', '9', '--time-limit', '60'])"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], start_new_session=True, **pipes) as job:
        job.stdout.readline()
        job.send_signal(signal.SIGINT)
        assert (job.wait(), job.stderr.read()) == (130, b"")
    with pytest.raises(ProcessLookupError):
        os.killpg(job.pid, 0)


def tally(path):
    with path.open("a") as file:
        file.write("|")
    yield path.read_text()


def test_a_job_that_has_run_is_not_run_again(tmp_path):
    assert [best_within(60, tally, tmp_path / "runs") for _ in range(2)] == ["|", "|"]


def waits_the_first_time(path):
    if not path.exists():
        yield "so far"
        path.touch()
        time.sleep(60)
    yield "finished"


def test_a_job_that_was_cancelled_is_run_again(tmp_path):
    job = 60, waits_the_first_time, tmp_path / "started"
    with ThreadPoolExecutor() as threads:
        cancelled = threads.submit(best_within, *job)
        while not job[-1].exists():
            time.sleep(0.01)
        stop_helpers()
    assert cancelled.result() != "finished" == best_within(*job)


def held_up(seconds):
    time.sleep(seconds)  # as a busy machine would hold it up
    yield "finished"


def test_only_processor_time_counts():
    assert best_within(0.2, held_up, 0.4) == "finished"


@pytest.mark.parametrize(
    ("work", "status"), [("time.sleep(0.4)", 0), ("while True: pass", OUT_OF_TIME % 256)]
)
def test_the_limit_for_a_system_with_no_timer(work, status):
    script = (
        "import time; from kmtrace.math.worker import _watched_by_a_thread\n"
        f"with _watched_by_a_thread(0.2):\n    {work}"
    )
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert (ran.returncode, ran.stderr) == (status, b"")
