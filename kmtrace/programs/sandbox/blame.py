"""Deciding whether a failed run or build is proved to be the program's own fault.

Where it may be the fault of the machine or of the teacher's command, a person must decide.
"""

import os
import re
from pathlib import Path

from kmtrace.programs.sandbox.process import Finished

CANNOT_EXECUTE = (126, 127)  # the exit statuses by which shells and launchers say so
ERROR_PATTERNS = {  # each cause, and the words in which interpreters and compilers report it
    "A library that it needs is missing": (
        r"^(ModuleNotFound|Import)Error\b",
        r"error: package [\w.]+ does not exist",
        r"NoClassDefFoundError|UnsupportedClassVersionError",
        r"fatal error: .*(No such file|file not found)|cannot find -l",
        r"error while loading shared libraries",
        r"there is no package called|Cannot find (module|package)|Package \w+ not found",
    ),
    "The command did not find the program": (
        r"can't open file|: No module named |cannot open file .*\.[Rr]\b",
        r"Could not find or load main class|Unable to access jarfile",
    ),
    "The machine could not run it": (
        r"^(bwrap|setpriv|prlimit): ",
        r"No space left on device|Resource temporarily unavailable|Cannot allocate memory",
        r"Could not create the Java Virtual Machine|insufficient memory for the Java Runtime",
    ),
}


def outside_cause(ran: Finished) -> str:
    """Return a sentence that names a cause of a crash outside the program, or "" if none shows.

    An example is a missing library. The causes are recognised in its error messages and exit
    status.
    """
    if ran.fault != "crash":
        return ""
    for cause, patterns in ERROR_PATTERNS.items():
        for line in ran.errors.splitlines():
            if re.search("|".join(patterns), line):
                return f"{cause}: {line.strip()[:200].removesuffix('.')}."
    return "A command that it needs could not be run." if ran.status in CANNOT_EXECUTE else ""


def names_a_file_in(folder: Path, messages: str) -> bool:
    """Return whether a compiler's messages point to a line of some file in the folder."""
    places = re.findall(r'([^\s"\'(]+\.\w+)(?::\[?\d|:\(|\(\d|", line \d|, line \d)', messages)
    paths = (Path(os.path.normpath(folder.absolute() / name)) for name in places)
    return any(p.is_relative_to(folder.absolute()) and os.path.isfile(p) for p in paths)  # noqa: PTH113
