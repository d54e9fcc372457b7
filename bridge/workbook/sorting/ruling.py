"""The looks that belong to a place in a table and not to a record: its borders, and bands of colour."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache

from bridge.cells.address import column_number
from bridge.workbook.rows import Row, StoredCell
from bridge.workbook.sheet_xml import ATTRIBUTES, cell_start, row_start
from bridge.workbook.styles import Styles

_STYLE = re.compile(r"""( s=["'])(\d++)""")
_STYLED_CELL = re.compile(rf"""{cell_start(row="[0-9]++")}[^>]*? s=["'](\d++){ATTRIBUTES}""")
_FEWEST_BANDS, _SURELY_BANDS = 4, 8
_MOSTLY = 0.8

_RowStyles = tuple[tuple[str, str], ...]
"""The letters and the style of each cell that has one."""


class Ruling:
    """Borders always stay in place, as in Excel. Fills stay where they alternate from row to row."""

    def __init__(self, styles: Styles, cells: Mapping[int, str], width: int) -> None:
        """`cells` is the XML of the table's cells in each record, by row and in order."""
        self._styles, self._width = styles, width
        self._rows: dict[int, _RowStyles] = {}
        self._bands: dict[int, int] = {}  # The fill of each row.
        self._banded_columns: set[str] = set()
        self._between = cache(self._styles_between)
        used = {int(style) for xml in cells.values() for _, style in set(_STYLE.findall(xml))}
        if any(styles.part(style, "fill") or styles.part(style, "border") for style in used):
            alike: dict[_RowStyles, _RowStyles] = {}
            for row, xml in cells.items():
                found = tuple(_STYLED_CELL.findall(xml))
                self._rows[row] = alike.setdefault(found, found)
            self._bands = self._find_bands({found: self._fill_of(found) for found in alike})

    @property
    def has_bands(self) -> bool:
        return bool(self._bands)

    def restyled(self, cells: str, old: int, new: int) -> str:
        """The XML of a record's cells, which already have their new addresses, as they are to look in the new row."""
        if not self._rows:
            return cells
        record = self._rows[old]
        if not (changed := self._between(record, self._rows[new], self._bands.get(old), self._bands.get(new))):
            return cells
        pieces = _STYLE.split(cells)
        if len(pieces) == 3 * len(record) + 1 and changed.keys() <= dict(record).keys():
            pieces[2::3] = [changed.get(letters, style) for letters, style in record]
            return "".join(pieces)
        row = Row.parse(new, f"{row_start(str(new))}>{cells}</row>")
        for letters, style in changed.items():
            row.cells.setdefault(column_number(letters), StoredCell()).restyle(int(style))
        return row.xml().partition(">")[2].removesuffix("</row>")

    def _styles_between(
        self, record: _RowStyles, place: _RowStyles, old_band: int | None, new_band: int | None
    ) -> dict[str, str]:
        """By letters, the styles that change."""
        styles, own, there, changed = self._styles, dict(record), dict(place), {}
        for letters in own | there:
            style, other = int(own.get(letters, 0)), int(there.get(letters, 0))
            fill = styles.part(style, "fill")
            if new_band is not None and fill == old_band and letters in self._banded_columns:
                fill = new_band
            if (new := styles.with_parts(style, fill=fill, border=styles.part(other, "border"))) != style:
                changed[letters] = str(new)
        return changed

    def _fill_of(self, row: _RowStyles) -> int:
        """That of most of its cells."""
        fills = Counter(self._styles.part(int(style), "fill") for _, style in row)
        fills[0] += self._width - len(row)
        return fills.most_common(1)[0][0]

    def _find_bands(self, fill_of: Mapping[_RowStyles, int]) -> dict[int, int]:
        rows, fills = list(self._rows), [fill_of[found] for found in self._rows.values()]
        # Subtotals may or may not take part in the alternation.
        for turns in (range(len(rows)), rows):
            if bands := self._alternating([turn % 2 for turn in turns], fills):
                fills_by_column = {(at, self._styles.part(int(style), "fill")) for row in fill_of for at, style in row}
                self._banded_columns = {at for at, fill in fills_by_column if fill and fill in bands}
                return {row: bands[turn % 2] for row, turn in zip(rows, turns, strict=True)}
        return {}

    def _alternating(self, turns: Sequence[int], fills: Sequence[int]) -> list[int]:
        """The two fills, if there are such. In a short table, only pale ones can be told from marked rows."""
        counts = [Counter(fill for at, fill in zip(turns, fills, strict=True) if at == turn) for turn in (0, 1)]
        if len(fills) < _FEWEST_BANDS or not all(counts):
            return []
        (first, first_count), (second, second_count) = (each.most_common(1)[0] for each in counts)
        is_regular = first != second and first_count + second_count >= len(fills) * _MOSTLY
        is_plausible = len(fills) >= _SURELY_BANDS or all(map(self._styles.is_pale, (first, second)))
        return [first, second] if is_regular and is_plausible else []
