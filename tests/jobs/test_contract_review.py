"""Revise a contract with tracked changes and comments, and list the other side's. Rejecting ours gives the original."""

import docx
import pytest

from tests.support.documents import run, word
from tests.support.jobs import OfficeJob
from tests.support.libreoffice import converted
from tests.support.model_server import calls, says
from tests.support.schemas import assert_valid
from tests.support.tracked import deleted, inserted, paragraph, redline
from tests.support.zip_parts import parts_changed, parts_of

THEM = "对方法务"


def _dress(document):
    document.sections[0].header.paragraphs[0].text = "华信贸易有限公司 · 采购合同"
    document.add_comment(document.paragraphs[5].runs, "能否再降一些？", author=THEM)


class ContractReview(OfficeJob):
    request = (
        "请以修订模式修改 采购合同.docx：付款期限由 30 日改为 45 日，并加批注说明原因（交货期限不变）；"
        "“华信贸易”全部改为“华信实业”。再告诉我对方改了哪些地方。"
    )

    def prepare(self, desk):
        self.original = word(
            paragraph("甲方：华信", "贸易有限公司"),
            "# 第一条 付款",
            paragraph("甲方应在验收后 ", run("3", "<w:b/>"), run("0", "<w:b/>"), " 日内付款，最迟不晚于 2030 年。"),
            "# 第二条 交货",
            paragraph("乙方应在签约后 30 日内交货", inserted("，运费由华信贸易承担", THEM), "。"),
            paragraph("违约金为总价的 ", deleted("20", THEM), inserted("8", THEM), "%。"),
            [["甲方", "乙方"], ["华信贸易有限公司", "远东机械厂"]],
            change=_dress,
        )
        desk.write({"采购合同.docx": self.original})

    def script(self):
        steps = [
            {"action": "replace", "old": "30 日", "new": "45 日", "near": "付款", "comment": "公司账期为 45 日。"},
            {"action": "replace", "old": "华信贸易", "new": "华信实业", "all": True},
        ]
        return [
            calls("read_file", path="采购合同.docx"),
            calls("list_revisions", path="采购合同.docx"),
            calls("edit_document", path="采购合同.docx", steps=steps, track_changes=True),
            says("已修订。对方加了运费由甲方承担，并把违约金由 20% 改为 8%。"),
        ]

    def check(self, desk, answer):
        assert all(each in answer for each in ("运费", "20", "8"))
        assert_valid(path := desk.root / "采购合同.docx", self.original)
        assert parts_changed(self.original, path) == {"word/document.xml", "word/header1.xml", "word/comments.xml"}
        assert [comment.author for comment in docx.Document(path).comments] == [THEM, "Deskhand"]

        accepted = "".join(self._after(desk, {"action": "accept_changes"}))
        assert all(each in accepted for each in ("*45* 日内付款", "30 日内交货", "2030", "运费由华信实业承担"))
        assert "华信贸易" not in accepted
        assert self._after(desk, {"action": "reject_changes", "author": "Deskhand"}) == _words_of(self.original)

    def _after(self, desk, step):
        desk.perform("edit_document", path="采购合同.docx", steps=[step], save_as="试.docx")
        return _words_of(desk.root / "试.docx")


def _words_of(file):
    """Without the ends of comments."""
    return [line.replace("«", "").replace("»", "") for part in ("document", "header1") for line in redline(file, part)]


def test_rejecting_our_changes_gives_the_contract_as_it_came(desk, model):
    ContractReview().attempt(desk, model)


@pytest.mark.slow
def test_another_program_sees_the_changes_and_the_thread(desk, model, tmp_path):
    ContractReview().attempt(desk, model)
    desk.perform("edit_document", path="采购合同.docx", steps=[{"action": "comment", "reply_to": 1, "text": "不能。"}])
    [saved] = converted([desk.root / "采购合同.docx"], "odt", tmp_path)
    content = parts_of(saved)["content.xml"].decode()
    assert content.count("<office:annotation ") == 3
    assert all(each in content for each in ("<text:insertion>", "<text:deletion>", "<dc:creator>Deskhand<"))
