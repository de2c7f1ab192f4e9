"""Recovering the text that a student pasted into a platform's text box, from the page's HTML."""

import re
from html.parser import HTMLParser

from kmtrace.classroom.handins.files import HandIn
from kmtrace.classroom.handins.platforms import sender_in
from kmtrace.errors import InputError
from kmtrace.tables.sources import decode

# An answer that is a picture must come out unreadable, so that a person looks at it, and not blank.
PICTURE = "(see the picture!)"

_BLOCKS = {"p", "div", "pre", "li", "tr", "dt", "dd", "blockquote", "table", "ul", "ol", "hr"}
_BLOCKS |= {"h1", "h2", "h3", "h4", "h5", "h6"}
_UNSEEN = {"head", "title", "style", "script"}
_CROSSED_OUT = {"s", "strike", "del"}
_WITHOUT_END = {"br", "hr", "img", "meta", "link", "wbr", "col", "input"}
_CANVAS_TITLE = re.compile(r"(?<=<body>)\s*<h1>.*?</h1>(?=\s*<div)", re.DOTALL)


def is_text_box(file: HandIn) -> bool:
    """Return whether this is the page that Canvas or Moodle made of a student's text box."""
    sender = sender_in(file.path)
    return sender is not None and sender.is_text_box and file.path.suffix == ".html"


def text_in_box(content: bytes, file: HandIn) -> str:
    """Return the lines that a text box's page shows, without the title that Canvas puts on top."""
    page = decode(content, file.label)
    if (sender := sender_in(file.path)) and sender.platform == "canvas":
        page = _CANVAS_TITLE.sub("", page, count=1)
    try:
        text = _visible_text(page, keeps_lines=False)
        # Without the editor, as from an app, the lines may have no tags between them.
        return text if "\n" in text else _visible_text(page, keeps_lines=True)
    except AssertionError as error:  # which is how HTMLParser reports some broken markup
        raise InputError(f"{file.label} is a web page that cannot be read.") from error


def _visible_text(page: str, keeps_lines: bool) -> str:
    """Return a page's text. With `keeps_lines`, a line break in its source is one in the text."""
    parser = _TextParser(keeps_lines)
    parser.feed(page)
    parser.close()
    return "\n".join(" ".join(line.split()) for line in "".join(parser.pieces).split("\n")).strip()


class _TextParser(HTMLParser):
    """Gathers the text of a page in `pieces`, with line breaks where a browser shows them."""

    def __init__(self, keeps_lines: bool) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._is_line_empty = True
        # The elements that are open: each one's tag, if it keeps line breaks, and if it is hidden.
        self._open = [("", keeps_lines, False)]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        if tag not in _WITHOUT_END:
            _, keeps_lines, is_hidden = self._open[-1]
            style = (attributes.get("style") or "").replace(" ", "")
            keeps_lines |= tag == "pre" or bool(re.search("white-space[a-z-]*:pre", style))
            is_hidden |= tag in _UNSEEN or tag in _CROSSED_OUT or "line-through" in style
            self._open.append((tag, keeps_lines, is_hidden and tag != "body"))
        if tag in _BLOCKS:
            self._end_line()
        elif tag == "img":  # Canvas's equation editor keeps the formula beside its picture
            self._add(attributes.get("data-equation-content") or PICTURE)
        else:
            self._add({"br": "\n", "sup": "^(", "td": " ", "th": " "}.get(tag, ""))

    def handle_endtag(self, tag: str) -> None:
        if tag in _BLOCKS:
            self._end_line()
        for depth in reversed(range(len(self._open))):
            if self._open[depth][0] == tag:
                self._add(")" if tag == "sup" else "")
                del self._open[depth:]
                break

    def handle_data(self, data: str) -> None:
        _, keeps_lines, _ = self._open[-1]
        self._add(re.sub(r"\r\n?|\n", "\n" if keeps_lines else " ", data))

    def _add(self, text: str) -> None:
        """Append text, unless the element that it is in is hidden or crossed out."""
        _, _, is_hidden = self._open[-1]
        if not is_hidden:
            self.pieces.append(text)
            if shown := text.strip(" \t"):
                self._is_line_empty = shown.endswith("\n")

    def _end_line(self) -> None:
        """Start a new line, unless one has just been started."""
        if not self._is_line_empty:
            self.pieces.append("\n")
            self._is_line_empty = True
