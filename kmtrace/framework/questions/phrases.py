"""Answers in words: whether a run stops, "same", and "none"."""

import re

from kmtrace.errors import InputError

_SAME = re.compile(
    r"(it |they |all )?(is |are )?(still )?(stays?|remains?|(stays? |remains? )?(the )?same"
    r"|(stays? |remains? )?unchanged|stays? (put|in place)|no changes?|nothing changes|nowhere"
    r"|(does|do|did) not (move|change)|ditto|as before|as above)"
    r"( as (before|above|last time|(in )?the (last|previous) (iteration|step|one)))?"
)
_NONE = re.compile(
    r"(no|none|nothing|not needed|none needed|(no, )?(there (is|are) )?no "
    r"(orphans?|repairs?|empty clusters?)( needed)?)"
)
_BLANK = re.compile(r"[-–—_?.…/ ]*|n/?a")

_GIVES_UP = re.compile(
    r"\b(idk|skipped|gave up|not sure how|(ran )?out of time|ran out"
    r"|(did|do|could) ?(not|nt) (know|get to|get this|finish|do|understand))\b"
)

_HEDGE = re.compile(r"\?|\b(or|maybe|perhaps|probably|if|unless|whether|sure|know|idea|yes/no)\b")
_YES, _NO = r"yes|yeah|yep|y|true", r"no|nope|n|false|not yet"
_NEGATION = re.compile(r"\b(no|not|none|nothing|never|neither|nobody|without|cannot)\b")
_ENDS = re.compile(
    r"\b(stop|converg|terminat|halt|finish|stabl|stabili[sz]|settl|unchang|identical)\w*"
    r"|\b(ends?|ended|done|over|same|below|less than|under)\b"
)
_GOES_ON = re.compile(
    r"\b(continu|chang|mov|switch|differ|reassign|shift)\w*"
    r"|\b(go(es)? on|carry on|keeps? going|again|another|more)\b"
)


def _normalized(text: str) -> str:
    """Return an answer in lower case, with n't spelt out, and no punctuation at its ends."""
    text = re.sub(r"n['’]t\b", " not", text.casefold())
    return " ".join(text.strip(" .!*`()\"'“”‘’").split())


def is_same(text: str, stage: str = "") -> bool:
    """Return whether an answer says that nothing changed, as 'same' or 'as before' do.

    It may name the stage before this one: 'same as iteration 2'.
    """
    text = _normalized(text)
    named = re.fullmatch(r"(.*) as (?:in )?(\w+) (\d{1,3})", text)
    is_previous = named and stage == f"{named[2]} {int(named[3]) + 1}"
    return bool(_SAME.fullmatch(named[1] if named and is_previous else text))


def is_everything(text: str) -> bool:
    """Return whether an answer says 'all the points', in one of the usual ways."""
    return bool(re.fullmatch(r"(all( of them| (the )?points)?|everything)\.?", text.lower()))


def is_none(text: str) -> bool:
    """Return whether an answer says 'none', in one of the usual ways."""
    return bool(_NONE.fullmatch(_normalized(text)))


def is_blank(text: str) -> bool:
    """Return whether an answer is empty, or only a filler such as '-', '?' or 'n/a'."""
    return bool(_BLANK.fullmatch(text.casefold()))


def gives_up(text: str) -> bool:
    """Return whether some text says that the student has no answer, as 'ran out of time' does."""
    return bool(_GIVES_UP.search(_normalized(text))) and not re.search(r"\b(but|maybe)\b|=", text)


def says_stop(text: str) -> bool:
    """Return whether an answer such as 'yes' or 'No, labels changed' says that the run stops.

    Raise InputError if it hedges, if its clauses disagree, or if none of them takes a side.
    """
    clauses = re.split(
        r"[,;:.!()–—→]| - |[-=]>|\b(?:so|because|since|as|and|but)\b", _normalized(text)
    )
    verdicts = (_clause_says_stop(clause.strip()) for clause in clauses)
    sides = {verdict for verdict in verdicts if verdict is not None}
    if len(sides) != 1 or _HEDGE.search(_normalized(text)):
        raise InputError("Answer yes or no.")
    return sides.pop()


def _clause_says_stop(clause: str) -> bool | None:
    """Return True if a clause says that the run stops, False if it goes on, or else None."""
    if word := re.fullmatch(rf"(?:i think |the answer is )?(?:(?P<yes>{_YES})|{_NO})", clause):
        return bool(word["yes"])
    # In 'no the labels changed' the first word is an answer; in 'no labels changed' it is not.
    if opening := re.match(r"(yes|no(?= (?:the|it|we|they|not|some|keep|continue|go)\b)) ", clause):
        is_yes = opening[1] == "yes"
        if _clause_says_stop(clause[opening.end() :]) not in (None, is_yes):
            raise InputError("Answer yes or no.")
        return is_yes
    ends, goes_on = bool(_ENDS.search(clause)), bool(_GOES_ON.search(clause))
    negations = len(_NEGATION.findall(clause))
    if ends and re.search(r"\b(stop\w* (mov|chang)ing|chang.* (below|less than|under))\b", clause):
        goes_on = False
    if ends == goes_on or negations > 1:
        return None
    return goes_on if negations else ends
