"""Rich workbooks from other projects: charts, pivots, slicers, macros, comments and pictures in cells."""

import re
from datetime import date
from xml.etree import ElementTree

import openpyxl
import pytest
from openpyxl.cell.cell import MergedCell

from tests.support.corpus import CORPUS, MANIFEST, each, needs_corpus
from tests.support.libreoffice import converted, needs_libreoffice
from tests.support.stored import cells_by_calamine, cells_in
from tests.support.zip_parts import parts_changed, parts_of, with_part

pytestmark = [needs_corpus, pytest.mark.filterwarnings("ignore::UserWarning:openpyxl")]
MAY_CHANGE = r"xl/(worksheets/sheet\d+|styles|workbook|calcChain)\.xml|xl/_rels/workbook.xml.rels|\[Content_Types\].xml"
DATE_AXIS = re.compile(r"<xm:f>[^<]*</xm:f>(?=<x14:sparklines>)")


def is_rich(entry):
    return entry["set"] == "edit"


def edited(desk, entry, cells):
    """On the first sheet of cells. Gives the file and that sheet's name."""
    source = CORPUS / entry["file"]
    desk.write({source.name: source.read_bytes()})
    result = desk.tool("edit_excel", path=source.name, cells=cells)
    assert result["ok"], result
    return desk.root / source.name, result


def lacks_results(path):
    sheets = (content for name, content in parts_of(path).items() if "worksheets/sheet" in name)
    return any(re.search(rb"(</f>|<f [^>]*/>)\s*</c>", content) for content in sheets)


@each(is_rich)
def test_one_value_changes_one_part(desk, entry):
    path, result = edited(desk, entry, {"AZ3": "新值"})
    changed = parts_changed(CORPUS / entry["file"], path)
    if lacks_results(CORPUS / entry["file"]):  # Those are stored too.
        assert not lacks_results(path)
        changed -= {"xl/workbook.xml", "xl/worksheets/sheet2.xml"}
    [part] = changed
    assert cells_in(path, result["sheet"]) == cells_in(CORPUS / entry["file"], result["sheet"]) | {"AZ3": "新值"}
    assert around_the_cells(parts_of(path)[part]) == around_the_cells(parts_of(CORPUS / entry["file"])[part])


def around_the_cells(sheet):
    sections = (each for each in ElementTree.fromstring(sheet) if not each.tag.endswith(("sheetData", "dimension")))
    return [(each.tag, each.attrib, each.text) for section in sections for each in section.iter()]


def a_number_to_change(path):
    """The sheet and address of a constant number, on the first sheet that has one outside a pivot table."""
    for sheet in openpyxl.load_workbook(path).worksheets:
        cells = (cell for row in sheet.iter_rows() for cell in row if not isinstance(cell, MergedCell))
        for cell in cells if not sheet._pivots else ():
            if type(cell.value) in (int, float) and not cell.is_date:
                return f"'{sheet.title}'!{cell.coordinate}", cell.value
    return "AY1", 0


def without_date_axes(workbook):
    """LibreOffice crashes on a sparkline that has one, in the original file too."""
    for name, content in parts_of(workbook).items():
        if DATE_AXIS.search(content.decode(errors="ignore")):
            workbook = with_part(workbook, name, lambda xml: DATE_AXIS.sub("", xml))
    return workbook


@pytest.mark.slow
@needs_libreoffice
def test_libreoffice_opens_each_with_the_new_values(desk, tmp_path):
    files = {}
    for entry in filter(is_rich, MANIFEST):
        place, number = a_number_to_change(CORPUS / entry["file"])
        cells = {place: number + 7, "AZ3": "新值", "AZ4": "2025-04-14", "AZ5": {"formula": f"={place}*2"}}
        path, result = edited(desk, entry, cells)
        files[path] = result, (number + 7) * 2
        has_changed_a_source = "pivot table" in " ".join([*result["notes"], *result["warnings"]])
        may_change = f"{MAY_CHANGE}|xl/pivot.*" if has_changed_a_source else MAY_CHANGE
        changed = parts_changed(CORPUS / entry["file"], path)
        assert [name for name in changed if not re.fullmatch(may_change, name)] == []
        path.write_bytes(without_date_axes(path.read_bytes()))
    assert len(files) == 13

    for path, reopened in zip(files, converted(list(files), "ods", tmp_path), strict=True):
        result, doubled = files[path]
        seen = cells_by_calamine(reopened, result["sheet"])
        assert [seen[place] for place in ("AZ3", "AZ4", "AZ5")] == [
            "新值",
            date(2025, 4, 14),
            pytest.approx(doubled),
        ]
        assert "not yet calculated" not in [each["after"] for each in result["changed"]], path.name
