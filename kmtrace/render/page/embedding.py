"""Putting a script, a style sheet or data inside an HTML page, so that it needs no other file."""

import json
import re
from importlib.resources import files


def package_text(package: str, name: str) -> str:
    """Return the text of a file that is shipped in a package, such as a style sheet."""
    return files(package).joinpath(name).read_text("utf-8")


def script_element(package: str, *names: str) -> str:
    """Return a <script> element with the code of a package's files. It runs once the page is read.

    The files become one module, so the lines by which they import one another are left out. The
    code finds what differs between pages in the HTML, or in a `data_element`.
    """
    code = "".join(package_text(package, name) for name in names)
    return f'<script type="module">\n{re.sub(r"(?m)^import .*;$", "", code)}</script>'


def data_element(element_id: str, data: object) -> str:
    """Return an element that holds data as JSON, for a script to read from its `textContent`."""
    # With no "<", no string in the data can end the element or open a comment.
    text = json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", r"\u003c")
    return f'<script type="application/json" id="{element_id}">{text}</script>'
