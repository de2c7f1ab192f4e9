"""However a table was saved or typed, it reads as the clean file does."""

import io

import numpy as np
import openpyxl
import pytest

from kmtrace.tables import ReadOptions, read_table

VALUES = [[1.5, 1200], [-2, 3.25], [4, 5]]
NAMES = ("São Paulo", "Oslo", "Bonn")
ROWS = "São Paulo,1.5,1200\nOslo,-2,3.25\nBonn,4,5\n"
CLEAN = "city,x,y\n" + ROWS
BARE = "1.5,1200\n-2,3.25\n4,5\n"

NAMED = {
    "clean": CLEAN,
    "no header": ROWS,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " "),
    "padded": CLEAN.replace(",", " , "),
    "comma and tab": CLEAN.replace(",", ",\t"),
    "aligned": "city name     x      y\nSão Paulo   1.5   1200\nOslo         -2   3.25\nBonn  4  5",
    "aligned by tabs": "São Paulo\t1.5\t1200\nOslo\t\t-2\t3.25\nBonn\t\t4\t5\n",
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "decimal commas and tabs": CLEAN.replace(",", "\t").replace(".", ","),
    "decimal commas and spaces": CLEAN.replace(",", " ").replace(".", ","),
    "decimal commas in quotes": 'city,x,y\nSão Paulo,"1,5",1200\nOslo,-2,"3,25"\nBonn,4,5\n',
    "thousands commas": CLEAN.replace("1200", '"1,200"'),
    "thousands points": CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
    "thousands spaces": CLEAN.replace(",", ";").replace("1200", "1\u00a0200"),
    "money, percent, fraction, minus": "São Paulo,150%,$1200\nOslo,−2,13/4\nBonn,+4,5e0\n",
    "names last": "x,y,city\n1.5,1200,São Paulo\n-2,3.25,Oslo\n4,5,Bonn\n",
    "names in the middle": "1.5,São Paulo,1200\n-2,Oslo,3.25\n4,Bonn,5\n",
    "markdown": "| city | x | y |\n|:--|--:|--:|\n| **São Paulo** | 1.5 | 1200 |\n"
    "| Oslo | -2 | 3.25 |\n| Bonn | 4 | 5 |\n",
    "code fence": f"```csv\n{CLEAN}```\n",
    "R's write.table": '"x" "y"\n"São Paulo" 1.5 1200\n"Oslo" -2 3.25\n"Bonn" 4 5\n',
    "no heading for the names": "x,y\n" + ROWS,
    "empty corner": ",x,y\n" + ROWS,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n,,\n \n"),
    "trailing commas": CLEAN.replace("\n", ",\n"),
    "leading empty column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "title": "Survey of 2024,,\n\n" + CLEAN,
    "title with no header": "Survey of 2024\n" + ROWS,
    "title with commas": "Cities, towns, villages\n" + CLEAN,
    "title over spaces": "Table 1\n" + CLEAN.replace(",", " "),
    "metadata": "Exported,2025\nSource,UN\n\n" + CLEAN,
    "comments": "# one, 2, 3\n" + CLEAN.replace("Oslo", "# Rome,1,1\nOslo"),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "units": "city,x,y\n,(m),(kg)\n" + ROWS,
    "two-row header": "Place,Position,\n" + CLEAN,
    "line break in a heading": 'city,"x\n(m)",y\n' + ROWS,
    "header again": CLEAN.replace("Bonn", "city,x,y\nBonn"),
    "footnote": CLEAN + "\nSource: a survey in 2024\n",
    "total": CLEAN + "Total,3.5,1208.25\n",
    "total of one column": CLEAN + "Total:,,1208.25\n",
    "total and mean": CLEAN + "Sum,3.5,1208.25\nAverage,1.17,402.75\n",
    "total with no name": CLEAN + ",3.5,1208.25\n",
    "subtotal": CLEAN.replace("Bonn", "Subtotal,-0.5,1203.25\nBonn"),
    "named subtotals": CLEAN.replace("Bonn", "West total,-0.5,1203.25\nBonn")
    + "East total,4,5\nGrand Total,3.5,1208.25\n",
    "statistics": CLEAN + "Class average,1.17,402.75\nStdev,3.01,690.44\nMax,4,1200\n",
    "pandas' margin": CLEAN + "All,3.5,1208.25\n",
    "roll numbers": "Roll No,city,x,y\n9081,São Paulo,1.5,1200\n17,Oslo,-2,3.25\n5,Bonn,4,5\n",
    "dates": "city,Date,x,y\nSão Paulo,3/14,1.5,1200\nOslo,3/15,-2,3.25\nBonn,4/2,4,5\n",
    "years under a title with a year": "Marks,2024,\n,,\nName,2019,2020\n" + ROWS,
    "years": "country,1952,1957\n" + ROWS,
    "years under an empty corner": ",1952,1957\n" + ROWS,
    "years beside a word": "city,area,2020\n" + ROWS,
    "pandas' own headings": ",0,1\n" + ROWS,
    "row numbers": "#,city,x,y\n1,São Paulo,1.5,1200\n2,Oslo,-2,3.25\n3,Bonn,4,5\n",
    "ids": "city,x,CityID,y\nSão Paulo,1.5,507,1200\nOslo,-2,12,3.25\nBonn,4,99,5\n",
    "other text": "zone,city,x,y,note\nS,São Paulo,1.5,1200\nN,Oslo,-2,3.25,ok\nN,Bonn,4,5\n",
    "class labels": "city,x,y,label\nSão Paulo,1.5,1200,0\nOslo,-2,3.25,1\nBonn,4,5,1\n",
    "ids that repeat": "city,x,y,Customer ID\nSão Paulo,1.5,1200,7\nOslo,-2,3.25,7\nBonn,4,5,9\n",
    "addresses": "São Paulo\t12 High St\t1.5\t1200\nOslo\t217 4th Ave\t-2\t3.25\n"
    "Bonn\t12 High St\t4\t5\n",
    "names before colons": "São Paulo: 1.5, 1200\nOslo: -2, 3.25\nBonn: 4, 5\n",
    "R's print": "             x       y\nSão Paulo  1.5 1200.00\nOslo      -2.0    3.25\n"
    "Bonn       4.0    5.00\n",
    "pandas' named index": "             x        y\ncity                   \n"
    "São Paulo  1.5  1200.00\nOslo      -2.0     3.25\nBonn       4.0     5.00\n",
    "MATLAB's table": "T =\n\n  3×3 table\n\n  city   x   y\n  ____  ___  ___\n\n"
    '  "São Paulo"  1.5  1200\n  "Oslo"  -2  3.25\n  "Bonn"  4  5\n',
    "a database's table": "city|x|y\n--+--+--\n" + ROWS.replace(",", "|") + "(3 rows)\n",
    "total and mean with no names": CLEAN + ",3.5,1208.25\n,1.17,402.75\n",
    "counting headings": "1,2,3\n" + ROWS,
    "a line of counts": "3\n" + ROWS,
    "comments of two hashes": "## x: [0 9] - [1 7]\n" + ROWS.replace(",", " "),
    "tuples": "city,place\nSão Paulo,(1.5, 1200)\nOslo,(-2, 3.25)\nBonn,(4, 5)\n",
    "quoted tuples": 'São Paulo,"(1.5, 1200)"\nOslo,"(-2, 3.25)"\nBonn,"(4, 5)"\n',
    "tuples between spaces": "city (x, y)\nSão Paulo (1.5, 1200)\nOslo (-2, 3.25)\nBonn (4, 5)\n",
    "tuples with decimal commas": "São Paulo\t(1,5; 1200)\tS\nOslo\t(-2; 3,25)\tN\nBonn\t(4; 5)\tN",
    "numpy's vectors": "city,v\nSão Paulo,[ 1.5 1200.]\nOslo,[-2.  3.25]\nBonn,[4. 5.]\n",
    "pandas' wrapped print": "   x  \\\nSão Paulo 1.5\nOslo -2\nBonn 4\n\n"
    "   y\nSão Paulo 1200\nOslo 3.25\nBonn 5\n",
    "ARFF": "% From 3 cities\n@RELATION 'a b'\n@ATTRIBUTE 'city name' STRING\n@ATTRIBUTE x REAL\n"
    "@ATTRIBUTE y\tinteger\n@attribute zone{1,2}\n\n@DATA\n'São Paulo', 1.5, 1200, 1\n% 7,7\n"
    "Oslo,-2,3.25,2 % cold\nBonn 4 5 ?\n",
    "decomposed accents": CLEAN.replace("ã", "a\u0303"),
    "UTF-8 with a mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
}

UNNAMED = {
    "clean": BARE,
    "no last line end": BARE.strip(),
    "spaces": BARE.replace(",", "   "),
    "comma and space": BARE.replace(",", ", "),
    "decimal commas and spaces": BARE.replace(",", " ").replace(".", ","),
    "all quoted": '"1.5","1200"\n"-2","3.25"\n"4","5"\n',
    "numpy's header": "# x,y\n" + BARE,
    "title": "Homework 3\n" + BARE,
    "title over spaces": "Homework 3\n\n" + BARE.replace(",", " "),
    "total": BARE + "Total,1208.25\n",
    "pandas' index": ",x,y\n0,1.5,1200\n1,-2,3.25\n2,4,5\n",
    "pandas' print": "     x     y\n0  1.5  1200\n1 -2.0  3.25\n2  4.0     5\n",
    "ids and a total": "id,x,y\n1,1.5,1200\n2,-2,3.25\n3,4,5\n,3.5,1208.25\n",
    "tuples": "(1.5, 1200)\n(-2, 3.25)\n(4, 5)\n",
    "one space after the names": "     x     y\nA +1.5  1200\nB -2.0  3.25\nC +4.0     5\n",
    "knitr's output": "##       x    y\n## 1   1.5 1200\n## 51 -2.0 3.25\n## 7   4.0    5\n",
    "a numbered list": "1. (1.5, 1200)\n2. (-2, 3.25)\n3. (4, 5)\n",
    "numbers before colons": "1: 1.5, 1200\n2: -2, 3.25\n3: 4, 5\n",
    "a column i": "i,x1,x2\n1,1.5,1200\n2,-2,3.25\n3,4,5\n",
    "R's row names": "x,y\n7,1.5,1200\n2,-2,3.25\n31,4,5\n",
    "counts": "3 2 0\n" + BARE.replace(",", " "),
    "counts on two lines": "3\n2\n" + BARE,
    "sparse ARFF": "@relation r\n@attribute x real\n@attribute y real\n@attribute c {0,1}\n@data\n"
    "{0 1.5, 1 1200}\n{0 -2, 1 3.25, 2 1}\n{1 5, 0 4}\n",
    "JSON": "[\n  [1.5, 1200],\n  [-2, 3.25],\n  [4, 5]\n]\n",
}


@pytest.mark.parametrize("form", NAMED)
def test_a_table_with_names(write, form):
    table = read_table(write(NAMED[form]))
    assert table.values.tolist() == VALUES
    assert table.names == NAMES


@pytest.mark.parametrize("form", UNNAMED)
def test_a_table_of_numbers(write, form):
    assert read_table(write(UNNAMED[form])).values.tolist() == VALUES


@pytest.mark.parametrize(
    ("form", "note"),
    [
        ("title", "Set aside line 1, a title: 'Survey of 2024'."),
        (
            "comments",
            "Set aside lines 1 and 4, a comment: '# one, 2, 3' and '# Rome,1,1'.",
        ),
        ("total", "Set aside line 5, totals: 'Total,3.5,1208.25'."),
        ("units", "Set aside line 2, units: '(m),(kg)'."),
        ("footnote", "Set aside line 6, a footnote: 'Source: a survey in 2024'."),
    ],
)
def test_what_is_set_aside_is_reported(write, form, note):
    assert note in read_table(write(NAMED[form])).notes


@pytest.mark.parametrize(
    ("text", "values"),
    [
        (b"\xef\xbb\xbf1,5;2,0\r\n3,5;4,0\r\n", [[1.5, 2], [3.5, 4]]),
        ("1,5\n3,5\n", [[1, 5], [3, 5]]),
        ("7\n", [[7]]),
        ("Berlin\t3.645.000\nBonn\t327.000\n", [[3_645_000], [327_000]]),
        ("Max,1,2\nSD,9,9\nTotal War,3,4\nAnn,5,6\n", [[1, 2], [9, 9], [3, 4], [5, 6]]),
        ("1/2024,1\n2/2024,4\n", [[1], [4]]),
        ("id,x\n12345678901234567890,1\n12345678901234567891,3\n", [[1], [3]]),
        ("[1] 1 2 3\n[4] 7\n", [[1], [2], [3], [7]]),
        ("array([[1.5, 2. ],\n       [3. , 4. ]])", [[1.5, 2], [3, 4]]),
        ("1,2,3\n", [[1], [2], [3]]),
        ("height\n1.5\n2\n", [[1.5], [2]]),
        ("1\n2\n3\n4\n10\n", [[1], [2], [3], [4], [10]]),
        ("1,2,3\n4,5,6\n7,8,9\n", [[1, 2, 3], [4, 5, 6], [7, 8, 9]]),
        ("1990,2000\n1991,2003\n", [[1990, 2000], [1991, 2003]]),
        ("1990,2000,2010\n1,2,3\n4,5,7\n", [[1, 2, 3], [4, 5, 7]]),
        ("x,y\n1,9\n2,9\n3,9\n4,9\n5,9\n", [[x, 9] for x in range(1, 6)]),
        ("name,2020-01,2020-02\nA,1,2\n", [[1, 2]]),
        ('5" nail,1\n6" nail,2\n', [[1], [2]]),
        ("#1,5,6\n#2,7,8\n", [[5, 6], [7, 8]]),
        ("Q1 2020;1.234;0.5\n", [[1.234, 0.5]]),
        ("2020-01-01 10:00,1,2\n2020-01-02 10:00,3,4\n", [[1, 2], [3, 4]]),
    ],
)
def test_tables_that_look_like_something_else(write, text, values):
    assert read_table(write(text)).values.tolist() == values


def test_word2vec_takes_any_text_for_a_word(write):
    words = ("</s>", "1990", "#", '"', ",", "total", "nan")
    lines = [f"{word} {i}.5 -1 \n" for i, word in enumerate(words)]
    table = read_table(write("7 2\n" + "".join(lines)))
    assert table.names == words
    assert table.values.tolist() == [[i + 0.5, -1] for i in range(7)]


@pytest.mark.parametrize(
    ("text", "values", "names"),
    [
        ("[1 10 20]", [[1], [10], [20]], None),
        ("-1, 1/2, 2e1", [[-1], [0.5], [20]], None),
        ("{2, 3}", [[2], [3]], None),
        ("[[1,0],[0.4,0.6]]", [[1, 0], [0.4, 0.6]], None),
        ("[[1,2]]", [[1, 2]], None),
        ("[1 2; 3 4]", [[1, 2], [3, 4]], None),
        ("(2,10) (2,5)", [[2, 10], [2, 5]], None),
        ("[(2, 10), (2, 5)]", [[2, 10], [2, 5]], None),
        ("(2,10)", [[2, 10]], None),
        ("(1,5; 2) (3; 4,5)", [[1.5, 2], [3, 4.5]], None),
        ("A1(2,10), A2 = (2,5) and A3(−1,0)", [[2, 10], [2, 5], [-1, 0]], ("A1", "A2", "A3")),
        ("A(1,1) B(2,1) C(4,3).", [[1, 1], [2, 1], [4, 3]], ("A", "B", "C")),
        ("The points: (1,1), (2,1), and (4,3).", [[1, 1], [2, 1], [4, 3]], None),
        ("$A(1,1)$, $B(2,1)$", [[1, 1], [2, 1]], ("A", "B")),
        ("S = {A(1,1), B(2,1)}", [[1, 1], [2, 1]], ("A", "B")),
        ("x^(1) = (1, 2)^T, x^(2) = (3, 4)^T", [[1, 2], [3, 4]], ("x1", "x2")),
        (str(np.arange(36) + 0.5), [[i + 0.5] for i in range(36)], None),
        ("0 and 50", [[0], [50]], None),
        ("2, 4, and 10.5.", [[2], [4], [10.5]], None),
        ("x = 1, 2, 7", [[1], [2], [7]], None),
        ("m1 = 2 and m2 = 4.5", [[2], [4.5]], ("m1", "m2")),
        ("A=1,B=-2", [[1], [-2]], ("A", "B")),
        ("X = np.array([[1, 2], [3, 4]])", [[1, 2], [3, 4]], None),
        ("x <- c(1, 5)", [[1], [5]], None),
        ("x,y\n1,2\n3,4", [[1, 2], [3, 4]], None),
        ("[" + "1 " * 500 + "]", [[1]] * 500, None),
    ],
)
def test_literals(text, values, names):
    table = read_table(text)
    assert (table.values.tolist(), table.names) == (values, names)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def test_a_workbook_with_a_title_and_a_sheet_of_notes(write):
    rows = [["Survey"], [], [None, "city", 1952, 1957], [None, "Oslo", 1.234, "2,5"]]
    rows += [[None, "Bonn", 4, 5], [None, "Total", 5.234, 7.5]]
    table = read_table(write(workbook(Notes=[["Made in", 2024]], Data=rows), "book.xlsx"))
    assert table.values.tolist() == [[1.234, 2.5], [4, 5]]
    assert (table.names, table.columns) == (("Oslo", "Bonn"), ("1952", "1957"))
    assert "Set aside row 1, a title: 'Survey'." in table.notes


def test_a_workbook_with_two_tables_needs_a_choice(write):
    path = write(workbook(May=[[1], [2]], June=[[3], [4]]), "book.xlsx")
    with pytest.raises(ValueError, match=r"(?s)'May' and 'June'.*--sheet May.*--sheet June"):
        read_table(path)
    assert read_table(path, ReadOptions(sheet="june")).values.tolist() == [[3], [4]]


@pytest.mark.parametrize(
    ("wanted", "columns"),
    [("y,x", ("y", "x")), ("2-3", ("x", "y")), ("1952-1957", ("1952", "1957")), ("Y", ("y",))],
)
def test_picking_columns_ignores_bad_cells_in_the_others(write, wanted, columns):
    path = write("name,x,y,1952,1957,z\nA,1,2,3,4,n/a\nB,5,6,7,8,9\n")
    assert read_table(path, ReadOptions(columns=wanted)).columns == columns


def test_a_title_over_tuples_is_not_their_heading():
    table = read_table("Survey of 307 towns\n\n(1, 2)\n(3, 4)\n(5, 7)\n")
    assert (table.values.tolist(), table.columns) == ([[1, 2], [3, 4], [5, 7]], None)
    assert "Set aside line 1, a title: 'Survey of 307 towns'." in table.notes


def test_json_lines_are_records(tmp_path):
    (path := tmp_path / "points.json").write_text(
        '{"X": 1, "Y": 2.5}\n{"X": 3, "Y": 4}\n\n', "utf-8"
    )
    assert read_table(str(path)).values.tolist() == [[1, 2.5], [3, 4]]
