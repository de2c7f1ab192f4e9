"""The one question of an exercise on the elbow: which k would you choose?"""

from kmtrace.framework.questions.controls import WHOLE_NUMBER
from kmtrace.framework.questions.question import Ask, Line, Mark, Question, right, wrong
from kmtrace.framework.questions.typed import read_whole
from kmtrace.framework.status import Status
from kmtrace.framework.task import Task
from kmtrace.methods.elbow.story import ElbowStory


def walk(task: Task, story: ElbowStory, ask: Ask) -> None:
    """Ask the student which k they would choose, if the curve suggests one.

    A choice of k is a judgement, so another k that was tried is marked undecided, not wrong.
    """
    elbow = story.elbow
    if (suggestion := elbow.suggestion) is None:
        return

    def judge(k: int) -> Mark:
        """Mark a typed k: right if it is the suggested one, and wrong only if it was not tried."""
        if k == suggestion.k:
            return right(k)
        if all(trial.k != k for trial in elbow.trials):
            return wrong(k, "That is not among the values of k that the exercise tries.")
        return Mark(Status.UNDECIDED, "We would choose another, but your reasons may be as good.")

    line = Line("", "k", "k", "Which k would you choose?", WHOLE_NUMBER)
    ask(Question(line, "choosing k", None, str(suggestion.k), read_whole, judge))
