"""What a worksheet's XML says of its rows besides their values: sums of a column, outline levels and indents."""

import re
from collections.abc import Mapping
from functools import cache
from string import ascii_uppercase
from typing import Any

import re2

from bridge.cells.address import column_number
from bridge.tables.sheet import Structure
from bridge.workbook.shared_strings import unescape_xml
from bridge.workbook.sheet_xml import ATTRIBUTES, OPENED, cell_start, row_start

_MOST_ROWS = 100_000
# It names its own column. Most formulas don't, and so never reach Python.
_ON_OWN_COLUMN = re.compile(
    f"{cell_start()}{ATTRIBUTES}><f({ATTRIBUTES}){OPENED}"
    r"((?=[^<]*?(?<![\w!$])\$?\1\$?\d)[^<]++|SUBTOTAL\(\d+,\w*\[[^<]++)"
)
_FILLED_DOWN = re.compile(r'ref="[A-Z]+(\d+):[A-Z]+(?!\1")')
_ROW_READ = re.compile(r"[A-Z]\$?(\d+)\b")
_COLUMN_READ = re.compile(r"([A-Z]+)\$?\d+:\$?\1\$?\d")
_OUTLINE = re.compile(row_start() + r'[^>]*? outlineLevel="([1-7])"')


class StructureScan:
    def __init__(self, indents: Mapping[str, int]) -> None:
        """`indents` is by style."""
        self.found, self._indents = Structure(), indents
        self._indented = re.compile(rf'{cell_start()}[^>]*? s="({"|".join(indents)})"[^>/]*+>')

    def add(self, chunk: str, *, has_formulas: bool) -> None:
        found = self.found
        if has_formulas and len(found.summaries) < _MOST_ROWS and _may_read_own_column().search(chunk.encode()):
            for letters, row, details, text in _ON_OWN_COLUMN.findall(chunk):
                if not _FILLED_DOWN.search(details) and _is_no_running_figure(text, letters, row):
                    found.summaries.setdefault(int(row), {})[column_number(letters) - 1] = unescape_xml(text)
        if "outlineLevel=" in chunk and len(found.outline) < _MOST_ROWS:
            found.outline |= {int(row): int(level) for row, level in _OUTLINE.findall(chunk)}
        if self._indents and len(found.indents) < _MOST_ROWS:
            for letters, row, style in self._indented.findall(chunk):
                found.indents.setdefault(int(row), {})[column_number(letters) - 1] = self._indents[style]


@cache
def _may_read_own_column() -> Any:
    """RE2 is many times quicker, but can't refer back. So it goes by a column's last letter, for each letter."""
    own = "|".join(rf'{letter}\d+"[^>]*><f[^>]*>[^<]*{letter}\$?\d' for letter in ascii_uppercase)
    return re2.compile(rf"{own}|SUBTOTAL".encode())


def _is_no_running_figure(formula: str, letters: str, row: str) -> bool:
    """A running balance reads its own row. So may a SUMIF under the table, but that reads a range of its column."""
    return row not in _ROW_READ.findall(formula) or letters in _COLUMN_READ.findall(formula)
