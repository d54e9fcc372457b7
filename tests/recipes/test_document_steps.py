"""Edits of documents, made again on the next month's data."""

import docx
import pptx
import pytest

from bridge.document_editing.request import STEPS
from bridge.protocol.events import Done
from bridge.recipes.inputs import edit_steps
from tests.support.documents import word
from tests.support.model_server import calls
from tests.support.monthly_deck import chart_on, figures_in, september, titles_in
from tests.support.pdfs import lettered, texts_of
from tests.support.recipes import run, save_from_turn
from tests.support.word import lines_in


def finished(desk, **inputs):
    last = run(desk, **inputs)
    assert isinstance(last, Done), last.message


def test_each_months_deck_is_made_from_the_one_before(desk, model):
    desk.write({"9月月报.pptx": september(), "销售10月.csv": "地区,销售额\n华东,150000\n华南,90000\n"})
    steps = [
        {"action": "replace", "old": "9月", "new": "10月", "all": True},
        {"action": "set_slide", "slide": 1, "notes": "10月销售额 {{销售额}} 元"},
        {"action": "replace", "old": "销售额 {any number} 元", "new": "销售额 {{销售额}} 元", "slide": 2},
        {"action": "set_data", "slide": 4, "sql": "FROM '销售10月.csv'"},
    ]
    total = "SELECT sum(销售额) AS 销售额 FROM '销售10月.csv'"
    save_from_turn(
        desk, model, calls("edit_document", path="9月月报.pptx", steps=steps, sql=total, save_as="10月月报.pptx")
    )
    desk.write({"销售11月.csv": "地区,销售额\n华东,160000\n西南,70000\n"})
    finished(desk, 销售="销售11月.csv")
    deck = pptx.Presentation(desk.root / "11月月报.pptx")
    assert titles_in(deck)[0] == "11月销售月报"
    assert deck.slides[0].notes_slide.notes_text_frame.text == "11月销售额 230,000 元"
    assert deck.slides[1].placeholders[1].text == "11月销售额 230,000.00 元"
    assert figures_in(chart_on(deck.slides[3])) == {"销售额": {"华东": 160000, "西南": 70000}}


def test_a_form_is_filled_in_for_the_next_months_people(desk, model):
    desk.write({"表.docx": word("姓名：____ 月份：____"), "入职2025-04.csv": "姓名\n甲\n"})
    steps = [{"action": "fill", "values": {"姓名": "{{姓名}}", "月份": "4月"}}]
    call = calls("edit_document", path="表.docx", steps=steps, sql="FROM '入职2025-04.csv'", save_as="4月/{姓名}.docx")
    save_from_turn(desk, model, call)
    desk.write({"入职2025-05.csv": "姓名\n乙\n丙\n", "入职2025-06.csv": "部门\n丁\n"})
    finished(desk, 入职="入职2025-05.csv")
    assert sorted(file.stem for file in (desk.root / "5月").iterdir()) == ["丙", "乙"]
    assert "".join(lines_in(docx.Document(desk.root / "5月/乙.docx").element)).split() == ["姓名：乙", "月份：5月"]
    assert "姓名" in run(desk, 入职="入职2025-06.csv").message
    assert not (desk.root / "6月").exists()


@pytest.mark.parametrize("path", ["收件/a.pdf", "收件/*.pdf", "收件"])
def test_a_pdf_is_not_stamped_twice_unasked(desk, model, path):
    desk.write({"收件/a.pdf": lettered("One")})
    save_from_turn(desk, model, calls("edit_document", path=path, steps=[{"action": "stamp", "text": "PAID"}]))
    desk.asked.clear()
    assert not isinstance(run(desk), Done)
    assert "a second time" in desk.asked[0].warnings[0].en
    assert texts_of(desk.root / "收件/a.pdf")[0].count("PAID") == 1
    desk.write({"收件/a.pdf": lettered("Another")})
    finished(desk)
    assert texts_of(desk.root / "收件/a.pdf")[0].count("PAID") == 1


def test_a_phrase_is_replaced_in_the_contracts_that_have_come_since(desk, model):
    desk.write({"合同/a.docx": word("甲方为旧名公司。")})
    steps = [{"action": "replace", "old": "旧名", "new": "新名"}]
    save_from_turn(desk, model, calls("edit_document", path="合同/*.docx", steps=steps))
    desk.write({"合同/b.docx": word("旧名公司盖章。")})
    finished(desk)
    assert lines_in(docx.Document(desk.root / "合同/b.docx").element) == ["新名公司盖章。"]


def test_the_actions_that_recipes_watch_for_exist():
    assert set(edit_steps._CUMULATIVE_IN_DOCUMENTS) <= STEPS.keys()
