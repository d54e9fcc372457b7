"""What symbol fonts and fields draw, in place of what is stored."""

import pptx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pptx.oxml import parse_xml as parse_drawing

from bridge.word.fields import drawn_by
from tests.support.documents import saved, word

W, A = nsdecls("w"), nsdecls("a")


@pytest.mark.parametrize(
    ("instruction", "drawn"),
    [
        (r" eq \o\ac(□,√)", "☑"),
        (r"EQ \o\ac(○,11)", "(11)"),
        (r"EQ \o\ac(□)", "□"),
        (r'EQ \* jc2 \* "Font:宋体" \o\ad(\s\up 9(zhāng),张)', "张"),
        (r"EQ 2\f(1,3)", "2 (1)/(3)"),
        (r'SYMBOL 82 \f "Wingdings 2" \s 10', "☑"),
        ("MACROBUTTON Uncheck ☒ ", "☒"),
        ('XE "a"', ""),
    ],
)
def test_a_field_may_draw_what_its_instruction_holds(instruction, drawn):
    assert drawn_by(instruction) == drawn


def test_a_word_file_shows_ticks_in_fields_and_in_bullets(read):
    def add(document):
        first, second = document.paragraphs
        mark, code = '<w:fldChar w:fldCharType="{}"/>'.format, "<w:instrText>{}</w:instrText>".format
        for each in (mark("begin"), code(r"eq \o\ac(□,"), code("√)"), mark("end")):
            first._p.append(parse_xml(f"<w:r {W}>{each}</w:r>"))
        second.style = "List Bullet"
        for text in document.part.numbering_part.element.xpath(".//w:lvlText"):
            text.set(text.keys()[0], "\uf0fe")
            text.getparent()[-1:] = [parse_xml(f'<w:rPr {W}><w:rFonts w:ascii="Wingdings"/></w:rPr>')]

    assert read("a.docx", word("agreed", "done", change=add)) == ["¶1 agreed☑", "¶2 ☑ done"]


def test_a_slide_shows_its_symbols(read):
    deck = pptx.Presentation()
    paragraph = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_textbox(0, 0, 9, 9).text_frame.paragraphs[0]
    paragraph._p.append(parse_drawing(f'<a:pPr {A}><a:buFont typeface="Wingdings"/><a:buChar char="þ"/></a:pPr>'))
    for font, text in (('sym typeface="Wingdings"', "up\uf0e0"), ('latin typeface="Wingdings 2"', "R")):
        paragraph._p.append(parse_drawing(f"<a:r {A}><a:rPr><a:{font}/></a:rPr><a:t>{text}</a:t></a:r>"))
    assert read("a.pptx", saved(deck)) == ["[Slide 1]", "☑ up→☑"]
