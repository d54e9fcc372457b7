import re
import struct
import tracemalloc
import zipfile
from datetime import date, datetime, time, timedelta

import psutil
import pytest

from bridge.job import Job, Stopped
from bridge.ooxml.errors import Damaged
from bridge.tables import errors
from bridge.tables.read import read_range, read_table
from tests.support.notes import said

SHEET = "xl/worksheets/sheet1.xml"


def formatted(code):
    return lambda sheet: setattr(sheet["A2"], "number_format", code)


def test_every_kind_of_value_is_spelled_for_json(workbook):
    row = [
        3,
        0.1,
        True,
        date(2025, 4, 14),
        datetime(2025, 4, 14, 8, 30),
        time(8, 30),
        timedelta(seconds=918610),
        "#N/A",
    ]
    assert read_range(workbook([row]), Job(), "A1:I1").cells == [
        [3, 0.1, True, "2025-04-14", "2025-04-14T08:30:00", "08:30:00", "255:10:10", "#N/A", None]
    ]


def test_cells_keep_their_addresses_when_the_sheet_starts_late(workbook):
    path = workbook([], lambda sheet: sheet.cell(3, 3, "here"))
    assert read_range(path, Job(), "Data!B3:C3").cells == [[None, "here"]]


def test_a_chinese_built_in_date_format_is_a_date(workbook, rewrite):
    path = workbook([["day"], [45761]], formatted("0.00"))
    rewrite(path, "xl/styles.xml", lambda xml: xml.replace('numFmtId="2"', 'numFmtId="58"'))
    assert read_table(path, Job()).rows == [["2025-04-14"]]


def test_a_percentage_keeps_its_value_and_says_how_it_is_shown(workbook):
    path = workbook([["rate"], [0.075]], formatted("0.0%"))
    table = read_table(path, Job())
    assert table.rows == [[0.075]]
    assert "7.5%" in table.notes[0].text.en
    assert "7.5%" in read_range(path, Job(), "A2").notes[0].text.en


def test_a_number_padded_with_zeros_is_the_code_that_the_user_sees(workbook):
    assert read_table(workbook([["staff"], [123]], formatted("00000")), Job()).rows == [["00123"]]


def test_a_long_id_stored_as_a_number_keeps_its_digits(workbook, rewrite):
    path = rewrite(workbook([["card"], [7]]), SHEET, lambda xml: xml.replace("<v>7<", "<v>110101199003071234<"))
    assert read_table(path, Job()).rows == [["110101199003071234"]]


def test_a_formula_gives_its_stored_value_and_a_range_shows_the_formula(workbook, rewrite):
    def share(xml):
        xml = re.sub(r"<f>A1\*B1</f><v></v>", '<f t="shared" ref="C1:C2" si="0">A1*B1</f><v>6</v>', xml)
        return re.sub(r"<f>A2\*B2</f><v></v>", '<f t="shared" si="0"/><v>20</v>', xml)

    found = read_range(rewrite(workbook([[2, 3, "=A1*B1"], [4, 5, "=A2*B2"]]), SHEET, share), Job(), "C1:C2")
    assert found.cells == [[6], [20]]
    assert "Formulas: C1:C2 =A1*B1" in said(found.notes)


def test_a_formula_without_a_stored_value_is_neither_blank_nor_zero(workbook):
    assert read_range(workbook([[2], ["=A1*2"], ["=MyMacro()"]]), Job(), "A2:A3").cells == [[4], ["not yet calculated"]]


def test_prefixed_xml_without_addresses_still_shows_its_errors(workbook, rewrite):
    def unusual(xml):
        return re.sub(r' r="\w+"', "", re.sub(r"<(/?)(?=\w)", r"<\1x:", xml)).replace("xmlns=", "xmlns:x=")

    path = rewrite(workbook([[1, 2], [3, "#DIV/0!"]]), SHEET, unusual)
    assert read_range(path, Job(), "A1:B2").cells == [[1, 2], [3, "#DIV/0!"]]


def test_the_first_visible_sheet_is_read_and_what_is_hidden_is_reported(workbook):
    def hide(sheet):
        shown = sheet.parent.create_sheet("Shown")
        for row in (["a", "b"], [1, 2]):
            shown.append(row)
        shown.row_dimensions[2].hidden = shown.column_dimensions["B"].hidden = True
        sheet.parent.active, sheet.sheet_state = 1, "hidden"

    path = workbook([["secret"]], hide)
    table = read_table(path, Job())
    assert (table.sheet, table.sheets, table.rows) == ("Shown", ["Data", "Shown"], [[1, 2]])
    assert said(table.notes) == (
        "Hidden sheets: Data. Rows that are hidden or filtered out (1) are included. Hidden columns are included: B."
    )
    assert read_table(path, Job(), sheet="data").columns == ["secret"]
    with pytest.raises(errors.NoSuchSheet, match="Data, Shown"):
        read_table(path, Job(), sheet="Q2")


def test_a_workbook_is_known_by_its_content_and_left_closed(workbook):
    path = workbook([["a"], [1]], name="export.csv")
    assert read_table(path, Job()).rows == [[1]]
    assert str(path) not in [file.path for file in psutil.Process().open_files()]


def test_the_last_row_of_a_sheet_is_within_the_limits(workbook):
    path = workbook([["a"]], lambda sheet: sheet.cell(1_048_576, 1, "end"))
    assert read_range(path, Job(), "A1048576").cells == [["end"]]


def test_a_stray_cell_in_the_far_corner_is_reported_and_the_table_is_still_read(workbook):
    path = workbook([["a", "b"], [1, 2]], lambda sheet: sheet.cell(1_048_576, 16_384, "x"))
    table = read_table(path, Job())
    assert table.rows == [[1, 2]]
    assert "row 1048576 “x”" in said(table.notes)


def test_a_sheet_that_is_held_whole_names_a_far_cell_rather_than_exhausting_memory(text_file):
    book = """<?xml version="1.0"?><Workbook xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">
        <Worksheet ss:Name="S"><Table><Row ss:Index="1048576"><Cell ss:Index="16384"/></Row></Table></Worksheet>
        </Workbook>"""
    with pytest.raises(errors.SheetTooLarge, match="XFD1048576"):
        read_table(text_file(book, "erp.xls"), Job())


@pytest.mark.costly
def test_memory_does_not_grow_with_the_sheet(workbook, rewrite):
    def peak(rows):
        more = f'<row><c t="inlineStr"><is><t>{"x" * 1000}</t></is></c><c><v>2</v></c></row>' * rows
        path = rewrite(workbook([["a", "b"]]), SHEET, lambda xml: xml.replace("</sheetData>", f"{more}</sheetData>"))
        tracemalloc.start()
        table = read_table(path, Job())
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert table.total_rows == rows
        return most

    assert peak(24_000) < peak(6_000) * 1.5


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ('t="inlineStr"><is><t>R&amp;D&#10;_x0041_ _x005F_x0041_</t></is>', "R&D\nA _x0041_"),
        ('t="inlineStr"><is><r><t>东</t></r><r><t>京</t></r><rPh><t>dongjing</t></rPh></is>', "东京"),
        ('t="inlineStr"><is><t><![CDATA[a<b]]></t></is>', "a<b"),
        ('t="str"><f>""</f><v></v>', None),
        ('t="d"><v>2025-04-14T00:00:00Z</v>', "2025-04-14"),
        (">\n  <f>1+1</f>\n  <v>2</v>\n", 2),
    ],
)
def test_a_cell_is_read_however_a_program_stores_it(workbook, rewrite, cell, value):
    path = rewrite(workbook([[7]]), SHEET, lambda xml: xml.replace('t="n"><v>7</v>', cell))
    assert read_range(path, Job(), "A1").cells == [[value]]


def test_shared_texts_keep_their_places_around_an_empty_one(workbook, rewrite):
    path = rewrite(workbook([[0, 1, 2]]), SHEET, lambda xml: xml.replace('t="n"', 't="s"'))
    texts = "<si><t>甲</t></si><si/><si><r><t>R&amp;</t></r><r><t>D</t></r></si>"
    rewrite(path, "xl/sharedStrings.xml", lambda _: f"<sst>{texts}</sst>")
    assert read_range(path, Job(), "A1:C1").cells == [["甲", None, "R&D"]]


def test_stopping_leaves_no_workbook_open(workbook):
    path, reports = workbook([["a"], [1]]), []
    read_table(path, Job(lambda *report: reports.append(report)))

    def stop_at_the_last_report(*_):
        reports.pop()
        if not reports:
            raise Stopped

    with pytest.raises(Stopped) as still_holds_the_frames:
        read_table(path, Job(stop_at_the_last_report))
    assert str(path) not in [file.path for file in psutil.Process().open_files()], still_holds_the_frames


def test_damage_is_reported(workbook, rewrite):
    with pytest.raises(Damaged):
        read_table(rewrite(workbook([["a"], [1]]), SHEET, lambda xml: xml[: xml.index("</sheetData>") - 9]), Job())
    path = workbook([["a"]])
    path.write_bytes(path.read_bytes()[:2000])
    with pytest.raises(Damaged):
        read_table(path, Job())


def test_another_kind_of_zip_is_not_a_table(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w") as archive:
        archive.writestr("word/document.xml", "<document/>")
    with pytest.raises(errors.NotATable):
        read_table(tmp_path / "a.xlsx", Job())


def test_an_opendocument_sheet_keeps_its_errors_and_percentages(tmp_path):
    namespace = "urn:oasis:names:tc:opendocument:xmlns"
    content = f"""<office:document-content xmlns:office="{namespace}:office:1.0" xmlns:table="{namespace}:table:1.0"
        xmlns:text="{namespace}:text:1.0"
        xmlns:calcext="urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0"><office:body>
        <office:spreadsheet><table:table table:name="S"><table:table-row>
        <table:table-cell table:number-columns-repeated="2"/>
        <table:table-cell office:value-type="percentage" office:value="0.075"/>
        <table:table-cell office:value-type="string" office:string-value="" calcext:value-type="error">
        <text:p>#DIV/0!</text:p></table:table-cell>
        </table:table-row></table:table></office:spreadsheet></office:body></office:document-content>"""
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", re.sub(r">\s+<", "><", content))
    found = read_range(tmp_path / "a.ods", Job(), "B1:D1")
    assert found.cells == [[None, 0.075, "#DIV/0!"]]
    assert "7.5%" in found.notes[0].text.en


def test_an_xls_is_read_though_one_of_its_names_has_a_relative_range(tmp_path):
    def record(code, form="", *values):
        return struct.pack(f"<HH{form}", code, struct.calcsize(f"<{form}"), *values)

    def book(sheet_at):
        name = record(0x18, "HBBH8xB1sB8x", 0, 0, 1, 9, 0, b"n", 0x2D)
        font, style = record(0x31, "14xBB1s", 1, 0, b"f"), record(0xE0, "20x")
        tab = record(0x85, "IHBB1s", sheet_at, 0, 1, 0, b"S")
        return record(0x809, "HH12x", 0x600, 5) + font + style + tab + name + record(0x0A)

    sheet = record(0x809, "HH12x", 0x600, 0x10) + record(0x203, "3Hd", 0, 0, 0, 12.5) + record(0x0A)
    (path := tmp_path / "a.xls").write_bytes(book(len(book(0))) + sheet)
    assert read_range(path, Job(), "A1").cells == [[12.5]]
