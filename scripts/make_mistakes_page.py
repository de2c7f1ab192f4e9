"""Make docs/mistakes.md from the catalogues. Run it with `python scripts/make_mistakes_page.py`."""

import re
from itertools import groupby
from pathlib import Path

from kmtrace.programs.all_mistakes import ANY_NUMBER, ANY_PROGRAM, KnownMistake, all_mistakes

PAGE = Path(__file__).parent.parent / "docs" / "mistakes.md"

OPENING = """\
<!-- Made by scripts/make_mistakes_page.py. Change that script or the mistakes, not this page. -->
# The mistakes that kmtrace can name

When your answer is wrong, kmtrace tries known mistakes to see which one gives your numbers. This
page lists them all, with the advice for each. Here a program stopped after two iterations:

```console
$ kmtrace diagnose "[0 2 3 10]" "[0 3]" 1e-4 --output3 "[38 26.5]"
…
The output has 2 distortions, but should have 4: one for each iteration.

You seem to have kept the minus sign of the change in distortion. Take the absolute value of the
change before you compare it with the threshold. A negative change stops the run too early.
…
```

It says "you seem to" because a match is evidence, not proof. Another slip can give the same value.

## Read the tables

A report shows a mistake's message and its advice. For a program it shows the advice marked
**In code**, if there is any. The id is the mistake's name in JSON and CSV files.

The last column says which commands look for the mistake.

| command | where it looks |
| --- | --- |
| [`check`](check.md) | an answer sheet; [practice](practice.md) looks for the same |
| [`diagnose`](diagnose.md) | the output of your k-means program |
| [`grade`](grade.md) | what your k-means program prints in its tests |
| [`debug`](debug.md) | [your Python code](#in-python-code), as it runs |
| [`math`](math.md#marking) | the answer that you give with `--answer` |

## How a mistake is chosen

If no single mistake fits a clustering, kmtrace tries pairs. If several fit, the report gives up to
three for work by hand, and five for a program. Similar mistakes, such as other linkages, count as
one. JSON lists them all.

On a sheet, an assignment or a repair is explained by one mistake at most, and a wrong yes or no by
none. Mistakes that only a program can make are not tried there.

The exercise's rules decide what is a mistake. Manhattan distance is one only where they ask for
Euclidean distance, and the other way round.
"""

HEADINGS = {
    "kmeans": "k-means",
    "hierarchy": "Linkage",
    "gmm": "EM",
    "coins": "Coins",
    "dbscan": "DBSCAN",
    "pam": "PAM",
    "score": "Measures",
    "derivative": "Derivatives",
    "limit": "Limits",
    "dice": "Dice",
    ANY_NUMBER: "Rounding",
    ANY_PROGRAM: "In Python code",
}

INTRODUCTIONS = {
    "kmeans": "An orphan is a centroid that no point is assigned to.",
    ANY_NUMBER: "These apply to a derivative, a limit or a probability that is a number.",
    ANY_PROGRAM: """\
`debug` looks for the mistakes of [k-means](#k-means), [linkage](#linkage) and [EM](#em) that have
it in their last column. It names a few, such as a loop that ends at once or a tie that goes astray,
by the signs that they leave on two inputs. A k-means distance that leaves out a coordinate
gets a note and no name, since that column may hold a class or an id.

In all three methods `debug` also looks for this:""",
}

CLOSING = """\
## Add one

1. Define the mistake.

   | a mistake in | is | in |
   | --- | --- | --- |
   | a clustering | a subclass that overrides one rule, with a `@mistake` decorator whose `when` \
says under which rules it can be made | `sheet/mistakes.py` in [its method's folder]\
(../kmtrace/methods) |
   | code, where only `debug` can see it | such a subclass, or a `Mistake` that is known by its \
signs | `mistakes.py` in [`debug`'s folder for the method](../kmtrace/programs/debug) |
   | mathematics | a `Slip`, listed in `SLIPS` | `marking.py` in [its problem's folder]\
(../kmtrace/math) |

   Its message is one sentence that begins "You seem to have", and its hint says what to do instead.
   If it can be made on paper, keep advice about code for `code_hint`. Give similar mistakes the
   same hint and the same `family`, which is the message for when several of them fit.

2. Run `pytest tests/test_mistakes.py`. It fails until
   [`all_mistakes()`](../kmtrace/programs/all_mistakes.py) lists the mistake, and
   [an example](../tests/test_mistakes.py) shows that kmtrace names it. Work out the wrong answer
   yourself, or plant the bug in a plain program. Never take it from the new subclass.
3. For the usual k-means, plant the same bug in [`hw1_program.py`](../tests/support/hw1_program.py):
   a test then demands that the battery names it and no other.
4. Run `python scripts/make_mistakes_page.py` to make this page again.
"""


def escape(text: str) -> str:
    """Escape the characters that Markdown would take for markup in a table's cell."""
    return re.sub(r"[\\`*_|]|<(?=\w)", r"\\\g<0>", text)


def table_row(mistake: KnownMistake) -> str:
    commands = ", ".join(f"`{command}`" for command in mistake.commands)
    advice = escape(mistake.hint)
    if mistake.code_hint:
        advice += f" **In code:** {escape(mistake.code_hint)}"
    return f"| `{mistake.id}` | {escape(mistake.message)} | {advice} | {commands} |"


def section(method: str, mistakes: list[KnownMistake]) -> str:
    """Return the heading and the table of one method's mistakes, in Markdown."""
    lines = [f"## {HEADINGS[method]}", ""]
    if method in INTRODUCTIONS:
        lines += [INTRODUCTIONS[method], ""]
    lines += ["| id | message | advice | commands |", "| --- | --- | --- | --- |"]
    lines += map(table_row, mistakes)
    return "\n".join(lines) + "\n"


def page_text() -> str:
    by_method = groupby(all_mistakes(), key=lambda mistake: mistake.method)
    sections = [section(method, list(mistakes)) for method, mistakes in by_method]
    return "\n".join([OPENING, *sections, CLOSING])


if __name__ == "__main__":
    PAGE.write_text(page_text(), encoding="utf-8", newline="\n")
