"""Drawing the exercises of a whole class, on all the processor's cores if the class is large."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from threading import Thread

from kmtrace.classroom.assignment.recipe import Recipe

DRAWS_PER_PROCESS = 10  # fewer would not pay for starting one

Drawn = tuple[str, set[str]]  # an exercise's text, and the hashes of its problems


def exercises_for(
    recipe: Recipe, students: Sequence[str], taken: set[str]
) -> Generator[str, None, None]:
    """Yield each student's exercise in turn, just as `recipe.exercise_for` would.

    Each is first drawn as if there were no other students. It is drawn again in the rare case that
    it repeats a problem in `taken`, so the result does not depend on the number of cores.
    """
    processes = min(os.cpu_count() or 1, len(students) // DRAWS_PER_PROCESS, 16)
    with _mapper(processes) as map_over:
        drawn = map_over(partial(_draw_alone, recipe), students)
        for student, (text, problems) in zip(students, drawn, strict=True):
            if taken.isdisjoint(problems):
                taken |= problems
                yield text
            else:
                yield recipe.exercise_for(student, taken)


def _draw_alone(recipe: Recipe, student: str) -> Drawn:
    """Draw one student's exercise without regard to their classmates' problems."""
    problems: set[str] = set()
    return recipe.exercise_for(student, problems), problems


@contextmanager
def _mapper(
    processes: int,
) -> Iterator[Callable[[Callable[[str], Drawn], Iterable[str]], Iterator[Drawn]]]:
    """Provide a `map` that shares its work among this many processes."""
    if processes < 2:
        yield map
        return
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _follow_parent)
    try:
        yield pool.map
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Make this worker process leave Ctrl+C to its parent, and end if the parent is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent is not None

    def exit_after_parent() -> None:
        parent.join()
        os._exit(1)

    Thread(target=exit_after_parent, daemon=True).start()
