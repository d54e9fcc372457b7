"""Measuring text, and whether what was measured to fit does so when LibreOffice draws it."""

import random
import re

import pytest
from pptx import Presentation
from pptx.util import Pt

from bridge.slides.measuring.fitting import fit_table, fit_text, text_size
from bridge.slides.measuring.lines import Paragraph, Run, Spacing
from tests.support.deck_templates import TEMPLATES
from tests.support.libreoffice import converted, needs_libreoffice
from tests.support.made_decks import assert_tidy, overflows, slides_in
from tests.support.schemas import assert_valid

WORDS = [
    "a",
    "by",
    "the",
    "WMO",
    "quarterly",
    "Revenue",
    "well-known",
    "1,234,567.89",
    "(net)",
    "12%",
    "internationalisation",
    "Q3,",
    "SUMMARY",
    "growth",
]
CHINESE = [
    "销售额",
    "同比增长",
    "，",
    "。",
    "（含税）",
    "“重点客户”",
    "华东地区",
    "2025年",
    "12.5%",
    "KPI",
    "回款周期缩短",
    "、",
    "《管理办法》",
]


def lines_of(text, ems):
    paragraph = Paragraph([Run(text, 10, "No such font")], 0, 0, Spacing(1), Spacing(), Spacing())
    ends = paragraph.line_ends(ems * 10.3)
    return [text[start:end] for start, end in zip([0, *ends], ends, strict=False)]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("一二三四五六", ["一二三四", "五六"]),
        ("一二三四，五", ["一二三", "四，五"]),
        ("一二三（四）", ["一二三", "（四）"]),
        ("一二1,234", ["一二", "1,234"]),
        ("one two\nsix", ["one ", "two\n", "six"]),
        ("12345678", ["123456", "78"]),
    ],
)
def test_lines_break_where_a_typesetter_would(text, lines):
    assert lines_of(text, 4) == lines


def test_text_shrinks_from_the_size_that_it_inherits_and_only_if_it_must():
    deck = Presentation()
    body = deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1]
    sizes = []
    for lines in (3, 9, 40):
        body.text = "\n".join(["point"] * lines)
        sizes.append(
            (fit_text(body), text_size(body)[1] <= body.height, body.text_frame.paragraphs[0].runs[0].font.size)
        )
    assert sizes == [(True, True, None), (True, True, Pt(25.5)), (False, False, Pt(19))]


def test_a_table_gives_up_its_spare_room_before_its_text_shrinks():
    deck = Presentation()
    frame = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_table(5, 1, 0, 0, Pt(300), Pt(300))
    for cell in frame.table.iter_cells():
        cell.text = "row"
    font = frame.table.cell(0, 0).text_frame.paragraphs[0].runs[0].font
    assert (fit_table(frame, Pt(200)), round(frame.height.pt), font.size) == (True, 200, None)
    assert (fit_table(frame, Pt(130)), frame.height <= Pt(130), font.size < Pt(18)) == (True, True, True)
    assert not fit_table(frame, Pt(50))


def random_deck(chance, topics):
    def words(most):
        vocabulary, space = chance.choice([(WORDS, " "), (CHINESE, "")])
        text = "x" + space + space.join(chance.choices(vocabulary, k=chance.randint(1, most)))
        return f"**{text}x**" if chance.random() < 0.2 else text

    def bullets():
        mark, most = chance.choice(["-", "1."]), chance.choice([5, 30])
        return "\n".join(
            f"{mark} {words(most)}" + f"\n    - {words(most)}" * chance.randrange(2)
            for _ in range(chance.randint(1, 9))
        )

    def table():
        columns, most = chance.randint(1, 7), chance.choice([1, 2, 6])
        header, *rows = (
            "|" + "|".join(words(most) for _ in range(columns)) + "|" for _ in range(chance.randint(2, 16))
        )
        return "\n".join([header, "|-" * columns + "|", *rows])

    def figures():
        lines = (
            f"{words(4).strip('*')} | {chance.randrange(10 ** chance.randint(1, 11)):,}"
            for _ in range(chance.randint(1, 6))
        )
        return "\n".join(["```figures", *lines, "```"])

    def contents():
        kinds = [bullets, bullets, table, figures, lambda: words(20), lambda: words(400)]
        return "\n\n".join(kind() for kind in chance.choices(kinds, k=chance.randint(1, 2)))

    def topic():
        sections = "".join(f"\n\n### {words(4)}\n{contents()}" for _ in range(chance.choice([0, 0, 0, 2, 3])))
        return f"## {words(14)}\n{sections or contents()}\n"

    return f"# {words(14)}\n{words(20)}\n" + "".join(topic() for _ in range(topics)) + f"# {words(9)}\n{words(9)}"


@pytest.mark.slow
@needs_libreoffice
def test_random_content_stays_in_its_shapes_and_none_is_lost(desk, tmp_path):
    chance, files = random.Random(1), []
    templates = {name: make() for name, make in TEMPLATES.items()}
    desk.write({"t.pptx": templates["company"]})
    templates["saved_by_libreoffice"] = converted([desk.root / "t.pptx"], "pptx", tmp_path)[0].read_bytes()
    for name in ("default", *templates):
        markdown, template = random_deck(chance, 5), {}
        if name in templates:
            desk.write({"t.pptx": templates[name]})
            template = {"template": "t.pptx"}
        desk.perform("write_document", path=f"{name}.pptx", markdown=markdown, **template)
        files.append(file := desk.root / f"{name}.pptx")
        assert_tidy(file)
        assert_valid(file, desk.root / "t.pptx" if template else None)
        written = "".join(text for slide in slides_in(file) for text in slide.element.xpath(".//a:t/text()"))
        assert all(
            written.count(letter) >= markdown.count(letter) for letter in set(re.findall("[A-Z一-鿿]", markdown))
        )
    assert overflows(files, tmp_path / "drawn") == []
