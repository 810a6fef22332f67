"""CSV files as spreadsheets and LMSs save them."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from course_lib._files import text_of

_MEGABYTES = 20
_WORKBOOKS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how .xlsx, .ods and .xls begin
_NUMBER = re.compile(r"[-+]?(\d{1,3}([ ,.'\xa0\u202f]\d{3})+(?=[.,]\d\d?$)|\d*)[.,]?\d+")


@dataclass
class Table:
    rows: dict[int, list[str]]
    """Those that are not empty, by their number as a spreadsheet shows it. All are as wide."""
    delimiter: str
    newline: str


def read_table(path: Path) -> Table:
    with path.open("rb") as file:
        content = file.read(_MEGABYTES * 10**6 + 1)
    if len(content) > _MEGABYTES * 10**6:
        raise ValueError(f"{path} is past the limit of {_MEGABYTES} MB.")
    if content.startswith(_WORKBOOKS) or "\0" in (text := text_of(content)):
        raise ValueError(f"{path} is not a CSV file. If it is a workbook, save it as CSV.")

    def split(delimiter: str, strict: bool = False) -> list[list[str]]:
        return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=strict))

    csv.field_size_limit(_MEGABYTES * 10**6)  # Moodle's sheet may hold a whole essay
    # The comma comes last, since names and decimals have commas too.
    delimiter = max("\t;,", key=lambda each: fmean([len(r) > 1 for r in split(each) if r] or [0]))
    delimiter = delimiter if delimiter in text else ","
    try:
        rows = {n: row for n, row in enumerate(split(delimiter, True), 1) if "".join(row).strip()}
    except csv.Error:
        raise ValueError(f"{path} has a quotation mark that is astray, or is cut short.") from None
    if not rows:
        raise ValueError(f"{path} is empty.")
    width = max(n for row in rows.values() for n, cell in enumerate(row, 1) if cell.strip())
    rows = {number: (row + [""] * width)[:width] for number, row in rows.items()}
    return Table(rows, delimiter, "\r\n" if "\r" in text else "\n")


def number_in(cell: str) -> float | None:
    """The value of "7.5", "7,5" or "1,000.00". None for all else, as for the unclear 1,500."""
    cell = cell.strip()
    if not _NUMBER.fullmatch(cell) or re.fullmatch(r"[1-9]\d{0,2}[.,]\d\d0", cell):
        return None
    return float(re.sub(r"[^-\d.,]|[.,](?=.*[.,])", "", cell).replace(",", "."))


def as_text(cell: str) -> str:
    """The cell, such that a spreadsheet will not take it for a formula."""
    cell = re.sub(r";(?= *[=+\-@])", ";'", cell)  # some locales split a row at semicolons
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def csv_file(rows: Iterable[Sequence[str]], delimiter: str = ",", newline: str = "\r\n") -> bytes:
    """With the BOM that tells Excel it is UTF-8."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=newline).writerows(rows)
    return text.getvalue().encode("utf-8-sig", "replace")
