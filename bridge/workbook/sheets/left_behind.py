"""When a sheet goes to another workbook alone: which formulas can't follow, and what takes their place.

One that reads another sheet would read a sheet of the same name there, or none. So it gives way to its values.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, cached_property
from itertools import pairwise

from bridge.cells.address import Area
from bridge.cells.region import Region, rows_of
from bridge.cells.values import spell
from bridge.formulas.functions import functions
from bridge.formulas.sheet_references import sheets_named, table_named
from bridge.formulas.tokens import Token, tokens_of
from bridge.language import Text
from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.workbook.formula_places import Place
from bridge.workbook.rows import Row, StoredCell, with_rows_changed
from bridge.workbook.sheet_names import is_same_sheet
from bridge.workbook.workbook import Workbook

_LONGEST_LIST = 255
_START_OF_AN_ADDRESS = re.compile(r'"[$A-Za-z]{0,4}[$\d]*(?::[$A-Za-z\d]*)?"')
_DRAWING = xml.Namespace("http://schemas.openxmlformats.org/drawingml/2006/main", "a")
_CHART_LINKS = Text(
    "charts' links to other sheets (their figures are kept)", "图表与其他工作表的关联（其中的数字已保留）"
)
_OTHER_LINKS = Text("links to other sheets", "指向其他工作表的链接")
_LOST_WITH_ITS_FORMULA = {
    "cfRule": Text("conditional formats that read other sheets", "引用其他工作表的条件格式"),
    "dataValidation": Text("validation that reads other sheets", "引用其他工作表的数据验证"),
    "sparklineGroup": Text("sparklines that read other sheets", "引用其他工作表的迷你图"),
    "hyperlink": _OTHER_LINKS,
    "ext": _CHART_LINKS,
}


class LeftBehind:
    def __init__(self, source: Workbook, sheet: str) -> None:
        self._source, self._sheet = source, sheet
        self._scope = str(source.names.sheets.index(sheet))
        self._other_tables = {table.name.lower() for table in source.names.tables if table.sheet != sheet}
        self.names_taken_along: set[str] = set()
        """In lower case, those that the formulas asked about use, and that need nothing else."""
        self.is_needed_by = cache(self._is_needed_by)

    @cached_property
    def cells(self) -> Region:
        """Those whose formulas need something that is left behind."""
        cells = Region()
        for run in self._source.formulas[self._sheet].runs:
            if self.is_needed_by(run.text):
                cells.add_area(self._sheet, run.area)
        return cells

    def without_formulas(self, rows: Iterable[str]) -> Iterator[str]:
        """The sheet's rows, with values in those cells."""
        columns = self.cells.flags(self._sheet)

        def change(row: Row) -> None:
            for column, cell in row.cells.items():
                if columns.get(column, "")[row.number : row.number + 1] == "1":
                    keep_only_value(cell)

        return with_rows_changed(rows, rows_of(self.cells.rows(self._sheet)), change)

    def let_go(self, place: Place) -> Text | None:
        """Take out a formula that is not a cell's. Gives what is lost with it."""
        element, parent = place.element, place.element.getparent()
        if parent is not None and xml.local_name(parent) in ("numRef", "strRef", "multiLvlStrRef"):
            _keep_cached_points(parent)
            return _CHART_LINKS
        for owner in (element, *element.iterancestors()):
            if owner.get("type") == "list" and (choices := self._choices(place.formula)):
                place.put(choices)
                return None
            if loss := _LOST_WITH_ITS_FORMULA.get(xml.local_name(owner)):
                xml.remove_from_lists([owner])
                return loss
        if place.attribute:
            del element.attrib[place.attribute]
        else:
            xml.remove([element])
        if parent is not None and xml.local_name(element) == "totalsRowFormula":
            parent.attrib.pop("totalsRowFunction", "")
        return None if xml.local_name(element).endswith("Formula") else _OTHER_LINKS

    def _is_needed_by(self, formula: str, within: tuple[str, ...] = ()) -> bool:
        """`within` are the names whose definitions led here."""
        tokens = tokens_of(formula)
        return _may_lead_anywhere(tokens) or any(self._is_meant_by(token, within) for token in tokens)

    def _is_meant_by(self, token: Token, within: tuple[str, ...]) -> bool:
        if token.is_external or not all(is_same_sheet(each, self._sheet) for each in sheets_named(token)):
            return True
        if token.kind not in ("name", "function", "table"):
            return False
        name, defined = (token.function or token.text).lower(), self._source.names.defined
        if (definition := defined.get((self._scope, name), defined.get((None, name)))) is not None:
            if name not in within and self.is_needed_by(definition, (*within, name)):
                return True
            self.names_taken_along.add(name)
            return False
        if token.function:  # A macro's, or WPS's for a picture that the workbook holds.
            return token.function == "DISPIMG" or (
                token.function not in functions() and not token.text.startswith("_xl")
            )
        return table_named(token) in self._other_tables

    def _choices(self, formula: str) -> str:
        """A drop-down list's cells, as a list that is typed into the rule. Empty if they can't be."""
        tokens = self._source.names.expanded(tokens_of(formula), self._sheet, 1, 1)
        if len(tokens) != 1 or tokens[0].kind != "area" or tokens[0].sheet not in self._source.worksheets:
            return ""
        sheet, area = tokens[0].sheet, Area.parse(tokens[0].text)
        cells = Region.of_area(sheet, replace(area, bottom=min(area.bottom, self._source.formulas[sheet].last_row)))
        choices = [str(spell(cell)) for _, cell in self._source.read(cells)]
        listed = ",".join(choices)
        is_fixed = tokens[0].text.count("$") >= 2 * (1 + (":" in tokens[0].text)) or area.is_open
        fits = choices and len(listed) <= _LONGEST_LIST and not any("," in each or '"' in each for each in choices)
        return f'"{listed}"' if is_fixed and fits else ""


def keep_only_value(cell: StoredCell) -> None:
    kind = cell.attributes.get("t", "")
    content = cell.content.replace(cell.formula[0], "", 1).strip() if cell.formula else cell.content
    if kind == "str":
        text = content.partition(">")[2].rpartition("<")[0]
        content, kind = (f'<is><t xml:space="preserve">{text}</t></is>', "inlineStr") if text else ("", "")
    cell.hold(content, kind)


def _may_lead_anywhere(tokens: list[Token]) -> bool:
    """INDIRECT does, unless it is seen to build an address on its own sheet, as INDIRECT("B"&ROW()) does."""
    starts = [after for token, after in pairwise(tokens) if token.function == "INDIRECT"]
    names_a_sheet = any(token.kind == "text" and "!" in token.text for token in tokens)
    return bool(starts) and (names_a_sheet or not all(_START_OF_AN_ADDRESS.fullmatch(each.text) for each in starts))


def _keep_cached_points(reference: Element) -> None:
    """A chart keeps a copy of what it draws, which can stand in for the cells."""
    holder, points = reference.getparent(), next(reference.iter("{*}numCache", "{*}strCache", "{*}lvl"), None)
    chart = xml.Namespace(xml.namespace_of(reference), reference.prefix)
    assert holder is not None
    text = " ".join(each.text or "" for each in reference.iter("{*}v"))
    if points is None:
        xml.remove([holder])
    elif xml.local_name(holder) != "tx":
        counts = list(reference.iter("{*}ptCount")) if xml.local_name(points) == "lvl" else []
        holder.replace(
            reference, chart("numLit" if xml.local_name(points) == "numCache" else "strLit", *counts, *points)
        )
    elif xml.local_name(next(holder.iterancestors())) == "ser":
        holder.replace(reference, chart("v", text))
    else:
        holder.replace(reference, chart("rich", _DRAWING("bodyPr"), _DRAWING("p", _DRAWING("r", _DRAWING("t", text)))))
