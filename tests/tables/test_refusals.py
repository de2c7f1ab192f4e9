"""A table that is wrong, or has two readings, is refused with its place and the cure."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sweeps import sweep

from kmtrace import InputError
from kmtrace.tables import ReadOptions, read_table

BAD_CELLS = ["", "n/a", "NaN", "inf", "#N/A", "-", "1O", "about 1.5", "1_0", "2..5", "1e999"]


@pytest.mark.parametrize("bad", BAD_CELLS)
@pytest.mark.parametrize("header", ["", "a,b,c\n"])
@pytest.mark.parametrize("column", range(3))
@pytest.mark.parametrize("row", range(3))
def test_one_bad_cell_anywhere_is_named(write, bad, header, row, column):
    cells = [["1.5", "2", "7"], ["3", "4.5", "1"], ["9", "6", "2"]]
    cells[row][column] = bad
    path = write(header + "\n".join(map(",".join, cells)))
    with pytest.raises(InputError, match=rf"line {row + 1 + bool(header)}, column {column + 1}\b"):
        read_table(path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "nothing in it"),
        ("x,y\n", "no column of numbers"),
        ("country,1952,1957\n", "no rows of data"),
        ("1,2\n3\n5,6\n", "line 2: '3' has 1 cell, but the other rows have 2"),
        ("1\n3,4.5\n5,6\n", "line 1: '1' has 1 cell"),
        ("1,2,3\n3,4\n5,6\n", "line 1: '1,2,3' has 3 cells"),
        ("1,2\n3,4\n5,6,7\n", "line 3: '5,6,7' has 3 cells"),
        ("x,y\n1,2\n3,4\n7\n", r"other rows have 2\.$"),
        ("   1.0e+03 *\n\n1.5000\n3.0000\n", "MATLAB"),
        ("     a    b\n0  0.1  0.2\n..  ...  ...\n69  0.3  0.4\n", "line 3: .* cut short"),
        ("     a  ...    z\n0  0.1  ...  0.2\n1  0.3  ...  0.4\n", "line 1: .* cut short"),
        ("1 2\n3 4 9\n5 6\n", "line 2"),
        ("name,x,y\nA,1,2\nB\n", "line 3"),
        ("name,x,y\nA,1,2\nBosnia and Herzegovina,,\n", "line 3, column 2"),
        ("name,x\nA,abc\nB,1\nC,2\n", "line 2, column 2 .'x'.: 'abc' is not a number"),
        ("A,1O\nB,1\nC,2\n", "line 1, column 2"),
        ("A,1\nB,abc\n", "line 2, column 2"),
        ("x,y\nabc,1\n2,3\n", "line 2, column 1"),
        ("x\nabc\n1\n2\n", "line 2, column 1"),
        ("1O\n2\n3\n", "line 1, column 1"),
        ("NaN\n2\n3\n", "line 1, column 1"),
        ("n/a,n/a\n1,2\n3,4\n", "line 1, column 1"),
        ("1,2\nfoo,bar\n3,4\n", "line 2, column 1"),
        ("1,2\n3,4\nfoo,bar\n", "line 3, column 1"),
        ("1,NaN\n2,NaN\n", "line 1, column 2"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", "2 headings, but the rows below have 4 cells"),
        ("name,mass,x\nA,12 kg,1\nB,15 kg,2\n", "column 2 .'mass'.*not plain numbers"),
        ("9007199254740993\n1\n", "more digits than we can hold"),
        (b"PK\x03\x04 cut short", "cannot be opened as a workbook"),
        (b"\x89PNG\r\n\x1a\n\x00\x81\x8d", "not text"),
    ],
)
def test_a_faulty_file(write, text, message):
    with pytest.raises(InputError, match=message):
        read_table(write(text))


COUNTED = "".join(f"{i},{i * i}.5\n" for i in range(1, 6))
SUMMED = "12.5,7\n30.25,1\n4,15\n46.75,23\n"


@pytest.mark.parametrize(
    ("text", "cure", "options", "first_row", "rows"),
    [
        ("A\t1,234\nB\t5,678\n", "--decimal", {"decimal": "comma"}, [1.234], 2),
        ("A\t1,234\nB\t5,678\n", "--decimal", {"decimal": "point"}, [1234], 2),
        ("A;1.234\nB;567\n", "--decimal", {"decimal": "comma"}, [1234], 2),
        ("height\n1,5\n2,25\n", "--decimal comma", {"decimal": "comma"}, [1.5], 2),
        ('"height"\n1,5\n2,25\n', "--decimal comma", {"decimal": "comma"}, [1.5], 2),
        ("pairs\n1,5\n2,25\n", "--delimiter comma", {"delimiter": "comma"}, [1, 5], 2),
        ("1,05\n2,25\n", "--decimal comma", {"decimal": "comma"}, [1.05], 2),
        ("Ann 1,5\nBo 2,25\n", "--decimal comma", {"decimal": "comma"}, [1.5], 2),
        ("1990,2000\n3,4\n5,7\n", "--header", {"header": True}, [3, 4], 2),
        ("1990,2000\n3,4\n5,7\n", "--no-header", {"header": False}, [1990, 2000], 3),
        ("name,10,20\nA,3,4\n", "--header", {"header": True}, [3, 4], 1),
        ("|5|3|\n|--|--|\n|1|2|\n", "--no-header", {"header": False}, [5, 3], 2),
        ("0,1,2\n" + "0.5,1.5,7\n" * 4, "--header", {"header": True}, [0.5, 1.5, 7], 4),
        ("0,1,2\n" + "0.5,1.5,7\n" * 3, "--header", {"header": True}, [0.5, 1.5, 7], 3),
        ("x\ty\n1.200\t3\n950\t5\n", "--decimal", {"decimal": "comma"}, [1200, 3], 2),
        ("Seat number,x\n71,2\n15,4\n", "--columns 2", {"name_column": "1"}, [2], 2),
        ("Ann,1\nBo,5\nMax,5\n", "--totals keep", {"totals": "keep"}, [1], 3),
        (COUNTED, "--columns 2", {"name_column": "1"}, [1.5], 5),
        (COUNTED, "--columns 1-2", {"columns": "all"}, [1, 1.5], 5),
        (SUMMED, "--totals drop", {"totals": "drop"}, [12.5, 7], 3),
        (SUMMED, "--totals keep", {"totals": "keep"}, [12.5, 7], 4),
        ("Shell,5\nTotal,4\nBP,3\n", "--totals keep", {"totals": "keep"}, [5], 3),
        ("A,5\nB,4\nTotal,30\n", "--totals drop", {"totals": "drop"}, [5], 2),
        ("1,5\n2b,4\n3,3\n", "--columns 2", {"name_column": "1"}, [5], 3),
    ],
)
def test_two_readings_need_the_option_that_is_named(write, text, cure, options, first_row, rows):
    path = write(text)
    with pytest.raises(InputError, match=cure):
        read_table(path)
    values = read_table(path, ReadOptions(**options)).values
    assert (values[0].tolist(), len(values)) == (first_row, rows)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[1 2", r"'\[' at character 1 has no partner"),
        ("(1,2) (3,4))", "character 12"),
        ("(1,2) (3)", "row 2"),
        ("(1,2) (3,x)", "row 2, column 2"),
        ("(x,2) (3,4)", "row 1, column 1"),
        ("[1,,2]", "row 2, column 1: the cell is empty"),
        ("[[1,2],3]", "'3' stands outside"),
        ("[1,5 2,5]", "could separate coordinates or mark decimals"),
        ("[]", "empty"),
        ("missing.csv", "no file 'missing.csv'"),
        ("data (1).csv", "no file"),
        (".", "is a folder"),
    ],
)
def test_a_faulty_argument(text, message):
    with pytest.raises(InputError, match=message):
        read_table(text)


PIECES = [
    *',,,;\t |\n\n\n\r"#-.()[]%/\0é',
    "1",
    "2",
    "0",
    "1.5",
    "1,234",
    "1990",
    "x",
    "id",
    "Total",
]


@settings(max_examples=sweep(1500))
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.booleans(), st.data())
def test_any_text_gives_a_table_or_a_clear_error(tmp_path_factory, text, typed, data):
    path = tmp_path_factory.getbasetemp() / "damaged.csv"
    path.write_bytes(text.encode())
    choices = [{}, {}, {"header": True}, {"header": False}, {"columns": "2"}, {"totals": "drop"}]
    options = ReadOptions(**data.draw(st.sampled_from([*choices, {"name_column": "1"}])))
    try:
        table = read_table(text if typed and text != "-" else str(path), options)
    except InputError as error:
        assert str(error).endswith((".", "?")) or error.offers
    else:
        assert table.values.size > 0
        assert abs(table.values).max() < float("inf")
