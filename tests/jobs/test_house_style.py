"""A typed notice into GB/T 9704. It is right when fonts, indents, margins and signature are, and no word changed."""

from tests.support.jobs import OfficeJob
from tests.support.model_server import calls, says
from tests.support.notices import font_of, paragraph_with, setting, typed_notice
from tests.support.schemas import assert_valid
from tests.support.word import bytes_of, opened, text_of

FONTS = {
    "关于做好": ("方正小标宋简体", 22),
    "各区应急": ("仿宋", 16),
    "国庆节将至": ("仿宋", 16),
    "一、总体": ("黑体", 16),
    "（一）加强": ("楷体", 16),
    "（二）开展": ("楷体", 16),
    "（1）检查": ("仿宋", 16),
    "二、值班": ("黑体", 16),
}


class HouseStyle(OfficeJob):
    request = "把 通知.docx 按 GB/T 9704 公文格式排版，文字不要改。"

    def prepare(self, desk):
        typed = typed_notice()
        self.original, self.words = bytes_of(typed), "".join(text_of(typed).split())
        desk.write({"通知.docx": self.original})

    def script(self):
        return [
            calls("edit_document", path="通知.docx", steps=[{"action": "restyle", "style": "gb9704"}]),
            says("已按公文格式排好，文字未改。"),
        ]

    def check(self, desk, answer):
        assert_valid(desk.root / "通知.docx", self.original)
        document = opened(desk.root / "通知.docx")
        assert "".join(text_of(document).split()) == self.words
        assert [each.text for each in document.paragraphs if not each.text or each.text != each.text.strip()] == []
        assert {words: font_of(paragraph_with(document, words)) for words in FONTS} == FONTS
        indents = [setting(paragraph_with(document, words), "w:ind/@w:firstLineChars") for words in FONTS]
        assert indents == ["0", "0", *["200"] * 6]
        [section] = document.sections
        margins = (section.top_margin, section.bottom_margin, section.left_margin, section.right_margin)
        assert [round(each.mm) for each in (section.page_height, *margins)] == [297, 37, 35, 28, 26]
        name, date = document.paragraphs[-2:]
        assert [setting(each, "w:jc/@w:val") for each in (name, date)] == ["right", "right"]
        assert setting(date, "w:ind/@w:right") == "1280"


def test_the_notice_is_set_as_the_standard_says(desk, model):
    HouseStyle().attempt(desk, model)
