"""The solved workbooks of SpreadsheetBench, whose formulas have the results that Excel stored."""

import io
import math
import os
import re
import warnings
import zipfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import openpyxl
from lxml import etree
from openpyxl.utils import rows_from_range

from tests.support.zip_parts import parts_of

SHEETBENCH = Path(os.environ.get("DESKHAND_SHEETBENCH", ""))
PENDING = "not yet calculated"
_NOT_REPEATABLE = re.compile(r"\b(?:TODAY|NOW|RAND\w*)\(|\[\d+\]")


@dataclass
class Solved:
    path: Path
    formulas: dict
    """By address with its sheet, as a user would type each."""
    cells: dict
    """By sheet, the addresses of formulas and of the cells that array formulas fill."""


@dataclass
class Score:
    right: int = 0
    pending: list = field(default_factory=list)
    wrong: list = field(default_factory=list)
    """Each with its address, Excel's result and Deskhand's."""
    message: str = ""

    @property
    def verdict(self):
        return "wrong" if self.wrong else "incomplete" if self.pending or not self.right else "right"


def without(path, *elements):
    """The workbook, with v (results) or with f and v (formulas too) taken out of the cells that have formulas."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in parts_of(path).items():
            archive.writestr(name, _stripped(content, elements) if "worksheets/sheet" in name else content)
    return file.getvalue()


def solved_workbooks(paths=None):
    """Those that have formulas, and would give the same results on any day and with no other workbook."""
    for path in paths or sorted(SHEETBENCH.glob("*.after.xlsx")):
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(path)
        solved = Solved(path, {}, {})
        for sheet in book.worksheets:
            for cell in (cell for cell in sheet._cells.values() if cell.data_type == "f"):
                typed = re.sub(r"_xl(?:fn|ws|pm)\.", "", getattr(cell.value, "text", cell.value) or "")
                if typed.strip("="):
                    solved.formulas[f"'{sheet.title}'!{cell.coordinate}"] = typed
                    filled = _addresses(getattr(cell.value, "ref", cell.coordinate))
                    solved.cells.setdefault(sheet.title, []).extend(filled)
        if solved.formulas and not any(map(_NOT_REPEATABLE.search, solved.formulas.values())):
            yield solved


def opened(desk, solved):
    desk.write({"a.xlsx": without(solved.path, "v")})
    return _score(desk, solved)


def retyped(desk, solved):
    desk.write({"a.xlsx": without(solved.path, "f", "v")})
    cells = {place: {"formula": text} for place, text in solved.formulas.items()}
    result = desk.tool("edit_excel", approve="allow", path="a.xlsx", cells=cells)
    return _score(desk, solved) if result["ok"] else Score(message=result["error"]["message"])


def tally(scores):
    return Counter(score.verdict for score in scores)


def _score(desk, solved):
    desk.write({"excel.xlsx": solved.path.read_bytes()})
    score = Score()
    for sheet, addresses in solved.cells.items():
        (theirs, _), (ours, notes) = (_read(desk, name, sheet, addresses) for name in ("excel.xlsx", "a.xlsx"))
        score.message += "".join(note for note in notes if note.startswith("Not yet"))
        for address, excels, own in zip(addresses, theirs, ours, strict=True):
            if own == PENDING:
                score.pending.append(f"{sheet}!{address}")
            elif _are_alike(own, excels):
                score.right += 1
            else:
                score.wrong.append((f"{sheet}!{address}", excels, own))
    return score


def _read(desk, name, sheet, addresses):
    rows, columns = zip(*map(openpyxl.utils.coordinate_to_tuple, addresses), strict=True)
    top, left, letters = min(rows), min(columns), openpyxl.utils.get_column_letter
    area = f"{letters(left)}{top}:{letters(max(columns))}{max(rows)}"
    result = desk.tool("read_excel", path=name, sheet=sheet, range=area)
    return [result["cells"][row - top][column - left] for row, column in zip(rows, columns, strict=True)], result[
        "notes"
    ]


def _are_alike(ours, excels):
    if isinstance(ours, int | float) and isinstance(excels, int | float):
        return math.isclose(ours, excels, rel_tol=1e-9, abs_tol=1e-9)
    return ours == excels


def _addresses(cells):
    return [address for row in rows_from_range(cells) for address in row]


def _stripped(sheet, elements):
    root = etree.fromstring(sheet)
    arrays = (each for each in root.iter("{*}f") if each.get("t") == "array")
    filled = {address for formula in arrays for address in _addresses(formula.get("ref"))}
    for cell in root.iter("{*}c"):
        if cell.find("{*}f") is not None or cell.get("r") in filled:
            etree.strip_elements(cell, *(f"{{*}}{name}" for name in elements))
            for attribute in ("t", "vm", "cm") if "f" in elements else ("t", "vm"):
                cell.attrib.pop(attribute, None)
    return etree.tostring(root)
