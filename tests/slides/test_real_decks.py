"""Edits of decks that PowerPoint and LibreOffice saved."""

import os
from pathlib import Path

import pptx
import pytest

from tests.support.libreoffice import converted, needs_libreoffice
from tests.support.monthly_deck import chart_on, edit, figures_in, rows_in, september, table_on, workbook_in
from tests.support.zip_parts import parts_of

DOCUMENTS = Path(os.environ.get("DESKHAND_DOCUMENTS", ""))
needs_documents = pytest.mark.skipif(not DOCUMENTS.name, reason="DESKHAND_DOCUMENTS is not set")
pytestmark = pytest.mark.slow


@needs_documents
def test_every_line_that_read_file_shows_can_be_replaced(desk, read):
    files = list(DOCUMENTS.glob("*.pptx"))
    assert files
    for content in map(Path.read_bytes, files):
        for line in [line for line in read("a.pptx", content) if line[0] not in "[|"][:6]:
            edit(desk, content, {"action": "replace", "old": line, "new": f"{line}新", "all": True})
            assert f"{line}新" in desk.tool("read_file", path="a.pptx")["text"]


@needs_documents
def test_smartart_changes_in_its_data_and_its_drawing_and_only_on_its_own_slide(desk):
    steps = {"action": "copy_slide", "slide": 1}, {"action": "replace", "old": "def", "new": "销售", "slide": 2}
    edit(desk, (DOCUMENTS / "smartart-rotated-text.pptx").read_bytes(), *steps)
    changed = [name for name, part in parts_of(desk.root / "a.pptx").items() if "销售".encode() in part]
    assert sorted(changed) == ["ppt/diagrams/data2.xml", "ppt/diagrams/drawing2.xml"]


@needs_documents
def test_powerpoints_own_chart_grows_within_its_table(desk):
    step = {"action": "set_data", "slide": 1, "rows": [["", "Sales"], *([f"Week {at}", at] for at in range(1, 9))]}
    chart = chart_on(edit(desk, (DOCUMENTS / "radar-chart.pptx").read_bytes(), step)[1].slides[0])
    [sheet] = workbook_in(chart)
    assert (figures_in(chart)["Sales"]["Week 8"], sheet.tables["Table1"].ref) == (8, "A1:B9")


@needs_libreoffice
def test_a_deck_that_libreoffice_saved_is_edited_and_opens_there_again(desk, tmp_path):
    desk.write({"old.pptx": september()})
    [resaved] = converted([desk.root / "old.pptx"], "pptx", tmp_path / "first")
    _, deck = edit(
        desk,
        resaved.read_bytes(),
        {"action": "set_data", "slide": 3, "rows": [["西南", 50, 100, 0.5], ["东北", 300, 100, 3]]},
        {"action": "set_data", "slide": 5, "rows": [["", "销售额", "成本", "利润"], ["Q3", 8, 5, 3]]},
        {"action": "delete_slides", "slides": [4]},
    )
    assert figures_in(chart_on(deck.slides[3])) == {"销售额": {"Q3": 8}, "成本": {"Q3": 5}, "利润": {"Q3": 3}}
    again = pptx.Presentation(*converted([desk.root / "a.pptx"], "pptx", tmp_path / "second"))
    assert rows_in(table_on(again.slides[2]))[-1] == ["合计", "¥350.00", "200", "175.0%"]
    assert len({str(one.format.fill.fore_color.rgb) for one in chart_on(again.slides[3]).series}) == 3
