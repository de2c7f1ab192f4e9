"""Tables of distances, in the forms that courses print them."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import squareform
from sweeps import sweep

from kmtrace import InputError
from kmtrace.tables import Need, ReadOptions, read_table

TABLE = [[0, 2.5, 6, 9], [2.5, 0, 5, 8], [6, 5, 0, 4], [9, 8, 4, 0]]
FULL = "A,0,2.5,6,9\nB,2.5,0,5,8\nC,6,5,0,4\nD,9,8,4,0\n"
HEADER = ",A,B,C,D\n"
NAMED = {
    "full": HEADER + FULL,
    "no header": FULL,
    "no corner": HEADER[1:] + FULL,
    "no row names": "A,B,C,D\n0,2.5,6,9\n2.5,0,5,8\n6,5,0,4\n9,8,4,0\n",
    "title and footnote": "Table 3: miles\n\nfrom" + HEADER + FULL + "\nSource: an atlas\n",
    "decimal commas": (HEADER + FULL).replace(",", ";").replace(".", ","),
    "dashes": HEADER + FULL.replace(",0", ",-"),
    "blank diagonal": HEADER + FULL.replace(",0", ","),
    "blank diagonal between spaces": (HEADER + FULL.replace(",0", ",")).replace(",", "  "),
    "lower": HEADER + "A,0\nB,2.5,0\nC,6,5,0\nD,9,8,4,0\n",
    "lower with dashes": HEADER + "A,-,,,\nB,2.5,-,,\nC,6,5,-,\nD,9,8,4,-\n",
    "lower with no diagonal": "A\nB 2.5\nC 6 5\nD 9 8 4\n",
    "lower as R prints it": "    A B C\nB 2.5\nC 6   5\nD 9   8 4\n",
    "lower over zeros": HEADER + "A,0,0,0,0\nB,2.5,0,0,0\nC,6,5,0,0\nD,9,8,4,0\n",
    "upper": HEADER + "A,0,2.5,6,9\nB,,0,5,8\nC,,,0,4\nD,,,,0\n",
    "upper between spaces": "  A B   C D\nA 0 2.5 6 9\nB   0   5 8\nC       0 4\nD         0\n",
    "upper with no diagonal": ",B,C,D\nA,2.5,6,9\nB,,5,8\nC,,,4\n",
    "upper with crosses": HEADER + "A,x,2.5,6,9\nB,x,x,5,8\nC,x,x,x,4\nD,x,x,x,x\n",
    "markdown": "||A|B|C|D|\n|-|-|-|-|-|\n|A|-|2.5|6|9|\n|B||-|5|8|\n|C|||-|4|\n|D||||-|\n",
    "columns in another order": ",D,A,B,C\nA,9,0,2.5,6\nB,8,2.5,0,5\nC,4,6,5,0\nD,0,9,8,4\n",
    "numbered columns": ",1,2,3,4\n" + FULL,
    "numbered columns over a triangle": ",1,2,3,4\nA,0\nB,2.5,0\nC,6,5,0\nD,9,8,4,0\n",
    "ids too": "No,City,1,2,3,4\n1,A,0,2.5,6,9\n2,B,2.5,0,5,8\n3,C,6,5,0,4\n4,D,9,8,4,0",
    "upper without its last row": HEADER + "A,0,2.5,6,9\nB,,0,5,8\nC,,,0,4\n",
    "LaTeX": "\\hline\n" + (HEADER + FULL).replace(",", " & ").replace("\n", " \\\\\n"),
    "names last": "A,B,C,D,town\n0,2.5,6,9,A\n2.5,0,5,8,B\n6,5,0,4,C\n9,8,4,0,D\n",
    "all columns reversed": "D,C,B,A,km\n9,6,2.5,0,A\n8,5,0,2.5,B\n4,0,5,6,C\n0,4,8,9,D\n",
    "remarks": (HEADER + FULL).replace("\n", ",checked\n"),
    "a totals row": HEADER + FULL + "Total,17.5,15.5,15,21\n",
    "PHYLIP": "  4\n" + FULL.replace(",", " "),
    "PHYLIP's triangle": "  4\nA\nB 2.5\nC 6 5\nD 9 8 4\n",
    "lower with crosses": "A x x x x\nB 2.5 x x x\nC 6 5 x x\nD 9 8 4 x\n",
    "R's wrapped print": "  A   B C\nA 0 2.5 6\nB 2.5 0 5\nC 6 5 0\nD 9 8 4\n"
    "  D\nA 9\nB 8\nC 4\nD 0\n",
    "pandas' wrapped print": "   A  B  \\\nA 0 2.5\nB 2.5 0\nC 6 5\nD 9 8\n\n"
    "   C  D\nA 6 9\nB 5 8\nC 0 4\nD 4 0\n",
    "a LaTeX float": "\\begin{table}[h!]\n\\centering\n\\caption{4 towns, 2 ways}\n"
    "\\begin{tabular}{@{}l|rrrr@{}}\\toprule & \\textbf{A} & \\textbf{B} & C & D \\\\ \\midrule\n"
    "$A$ & 0 & $\\frac{5}{2}$ & 6 & 9 \\\\ B & & 0 & 5 & 8 \\\\[2pt]\nC & & & 0 & 4 \\\\\n"
    "D & & & & 0\n\\end{tabular}\\label{tab:1}\n\\end{table}\n",
    "pair by pair": "from,to,miles\nA,B,2.5\nA,C,6\nD,A,9\nB,C,5\nB,D,8\nC,D,4\n",
    "pairs by name": "A-B 2.5\nA-C 6\nB-C 5\nA-D 9\nB-D 8\nC-D 4\n",
    "pairs of letters": "AB,2.5\nAC,6\nBC,5\nAD,9\nBD,8\nCD,4\n",
    "equations": "d(A,B) = 2.5\nd(A,C) = 6\nd(B,C) = 5\nd(A,D) = 9\nd(B,D) = 8\nd(C,D) = 4\n",
    "lower over zeros, with no diagonal": ",A,B,C\nB,2.5,0,0\nC,6,5,0\nD,9,8,4\n",
    "an empty first column": "".join(f",{line}\n" for line in (HEADER + FULL).splitlines()),
}
UNNAMED = {
    "full": "0,2.5,6,9\n2.5,0,5,8\n6,5,0,4\n9,8,4,0\n",
    "lower": "0\n2.5 0\n6 5 0\n9 8 4 0\n",
    "lower with no diagonal": "2.5\n6,5\n9,8,4\n",
    "upper with no diagonal": "2.5,6,9\n5,8\n4\n",
    "numbered": ",1,2,3,4\n1,0,2.5,6,9\n2,2.5,0,5,8\n3,6,5,0,4\n4,9,8,4,0\n",
    "numbered as R prints it": "    1 2 3\n2 2.5\n3 6   5\n4 9   8 4\n",
    "pandas' headings": "0,1,2,3\n0,2.5,6,9\n2.5,0,5,8\n6,5,0,4\n9,8,4,0\n",
    "numbered rows": "1 0 2.5 6 9\n2 2.5 0 5 8\n3 6 5 0 4\n4 9 8 4 0\n",
    "numbered rows of a triangle": "1 0\n2 2.5 0\n3 6 5 0\n4 9 8 4 0\n",
    "numbered upper triangle": ",2,3,4\n1,2.5,6,9\n2,,5,8\n3,,,4\n",
    "numbered, with no diagonal": "  1 2 3 4\n1 x\n2 2.5 x\n3 6 5 x\n4 9 8 4 x\n",
    "a blank diagonal between spaces": "2.5 6 9\n2.5 5 8\n6 5 4\n9 8 4\n",
    "R's subset in another order": "    9 2 40\n2 2.5\n40 6 5\n7 9 8 4\n",
    "ids at both edges": ",31,7,12,20\n31,0,2.5,6,9\n7,2.5,0,5,8\n12,6,5,0,4\n20,9,8,4,0\n",
    "ids under a heading": "id,a,b,c,d\n31,0,2.5,6,9\n7,2.5,0,5,8\n12,6,5,0,4\n20,9,8,4,0\n",
    "a column headed like ids": "WA,OR,ID,NV\n0,2.5,6,9\n2.5,0,5,8\n6,5,0,4\n9,8,4,0\n",
    "a count above": "4\n0 2.5 6 9\n2.5 0 5 8\n6 5 0 4\n9 8 4 0\n",
    "names like numbers": FULL.replace("A", "O1").replace("B", "O2").replace("C", "I3"),
    "names of two words": "New York 0\nOslo 2.5 0\nRio de Janeiro 6 5 0\nLe Havre 9 8 4 0\n",
    "a LaTeX matrix": "D = \\begin{pmatrix} 0&2.5&6&9 \\\\ 2.5&0&5&8 \\\\ 6&5&0&4 \\\\ 9&8&4&0 "
    "\\end{pmatrix}",
    "literal": "[[0,2.5,6,9],[2.5,0,5,8],[6,5,0,4],[9,8,4,0]]",
}


def read(path, taken_as=None):
    table = read_table(path, ReadOptions(taken_as=taken_as), Need(matrix=True))
    return table, table.holds == "distances"


@pytest.mark.parametrize("form", NAMED)
def test_with_names(write, form):
    table, is_distances = read(write(NAMED[form]))
    assert (is_distances, table.values.tolist(), table.names) == (True, TABLE, tuple("ABCD"))


@pytest.mark.parametrize("form", UNNAMED)
def test_without_names(write, form):
    table, is_distances = read(write(UNNAMED[form]))
    assert (is_distances, table.values.tolist()) == (True, TABLE)


@pytest.mark.parametrize(
    "text", ["0,1,2\n1,0,1\n2,1,0", "0\n1 0\n2 1 0", "1\n2,1", "-,1,2\n1,-,1\n2,1,-"]
)
def test_distances_that_count_are_not_taken_for_numbering(text):
    assert read(text)[0].values.tolist() == [[0, 1, 2], [1, 0, 1], [2, 1, 0]]


def test_five_points_on_a_line_or_four_numbered_ones():
    text = "1\n2 1\n3 2 1\n4 3 2 1"
    with pytest.raises(InputError, match=r"--name-column 1 .*\n  --name-column none"):
        read(text)
    for name_column, size in (("1", 4), ("none", 5)):
        table = read_table(text, ReadOptions(name_column=name_column), Need(matrix=True))
        assert table.values.tolist() == [[abs(i - j) for j in range(size)] for i in range(size)]


@pytest.mark.parametrize("text", ["[2.5 6 9 5 8 4]", "2.5,6,9,5,8,4\n", "d\n2.5\n6\n9\n5\n8\n4"])
def test_a_condensed_list_is_in_scipys_order(text):
    assert read(text, "distances")[0].values.tolist() == squareform([2.5, 6, 9, 5, 8, 4]).tolist()


@pytest.mark.parametrize("text", ["[1 .9 .2; .9 1 .3; .2 .3 1]", "A 1\nB .9 1\nC .2 .3 1"])
def test_similarities_take_the_same_forms(text):
    table, _ = read(text)
    assert table.holds == "similarities"
    assert table.values.tolist() == [[1, 0.9, 0.2], [0.9, 1, 0.3], [0.2, 0.3, 1]]


@pytest.mark.parametrize("gap", [",", " ", "   "])
def test_long_row_names_over_short_headings(write, gap):
    text = "miles,MI,NA,GC\nMilan (MI),0,7,3\nNaples (NA),7,0,5\nGlenwood City (GC),3,5,0\n"
    table, _ = read(write(text.replace(",", gap)))
    assert table.names == ("Milan (MI)", "Naples (NA)", "Glenwood City (GC)")
    assert table.columns == ("MI", "NA", "GC")


@pytest.mark.parametrize(
    "text",
    [
        "[0 2 4 7]",
        "[[1,2],[3,4]]",
        "(0,1) (1,0)",
        "x,y\n0,1\n1,0",
        "A,1,2,3\nB,4,5,6\nC,7,8,9",
        "countries",
    ],
)
def test_points_are_not_taken_for_distances(text):
    table, is_distances = read(text)
    assert not is_distances
    assert ", as points" in table.reading.headline


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "A,0,,6,9\nB,,0,5,8\nC,6,5,0,4\nD,9,8,4,0\n", "between 'A' and 'B' is missing"),
        (HEADER + FULL.replace("0,5,8", "0,five,8"), "line 3, column 4: 'five' is not a number"),
        (HEADER + FULL.replace("0,5,8", "0,5,8,1"), "line 3: .* has 6 cells"),
        (",C,B,A\nA,,,0\nB,,0,1\nC,0,2,3\n", "in the same order as its rows"),
        ("1,2,3\n4,5,6\n", "3 distances, where a table of 2 rows needs 2"),
    ],
)
def test_a_faulty_table(write, text, message):
    with pytest.raises(InputError, match=message):
        read(write(text), "distances")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A 5\nB 9 5\nC 2 3 5\n", "to itself is 0"),
        ("A 0\nB 9 0\nC 3 7 0\nD 6 5 0\n", "line 4: it has 3 distances"),
        ("name,x,y\nA,1,\nB,3,4\n", "the cell is empty"),
        ("name,x,y,z\nA,1,,\nB,3,4,\nC,5,6,7\n", "the cell is empty"),
        ("from,to,miles\nA,B,9\nA,C,3\nB,D,7\n", "between 'A' and 'D' is missing"),
    ],
)
def test_no_item_is_invented_and_no_slip_is_taken_for_points(cli, text, message):
    assert message in cli("hierarchy", "-", stdin=text, status=2).stderr


@settings(max_examples=sweep(800))
@given(
    st.lists(
        st.sampled_from([*",,,, \n\n\n-x#", "A", "B", "0", "0", "1", "2", "3.5"]), max_size=25
    ),
    st.sampled_from([None, "distances"]),
)
def test_any_text_gives_a_table_or_a_clear_error(pieces, taken_as):
    try:
        table, _ = read("".join(pieces) + "\n", taken_as)
    except InputError as error:
        assert str(error).splitlines()[0].endswith((".", "?"))
    else:
        assert abs(table.values).max() < float("inf")
        assert table.names is None or len(table.names) == len(table.values)


@pytest.mark.parametrize(
    ("text", "options", "heights"),
    [
        (",A,B,C\nA,1\nB,.9,1\nC,.2,.3,1\n", [], [0.9, 0.3]),
        (",A,B,C\nA,1,.9,.2\nB,,1,.3\nC,,,1\n", [], [0.9, 0.3]),
        ("1 -.5 .2\n-.5 1 -.1\n.2 -.1 1\n", [], [0.2, -0.1]),
        ("100\n90 100\n20 30 100\n", ["--as", "similarities"], [90, 30]),
        (",A,B,C\nA,-\nB,9,-\nC,2,3,-\n", ["--as", "similarities"], [9, 3]),
        ("0\n.2 0\n.1 .5 .7\n", ["--as", "similarities"], [0.7, 0.5, 0.2]),
        ("A,B,.9\nA,C,.2\nB,C,.3\n", ["--as", "similarities"], [0.9, 0.3]),
    ],
)
def test_similarities_in_each_form(cli, text, options, heights):
    found = cli("hierarchy", "-", *options, "--format", "json", stdin=text)
    assert json.loads(found.stdout)["result"]["heights"] == heights
    assert "similarities" in found.stderr


def test_similarities_that_are_given_as_distances_are_refused(cli):
    refusal = cli("hierarchy", "[1 .9; .9 1]", "--as", "distances", status=2)
    assert "--as similarities" in refusal.stderr


def test_a_first_row_that_counts_is_distances_under_headings():
    table, _ = read("A,B,C,D\n-,1,2,3\n1,-,1,2\n2,1,-,1\n3,2,1,-\n")
    assert table.values.tolist() == [[abs(i - j) for j in range(4)] for i in range(4)]


def test_a_column_too_many_is_refused():
    with pytest.raises(InputError, match="3 rows need 3 columns, but it has 4"):
        read("31,-,9.2,11.6\n7,9.2,-,14.5\n12,11.6,14.5,-\n", "distances")


def test_a_fault_in_reordered_columns_says_how_they_are_counted(cli, write):
    message = cli("hierarchy", write(",C,A,B\nA,4,0,1\nB,3,9,0\nC,0,4,3\n"), status=2).stderr
    assert "in the order of the rows, and are counted that way" in message
    assert "row 1, column 2 ('A' to 'B') holds 1" in message
