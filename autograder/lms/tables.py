"""Read a table of people as it is really saved, and write one that is safe to open."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.course.problems import Problem
from autograder.course.stored import text_in
from forestlab.runtime.files import write_whole

# Our name for a column, and its headings without case, spaces or punctuation.
COLUMNS = {
    "id": "id studentid userid identifier",
    "canvas": "lmsuserid canvasid canvasuserid",
    "login": "sisloginid loginid login username netid uid",
    "number": "sisuserid idnumber studentnumber studentno sid orgdefinedid matriculationnumber",
    "email": "email emailaddress mail studentemail",
    "name": "name fullname studentname",
    "student": "student",  # as Canvas heads the name
    "first": "firstname first givenname forename",
    "last": "lastname last surname familyname",
    "section": "section",
    "groups": "groups group groupname team",
    "role": "role roles",
    "status": "status",
    "most": "maximumgrade",
    "submitted": "lastmodifiedsubmission",
}
HEADINGS = {heading: column for column, known in COLUMNS.items() for heading in known.split()}
NAMING = {"id", "canvas", "login", "number", "email", "name", "student", "last"}
BLANKS = re.compile(r"[\s\x00-\x1f\u200b\ufeff]+")


@dataclass
class Table:
    name: str
    headings: list[str]
    cells: dict[int, list[str]]  # below the header, by line
    rows: dict[int, dict[str, str]]  # the same, in the columns that we know


def squash(text: str) -> str:
    """Letters and digits only, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def read_table(path: Path) -> Table:
    headers = [
        (len(NAMING & set(columns)), -line, columns, grid)
        for grid in _grids(path)
        for line, cells in list(grid.items())[:30]
        for columns in [[HEADINGS.get(squash(cell), "") for cell in cells]]
    ]
    known, top, columns, grid = max(headers, key=lambda one: one[:2], default=(0, 0, [], {}))
    if not known:
        raise Problem(
            f"{path.name} has no header with a column such as ID, Username, Email or Name. "
            "Headings must be in English: in Moodle, switch language before you download."
        )
    rows = {}
    for line, cells in grid.items():
        if line > -top and any(cells) and cells != grid[-top]:
            if any(cells[len(columns) :]):
                raise Problem(f"{path.name}, line {line} has more cells than the header.")
            row = rows[line] = dict.fromkeys(filter(None, columns), "")
            row |= {column: cell for column, cell in [*zip(columns, cells)][::-1] if column}
    return Table(path.name, grid[-top], {line: grid[line] for line in rows}, rows)


def _grids(path: Path) -> Iterator[dict[int, list[str]]]:
    """Each way to read the file: by sheet, or by separator."""
    try:
        if path.suffix.lower() == ".xlsx":
            from openpyxl import load_workbook

            for sheet in load_workbook(io.BytesIO(path.read_bytes()), data_only=True):
                yield _tidy(sheet.values)
        else:
            if (text := text_in(path)) is None:
                raise ValueError("its encoding is not clear")
            for separator in ",;\t":
                yield _tidy(
                    csv.reader(io.StringIO(text, None), delimiter=separator, skipinitialspace=True)
                )
    except OSError as error:
        raise Problem(f"{path} cannot be read: {error.strerror or error}.") from None
    except Exception as error:  # a damaged workbook fails in many ways
        way_out = 'Save it as "CSV UTF-8" or .xlsx.'
        raise Problem(f"{path.name} cannot be read: {error}. {way_out}") from None


def _tidy(rows: Iterable[Sequence[object]]) -> dict[int, list[str]]:
    return {
        line: [BLANKS.sub(" ", str("" if cell is None else cell)).strip() for cell in cells]
        for line, cells in enumerate(rows, 1)
    }


def write_table(path: Path, rows: Iterable[Sequence[object]]) -> None:
    csv.writer(text := io.StringIO()).writerows([_inert(cell) for cell in row] for row in rows)
    write_whole(path, text.getvalue().encode())


def _inert(cell: object) -> object:
    """Keep text from being run as a formula, also where a spreadsheet splits at semicolons."""
    if isinstance(cell, float):
        return f"{round(cell, 2):g}"
    if isinstance(cell, str) and cell != "-":
        return re.sub(r'(^|[;\t\r\n])(?=[\s"]*[-=+@])', r"\1'", cell)
    return cell
