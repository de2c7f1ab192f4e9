"""A program is charged its own processor time, and not the time that it waits for a processor."""

import sys
from itertools import count
from types import SimpleNamespace

import pytest

from kmtrace.programs.sandbox import clock
from kmtrace.programs.sandbox.confinement import confinement_from
from kmtrace.programs.sandbox.process import run_program

PYTHON = [sys.executable, "-S"]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")


class Stuck:
    """A process that has used 1 s, and gets no more."""

    pid = 0

    def cpu_times(self):
        return SimpleNamespace(user=0.75, system=0.25, children_user=0, children_system=0)


@pytest.mark.parametrize(
    ("states", "fault"),
    [(["S", "R"], None), (["S", "S"], "timeout"), (["S", "D"], "stalled"), ([], "stalled")],
    ids=["waiting for a processor", "asleep", "waiting for a disk", "the system does not say"],
)
def test_a_long_wait_is_the_programs_fault_only_if_it_sleeps(monkeypatch, states, fault):
    monkeypatch.setattr(clock, "time", SimpleNamespace(monotonic=count(step=0.1).__next__))
    monkeypatch.setattr(clock, "thread_states", lambda pid: states)
    watch, process = clock.Clock(), Stuck()
    for _ in range(1000):
        watch.read([process])
    assert watch.times.processor == 1
    assert (watch.times.excess(5) or [None])[0] == fault


@linux_only
@pytest.mark.parametrize("is_confined", [False, True])
@pytest.mark.parametrize(
    "code",
    [
        "threading.Thread(target=exec, args=['while True: pass']).start()",
        "while True: os.wait() if os.fork() else (sum(range(10**5)), os._exit(0))",
        "if os.fork(): time.sleep(600)\nif os.fork(): os._exit(0)\nwhile True: pass",
    ],
    ids=["a thread", "children that have ended", "an orphan"],
)
def test_all_of_a_programs_work_is_charged(request, tmp_path, monkeypatch, code, is_confined):
    monkeypatch.setattr(clock, "BACKSTOP", 200)
    confinement = None
    if is_confined:
        request.getfixturevalue("bubblewrap")
        confinement = confinement_from([]).running(PYTHON)
    command = [*PYTHON, "-c", f"import os, threading, time\n{code}"]
    ran = run_program(command, tmp_path, 0.1, confinement)
    assert ran.message == "It was stopped after 0.1 s of processor time."


@linux_only
def test_a_program_that_sleeps_is_stopped_by_the_backstop(tmp_path):
    ran = run_program(["sleep", "600"], tmp_path, 0.1)
    assert (ran.fault, ran.message) == (
        "timeout",
        "It was stopped after it had done nothing for 0.4 s.",
    )


def test_libraries_are_told_to_start_no_helper_threads(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "64")
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-Xmx500m")
    code = "from os import environ as e; print(e['OPENBLAS_NUM_THREADS'], e['JAVA_TOOL_OPTIONS'])"
    threads, *java = run_program([*PYTHON, "-c", code], tmp_path, 30).output.split()
    assert (threads, java[-2:]) == (b"1", [b"-XX:ActiveProcessorCount=1", b"-Xmx500m"])
