"""Sorting a class's files into submissions, each with the file names that its student chose."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from os.path import commonprefix
from pathlib import Path

from kmtrace.classroom.handins.files import HandIn, unzipped
from kmtrace.classroom.handins.platforms import Sender, parse_sender, without_repeat
from kmtrace.classroom.handins.program_files import MOST_NESTED_ZIPS, TOP, ProgramFiles
from kmtrace.errors import InputError
from kmtrace.files import is_hidden


@dataclass
class Entry:
    """A group of handed-in files that may be one student's submission.

    It is a folder, a zip, a lone program, or all the files that a platform named for one student.
    """

    name: str
    files: list[HandIn] = field(default_factory=list)  # with their paths from inside it
    sender: Sender | None = None  # of the latest file, if a platform named them
    is_lone_file: bool = False

    @property
    def is_from_platform(self) -> bool:
        return self.sender is not None

    @property
    def is_text_box(self) -> bool:
        """Whether it is only what a student typed into a platform's text box."""
        return self.sender is not None and self.sender.is_text_box


def by_submission(
    handed_in: Mapping[Path, list[HandIn]], program: ProgramFiles
) -> tuple[dict[str, Entry], list[str]]:
    """Return the submissions by name, and the names of the files that belong to none.

    A name that comes again, as from a student who also handed in late, gets a row of its own,
    unless Canvas's names show which is the later.
    """
    submissions: list[tuple[Path, Entry]] = []
    loose: list[HandIn] = []
    for source, files in handed_in.items():
        entries, others = _group_files(files, program)
        entries += _empty_folders(source, files)
        loose += others
        inside = _split_into_submissions(entries, program, source.is_file(), loose)
        submissions += [(source, entry) for entry in inside]
    if not submissions:
        source = next(iter(handed_in))
        raise InputError(f"{source} has no folders in it. Give each submission its own.")
    superseded = _superseded([entry for _, entry in submissions], program)
    found: dict[str, Entry] = {}
    for index, (source, entry) in enumerate(submissions):
        if index not in superseded:
            name = entry.name
            while name in found:
                name += f" (again, in {source.name})"
            found[name] = entry
    return dict(sorted(found.items())), [file.label for file in loose]


def _superseded(entries: list[Entry], program: ProgramFiles) -> set[int]:
    """Return the indices of the entries that give way to another from the same account.

    A text box gives way to uploaded files, and an upload to Canvas to a later one of the program.
    """
    by_account: dict[tuple[str, str], list[tuple[int, int]]] = defaultdict(list)
    for index, entry in enumerate(entries):
        if entry.sender and not entry.is_text_box:
            by_account[entry.sender.account].append((entry.sender.upload, index))
    found = {
        index
        for index, entry in enumerate(entries)
        if entry.sender and entry.is_text_box and entry.sender.account in by_account
    }
    for uploads in by_account.values():
        *earlier, (_, last) = sorted(uploads)
        if program.folders(entries[last].files) or _has_zip(entries[last]):
            found |= {index for upload, index in earlier if upload}
    return found


def own_folders(files: Sequence[HandIn]) -> list[str]:
    """Return the student's folder that each file is in, or "" if it is in none.

    A folder that holds all of several files may be the whole class's, and is passed over.
    """
    folders = [file.path.parts[:-1] for file in files]
    inside = list(filter(None, folders))
    outer = len(commonprefix(inside)) if len(inside) > 1 else 0  # noqa: RUF071
    return [parts[outer] if len(parts) > outer else "" for parts in folders]


def _split_into_submissions(
    entries: list[Entry], program: ProgramFiles, is_zip: bool, loose: list[HandIn]
) -> Iterator[Entry]:
    """Yield each entry or, if it wraps a whole class's work, the submissions inside it.

    Files that belong to no submission are added to `loose`.
    """
    for entry in entries:
        if inner := _class_inside(entry, program, len(entries) == 1, is_zip):
            entries_inside, others = _group_files(inner, program)
            loose += others
            yield from entries_inside
        else:
            yield entry


def _class_inside(
    entry: Entry, program: ProgramFiles, is_alone: bool, is_zip: bool
) -> list[HandIn]:
    """Return the files in an entry that wraps a whole class's work, or [] if it is one student's.

    It is a class's if Canvas or Moodle named the programs in it, or if it is the only entry and
    holds several submissions.
    """
    zips_left = MOST_NESTED_ZIPS
    while not entry.is_from_platform:
        files = [] if entry.is_lone_file else entry.files
        if entry.is_lone_file and _has_zip(entry) and zips_left:
            with suppress(InputError):  # the fault is reported when it is graded
                files = unzipped(entry.files[0])
                is_zip = True
                zips_left -= 1
        entries, loose = _group_files(files, program)
        holding = [x for x in entries if program.folders(x.files) or _has_zip(x)]
        if _is_one_program(entries, loose, program, is_zip):
            break
        if holding and all(x.is_from_platform for x in holding):
            return files
        if is_zip and not holding and not loose:  # the commands name no file to look for
            holding = entries
        if is_alone and len(holding) > 1:
            return files
        if len(entries) != 1:
            break
        (entry,) = entries
    return []


def _is_one_program(
    entries: list[Entry], loose: list[HandIn], program: ProgramFiles, is_zip: bool
) -> bool:
    """Return whether a folder with these entries and loose files is one student's program."""
    if program.endings:  # several scripts side by side are a class's only if they came in a zip
        return not is_zip and any(x.is_lone_file and not _has_zip(x) for x in entries)
    folders = (entry for entry in entries if not entry.is_from_platform and not entry.is_lone_file)
    inside = [file.at(entry.name, file.path) for entry in folders for file in entry.files]
    return TOP in program.folders([*loose, *inside])


def _has_zip(entry: Entry) -> bool:
    return any(file.is_zip for file in entry.files)


def _group_files(files: list[HandIn], program: ProgramFiles) -> tuple[list[Entry], list[HandIn]]:
    """Group the files by their top folder, zip or sender. Also return those in no group."""
    entries: dict[str, Entry] = {}
    named: dict[str, list[tuple[Sender, HandIn]]] = defaultdict(list)
    loose = []
    for file in files:
        first, *rest = file.path.parts
        sender = parse_sender(first, is_folder=bool(rest))
        if rest:
            entries.setdefault(first, Entry(first, [], sender)).files.append(file.at(*rest))
        elif sender:
            named[sender.label].append((sender, file))
        elif file.is_zip or file.path.suffix in program.endings:
            entries[first] = Entry(first, [file], is_lone_file=True)
        else:
            loose.append(file)
    from_platform = [
        Entry(label, list(_with_own_names(uploads, program)), _latest(uploads))
        for label, uploads in named.items()
    ]
    return [*entries.values(), *from_platform], loose


def _latest(uploads: list[tuple[Sender, HandIn]]) -> Sender:
    """Return the sender of a student's latest file. Any upload ranks above their text box."""
    return max((sender for sender, _ in uploads), key=lambda x: (not x.is_text_box, x.upload))


def _with_own_names(
    uploads: list[tuple[Sender, HandIn]], program: ProgramFiles
) -> Iterator[HandIn]:
    """Yield one student's uploads under their original names, undoing the platform's renaming.

    Of several uploads of the same program, only the last is yielded.
    """
    versions: dict[str, list[HandIn]] = defaultdict(list)
    uploads.sort(key=lambda upload: (upload[0].upload, len(upload[0].file_name)))
    for sender, file in uploads:
        name = sender.file_name
        is_renamed = sender.platform == "canvas" and not program.is_named(name)
        versions[without_repeat(name) if is_renamed else name].append(file.at(name))
    for name, files in versions.items():
        last = files[-1].at(name)
        is_program = last.is_zip or program.folders([last])
        is_real_name = program.is_named(name) or any(x.path == last.path for x in files)
        if len(files) == 1 or (is_program and is_real_name):
            yield last
        else:  # such as part-1.py and part-2.py
            yield from files


def _empty_folders(source: Path, files: list[HandIn]) -> list[Entry]:
    """Return an entry for each student who has a folder, but nothing in it."""
    filled = {file.path.parts[0] for file in files}
    names = [path.name for path in source.iterdir() if path.is_dir()] if source.is_dir() else []
    return [Entry(name) for name in names if name not in filled and not is_hidden(name)]
