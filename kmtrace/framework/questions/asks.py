"""The key `asks`: the steps of a part that are marked."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from kmtrace.errors import InputError
from kmtrace.framework.options import Kind
from kmtrace.words import listing, quoted

FINAL = "final"  # the stage of a question on how a run ends


class Wish(NamedTuple):
    """'centroids', 'iteration 1 centroids' or 'final centroids'."""

    stage: str
    topic: str

    def covers(self, stage: str, topic: str) -> bool:
        if self.stage == FINAL:
            return topic == self.topic and stage in (FINAL, "")
        return topic == self.topic and (stage == self.stage if self.stage else stage != FINAL)

    def __str__(self) -> str:
        return f"{self.stage} {self.topic}".strip()


class Asks(Kind):
    def __init__(self, topics: Sequence[str]) -> None:
        self._topics = {topic.removesuffix("s"): topic for topic in topics}

    def read(self, value: object) -> tuple[Wish, ...]:
        texts = value if isinstance(value, list) else str(value).split(",")
        return tuple(dict.fromkeys(self._wish(str(text)) for text in texts))

    def _wish(self, text: str) -> Wish:
        words = " ".join(text.lower().split())
        stage = found[0] if (found := re.match(rf"(\w+ [0-9]+|{FINAL})\b", words)) else ""
        name = words.removeprefix(stage).strip() or stage.partition(" ")[0]  # "merge 1" is a merge
        name = name.removesuffix("s")
        if name not in self._topics:
            topics = listing((f'"{t}"' for t in self._topics.values()), last="or")
            raise InputError(f"{quoted(text)} is no step of this kind. Each must be {topics}.")
        return Wish(stage, self._topics[name])
