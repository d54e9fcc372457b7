"""How a sheet is laid out on the screen and on paper."""

from itertools import groupby

from xlrd.sheet import Sheet

from bridge.cells.address import MAX_COLUMNS, MAX_ROWS, Area, address
from bridge.cells.region import Region
from bridge.ooxml import xml
from bridge.ooxml.escapes import escape_controls
from bridge.workbook.worksheet import MAIN, Worksheet
from bridge.workbook.xls.records import COLUMNS, Record, Substream
from bridge.workbook.xls.styles import OldStyles, given

_USUAL_MARGINS = {"left": 0.75, "right": 0.75, "top": 1, "bottom": 1}


def copy_layout(old: Sheet, records: Substream, styles: OldStyles, sheet: Worksheet) -> None:
    _properties(records, styles, sheet)
    sheet.insert(MAIN("dimension", ref=Area(1, 1, max(old.nrows, 1), max(old.ncols, 1))))
    _view(old, sheet)
    _sizes(old, styles, sheet)
    _merges(old, sheet)
    _page(records, sheet)
    _breaks(sheet, "rowBreaks", {row for row, *_ in old.horizontal_page_breaks}, MAX_COLUMNS)
    _breaks(sheet, "colBreaks", {column for column, *_ in old.vertical_page_breaks}, MAX_ROWS)
    if old.biff_version >= 80:  # Excel 95 stores text in another way.
        _header_and_footer(records, sheet)


def _properties(records: Substream, styles: OldStyles, sheet: Worksheet) -> None:
    properties, flags = sheet.section("sheetPr"), records.value(Record.WS_BOOL, 0xC0)
    if colour := styles.rgb(records.value(Record.SHEET_EXT, 0x7F, "16xB") & 0x7F):
        properties.append(MAIN("tabColor", rgb=colour))
    properties.append(MAIN("outlinePr", summaryBelow=flags >> 6 & 1, summaryRight=flags >> 7 & 1))
    if flags & 0x100:
        properties.append(MAIN("pageSetUpPr", fitToPage=1))
    if records.value(Record.PROTECT):
        password = records.value(Record.PASSWORD)
        sheet.insert(MAIN("sheetProtection", **given(password=password and f"{password:04X}"), sheet=1))


def _view(old: Sheet, sheet: Worksheet) -> None:
    shown = {
        "showGridLines": old.show_grid_lines,
        "showRowColHeaders": old.show_sheet_headers,
        "showZeros": old.show_zero_values,
    }
    view = MAIN("sheetView", **{name: 0 for name, is_shown in shown.items() if not is_shown}, workbookViewId=0)
    zoom = old.cooked_normal_view_mag_factor
    xml.set_attributes(view, **given(rightToLeft=old.columns_from_right_to_left, zoomScale=zoom != 100 and zoom))
    if old.panes_are_frozen and old.has_pane_record and (old.horz_split_pos or old.vert_split_pos):
        rows, columns = old.horz_split_pos, old.vert_split_pos
        top, left = (old.first_visible_rowx if rows else 0) + 1, (old.first_visible_colx if columns else 0) + 1
        view.set("topLeftCell", address(top, left))
        active = "bottomRight" if rows and columns else "bottomLeft" if rows else "topRight"
        corner = address(top + rows, left + columns)
        view.append(
            MAIN("pane", **given(xSplit=columns, ySplit=rows), topLeftCell=corner, activePane=active, state="frozen")
        )
    sheet.section("sheetViews").append(view)


def _sizes(old: Sheet, styles: OldStyles, sheet: Worksheet) -> None:
    usual = given(
        baseColWidth=old.defcolwidth,
        defaultColWidth=old.standardwidth and old.standardwidth / 256,
        defaultRowHeight=(old.default_row_height or 255) / 20,
        customHeight=old.default_row_height_mismatch,
        outlineLevelRow=max((each.outline_level for each in old.rowinfo_map.values()), default=0),
        outlineLevelCol=max((each.outline_level for each in old.colinfo_map.values()), default=0),
    )
    sheet.insert(MAIN("sheetFormatPr", **usual))
    # Neighbours that the file describes together have one object.
    for _, group in groupby(sorted(old.colinfo_map.items()), lambda each: id(each[1])):
        columns, (about, *_) = zip(*group, strict=True)
        last = MAX_COLUMNS if columns[-1] >= COLUMNS - 1 else columns[-1] + 1
        attributes = given(
            style=styles.number(about.xf_index),
            hidden=about.hidden or not about.width,
            outlineLevel=about.outline_level,
            collapsed=about.collapsed,
        )
        if columns[0] < COLUMNS:
            sheet.section("cols").append(
                MAIN("col", min=columns[0] + 1, max=last, width=about.width / 256, customWidth=1, **attributes)
            )


def _merges(old: Sheet, sheet: Worksheet) -> None:
    """Some writers let merges overlap, for which Excel would call an .xlsx damaged."""
    taken = Region()
    for top, bottom, left, right in old.merged_cells:
        area = Area(top + 1, left + 1, bottom, right)
        if not (area.is_one_cell or taken.rows_in(sheet.name, area)):
            taken.add_area(sheet.name, area)
            sheet.merge([area])


def _page(records: Substream, sheet: Worksheet) -> None:
    options = given(
        horizontalCentered=bool(records.value(Record.H_CENTER)),
        verticalCentered=bool(records.value(Record.V_CENTER)),
        headings=bool(records.value(Record.PRINT_ROW_COL)),
        gridLines=bool(records.value(Record.PRINT_GRID)),
    )
    if options:
        sheet.insert(MAIN("printOptions", **options))
    margins = {
        side: records.value(Record[f"{side.upper()}_MARGIN"], usual, "d") for side, usual in _USUAL_MARGINS.items()
    }
    sheet.insert(element := MAIN("pageMargins", **margins, header=0.5, footer=0.5))
    if not (setup := records.first(Record.SETUP)):
        return
    paper, scale, first_page, wide, tall, flags, header, footer = setup.fields("6H4xdd")
    xml.set_attributes(element, header=header, footer=footer)
    attributes = {"fitToWidth": wide, "fitToHeight": tall} | given(
        pageOrder=flags & 0x01 and "overThenDown",
        blackAndWhite=bool(flags & 0x08),
        useFirstPageNumber=bool(flags & 0x80),
        firstPageNumber=flags & 0x80 and first_page,
    )
    if not flags & 0x04:  # Or else no printer was ever chosen, and these mean nothing.
        attributes |= given(
            paperSize=paper, scale=10 <= scale <= 400 and scale, orientation=not flags & 0x42 and "landscape"
        )
    sheet.insert(MAIN("pageSetup", **attributes))


def _header_and_footer(records: Substream, sheet: Worksheet) -> None:
    for name, kind in (("oddHeader", Record.HEADER), ("oddFooter", Record.FOOTER)):
        if (reader := records.first(kind)) and (length := reader.number("H")):
            sheet.section("headerFooter").append(MAIN(name, escape_controls(reader.text(length))))


def _breaks(sheet: Worksheet, name: str, lines: set[int], across: int) -> None:
    if breaks := [MAIN("brk", id=line, max=across - 1, man=1) for line in sorted(lines) if line]:
        sheet.insert(MAIN(name, *breaks, count=len(breaks), manualBreakCount=len(breaks)))
