"""Steps that attach something to cells: names, comments and links."""

import re
from typing import TYPE_CHECKING, Annotated, Literal
from urllib.parse import quote

from pydantic import Field

from bridge.cells.address import Area, BadRange, prefix_for, sheet_and_cells
from bridge.cells.values import LONGEST_TEXT
from bridge.editing.looks.errors import BadLink, GiveOne, OverExcelsLimit, TooManyComments
from bridge.editing.steps.base import BaseStep
from bridge.language import Text
from bridge.notes import Quote, note
from bridge.ooxml.package import LINK_ID
from bridge.traits import Holds
from bridge.workbook.styles import Format
from bridge.workbook.worksheet import LINKING, area_of

if TYPE_CHECKING:
    from bridge.editing.context import EditContext

_MOST_COMMENTS, _LONGEST_ADDRESS = 10_000, 2079
_OUTSIDE = re.compile(r"(?i)(?:https?://|mailto:)\S")
_LINK_BLUE = "FF0563C1"


class Name(BaseStep):
    """Define a name for cells, a value or a formula, change one, or remove one.
    {"action": "name", "name": "税率", "refers_to": "参数!B2"}"""

    rare_fields = ("local", "remove")

    action: Literal["name"]
    name: Annotated[str, Holds.TEXT]
    refers_to: Annotated[str | None, Holds.FORMULA] = Field(
        default=None, description="A range, or a formula such as =0.13"
    )
    local: bool = Field(default=False, description="Only this sheet knows it")
    remove: bool = False

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.looks.names import define_name, remove_name

        if bool(self.refers_to) == self.remove:
            raise GiveOne(fields="refers_to, remove")
        if self.refers_to:
            formula = Quote(define_name(edit, self.name, self.refers_to, edit.sheet if self.local else None), "text")
            en, zh = "{name} now means {formula}.", "名称 {name} 现在指 {formula}。"
            edit.notes.append(note("named", en, zh, name=self.name, formula=formula))
        else:
            remove_name(edit, self.name)
            edit.notes.append(note("name_removed", "Removed the name {name}.", "已删除名称 {name}。", name=self.name))


class Comment(BaseStep):
    """Give a cell a comment, in place of any that it has, or remove the comments in a range."""

    action: Literal["comment"]
    range: Annotated[str, Holds.RANGE] = Field(description="A cell, or several that get the same text")
    text: Annotated[str | None, Holds.CONTENT] = Field(default=None, max_length=LONGEST_TEXT)
    remove: bool = False

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.looks.places import place_of, sheet_to_change
        from bridge.workbook.features import comments

        if bool(self.text) == self.remove:
            raise GiveOne(fields="text, remove")
        place = place_of(edit, self.range)
        writer, sheet = edit.editor.writer, sheet_to_change(edit, place.sheet)
        if not self.text:
            total = comments.remove_comments(writer, sheet, place.holds)
            edit.notes.append(note("comments_removed", "Removed {n:comment}.", "已删除 {n:,} 条批注。", n=total))
            return
        if sum(area.height * area.width for area in place.areas) > _MOST_COMMENTS:
            raise TooManyComments(limit=_MOST_COMMENTS)
        if comments.has_thread(writer, sheet, place.holds):
            en = f"The conversation in the comment on {place.named.en} will be replaced, with its replies."
            edit.ask_first(Text(en, f"{place.named.zh} 的批注对话及其回复将被替换。"))
        # A merged cell shows only the comment of its first cell.
        merges = [each for each in sheet.merges() if any(map(each.overlaps, place.areas))]
        cells = (
            next(((m.top, m.left) for m in merges if m.holds(*cell)), cell)
            for area in place.areas
            for cell in area.cells()
        )
        comments.set_comments(writer, sheet, dict.fromkeys(cells, self.text))
        edit.notes.append(note("commented", "Put a comment on {cells}.", "已为 {cells} 添加批注。", cells=place.named))


class Link(BaseStep):
    """Make cells a hyperlink, or remove the links in a range. The user is asked about one that leaves the workbook.
    {"action": "link", "range": "A2", "to": "一月!A1", "text": "一月"}"""

    action: Literal["link"]
    range: Annotated[str, Holds.RANGE]
    to: Annotated[str | None, Holds.TEXT] = Field(
        default=None, description="A sheet, cells, or a web or mailto: address"
    )
    text: Annotated[str | None, Holds.CONTENT] = Field(default=None, description="Written into the first cell")
    remove: bool = False

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.looks.formatting import format_area
        from bridge.editing.looks.places import place_of, sheet_to_change
        from bridge.workbook.features.ranges import bounded

        if bool(self.to) == self.remove:
            raise GiveOne(fields="to, remove")
        place = place_of(edit, self.range)
        sheet = sheet_to_change(edit, place.sheet)
        old = [each for each in sheet.find("hyperlinks", "hyperlink") if any(map(area_of(each).overlaps, place.areas))]
        edit.editor.writer.remove_hyperlinks(sheet, old)
        if not self.to:
            for link in old:
                format_area(edit, place.sheet, area_of(link), Format(colour="", underline="none"))
            edit.notes.append(note("links_removed", "Removed {n:link}.", "已删除 {n:,} 个超链接。", n=len(old)))
            return
        for area in place.areas:
            format_area(edit, place.sheet, area, Format(colour=_LINK_BLUE, underline="single"))
            if self.text:
                edit.changes(place.sheet).put(
                    area.top, area.left, [[edit.content(self.text, place.sheet, area.top, area.left)]]
                )
        edit.current()  # Or the link would be taken for one that belongs to the cell's old text.
        sheet = sheet_to_change(edit, place.sheet)
        target = _link_target(edit, sheet.part, self.to)
        sheet.section("hyperlinks").extend(LINKING("hyperlink", ref=bounded(area), **target) for area in place.areas)
        edit.notes.append(note("linked", "Made {cells} a link.", "已为 {cells} 添加超链接。", cells=place.named))


def _link_target(edit: "EditContext", sheet_part: str, given: str) -> dict[str, str]:
    """The attributes that say where a link leads."""
    from bridge.workbook.features.ranges import bounded

    if _OUTSIDE.match(given):
        address = quote(given.strip(), safe="%/:?#@!$&'()*+,;=")
        if len(address) > _LONGEST_ADDRESS:
            raise OverExcelsLimit(limit=_LONGEST_ADDRESS, things=Text("characters in an address", "个字符的网址"))
        edit.ask_first(Text(f"A cell will link to {given}.", f"单元格将链接到 {given}。"))
        return {LINK_ID: edit.editor.writer.package.link(sheet_part, "hyperlink", address, is_external=True)}
    names, given = edit.editor.names, given.removeprefix("#")
    if sheets := names.sheets_meant(given):
        return {"location": f"{prefix_for(sheets[0])}A1"}
    if names.is_defined(given, edit.sheet):
        return {"location": given}
    sheet, cells = sheet_and_cells(given)
    try:
        area = bounded(Area.parse(cells))
    except BadRange:
        raise BadLink from None
    return {"location": f"{prefix_for(edit.choose_sheet(sheet) if sheet else edit.sheet)}{area}"}
