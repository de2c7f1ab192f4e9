"""Which student of a roster is meant by an id, a name, an account or a file's path."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import dropwhile

from kmtrace.classroom.handins.files import HandIn
from kmtrace.classroom.handins.platforms import Sender, sender_in
from kmtrace.classroom.roster import Accounts, Roster
from kmtrace.words import folded

_PLATFORMS = ("canvas", "moodle")


class Owners:
    """An index of a class's roster, for finding the student whom an id, a name or a path means."""

    def __init__(self, roster: Roster, accounts: Accounts) -> None:
        self._roster, self._accounts = roster, accounts
        self._ids: dict[str, set[str]] = defaultdict(set)  # by every other way to write a student
        self._by_other_id: dict[str, set[str]] = defaultdict(set)
        self._by_number: dict[tuple[str, str], str] = {}  # by a platform and its number for them
        for id, name in roster.items():
            words = _words(name)
            rotations = ("".join(words[i:] + words[:i]) for i in range(len(words)))  # as in leeann
            for spelling in (_normalized(id), *rotations, _normalized(f"{name} {id}")):
                self._ids[spelling].add(id)
            for kind, value in accounts.get(id, {}).items():
                if kind in _PLATFORMS:
                    self._by_number[kind, value] = id
                else:
                    self._by_other_id[_normalized(value)].add(id)

    def named(self, text: str) -> str | None:
        """Return the id of the one student whom this id or name can mean, or else None.

        Case, accents, punctuation and leading zeros are ignored, so 7 will do for 007.
        """
        return _the_only_one(self.meant_by(text))

    def may_mean(self, text: str, id: str) -> bool:
        """Return whether this text could be an id or a name of the student who has this id."""
        return id in self.meant_by(text)

    def senders_of(self, file: HandIn, own_folder: str) -> list[str]:
        """Return the ids of the students who may have sent this file.

        They come from the name that Canvas or Moodle gave the file, or else from the name of its
        folder. The list is empty if neither tells, and has several students if they share a name.
        """
        if sender := sender_in(file.path):
            found = self.on_platform(sender)
            if found or sender.platform == "moodle":
                return found
        folders = dropwhile(lambda folder: folder != own_folder, file.path.parts[:-1])
        return next(([owner] for folder in folders if (owner := self.named(folder))), [])

    def of_path(self, file: HandIn) -> str | None:
        """Return the one student whose id or name is in the path, whoever put it there."""
        sender = sender_in(file.path)
        name = sender.file_name if sender and sender.platform == "canvas" else file.path.name
        stem = re.sub(r"(\.answers)?\.\w+$", "", name)
        words = [word for word in re.split(r"[\s_()-]", stem) if word in self._roster]
        names = [*file.path.parts[:-1], name, stem, *words]
        return _the_only_one({owner for name in names if (owner := self.named(name))})

    def meant_by(self, text: str) -> set[str]:
        """Return the ids of all the students whom this id or name could mean."""
        if text in self._roster:
            return {text}
        plain = _normalized(text)
        if not plain:
            return set()
        return self._ids.get(plain) or self._by_other_id.get(plain, set())

    def on_platform(self, sender: Sender) -> list[str]:
        """Return the roster's ids of the students who may be this sender on Canvas or Moodle."""
        if id := self.by_number(sender):
            return [id]
        # The roster does not say whose number it is, and an id could equal it by chance.
        named = sorted(id for id in self.meant_by(sender.name) if not self.is_not(sender, id))
        id = sender.number if sender.platform == "canvas" else f"Participant {sender.number}"
        if id in named or (id in self._roster and not named and self.resembles(id, sender.name)):
            return [id]
        return named

    def by_number(self, sender: Sender) -> str | None:
        """Return the id of the student who is known to have the sender's number, or None.

        Moodle names a group's work with the group's number, which may be a student's number too.
        So there the name must fit, or be the word that stands for it in anonymous marking.
        """
        id = self._by_number.get((sender.platform, sender.number))
        if id is None or sender.is_anonymous:
            return None
        participant = self._accounts[id].get("identifier", id)
        is_hidden = _normalized(participant) == _normalized(sender.label)
        fits = sender.platform == "canvas" or is_hidden or self.resembles(id, sender.name)
        return id if fits else None

    def is_not(self, sender: Sender, id: str) -> bool:
        """Return whether this student is known to have another Canvas account than the sender.

        Moodle's numbers cannot show this, since they change with each assignment.
        """
        number = self._accounts.get(id, {}).get("canvas", sender.number)
        return sender.platform == "canvas" and not sender.is_anonymous and number != sender.number

    def resembles(self, id: str, name: str) -> bool:
        """Return whether `name` holds a word of this student's name, or the roster gives none."""
        words, plain = _words(self._roster[id]), _normalized(name)
        is_same = sorted(words) == sorted(_words(name))
        return not words or is_same or any(word in plain for word in words if len(word) > 1)


def _words(text: str) -> list[str]:
    """Return the text's words and numbers, in lower case and without accents."""
    return re.findall(r"[^\W_]+", folded(text))


def _normalized(text: str) -> str:
    """Return an id or a name without case, accents, punctuation, spaces or leading zeros."""
    return re.sub(r"^0+(?=\d+$)", "", "".join(_words(text)))


def _the_only_one(ids: Iterable[str]) -> str | None:
    """Return the id if there is exactly one, and otherwise None."""
    found = list(ids)
    return found[0] if len(found) == 1 else None
