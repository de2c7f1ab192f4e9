"""Spreadsheets: xlsx, xls and ods."""

import re
from io import BytesIO
from xml.etree.ElementTree import ParseError, fromstring, iterparse
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from kmtrace.errors import InputError
from kmtrace.tables.cells import is_number
from kmtrace.tables.formats.tuples import has_tuples, tuple_splitter
from kmtrace.tables.grid import Grid, row_of
from kmtrace.tables.questions import Doubt, answers_for
from kmtrace.words import find_name, listing, quoted

MOST_MEGABYTES = 200

Cells = list[list[str]]


def workbook_grid(content: bytes, source: str, wanted: str | None) -> Grid:
    """Return a Grid of a spreadsheet's `wanted` sheet, or else of the one that holds a table."""
    try:
        sheets = _sheets(content, source, wanted)
    except (CalamineError, BadZipFile, ParseError, KeyError) as error:
        raise InputError(f"{source} cannot be opened as a workbook: {error}.") from error
    heights = {name: sum(any(map(is_number, row)) for row in rows) for name, rows in sheets.items()}
    tables = [name for name in sheets if heights[name] > 1]
    if len(tables) > 1:
        message = f"{source} has tables on the sheets {listing(map(quoted, tables))}."
        raise Doubt(message, answers_for("sheet", *tables))
    if not sheets:
        raise InputError(f"{source} has only hidden sheets. Pick one with --sheet NAME.")
    name = max(sheets, key=lambda name: (heights[name], len(sheets[name])))
    rows = [
        row_of(line, cells, "" if any(sheets[name][line - 2]) else "blank")
        for line, cells in enumerate(sheets[name], 1)
        if any(cells)
    ]
    if has_tuples(rows):
        split = tuple_splitter(rows[0].split, rows)
        rows = [row._replace(split=split) for row in rows]
    return Grid(f"{source}, sheet {quoted(name)}", rows, unit="row")


def _sheets(content: bytes, source: str, wanted: str | None) -> dict[str, Cells]:
    """Return the cells of the `wanted` sheet, or of every visible one, as text by sheet name."""
    archive = ZipFile(BytesIO(content)) if content.startswith(b"PK") else None
    size = sum(member.file_size for member in archive.infolist()) if archive else len(content)
    if size > MOST_MEGABYTES * 10**6:
        raise InputError(
            f"{source} unpacks to over {MOST_MEGABYTES} MB, the limit for a workbook. Save it "
            "as CSV."
        )
    book = CalamineWorkbook.from_filelike(BytesIO(content))
    names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    if wanted is not None:
        names = [book.sheet_names[find_name(wanted, book.sheet_names, "sheet")]]
    sheets = {}
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        sheets[name] = [[_text(cell) for cell in row] for row in rows]
        if archive and "xl/workbook.xml" in archive.namelist():
            _show_formulas(sheets[name], _formulas_without_values(archive, name))
    return sheets


def _text(cell: object) -> str:
    """Return a spreadsheet cell's value as text that the reader cannot misread."""
    if isinstance(cell, CellError):
        return cell.value
    if not isinstance(cell, float):
        return " ".join(str(cell).split())
    text = repr(cell).removesuffix(".0")
    return text + "0" if re.search(r"\.\d{3}$", text) else text  # 1.234 is surely not 1234 here


def _formulas_without_values(archive: ZipFile, name: str) -> dict[str, str]:
    """Return a sheet's formulas that were never calculated, by addresses such as C2.

    A script that writes a formula cannot work it out. It stores no value, or else stores 0 for them
    all and asks the next program to work them out on loading. Calamine would give each as an empty
    cell, or as 0.
    """
    book = fromstring(archive.read("xl/workbook.xml"))
    sheet = next(sheet for sheet in book.iterfind(".//{*}sheet") if sheet.get("name") == name)
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(
        link.attrib["Target"] for link in links if link.get("Id") in sheet.attrib.values()
    )
    content = archive.read(target.lstrip("/") if target.startswith("/") else f"xl/{target}")
    if not re.search(rb"<(\w+:)?f[ >]", content):
        return {}
    formulas, values = {}, {}
    for _, cell in iterparse(BytesIO(content)):
        if cell.tag.endswith("}c"):
            if (formula := cell.findtext("{*}f")) is not None and cell.get("t") != "str":
                formulas[cell.attrib["r"]] = formula
                values[cell.attrib["r"]] = cell.findtext("{*}v")
            cell.clear()
    if book.find("{*}calcPr[@fullCalcOnLoad]") is not None and set(values.values()) == {"0"}:
        return formulas
    return {address: formulas[address] for address in formulas if not values[address]}


def _show_formulas(cells: Cells, formulas: dict[str, str]) -> None:
    """Put each formula in its cell, for the reader to refuse if it needs that cell."""
    for address, formula in formulas.items():
        letters = address.rstrip("0123456789")
        row, column = int(address.removeprefix(letters)), 0
        for letter in letters:
            column = 26 * column + ord(letter) - ord("A") + 1
        cells += [[] for _ in range(row - len(cells))]
        cells[row - 1] += [""] * (column - len(cells[row - 1]))
        cells[row - 1][column - 1] = "=" + " ".join(formula.split())
