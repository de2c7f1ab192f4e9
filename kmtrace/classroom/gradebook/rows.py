"""The row of a gradebook that a mark belongs in. A row is known by a key such as 'line 7'."""

from collections import Counter

from kmtrace.classroom.gradebook.export import Export, ExportRow, Layout
from kmtrace.classroom.handins.owners import Owners
from kmtrace.classroom.handins.platforms import Sender
from kmtrace.classroom.headings import ids_in, is_nobody, is_test_student, name_in
from kmtrace.classroom.marks import Mark
from kmtrace.classroom.roster import Accounts, Roster, in_words

_PLATFORM_OF_NUMBERS = {Layout.CANVAS: "canvas", Layout.WORKSHEET: "moodle"}
# A student keeps these for good, and shares them with nobody. A column `id` may hold anything.
_SURE_KINDS = ("canvas", "sisuserid", "sisloginid", "idnumber", "emailaddress")


class NoRowError(Exception):
    """A mark has no row of its own in the gradebook. The message says why."""


def _all_ids(id: str, others: dict[str, str]) -> dict[str, str]:
    """Return a student's ids by kind, with their email address under the key that Moodle uses."""
    email = others.get("email") or (id if "@" in id else "")
    return ({"emailaddress": email} if email else {}) | others


class StudentRows:
    """The students' rows of an export, and the roster's students matched to them."""

    def __init__(self, export: Export, roster: Roster, accounts: Accounts) -> None:
        self.rows: dict[str, ExportRow] = {}
        self.names: Roster = {}
        self._ids: Accounts = {}
        for row in export.rows:
            record, key = export.record(row), f"line {row.line}"
            name, ids = name_in(record), ids_in(record)
            if not is_nobody(record) and not is_test_student(name, ids):
                self.rows[key], self.names[key], self._ids[key] = row, name, ids
        self._platform = _PLATFORM_OF_NUMBERS.get(export.layout)
        self._owners = Owners(self.names, self._ids)
        self._roster = roster
        self.row_of_student = self._match(roster, accounts)

    def in_words(self, key: str) -> str:
        """Return a row's student by name and by the export's first id, as 'Lee, Ann (101)'."""
        return in_words(next(iter(self._ids[key].values()), key), self.names[key])

    def accounts_of(self, id: str) -> dict[str, str]:
        """Return the ids that the export gives to this student of the roster, if it has them."""
        return self._ids.get(self.row_of_student.get(id, ""), {})

    def find(self, mark: Mark) -> str:
        """Return the key of the row that a mark belongs in, or raise NoRowError."""
        own, sender = self.row_of_student.get(mark.id), mark.sender
        if sender and self._lists_number_of(sender):
            # The export lists the platform's numbers, so a name cannot overrule them.
            if (key := self._owners.by_number(sender)) is None:
                raise NoRowError(f"Its sender, {sender.label}, is not in the gradebook.")
            if own not in (None, key):
                raise NoRowError(f"The gradebook says that {self.names[key]} sent it.")
            return key
        if own:
            return own
        keys = set() if mark.id in self._roster else self._meant_by(mark)
        if len(keys) > 1:
            raise NoRowError(f"{len(keys)} students in the gradebook have this name.")
        if not keys:
            raise NoRowError("No row of the gradebook is known to be this student's.")
        return keys.pop()

    def is_stranger(self, sender: Sender | None) -> bool:
        """Return whether the export shows that this sender is no student of the class."""
        return bool(sender and self._lists_number_of(sender) and not self._owners.by_number(sender))

    def _lists_number_of(self, sender: Sender) -> bool:
        """Return whether the export has the kind of number that this sender has."""
        return sender.platform == self._platform and not sender.is_anonymous

    def _meant_by(self, mark: Mark) -> set[str]:
        """Return the rows that may be those of a mark whose student is on no roster."""
        if mark.sender is None:  # a folder, a file such as ann.zip, or a sheet's line `student`
            stem = mark.id.rpartition(".")[0] if mark.id.endswith((".zip", ".py", ".ipynb")) else ""
            return self._owners.meant_by(stem or mark.id)
        by_line = self._owners.meant_by(mark.name)  # with no roster, that is the sheet's line
        if mark.sender.is_anonymous:
            return by_line
        named = self._owners.meant_by(mark.sender.name)
        return (named & by_line) or named

    def _match(self, roster: Roster, accounts: Accounts) -> dict[str, str]:
        """Return the row of each student of the roster who has one for certain.

        An id comes first. A name counts only if nobody else has it, here or on the roster.
        """
        ids = {id: _all_ids(id, accounts.get(id, {})) for id in roster}
        by_id = {id: self._by_id(id, name, ids[id]) for id, name in roster.items()}
        taken, classmates = set(by_id.values()), Owners(roster, {})
        found = {id: key for id, key in by_id.items() if key}
        for id, name in roster.items():
            key = self._owners.named(name)
            is_free = key not in taken and id not in found and classmates.named(name) == id
            if key and is_free and False not in self._agreements(key, ids[id]):
                found[id] = key
        claims = Counter(found.values())
        return {id: key for id, key in found.items() if claims[key] == 1}

    def _by_id(self, id: str, name: str, others: dict[str, str]) -> str | None:
        """Return the one row that shares an id with a student, or None.

        Ids of different kinds may be equal by chance, so there the name must fit too.
        """
        values = {id, *(value for kind, value in others.items() if kind != "moodle")}
        keys = []
        for key in {key for value in values for key in self._owners.meant_by(value)}:
            agreements = self._agreements(key, others)
            if any(agreements) if agreements else self._fits(key, name):
                keys.append(key)
        return keys[0] if len(keys) == 1 else None

    def _fits(self, key: str, name: str) -> bool:
        """Return whether a row may be of a student with this name, and no other row fits better."""
        if named := self._owners.meant_by(name):
            return key in named
        return not name or self._owners.resembles(key, name)

    def _agreements(self, key: str, others: dict[str, str]) -> list[bool]:
        """Return whether a row and a student have the same id, for each sure kind of id."""
        ids = self._ids[key]
        kinds = (kind for kind in _SURE_KINDS if kind in ids and kind in others)
        return [ids[kind].casefold() == others[kind].casefold() for kind in kinds]
