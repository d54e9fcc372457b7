"""A workbook on its way to a new file. Every new or changed workbook is saved from here."""

import io
import posixpath
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO

from bridge.cells.address import Area, column_letters, prefix_for
from bridge.job import Job
from bridge.language import Text
from bridge.ooxml import xml
from bridge.ooxml.editable import COMPRESSED, EditablePackage
from bridge.ooxml.package import LINK_ID, Link, Package, open_package
from bridge.ooxml.xml import Element
from bridge.passwords.unlocking import unlocked
from bridge.signatures import ZIP
from bridge.workbook.errors import SheetNameTaken, UnsafeWorkbook
from bridge.workbook.old_texts import OldTexts
from bridge.workbook.sheet_names import check_sheet_name, is_same_sheet
from bridge.workbook.sheet_xml import only_rows
from bridge.workbook.styles import Styles, plain_styles
from bridge.workbook.workbook import Workbook
from bridge.workbook.worksheet import LINKING, MAIN, Worksheet

MAX_PART_BYTES = 2 * 10**9  # A larger part needs a kind of zip that not every spreadsheet program opens.

_ORDER = (
    *("fileVersion", "fileSharing", "workbookPr", "workbookProtection", "bookViews", "sheets"),
    *(
        "functionGroups",
        "externalReferences",
        "definedNames",
        "calcPr",
        "oleSize",
        "customWorkbookViews",
        "pivotCaches",
    ),
)
_FILTER, _PRINT_AREA = "_xlnm._FilterDatabase", "_xlnm.Print_Area"
_NOT_XLSX = Text("it is not an .xlsx workbook inside", "它实际上不是 .xlsx 工作簿")


class WorkbookWriter:
    def __init__(self, source: Workbook) -> None:
        """`source` is only read, and stays as it was whatever is changed here."""
        if reason := _why_unsafe(source):
            raise UnsafeWorkbook(name=source.path.name, reason=reason)
        self.source, self.package = source, EditablePackage(source.package)
        self.added_sheets: list[str] = []
        self.root = self.package.xml(source.part)
        self._links = dict(source.sheets)  # By each sheet's present name.
        self._worksheets: dict[str, Worksheet] = {}
        self._has_lost_a_sheet = False

    def save(self, target: IO[bytes], level: int = COMPRESSED, old_texts: OldTexts | None = None) -> None:
        """It can be saved once."""
        if self._has_lost_a_sheet:
            old_texts = OldTexts(self.source)
        if old_texts and not target.readable():  # The old texts are found by reading the new sheets back.
            with tempfile.TemporaryFile() as file:
                self.save(file, level, old_texts)
                file.seek(0)
                shutil.copyfileobj(file, target)
            return

        def remove_old_texts(written: Package) -> None:
            if old_texts:
                old_texts.remove(self.package, written)

        for sheet in self._worksheets.values():
            if self.is_rewritten(sheet.name):
                self.package.stream(sheet.part, sheet.pieces())
        self.package.save(target, level, remove_old_texts)

    def worksheet(self, name: str) -> Worksheet:
        """Changes to it are saved."""
        if name not in self._worksheets:
            with self.source.package.open(part := self.part_of(name)) as stream:
                self._worksheets[name] = Worksheet.load(name, part, stream, self._rows_of(part))
        return self._worksheets[name]

    @property
    def tabs(self) -> dict[str, Element]:
        """Each sheet's entry in the workbook's list, by its name, in order."""
        return {xml.required(tab, "name"): tab for tab in xml.find_all(self.root, "sheets", "sheet")}

    @property
    def sheets(self) -> list[str]:
        """In order, those that have a part. A module of Excel 5 has only a tab."""
        return [name for name in self.tabs if name in self._links]

    def part_of(self, sheet: str) -> str:
        return self._links[sheet].part

    def is_worksheet(self, sheet: str) -> bool:
        return self._links[sheet].kind == "worksheet"

    def sheet_root(self, sheet: str) -> Element:
        """Of a sheet of any kind. Changes to it are saved."""
        return self.worksheet(sheet).root if self.is_worksheet(sheet) else self.package.xml(self.part_of(sheet))

    def is_rewritten(self, sheet: str) -> bool:
        return sheet in self.added_sheets or (sheet in self._worksheets and self._worksheets[sheet].is_changed)

    def check_structure_is_open(self) -> None:
        if xml.is_on(xml.find_all(self.root, "workbookProtection"), "lockStructure"):
            reason = Text(
                "its structure is protected against changes to its sheets", "其结构已受保护，不能增删或调整工作表"
            )
            raise UnsafeWorkbook(name=self.source.path.name, reason=reason)

    def check_name_is_free(self, name: str, but: str | None = None) -> None:
        self.check_structure_is_open()
        check_sheet_name(name)
        if any(is_same_sheet(name, other) for other in self._links if other != but):
            raise SheetNameTaken(sheet=name)

    def add_sheet(self, name: str) -> Worksheet:
        """After the others."""
        self.check_name_is_free(name)
        part, link = self.add_part(self.source.part, "worksheet", "worksheets/sheet{}.xml", b"")
        sheets = xml.find_or_insert(self.root, "sheets", _ORDER)
        number = max((int(xml.required(sheet, "sheetId")) for sheet in sheets), default=0) + 1
        sheets.append(LINKING("sheet", name=name, sheetId=number, **{LINK_ID: link}))
        self.added_sheets.append(name)
        self._links[name] = Link(link, "worksheet", part, part)
        self._worksheets[name] = Worksheet.blank(name, part)
        return self._worksheets[name]

    def retitle(self, old: str, new: str) -> None:
        """Only the tab. `sheets.renaming` does the rest."""
        self.tabs[old].set("name", new)
        self._links = {new if name == old else name: link for name, link in self._links.items()}
        self.added_sheets = [new if name == old else name for name in self.added_sheets]
        if old in self._worksheets:
            self._worksheets[new] = self._worksheets.pop(old)
            self._worksheets[new].name = new

    def drop_sheet(self, name: str) -> None:
        """Only its tab and its own part. `sheets.removal` does the rest."""
        xml.remove([self.tabs[name]])
        self.package.drop(self.part_of(name))
        self.package.unlink(self.source.part, {self._links.pop(name).id})
        self._worksheets.pop(name, None)
        self.added_sheets = [each for each in self.added_sheets if each != name]
        self._has_lost_a_sheet = True

    def add_part(
        self, owner: str, kind: str, pattern: str, content: bytes | Element, family: str = ""
    ) -> tuple[str, str]:
        """Beside the workbook's main part. Gives its name and the id of the owner's link to it."""
        content_type = f"application/vnd.openxmlformats-officedocument.{family or f'spreadsheetml.{kind}'}+xml"
        folder = posixpath.dirname(self.source.part)
        return self.package.add(owner, kind, posixpath.join(folder, pattern), content_type, content)

    @cached_property
    def styles(self) -> Styles:
        if not self.package.linked(self.source.part, "styles"):
            part = posixpath.join(posixpath.dirname(self.source.part), "styles.xml")
            if part not in self.package:
                self.package.put(part, plain_styles())
            self.package.declare(part, "application/vnd.openxmlformats-officedocument.spreadsheetml.styles+xml")
            self.package.link(self.source.part, "styles", part)
        return Styles(self.package.xml(self.package.linked(self.source.part, "styles")[0]))

    def rewrite_names(self, change: Callable[[str], str]) -> None:
        """The formula of each defined name."""
        for defined in xml.find_all(self.root, "definedNames", "definedName"):
            if defined.text:
                defined.text = change(defined.text)

    def add_name(self, defined: Element, sheet: str | None) -> None:
        """As one that only this sheet knows, or without one, as the workbook's."""
        if sheet:
            defined.set("localSheetId", str(list(self.tabs).index(sheet)))
        xml.find_or_insert(self.root, "definedNames", _ORDER).append(defined)

    def name_filter(self, sheet: str, cells: Area) -> None:
        """Name the filtered range, as Excel does. A print area set for the old cells would cut the new ones off."""
        position = str(list(self.tabs).index(sheet))
        names = xml.find_or_insert(self.root, "definedNames", _ORDER)
        own = (each for each in names if each.get("localSheetId") == position)
        xml.remove(each for each in own if each.get("name") in (_FILTER, _PRINT_AREA))
        corners = f"${column_letters(cells.left)}${cells.top}:${column_letters(cells.right)}${cells.bottom}"
        names.append(MAIN("definedName", prefix_for(sheet) + corners, name=_FILTER, localSheetId=position, hidden=1))

    def section(self, name: str) -> Element:
        """The workbook's child of that name, which is added if it is missing."""
        return xml.find_or_insert(self.root, name, _ORDER)

    def ensure_view(self) -> None:
        """A sheet's view, such as one with a frozen header, belongs to a view of the workbook."""
        if not xml.find_all(self.root, "bookViews"):
            xml.insert_in_order(self.root, MAIN("bookViews", MAIN("workbookView")), _ORDER)

    def recalculate_on_load(self, *, results_hold: bool) -> None:
        settings = xml.find_or_insert(self.root, "calcPr", _ORDER)
        if results_hold:
            settings.set("calcCompleted", "1")
        settings.set("fullCalcOnLoad", "1")

    def drop_calculation_chain(self) -> None:
        """Excel calls a file corrupt if it lists a formula that is gone."""
        for link in self.package.links(self.source.part):
            if link.kind == "calcChain":
                self.package.drop(link.part)
                self.package.unlink(self.source.part, {link.id})

    def remove_hyperlinks(self, sheet: Worksheet, links: list[Element]) -> None:
        """With the addresses that they lead to, unless another link leads there too."""
        xml.remove(links)
        kept = {each.get(LINK_ID) for each in sheet.find("hyperlinks", "hyperlink")}
        self.package.unlink(sheet.part, {each.get(LINK_ID, "") for each in links} - kept)
        if not kept:  # Excel refuses an empty list.
            xml.remove(sheet.find("hyperlinks"))

    def _rows_of(self, part: str) -> Iterator[str]:
        """Nothing is read until they are asked for, which they never are if the sheet is filled anew."""
        sheet = next(name for name, own in self.source.worksheets.items() if own == part)
        yield from only_rows(self.source.chunks(sheet))


@contextmanager
def open_writer(existing: Path | None, name: str, first_sheet: str, job: Job) -> Iterator[WorkbookWriter]:
    """For the workbook `existing`, or without one for a new workbook, whose one empty sheet is `first_sheet`."""
    if existing:
        _check_is_zip(existing, name)
    with open_package(existing or io.BytesIO(blank_workbook(first_sheet)), name) as package:
        yield WorkbookWriter(Workbook(package, existing or Path(name), job))


def _why_unsafe(workbook: Workbook) -> Text | None:
    package = workbook.package
    if not workbook.part.endswith(".xml") or workbook.part not in package:
        return _NOT_XLSX
    if xml.namespace_of(package.xml(workbook.part)) != MAIN.uri:
        return Text(
            "it is not a standard .xlsx (Strict Open XML, for one)", "它不是标准的 .xlsx（例如 Strict Open XML）"
        )
    if any(package.size(part) > MAX_PART_BYTES for part in package.parts):
        return Text("one of its sheets holds over 2 GB of XML", "其中有工作表的 XML 超过 2 GB")
    if package.linked("", "origin"):
        return Text("any change would void its digital signature", "任何修改都会使其数字签名失效")
    if package.linked(workbook.part, "revisionHeaders"):
        return Text("it is shared, with tracked changes", "它是带修订记录的共享工作簿")
    return None


def _check_is_zip(existing: Path, name: str) -> None:
    with unlocked(existing).open("rb") as file:
        signature = file.read(4)
    if signature != ZIP:
        raise UnsafeWorkbook(name=name, reason=_NOT_XLSX)


def blank_workbook(sheet: str) -> bytes:
    import openpyxl

    book, file = openpyxl.Workbook(), io.BytesIO()
    book.worksheets[0].title = sheet
    book.properties.creator = "Deskhand"
    book.save(file)
    return file.getvalue()
