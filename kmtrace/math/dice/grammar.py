"""The grammar of a dice event, typed in symbols or in the short English of a textbook."""

from collections.abc import Iterator
from functools import cache
from itertools import accumulate

from lark import Lark, Token, Tree, UnexpectedEOF, UnexpectedInput
from lark.lexer import Lexer

from kmtrace.errors import InputError
from kmtrace.expressions.parsing.complaints import check_length, error_at
from kmtrace.math.dice.vocabulary import EXAMPLES, tokens

LONGEST_EVENT, DEEPEST_EVENT = 300, 10

GRAMMAR = """
    start: question | _P _OPEN question _CLOSE
    question: (event | outcome) [_GIVEN (event | outcome)]
    outcome: outcome_test -> described_as
    ?outcome_test: number -> equal | _NOT number -> unequal | _choices -> among
        | RELATION number -> relation | number OR BOUND -> bound
    _choices: NUMBER ((_COMMA | OR) NUMBER)* _COMMA? OR NUMBER
    number: NUMBER
    ?event: clause ((AND | OR) clause)*
    ?clause: _NOT clause -> negation
        | _OPEN event _CLOSE
        | quantity test
        | adjective subject? -> described_as
        | DIE (AND | OR) DIE test -> shared
        | quantity RELATION quantity RELATION quantity -> chain
        | [RELATION] NUMBER faces -> so_many
        | RELATION NUMBER parity -> so_many
        | QUANTIFIER (faces | unnamed) -> quantified
        | QUANTIFIER? _DICE? _IS? SAME -> same
        | QUANTIFIER? _DICE? _IS? DIFFERENT -> different
    ?faces: (FACE | NUMBER) -> face | _DICE NUMBER -> face | _DICE test -> passing
    ?subject: MEASURE -> measure | DIE -> die
    unnamed: test -> passing
    parity: adjective _DICE? -> passing
    adjective: PROPERTY -> property

    ?test: _IS? bare_test | _IS quantity -> equal | _IS _NOT test -> failing
        | _IS _NOT quantity -> unequal | _IS _choices -> among | _IS _NOT _choices -> not_among
    ?bare_test: RELATION quantity -> relation
        | RELATION quantity (AND | OR) RELATION quantity -> either
        | quantity OR BOUND -> bound
        | _BETWEEN quantity AND quantity -> between
        | PROPERTY -> property
        | _MULTIPLE NUMBER -> multiple
        | _IN _OPEN NUMBER (_COMMA NUMBER)* _CLOSE -> among

    ?quantity: term | quantity SIGN term -> arithmetic
    ?term: factor | term TIMES factor -> arithmetic
    ?factor: NUMBER -> number | MEASURE -> measure | DIE -> die | _OPEN quantity _CLOSE
        | _COUNT? FACE -> count | _COUNT NUMBER -> count | _COUNT _OPEN NUMBER _CLOSE -> count

    %declare NUMBER FACE DIE MEASURE RELATION PROPERTY QUANTIFIER SAME DIFFERENT BOUND SIGN TIMES
    %declare AND OR _NOT _GIVEN _P _OPEN _CLOSE _IS _IN _COMMA _COUNT _DICE _BETWEEN _MULTIPLE
"""


def parse(text: str) -> Tree[Token]:
    """Return the parse tree of a typed dice event, or raise InputError if it cannot be parsed."""
    check_length(text, LONGEST_EVENT, "event")
    if _nesting([token.type for token in tokens(text)]) > DEEPEST_EVENT:
        raise InputError(f"The event is nested too deeply: the most is {DEEPEST_EVENT} levels.")
    try:
        return _parser().parse(text)
    except UnexpectedInput as error:
        position = getattr(getattr(error, "token", None), "start_pos", 0)
        is_end = isinstance(error, UnexpectedEOF)
        message = "The event stops short." if is_end else "This does not fit here."
        raise error_at(text, len(text) if is_end else position, f"{message} {EXAMPLES}") from None


def _nesting(token_types: list[str]) -> int:
    """Return the most brackets that are open at once, plus one level for each 'not'."""
    change = {"_OPEN": 1, "_CLOSE": -1}
    depths = accumulate(change.get(kind, 0) for kind in token_types)
    return max(depths, default=0) + token_types.count("_NOT")


class _Lexer(Lexer):
    """An adapter that gives Lark the tokens from vocabulary.py in place of its own."""

    def __init__(self, settings: object) -> None:
        pass

    def lex(self, text: str) -> Iterator[Token]:  # type: ignore[override]
        return tokens(text)


@cache
def _parser() -> Lark:
    """Return the Lark parser for dice events, which is built on first use."""
    return Lark(GRAMMAR, parser="earley", lexer=_Lexer)
