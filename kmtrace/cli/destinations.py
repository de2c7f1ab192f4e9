"""Checking the names that a user gives to output files. A file must hold what its ending says."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from kmtrace.errors import InputError
from kmtrace.overwriting import refuse_overwriting, refuse_replacing, refuse_unwritable
from kmtrace.words import listing, quoted

FORMAT_ENDINGS = {
    "text": (".txt",),
    "json": (".json",),
    "markdown": (".md", ".markdown"),
    "latex": (".tex", ".latex"),
    "html": (".html", ".htm"),
}
PLOT_ENDINGS = (".png", ".svg", ".pdf", ".gif")

# The endings that promise a format. Any other, such as .txt or none at all, may hold anything.
_KNOWN_ENDINGS = {
    *(".json", ".md", ".markdown", ".tex", ".latex", ".html", ".htm", ".kmtrace"),
    *(".answers", ".toml"),
    *PLOT_ENDINGS,
    *(".jpg", ".jpeg", ".webp", ".bmp", ".tif", ".tiff", ".eps", ".ps"),
    *(".doc", ".docx", ".odt", ".rtf", ".pages", ".ppt", ".pptx", ".epub", ".ipynb"),
    *(".csv", ".tsv", ".xls", ".xlsx", ".ods", ".numbers", ".npy", ".npz", ".mat"),
    *(".xml", ".yaml", ".yml", ".zip", ".gz"),
    *(".py", ".java", ".c", ".cpp", ".r", ".m", ".class", ".jar", ".exe"),
}


def ending(name: str) -> str:
    """Return a file name's extension in lower case, with its dot."""
    return Path(name).suffix.lower()


def format_named_by(name: str) -> str:
    """Return the output format that a file name's extension implies, or else 'text'."""
    named = (form for form, endings in FORMAT_ENDINGS.items() if ending(name) in endings)
    return next(named, "text")


def check_destination(name: str | None, what: str, endings: Sequence[str]) -> None:
    """Check that an output file can be written, and that its extension implies no other format.

    `what` names the content in messages, and `endings` are the extensions that suit it.
    """
    if name is None:
        return
    if name == "-":
        raise InputError(f"{what} cannot go to standard output. Name a {endings[0]} file.")
    refuse_unwritable(name)
    if ending(name) in _KNOWN_ENDINGS and ending(name) not in endings:
        refuse_replacing(Path(name))  # the graver fault, if it has both
        raise InputError(
            f"{what} cannot be written as {ending(name)}. "
            f"Pick a name that ends in {listing(endings, last='or')}."
        )


def check_outputs(
    path: str | None,
    asked_format: str | None,
    plot: str | None,
    save: str | None,
    inputs: Sequence[str | None],
    text_endings: Sequence[str],
) -> None:
    """Check the files of -o, --plot and --save against their endings and the command's inputs."""
    refuse_overwriting([path, plot, save], inputs)
    if plot is not None and ending(plot) not in PLOT_ENDINGS:
        raise InputError(f"--plot writes .png, .svg, .pdf or .gif, not {quoted(plot)}.")
    check_destination(plot, "A plot", PLOT_ENDINGS)
    check_destination(save, "A saved trace", (".kmtrace", ".json"))
    form = asked_format or format_named_by(path or "")
    if text_endings and form == "text":
        check_destination(path, "This text", text_endings)
    elif asked_format:
        check_destination(path, f"--format {form}", FORMAT_ENDINGS[form])
    else:
        check_destination(path, "The result", [*chain(*FORMAT_ENDINGS.values())])
