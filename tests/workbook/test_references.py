"""Everything that holds a reference follows its cells, as the written file shows to other readers."""

import io
import re
import zipfile

import openpyxl
import pytest

from bridge.cells.address import Area
from bridge.formulas.cell_move import Paste
from bridge.formulas.shift import Reorder
from bridge.job import Job
from bridge.workbook.editor import open_editor
from bridge.workbook.errors import CannotShift, UnsafeCell
from tests.support.libreoffice import converted, needs_libreoffice
from tests.support.shifts import block
from tests.support.stored import calculated_workbook, cells_in
from tests.support.zip_parts import parts_changed, parts_of, with_part

SHEET, VML = "xl/worksheets/sheet1.xml", "xl/drawings/vmlDrawing1.vml"
ROWS = [["item", "cost", "twice"], *([f"r{row}", row, (f"=B{row}*2", row * 2)] for row in range(2, 7))]
TWO_ROWS_IN, ROW_3_OUT = block("Data", "rows", 3, 2), block("Data", "rows", 3, -1)
COLUMN_IN, COLUMN_B_OUT = block("Data", "columns", 2, 1), block("Data", "columns", 2, -1)


def furnished(furnish=lambda book, sheet: None, **others):
    return calculated_workbook(lambda book: furnish(book, book.worksheets()[0]), Data=ROWS, **others)


@pytest.fixture
def shifted(tmp_path):
    def save(content, *shifts, name="after.xlsx"):
        (tmp_path / "before.xlsx").write_bytes(content)
        with open_editor(tmp_path / "before.xlsx", Job()) as editor, (tmp_path / name).open("w+b") as target:
            for shift in shifts:
                editor.shift(shift)
            editor.save(target)
        return tmp_path / name

    return save


def first_sheet(path):
    return openpyxl.load_workbook(path).worksheets[0]


def found(path, part, pattern):
    return re.findall(pattern, parts_of(path)[part].decode())


def test_cells_move_and_formulas_on_every_sheet_follow_with_new_results(shifted):
    content = furnished(Sums=[[("=SUM(Data!C2:C6)", 40), ("=Data!B6", 6)]], Apart=[[("=1+1", 2)]])
    after = shifted(content, ROW_3_OUT, COLUMN_IN)
    assert cells_in(after, formulas=True).items() >= {"A3": "r4", "C3": 4, "D3": "=C3*2", "D5": "=C5*2"}.items()
    assert cells_in(after, "Sums", formulas=True) == {"A1": "=SUM(Data!D2:D5)", "B1": "=Data!C5"}
    assert (cells_in(after, "Sums"), first_sheet(after).dimensions) == ({"A1": 34, "B1": 6}, "A1:D5")
    assert "xl/worksheets/sheet3.xml" not in parts_changed(content, after)
    assert b"r3" not in parts_of(after)["xl/sharedStrings.xml"]


def test_a_formula_that_loses_its_cell_says_so_and_keeps_no_old_result(shifted):
    after = shifted(furnished(), COLUMN_B_OUT)
    assert cells_in(after, formulas=True)["B2"] == "=#REF!*2"
    assert cells_in(after).get("B2") in (None, "#REF!")


@pytest.mark.parametrize(
    ("shift", "rows"), [(TWO_ROWS_IN, [2, 5, 6, 7, 8]), (block("Data", "rows", 2, -1), [2, 3, 4, 5])]
)
def test_cells_that_shared_a_formula_each_keep_theirs(shifted, shift, rows):
    def share(xml):
        xml = xml.replace("<f>B2*2</f>", '<f t="shared" ref="C2:C6" si="0">B2*2</f>')
        return re.sub(r"<f>B\d\*2</f>", '<f t="shared" si="0"/>', xml)

    cells = cells_in(shifted(with_part(furnished(), SHEET, share), shift), formulas=True)
    assert [each for each in cells.items() if each[0][0] == "C"][1:] == [(f"C{row}", f"=B{row}*2") for row in rows]


def test_an_array_formula_moves_whole(shifted):
    content = furnished(lambda _, sheet: sheet.write_array_formula("E4:E5", "{=B2:B3*2}", None, 4))
    array = first_sheet(shifted(content, TWO_ROWS_IN))["E6"].value
    assert (array.ref, array.text) == ("E6:E7", "=B2:B5*2")


def test_names_print_areas_and_page_breaks_follow(shifted):
    def furnish(book, sheet):
        book.define_name("costs", "=Data!$B$2:$B$6")
        book.define_name("third", "=Data!$B$3")
        sheet.print_area("A1:C6")
        sheet.repeat_rows(3)
        sheet.set_h_pagebreaks([1, 2, 4])

    book = openpyxl.load_workbook(shifted(furnished(furnish), ROW_3_OUT))
    assert {name: each.value for name, each in book.defined_names.items()} == {
        "costs": "Data!$B$2:$B$5",
        "third": "Data!#REF!",
    }
    assert (book.active.print_area, book.active.print_title_rows) == ("'Data'!$A$1:$C$5", "$3:$3")
    assert [each.id for each in book.active.row_breaks.brk] == [1, 3]


def test_widths_and_frozen_panes_follow(shifted):
    def furnish(_, sheet):
        sheet.set_column("B:B", 20)
        sheet.set_column("C:D", 30)
        sheet.freeze_panes(3, 2)

    after = shifted(furnished(furnish), COLUMN_B_OUT, TWO_ROWS_IN)
    assert found(after, SHEET, r'<col min="(\d+)" max="(\d+)" width="(\d+)') == [("2", "3", "30")]
    assert first_sheet(after).freeze_panes == "B6"
    unfrozen = shifted(furnished(furnish), block("Data", "rows", 1, -3), block("Data", "columns", 1, -2))
    assert not found(unfrozen, SHEET, "pane")


def test_a_table_grows_and_shrinks_with_its_filter(shifted):
    content = furnished(lambda _, sheet: sheet.add_table("E1:F6", {"name": "T", "total_row": True}))
    for shift, expected in ((block("Data", "rows", 6, 1), ("E1:F7", "E1:F6")), (ROW_3_OUT, ("E1:F5", "E1:F4"))):
        table = first_sheet(shifted(content, shift)).tables["T"]
        assert (table.ref, table.autoFilter.ref) == expected


def test_merges_move_and_go_when_one_cell_is_left(shifted):
    def furnish(_, sheet):
        for cells in ("E2:E3", "F2:G5", "H3:I3"):
            sheet.merge_range(cells, "x")

    after = shifted(furnished(furnish), ROW_3_OUT)
    assert found(after, SHEET, r"<mergeCells.*</mergeCells>") == [
        '<mergeCells count="1"><mergeCell ref="F2:G4"/></mergeCells>'
    ]
    assert not found(shifted(furnished(furnish), block("Data", "rows", 2, -4)), SHEET, "mergeCells")


def test_a_rule_that_loses_its_first_row_is_written_for_the_next(shifted):
    def furnish(book, sheet):
        bold = book.add_format({"bold": True})
        sheet.conditional_format("B3:B6", {"type": "formula", "criteria": "=B3>$B$6", "format": bold})
        sheet.conditional_format("A3", {"type": "formula", "criteria": "=TRUE", "format": bold})
        sheet.conditional_format("C4:C6", {"type": "data_bar", "data_bar_2010": True})
        sheet.data_validation("A4:A6", {"validate": "custom", "value": "=LEN(A4)<5"})
        book.worksheets()[1].data_validation("A4", {"validate": "list", "source": "=Data!$A$2:$A$6"})

    after = shifted(furnished(furnish, Form=[]), ROW_3_OUT)
    assert found(after, SHEET, r'sqref[=">]+([A-Z\d:]+)') == ["B3:B5", "C3:C5", "A3:A5", "C3:C5"]
    assert found(after, SHEET, r"<formula1?>([^<]+)") == ["B3&gt;$B$5", "LEN(A3)&lt;5"]
    assert found(after, "xl/worksheets/sheet2.xml", r'sqref="(\w+)"><formula1>([^<]+)') == [("A4", "Data!$A$2:$A$5")]


def test_a_filter_keeps_its_criteria_on_their_columns(shifted):
    def furnish(_, sheet):
        sheet.autofilter("A1:C6")
        sheet.filter_column("B", "x > 1")
        sheet.filter_column("C", "x > 2")

    kept = first_sheet(shifted(furnished(furnish), COLUMN_B_OUT)).auto_filter
    criteria = [(each.colId, each.customFilters.customFilter[0].val) for each in kept.filterColumn]
    assert (kept.ref, criteria) == ("A1:B6", [(1, "2")])


def test_links_move_and_a_deleted_one_leaves_no_address(shifted):
    def furnish(_, sheet):
        sheet.write_url("E3", "https://example.com/gone", string="a")
        sheet.write_url("E4", "https://example.com/kept", string="b")
        sheet.write_url("E1", "internal:Data!A6", string="c")

    after = shifted(furnished(furnish), ROW_3_OUT)
    sheet = first_sheet(after)
    assert (sheet["E3"].hyperlink.target, sheet["E1"].hyperlink.location) == ("https://example.com/kept", "Data!A5")
    assert b"gone" not in b"".join(parts_of(after).values())


def test_sparklines_follow_and_go_with_their_cells(shifted):
    def furnish(_, sheet):
        sheet.add_sparkline("E3", {"range": "Data!B3:C3"})
        sheet.add_sparkline("E4", {"range": "Data!B2:B6"})

    after = shifted(furnished(furnish), ROW_3_OUT)
    assert found(after, SHEET, r"<xm:\w+>([^<]+)") == ["Data!B2:B5", "E3"]
    assert len(found(after, SHEET, "<x14:sparklineGroup ")) == 1
    assert not found(shifted(furnished(furnish), block("Data", "rows", 3, -2)), SHEET, "extLst")


@pytest.mark.parametrize(("placement", "growth"), [(1, 2), (2, 0)], ids=["sized with its cells", "only moved"])
def test_a_chart_follows_its_cells_and_its_anchor(shifted, placement, growth):
    def furnish(book, sheet):
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"categories": "=Data!$A$2:$A$6", "values": "=Data!$B$2:$B$6"})
        sheet.insert_chart("E2", chart, {"object_position": placement})

    [before] = first_sheet(io.BytesIO(content := furnished(furnish)))._charts
    [chart] = first_sheet(shifted(content, TWO_ROWS_IN, COLUMN_IN))._charts
    assert chart.series[0].val.numRef.f == "Data!$C$2:$C$8"
    assert (chart.anchor._from.row, chart.anchor._from.col) == (1, 5)
    assert (chart.anchor.to.row, chart.anchor.to.col) == (before.anchor.to.row + growth, before.anchor.to.col + 1)


def test_comments_move_with_their_boxes_and_go_with_their_cells(shifted):
    def furnish(_, sheet):
        for row in (2, 3, 6):
            sheet.write_comment(f"B{row}", f"on {row}")

    def boxes(file):
        anchors = found(file, VML, r"<x:Anchor>([^<]+)")
        cells = found(file, VML, r"<x:Row>(\d+)</x:Row><x:Column>(\d+)")
        return [
            [*map(int, cell), *map(int, anchor.split(",")[:4:2])] for cell, anchor in zip(cells, anchors, strict=True)
        ]

    content = with_part(furnished(furnish), VML, lambda vml: vml.replace("</div>", "<br></div>"))
    after = shifted(content, ROW_3_OUT, COLUMN_IN)
    assert found(after, "xl/comments1.xml", r'ref="(\w+)".*?>(on \d)') == [("C2", "on 2"), ("C5", "on 6")]
    assert boxes(content) == [[1, 1, 2, 0], [2, 1, 2, 1], [5, 1, 2, 4]]
    assert boxes(after) == [[1, 2, 3, 0], [4, 2, 3, 3]]


def with_pivot(content):
    """Only as much of one as holds references."""
    main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    link = '<Relationship Id="rId90" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{0}" '
    link += 'Target="/xl/{0}.xml"/></Relationships>'
    links = '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
    cache = link.format("pivotCacheDefinition")
    content = with_part(content, "xl/_rels/workbook.xml.rels", lambda xml: xml.replace("</Relationships>", cache))
    source = '<cacheSource><worksheetSource ref="A1:C6" sheet="Data"/></cacheSource>'
    with zipfile.ZipFile(file := io.BytesIO(content), "a") as archive:
        archive.writestr("xl/worksheets/_rels/sheet1.xml.rels", links + link.format("pivotTable"))
        archive.writestr(
            "xl/pivotTable.xml", f'<pivotTableDefinition {main}><location ref="E9:F12"/></pivotTableDefinition>'
        )
        archive.writestr("xl/pivotCacheDefinition.xml", f"<pivotCacheDefinition {main}>{source}</pivotCacheDefinition>")
    return file.getvalue()


def test_a_pivot_table_and_its_source_follow(shifted):
    after = shifted(with_pivot(furnished()), TWO_ROWS_IN)
    places = [found(after, f"xl/{part}.xml", r'ref="([^"]+)') for part in ("pivotTable", "pivotCacheDefinition")]
    assert places == [["E11:F14"], ["A1:C8"]]


WITH_TABLE = furnished(lambda _, sheet: sheet.add_table("E3:F4", {"name": "T"}))


@pytest.mark.parametrize(
    ("content", "shift", "reason"),
    [
        (with_pivot(furnished()), block("Data", "rows", 10, 1), "a pivot table"),
        (furnished(lambda _, sheet: sheet.write_array_formula("E2:E3", "{=B2:B3}")), ROW_3_OUT, "an array formula"),
        (WITH_TABLE, ROW_3_OUT, "the table T"),
        (WITH_TABLE, block("Data", "rows", 4, -1), "the table T"),
        (WITH_TABLE, block("Data", "rows", 1, 1).only_in(Area.parse("E1")), "the table T"),
        (WITH_TABLE, Reorder.moving("Data", "rows", [range(4, 5)], 3), "the table T"),
        (WITH_TABLE, Paste("Data", Area.parse("A2"), Area.parse("E3")), "the table T"),
        (furnished(lambda _, sheet: sheet.write("A1048576", 1)), TWO_ROWS_IN, "last row"),
        (furnished(lambda _, sheet: sheet.write("XFD1", 1)), COLUMN_IN, "last column"),
        (furnished(lambda _, sheet: sheet.protect()), TWO_ROWS_IN, "protected"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_would_be_cut_or_pushed_off_the_sheet_is_refused(shifted, content, shift, reason):
    with pytest.raises((CannotShift, UnsafeCell), match=reason):
        shifted(content, shift)


@needs_libreoffice
def test_libreoffice_opens_the_result_and_agrees(shifted, tmp_path):
    def furnish(_, sheet):
        sheet.write_comment("B6", "checked")
        sheet.write_array_formula("E8", "{=SUM(B2:B6*C2:C6)}", None, 180)

    after = shifted(furnished(furnish), ROW_3_OUT, TWO_ROWS_IN, COLUMN_IN)
    [again] = converted([after], "xlsx", tmp_path / "again")
    assert (cells_in(again)["F9"], first_sheet(again)["C7"].comment.text) == (162, "checked")
