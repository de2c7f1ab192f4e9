"""Finding the example data and exercises that are installed with kmtrace."""

from pathlib import Path


def bundled_files(folder: str, *suffixes: str) -> dict[str, Path]:
    """Return the files of the folder `data` or `exercises`, by their names without the suffix."""
    paths = Path(__file__).with_name(folder).iterdir()
    return {path.stem: path for path in sorted(paths) if path.suffix in suffixes}
