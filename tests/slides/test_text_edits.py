import pytest
from pptx.util import Inches, Pt

from bridge.signatures import COMPOUND_FILE
from tests.support.documents import saved
from tests.support.monthly_deck import (
    add_table,
    chart_on,
    deck_of,
    edit,
    refusal,
    rows_in,
    september,
    table_on,
    titled,
    titles_in,
)
from tests.support.zip_parts import parts_of, with_parts


def replacing(old, new, **more):
    return {"action": "replace", "old": old, "new": new, **more}


def with_list(*lines):
    deck = deck_of()
    titled(deck, "Plan", 1).placeholders[1].text = "\n".join(lines)
    return deck


def lines_in(deck):
    return [(line.level, line.text) for line in deck.slides[0].placeholders[1].text_frame.paragraphs]


def test_words_that_are_cut_into_runs_keep_their_looks(desk):
    _, deck = edit(desk, september(), replacing("9月销售额 295,650.50 元", "10月销售额 310,000.00 元"))
    runs = deck.slides[1].placeholders[1].text_frame.paragraphs[0].runs
    assert [(run.text, run.font.bold) for run in runs] == [
        *(("10", False), ("月销售额 ", False), ("310,000.00", True), (" 元", False))
    ]


def test_all_reaches_notes_charts_titles_groups_and_layouts(desk):
    _, deck = edit(desk, september(), replacing("9月", "10月", all=True))
    assert (titles_in(deck)[0], deck.slides[1].notes_slide.notes_text_frame.text) == ("10月销售月报", "先讲10月的总数")
    assert chart_on(deck.slides[3]).chart_title.text_frame.text == "10月销售额（元）"
    deck.slides[0].shapes.add_group_shape().shapes.add_textbox(0, 0, Inches(3), Inches(1)).text = "Acme"
    deck.slide_master.placeholders[3].text = "© Acme"
    _, deck = edit(desk, deck, replacing("Acme", "Apex", all=True))
    assert (deck.slides[0].shapes[-1].shapes[0].text, deck.slide_master.placeholders[3].text) == ("Apex", "© Apex")


def test_a_passage_that_is_missing_or_repeated_shows_its_places(desk):
    assert "slide 3: “各地区完成情况”" in refusal(desk, september(), replacing("各地区完成状况", "x"))
    assert "is in 2 places" in refusal(desk, september(), replacing("各地区", "x"))
    assert "inside longer figures" in refusal(desk, september(), replacing("650", "x"))
    assert "set_data" in refusal(desk, september(), replacing("成本", "x"))
    assert titles_in(edit(desk, september(), replacing("各地区", "各省", slide=4))[1])[2:4] == [
        "各地区完成情况",
        "各省销售额",
    ]


def test_a_row_may_be_quoted_as_it_was_read_and_a_charts_labels_are_not_passed_over_silently(desk):
    row = replacing("| 华北 | ¥71,000.00 |", "| 华中 | ¥72,000.00 |")
    result, deck = edit(desk, september(), row, replacing("华东", "东区", all=True))
    assert [row[:2] for row in rows_in(table_on(deck.slides[2]))[1:4:2]] == [
        ["东区", "¥128,400.00"],
        ["华中", "¥72,000.00"],
    ]
    assert "slide 4" in result["warnings"][0]


@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [
        ("Stir", "Stir\nRest", ["Mix", "Stir", "Rest", "Bake"]),
        ("Stir", "", ["Mix", "Bake"]),
        ("Mix\nStir\nBake", "Mix and Bake", ["Mix and Bake"]),
        ("Mix\nStir", "Weigh\nStir well", ["Weigh", "Stir well", "Bake"]),
        ("Bake", "<b>&\x07", ["Mix", "Stir", "<b>&"]),
    ],
)
def test_lines_of_a_list_come_and_go(desk, old, new, lines):
    assert [text for _, text in lines_in(edit(desk, with_list("Mix", "Stir", "Bake"), replacing(old, new))[1])] == lines


def test_text_that_has_grown_shrinks_or_is_a_warning(desk):
    result, deck = edit(desk, deck_of("Plan"), replacing("Plan", "A plan for next year " * 4))
    assert (result["warnings"], deck.slides[0].shapes.title.text_frame.paragraphs[0].runs[0].font.size < Pt(44)) == (
        [],
        True,
    )
    assert "too long" in edit(desk, deck_of("Plan"), replacing("Plan", "A plan " * 90))[0]["warnings"][0]


def test_title_body_and_notes_are_written_anew(desk):
    step = {"action": "set_slide", "slide": 1, "title": "1. *New*", "body": "- **A** b\n  - c\n- d", "notes": "x\ny"}
    _, deck = edit(desk, with_list("Old"), step)
    [slide] = deck.slides
    assert (titles_in(deck), lines_in(deck)) == (["1. *New*"], [(0, "A b"), (1, "c"), (0, "d")])
    assert [run.font.bold for run in slide.placeholders[1].text_frame.paragraphs[0].runs] == [True, None]
    assert (slide.notes_slide.notes_text_frame.text, len(deck.element.xpath("p:notesMasterIdLst/*"))) == ("x\ny", 1)
    assert "no body" in refusal(desk, deck_of("Title alone"), step)


def linked_part(deck, kind, name, content):
    links = parts_of(deck)["_rels/.rels"].replace(
        b"</Rel", f'<Relationship Id="x" Type="urn:x/{kind}" Target="{name}"/></Rel'.encode()
    )
    return with_parts(deck, {"_rels/.rels": links, name: content})


def test_signed_protected_final_and_broken_decks_are_refused(desk):
    deck, main = saved(deck_of("A")), "ppt/presentation.xml"
    locked = parts_of(deck)[main].replace(b"</p:presentation>", b'<p:modifyVerifier hashData="AA=="/></p:presentation>')
    final = b'<Properties><property name="_MarkAsFinal"><bool>true</bool></property></Properties>'
    for content, reason in (
        (linked_part(deck, "origin", "_xmlsignatures/origin.sigs", b"x"), "signed"),
        (linked_part(deck, "custom-properties", "docProps/custom.xml", final), "marked as final"),
        (with_parts(deck, {main: locked}), "password to be changed"),
        (COMPOUND_FILE + "EncryptedPackage".encode("utf-16-le"), "password"),
        (COMPOUND_FILE, "not a .pptx"),
        (with_parts(deck, {"ppt/slides/slide1.xml": b"<p:sld"}), "damaged"),
    ):
        assert reason in refusal(desk, content, replacing("A", "B"))


def test_a_querys_value_is_written_like_the_figure_that_it_replaces(desk):
    _, deck = edit(desk, september(), replacing("295,650.50 元", "{{n}} 元"), sql="SELECT 357000 AS n")
    assert deck.slides[1].placeholders[1].text == "9月销售额 357,000.00 元"


def test_other_words_choose_among_matches(desk):
    _, deck = edit(desk, with_list("Pay in 30 days", "Ship in 30 days"), replacing("30", "45", near="Ship"))
    assert lines_in(deck) == [(0, "Pay in 30 days"), (0, "Ship in 45 days")]


def test_a_total_that_a_replaced_figure_makes_wrong_is_pointed_out(desk):
    add_table((deck := deck_of("Sales")).slides[0], [["", "Sales"], ["North", "10"], ["South", "20"], ["Total", "30"]])
    part, total = ({"action": "replace", "old": old, "new": new} for old, new in (("10", "15"), ("30", "35")))
    assert "the total under “Sales” no longer" in edit(desk, deck, part)[0]["warnings"][0]
    assert not edit(desk, deck, part, total)[0]["warnings"]


def test_typed_bullets_are_not_shown_twice(desk):
    titled(deck := deck_of(), "Plan", 1)
    _, after = edit(desk, deck, {"action": "set_slide", "slide": 1, "body": "• 一\n•二"})
    assert after.slides[0].placeholders[1].text == "一\n二"
