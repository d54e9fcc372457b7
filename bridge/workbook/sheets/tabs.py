"""The row of tabs: the sheets' order, which of them show, and which one is in front."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from bridge.errors import Invalid
from bridge.ooxml import xml
from bridge.ooxml.xml import Element, Namespace
from bridge.workbook.worksheet import MAIN
from bridge.workbook.writer import WorkbookWriter


class LastVisibleSheet(Invalid):
    en = "A workbook must keep one visible sheet, and {sheet} is the only one. Add or show another first."
    zh = "工作簿至少要保留一个可见的工作表，而 {sheet} 是唯一的一个。请先添加或显示另一个工作表。"


def order_tabs(writer: WorkbookWriter, order: Sequence[str]) -> None:
    """Formulas are left as they are. A tab that is not named, such as a module of Excel 5, goes last."""
    with changing_tabs(writer):
        tabs = writer.tabs
        xml.find_all(writer.root, "sheets")[0][:] = [tabs[name] for name in dict.fromkeys([*order, *tabs])]


def hide_sheet(writer: WorkbookWriter, name: str) -> None:
    check_another_shows(writer, name)
    with changing_tabs(writer):
        if is_visible(tab := writer.tabs[name]):
            tab.set("state", "hidden")


def show_sheet(writer: WorkbookWriter, name: str) -> None:
    writer.check_structure_is_open()
    writer.tabs[name].attrib.pop("state", "")


def colour_tab(writer: WorkbookWriter, name: str, colour: str) -> None:
    """`colour` is AARRGGBB, or empty for none."""
    writer.check_structure_is_open()
    properties = xml.find_or_insert(writer.sheet_root(name), "sheetPr", ["sheetPr"])
    xml.remove(xml.find_all(properties, "tabColor"))
    if colour:
        properties.insert(0, MAIN("tabColor", rgb=colour))


def is_visible(tab: Element) -> bool:
    return tab.get("state", "") in ("", "visible")


def check_another_shows(writer: WorkbookWriter, name: str) -> None:
    if not any(is_visible(tab) for other, tab in writer.tabs.items() if other != name):
        raise LastVisibleSheet(sheet=name)


@contextmanager
def changing_tabs(writer: WorkbookWriter) -> Iterator[None]:
    """Names and views give a sheet by its position. They still mean the same one after the block, if it is there."""
    writer.check_structure_is_open()
    before = dict(enumerate(writer.tabs.values()))
    yield
    after = {tab: at for at, tab in enumerate(writer.tabs.values())}
    positions = {old: after[tab] for old, tab in before.items() if tab in after}
    for defined in xml.find_all(writer.root, "definedNames", "definedName"):
        if scope := defined.get("localSheetId"):
            if int(scope) in positions:
                defined.set("localSheetId", str(positions[int(scope)]))
            else:
                xml.remove([defined])
    xml.remove(each for each in xml.find_all(writer.root, "definedNames") if not len(each))
    _keep_a_sheet_in_front(writer, positions)
    list_titles(writer)


def list_titles(writer: WorkbookWriter) -> None:
    """The file's properties repeat the sheets' names. They list named ranges too, which Excel adds again on saving."""
    for root in map(writer.package.xml, writer.package.linked("", "extended-properties")):
        headings, titles = xml.find_all(root, "HeadingPairs", "vector"), xml.find_all(root, "TitlesOfParts", "vector")
        if not (headings and titles):
            continue
        typed = Namespace(xml.namespace_of(titles[0]), "vt")
        heading = headings[0].findtext("{*}variant/{*}lpstr") or "Worksheets"
        headings[0][:] = [
            typed("variant", each) for each in (typed("lpstr", heading), typed("i4", str(len(writer.tabs))))
        ]
        titles[0][:] = [typed("lpstr", name) for name in writer.tabs]
        for vector in (headings[0], titles[0]):
            vector.set("size", str(len(vector)))


def _keep_a_sheet_in_front(writer: WorkbookWriter, positions: dict[int, int]) -> None:
    """The same one, or if that is hidden or gone, the next that shows."""
    names = list(writer.tabs)
    visible = [at for at, tab in enumerate(writer.tabs.values()) if is_visible(tab)]
    if visible[0] or positions.get(0):  # Without a view, the first sheet would be in front.
        writer.ensure_view()
    for number, view in enumerate(xml.find_all(writer.root, "bookViews", "workbookView")):
        old = int(view.get("activeTab") or 0)
        new = next((at for at in visible if at >= positions.get(old, old)), visible[-1])
        if new != old:
            view.set("activeTab", str(new))
        if int(view.get("firstSheet") or 0) > new:
            view.set("firstSheet", str(new))
        if new != positions.get(old):
            _select(writer, names[new], number)
    # Selected sheets are a group, and typing on one would change a hidden one too.
    for name in set(names) - {names[at] for at in visible} - writer.source.hidden_sheets:
        for view in xml.find_all(writer.sheet_root(name), "sheetViews", "sheetView"):
            view.attrib.pop("tabSelected", "")


def _select(writer: WorkbookWriter, name: str, window: int) -> None:
    for view in xml.find_all(writer.sheet_root(name), "sheetViews", "sheetView"):
        if int(view.get("workbookViewId") or 0) == window:
            view.set("tabSelected", "1")
