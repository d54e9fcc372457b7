"""A workbook that is sent on holds nothing of the text that was taken out of it."""

import zipfile

import pytest

from tests.support.stored import calculated_workbook, cells_in
from tests.support.zip_parts import parts_changed, parts_of, with_part

ROWS = [["Name", "Cost"], ["Secret & Co", 1], ["Kept", 2], ["Twice", 3]]
OTHER = [["Twice", "Elsewhere"]]


def with_chart_and_link(book):
    sheet, chart = book.get_worksheet_by_name("Data"), book.add_chart({"type": "bar"})
    chart.add_series({"categories": "=Data!$A$2:$A$4", "values": "=Data!$B$2:$B$4"})
    sheet.insert_chart("E1", chart)
    sheet.write_url("C2", "mailto:secret@example.com", string="secret@example.com")
    sheet.write_url("C3", "https://example.com/kept", string="site")


def holding(path, word):
    return [name for name, xml in parts_of(path).items() if word.lower().encode() in xml.lower()]


@pytest.mark.parametrize("formulas", [[], [[('=Data!A2&"!"', "Secret & Co!")]]])
@pytest.mark.parametrize("change", [{"clear": ["A2:C2", "A4"]}, {"cells": {"A2": "x", "C2": "y", "A4": 0, "C3": "z"}}])
def test_cleared_or_overwritten_text_is_in_no_part_of_the_copy(desk, change, formulas):
    desk.write({"a.xlsx": calculated_workbook(with_chart_and_link, Data=ROWS, Other=OTHER + formulas)})
    assert len(holding(desk.root / "a.xlsx", "secret")) >= 3
    assert desk.tool("edit_excel", path="a.xlsx", save_as="b.xlsx", **change)["ok"]
    assert holding(copy := desk.root / "b.xlsx", "secret") == []
    assert (cells_in(copy)["A3"], cells_in(copy, "Other")["A1"], len(holding(copy, "kept"))) == ("Kept", "Twice", 3)


@pytest.mark.parametrize("others", [{}, {"Other": OTHER}])
def test_a_replaced_sheet_leaves_no_text(desk, others):
    desk.write({"a.xlsx": calculated_workbook(with_chart_and_link, Data=ROWS, **others)})
    assert desk.tool("write_excel", path="a.xlsx", sheet="Data", data=[{"Name": "Kept"}], approve="allow")["ok"]
    assert holding(desk.root / "a.xlsx", "secret") == []
    assert "xl/charts/chart1.xml" in holding(desk.root / "a.xlsx", "Kept")
    assert not others or cells_in(desk.root / "a.xlsx", "Other") == {"A1": "Twice", "B1": "Elsewhere"}


def test_a_pivots_cache_keeps_its_items_in_place_without_the_text(desk):
    desk.write({"a.xlsx": calculated_workbook(Data=ROWS)})
    cache = "xl/pivotCache/pivotCacheDefinition1.xml"
    with zipfile.ZipFile(desk.root / "a.xlsx", "a") as archive:
        archive.writestr(cache, '<sharedItems><s v="Secret &amp; Co"/><s v="Kept"/><s v="Grouped"/></sharedItems>')
    desk.tool("edit_excel", path="a.xlsx", clear="A2")
    items = b'<sharedItems><s v="(removed 1)"/><s v="Kept"/><s v="Grouped"/></sharedItems>'
    assert parts_of(desk.root / "a.xlsx")[cache] == items


def test_text_stays_however_another_program_spells_the_cell_that_holds_it(desk):
    def respelled(xml):
        return xml.replace('t="s"><v>', "t = 's' >\n <v>")

    desk.write(
        {"a.xlsx": with_part(calculated_workbook(Data=ROWS, Other=OTHER), "xl/worksheets/sheet2.xml", respelled)}
    )
    desk.tool("edit_excel", path="a.xlsx", clear="A2:A4")
    assert cells_in(desk.root / "a.xlsx", "Other") == {"A1": "Twice", "B1": "Elsewhere"}
    assert holding(desk.root / "a.xlsx", "secret") == []


def test_an_edit_of_numbers_leaves_the_texts_alone(desk):
    desk.write({"a.xlsx": (before := calculated_workbook(with_chart_and_link, Data=ROWS))})
    desk.tool("edit_excel", path="a.xlsx", cells={"B2": 9})
    assert list(parts_changed(before, desk.root / "a.xlsx")) == ["xl/worksheets/sheet1.xml"]
