"""Putting a script, a style sheet or data inside an HTML page, so that it needs no other file."""

import json
from importlib.resources import files


def package_text(package: str, name: str) -> str:
    """Return the text of a file that is shipped in a package, such as a style sheet."""
    return files(package).joinpath(name).read_text("utf-8")


def script_element(package: str, name: str) -> str:
    """Return a <script> element with the code of a package's file. It runs once the page is read.

    The code is never altered. It finds what differs between pages in the HTML, or a `data_element`.
    """
    return f'<script type="module">\n{package_text(package, name)}</script>'


def data_element(element_id: str, data: object) -> str:
    """Return an element that holds data as JSON, for a script to read from its `textContent`."""
    # With no "<", no string in the data can end the element or open a comment.
    text = json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", r"\u003c")
    return f'<script type="application/json" id="{element_id}">{text}</script>'
