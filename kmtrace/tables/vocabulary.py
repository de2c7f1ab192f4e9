"""Words that hint at what a row or a column is for. No number is set aside on a word alone."""

import re
from functools import partial

_words = partial(re.compile, flags=re.IGNORECASE)

COMMENT = re.compile(r"\s*\"?(#(?![A-Z/0]+[!?]|N/A)|//|%)")  # but #REF! is a missing value
BULLET = re.compile(r"(?m)^[ \t]*(?:[•◦‣▪·●][ \t]*|[-*] +(?=[^\W\d]+\d* ?\d* ?[=:(]|\())")
CAPTION = _words(
    r"\s*(table|fig(ure|\.)?|exercise|example|problem|question|homework|assignment|data ?set"
    r"|source|notes?)(:| \d+(\.\d+)?([:.]|\s*$|\W+[a-z]))"
)
UNIT = _words(r"[(\[<].*[)\]>]|[kcmµ]?[mgls]|%|°[CF]|units?|years?|[$€£]")

AXIS_HEADING = _words(r"[a-z]_?\d*|(dim|feature|var|pc)[ _]?\d+|values?")
ID_HEADING = _words(
    r"((.*[ _.-]|[sup]|student|customer|patient|user)?id|id[ _.-].*|(?-i:.*[a-z](ID|Id|No))"
    r"|#|.*[ _.]n[or]|row[._ ]?names?|unnamed: 0(\.\d)?)[ _]?[#.:]?"
)
NUMBERING_HEADING = _words(r"n[or]\.?|n[°º]|№|row|obs\.?|(.*[ _.])?(index|idx|num(ber)?|code|key)")
NAME_HEADING = _words(
    r"(.*[ _])?names?|country|city|town|state|entity|word|point|item|sample|instance"
    r"|object|student|person|subject|observation|example|centroid"
)
CLASS_HEADING = _words(
    r"(.*[ _.-])?(class|label|cluster|target|species|type|group|category|variety|outcome|region)"
    r"(e?s)?"
)
DATE_HEADING = _words(r"(.*[ _])?(date|datum|fecha|timestamp)")

_SUMS = (
    "(?:sub)?totals?|sums?|Σ|summe|gesamt|insgesamt|totaal|totale|somme|suma|итого|jumlah"
    "|合計|合计|总计"
)
_MEANS = "means?|averages?|avg|mittelwert|moyenne|promedio|średnia|среднее|平均|rata-rata"
SUM = _words(_SUMS)
_STATISTICS = "all|overall|median|m(?:in|ax)(?:imum)?|lowest|highest|sd|std|stdd?e?v|var|variance"
TOTAL = _words(rf"(grand ?|sub[ -])?({_SUMS}|{_MEANS})( ?\(.*\))? ?[:.]?")
SUMMARY = _words(rf"(?<![^\W_])(?:{_SUMS}|{_MEANS}|{_STATISTICS}|deviation|count)(?![^\W_])")

AS_NUMBERS = "Write yes and no as 1 and 0, and dates or times as numbers of days or seconds."


def names_rows(heading: str) -> bool:
    """Whether a heading is one that stands over the rows' names, ids or numbers."""
    return any(words.fullmatch(heading) for words in (NAME_HEADING, ID_HEADING, NUMBERING_HEADING))
