"""The step that sets how a sheet prints."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from bridge.editing.looks.errors import GiveOne, NothingGiven, OverExcelsLimit
from bridge.editing.steps.base import BaseStep
from bridge.editing.steps.formats import spellings
from bridge.language import Text
from bridge.notes import note
from bridge.ooxml.escapes import escape_controls
from bridge.traits import Holds

if TYPE_CHECKING:
    from bridge.editing.context import EditContext
    from bridge.workbook.worksheet import Worksheet

_MARGINS = {"narrow": (1.9, 0.65, 1.9, 0.65), "normal": (1.9, 1.8, 1.9, 1.8), "wide": (2.54, 2.54, 2.54, 2.54)}

_Pages = Annotated[int, Field(ge=0, le=32_767)]
_Length = Annotated[float, Field(ge=0, le=10)]
_Header = str | Annotated[list[str], Field(min_length=3, max_length=3)]


class PageSetup(BaseStep):
    """Set how the sheet prints. What is not given stays, and "" or [] removes a setting.
    {"action": "page_setup", "paper": "a4", "fit_width": 1, "title_rows": "1:2", "footer": "{page} / {pages}"}"""

    other_names = {"fit_to_width": "fit_width", "paper_size": "paper", "repeat_rows": "title_rows"}

    rare_fields = ("fit_height", "margins", "breaks", "scale", "center", "gridlines", "title_columns")

    action: Literal["page_setup"]
    paper: Annotated[Literal["a3", "a4", "a5", "b4", "b5", "letter", "legal", "tabloid"] | None, spellings({})] = None
    orientation: Annotated[
        Literal["portrait", "landscape"] | None, spellings({"纵向": "portrait", "横向": "landscape"})
    ] = None
    fit_width: _Pages | None = Field(default=None, description="Shrink it to so many pages across")
    fit_height: _Pages | None = Field(default=None, description="And down. Without it, as many as it takes")
    scale: int | None = Field(default=None, ge=10, le=400, description="Per cent, in place of fitting")
    margins: (
        Literal["narrow", "normal", "wide"]
        | _Length
        | Annotated[list[_Length], Field(min_length=4, max_length=4)]
        | None
    ) = Field(default=None, description="Or centimetres: one number, or top, right, bottom and left")
    center: Annotated[
        Literal["horizontally", "vertically", "both", "none"] | None,
        spellings({True: "horizontally", False: "none", "horizontal": "horizontally", "vertical": "vertically"}),
    ] = None
    gridlines: bool | None = Field(default=None, description="On paper. For the screen, see view")
    print_area: Annotated[str | None, Holds.RANGE] = None
    title_rows: Annotated[str | None, Holds.RANGE] = Field(
        default=None, description="Repeated on each page, such as 1:2"
    )
    title_columns: Annotated[str | None, Holds.RANGE] = None
    breaks: Annotated[list[str] | str | None, Holds.COLUMN] = Field(
        default=None,
        description='The rows or columns that start a page, such as ["21", "H"], or a heading to break at each value',
    )
    header: Annotated[_Header | None, Holds.TEXT] = Field(
        default=None,
        description="Centred, or [left, centre, right]. It may hold {page}, {pages}, {date}, {sheet}, {file}",
    )
    footer: Annotated[_Header | None, Holds.TEXT] = None

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.looks import pages
        from bridge.editing.looks.places import sheet_to_change

        if self.model_fields_set <= {"action", "sheet"}:
            raise NothingGiven(fields=", ".join(self.own_fields()))
        if self.breaks is not None:
            pages.set_page_breaks(edit, [self.breaks] if isinstance(self.breaks, str) else self.breaks)
        if self.print_area is not None:
            pages.set_print_area(edit, self.print_area)
        if self.title_rows is not None:
            pages.set_print_titles(edit, "rows", self.title_rows)
        if self.title_columns is not None:
            pages.set_print_titles(edit, "columns", self.title_columns)
        self._set_page(sheet := sheet_to_change(edit, edit.sheet))
        self._set_headers(sheet)
        edit.notes.append(
            note("page_setup", "Set how {sheet} prints.", "已完成 {sheet} 的页面设置。", sheet=edit.sheet)
        )

    def _set_page(self, sheet: "Worksheet") -> None:
        from bridge.workbook.features import printing

        if self.paper:
            sheet.section("pageSetup").set("paperSize", str(printing.PAPER_SIZES[self.paper]))
        if self.orientation:
            sheet.section("pageSetup").set("orientation", self.orientation)
        if self.scale and (self.fit_width or self.fit_height):
            raise GiveOne(fields="fit_width (fit_height), scale")
        if self.fit_width or self.fit_height:
            printing.fit_to_pages(sheet, self.fit_width or 0, self.fit_height or 0)
        elif self.scale or 0 in (self.fit_width, self.fit_height):
            printing.set_scale(sheet, self.scale or 100)
        if isinstance(self.margins, str | list):
            printing.set_margins(sheet, _MARGINS[self.margins] if isinstance(self.margins, str) else self.margins)
        elif self.margins is not None:
            printing.set_margins(sheet, [self.margins] * 4)
        if self.center:
            for attribute, word in (("horizontalCentered", "horizontally"), ("verticalCentered", "vertically")):
                sheet.section("printOptions").set(attribute, f"{self.center in (word, 'both'):d}")
        if self.gridlines is not None:
            sheet.section("printOptions").set("gridLines", f"{self.gridlines:d}")

    def _set_headers(self, sheet: "Worksheet") -> None:
        from bridge.workbook.features import printing

        for kind, given in (("Header", self.header), ("Footer", self.footer)):
            if given is not None:
                code = printing.header_code(given)
                if len(code) > printing.LONGEST_HEADER:
                    things = Text("characters in a header or footer", "个字符的页眉或页脚")
                    raise OverExcelsLimit(limit=printing.LONGEST_HEADER, things=things)
                printing.set_header(sheet, kind, escape_controls(code))
