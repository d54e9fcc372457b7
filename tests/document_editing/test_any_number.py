import docx
import pytest

from bridge.passages.quotations import Quotation, spliced
from tests.support.documents import saved
from tests.support.monthly_deck import edit, september


@pytest.mark.parametrize(
    ("text", "old", "new", "expected"),
    [
        ("Sales were 1,200.50.", "were {any number}", "were 9", "Sales were 9."),
        ("同比 -3.5%，环比 2%", "同比{any number}%", "同比4%", "同比 4%，环比 2%"),
        ("共500,10月到期", "共{any number}", "共7", "共7,10月到期"),
        ("Umsatz 1.200,5 €", "Umsatz {any number}", "Umsatz 8", "Umsatz 8 €"),
        ("1-28 April", "{any number} April", "30 April", "1-30 April"),
        ("9月销售额 12 元", "{any number}月销售额 {any number}", "{any number}月销售额 15", "9月销售额 15 元"),
    ],
)
def test_the_whole_figure_is_replaced_with_its_sign(text, old, new, expected):
    [found] = (quotation := Quotation(old)).find(text)
    assert spliced(text, quotation.splices(text, found, new), 0, len(text)) == expected


STEP = {"action": "replace", "old": "月销售额 {any number} 元", "new": "月销售额 {{总额}} 元"}


@pytest.mark.slow
def test_the_same_step_serves_a_deck_month_after_month(desk):
    deck = september()
    for total, shown in (("357000.75", "357,000.75"), ("-1200", "-1,200.00"), ("98000.5", "98,000.50")):
        _, deck = edit(desk, deck, STEP, sql=f"SELECT {total} AS 总额")
        runs = deck.slides[1].placeholders[1].text_frame.paragraphs[0].runs
        assert "".join(run.text for run in runs) == f"9月销售额 {shown} 元"
        assert "".join(run.text for run in runs if run.font.bold) == shown


def test_and_a_word_file(desk):
    document = docx.Document()
    document.add_paragraph("9月销售额 295,650.50 元，共 12 单。")
    desk.write({"a.docx": saved(document)})
    desk.tool("edit_document", approve="allow", path="a.docx", steps=[STEP], sql="SELECT 357000.5 AS 总额")
    assert docx.Document(desk.root / "a.docx").paragraphs[0].text == "9月销售额 357,000.50 元，共 12 单。"
