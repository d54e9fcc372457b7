"""Another workbook's cells, with the styles, texts and dates that mean the same in this one."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from bridge.cells.number_formats import epoch, symbols
from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.workbook.metadata import dynamic_array_id
from bridge.workbook.rows import Row, StoredCell, number_xml
from bridge.workbook.sheet_xml import rows_in
from bridge.workbook.sheets.theme import ThemeChange
from bridge.workbook.styles import Styles, plain_styles
from bridge.workbook.workbook import Workbook
from bridge.workbook.writer import WorkbookWriter

_VALUE = re.compile(r"<v(?:\s[^>]*)?>([^<]+)</v>")
_ITEM = re.compile(r"<si(?:\s[^>]*?)?(?:/>|>(.*?)</si\s*>)", re.DOTALL)
_PREFIX = re.compile(r"(</?)\w+:")
_PHONETIC_SETTINGS = re.compile(r"<phoneticPr[^>]*>(?:</phoneticPr>)?")  # They name a font by its number.


class ForeignCells:
    def __init__(self, writer: WorkbookWriter, source: Workbook) -> None:
        self._writer, self._source = writer, source
        self.theme = ThemeChange(source, writer.source)
        self._styles_root = self.theme.spell_out(_styles_of(source))
        self._styles = Styles(self._styles_root)
        self._has_same_styles = xml.canonical(self._styles_root) == xml.canonical(_styles_of(writer.source))
        self._days_later = (epoch(source.is_1904) - epoch(writer.source.is_1904)).days
        self._style, self._differential = cache(self._adopt_style), cache(self._adopt_differential)

    def rows(self, chunks: Iterable[str]) -> Iterator[str]:
        for chunk in chunks:
            yield "".join([self._row(Row.parse(number, chunk[start:end])) for number, start, end in rows_in(chunk)])

    def restyle(self, root: Element) -> None:
        """For the XML around a sheet's rows, and that of its tables, comments and drawings."""
        self.theme.spell_out(root)
        if self._has_same_styles:
            return
        xml.remove(root.iter("{*}phoneticPr"))
        for column in xml.find_all(root, "cols", "col"):
            column.set("style", self._style(column.get("style", "0")))
        for element in root.iter("{*}*"):
            for name, value in element.items():
                if str(name).lower().endswith("dxfid"):
                    element.set(name, self._differential(value))
                elif str(name).endswith("CellStyle"):
                    del element.attrib[name]
        for table_style in xml.find_all(root, "tableStyleInfo"):
            self._writer.styles.adopt_table_style(self._styles, table_style.get("name", ""))

    def _row(self, row: Row) -> str:
        # Any other attribute has a prefix, which only its own sheet declares.
        row.attributes = {name: value for name, value in row.attributes.items() if ":" not in name}
        if "s" in row.attributes:
            row.attributes["s"] = self._style(row.attributes["s"])
        for cell in row.cells.values():
            self._adopt(cell)
        return row.xml()

    def _adopt(self, cell: StoredCell) -> None:
        kind, is_dynamic = cell.attributes.get("t", "n"), "cm" in cell.attributes
        content = cell.content
        if kind == "s":
            index = _VALUE.search(content)
            content, kind = (f"<is>{self._texts[int(index[1])]}</is>", "inlineStr") if index else ("", "n")
        if kind == "inlineStr" and "Pr" in content:
            content = self._rich_text(content)
        elif kind == "n" and self._days_later and self._is_day(cell.style):
            content = _VALUE.sub(lambda serial: number_xml(f"{float(serial[1]) + self._days_later:.17g}"), content)
        cell.hold(content, "" if kind == "n" else kind)
        cell.restyle(int(self._style(str(cell.style))))
        if is_dynamic:
            cell.mark_dynamic(self._dynamic_array_id)

    def _rich_text(self, content: str) -> str:
        content = _PHONETIC_SETTINGS.sub("", content)
        if not (self.theme and "<rPr" in content):
            return content
        spelled_out = xml.canonical(self.theme.spell_out(xml.parse(f"<c>{content}</c>")))
        return spelled_out.decode().removeprefix("<c>").removesuffix("</c>")

    def _is_day(self, style: int) -> bool:
        return bool(re.search("[yd]", symbols(self._styles.number_format(style))))

    def _adopt_style(self, number: str) -> str:
        return number if self._has_same_styles else str(self._writer.styles.adopt(self._styles, int(number)))

    def _adopt_differential(self, number: str) -> str:
        return str(self._writer.styles.adopt_differential(self._styles, int(number)))

    @cached_property
    def _dynamic_array_id(self) -> str:
        return dynamic_array_id(self._writer)

    @cached_property
    def _texts(self) -> list[str]:
        return stored_texts(self._source)


def stored_texts(workbook: Workbook) -> list[str]:
    """The XML within each shared text. It goes into the cell itself, as every text that Deskhand writes does."""
    lists = (workbook.package.read(part).decode() for part in workbook.package.linked(workbook.part, "sharedStrings"))
    return _ITEM.findall(_PREFIX.sub(r"\1", next(lists, "")))


def _styles_of(workbook: Workbook) -> Element:
    return next(map(workbook.package.xml, workbook.package.linked(workbook.part, "styles")), plain_styles())
