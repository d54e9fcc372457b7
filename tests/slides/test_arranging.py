import pytest
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls

from tests.support.documents import saved
from tests.support.monthly_deck import chart_on, deck_of, edit, figures_in, refusal, september, titles_in
from tests.support.zip_parts import parts_of

P14 = "http://schemas.microsoft.com/office/powerpoint/2010/main"


def in_sections():
    """A and B in one, and C and D in another."""
    deck = deck_of(*"ABCD")
    sections = "".join(
        f'<s:section name="{name}" id="{{00000000-0000-0000-0000-000000000{first}}}">'
        f'<s:sldIdLst><s:sldId id="{first}"/><s:sldId id="{first + 1}"/></s:sldIdLst></s:section>'
        for name, first in (("One", 256), ("Two", 258))
    )
    listed = f'<s:sectionLst xmlns:s="{P14}">{sections}</s:sectionLst>'
    deck.element.append(parse_xml(f'<p:extLst {nsdecls("p")}><p:ext uri="sections">{listed}</p:ext></p:extLst>'))
    return deck


def sections_in(deck):
    titles = {str(slide.slide_id): slide.shapes.title.text for slide in deck.slides}
    sections = deck.element.iter(f"{{{P14}}}section")
    return [(each.get("name"), "".join(titles[slide.get("id")] for slide in each[0])) for each in sections]


@pytest.mark.parametrize(
    ("step", "sections"),
    [
        ({"action": "move_slides", "slides": [1], "after": 3}, [("One", "B"), ("Two", "CAD")]),
        ({"action": "move_slides", "slides": "3-4", "after": 0}, [("Two", "CD"), ("One", "AB")]),
        ({"action": "move_slides", "slides": [4, 1, 3, 2], "after": 0}, [("One", "DACB")]),
        ({"action": "delete_slides", "slides": "1,2"}, [("Two", "CD")]),
        ({"action": "copy_slide", "slide": 2}, [("One", "ABB"), ("Two", "CD")]),
        ({"action": "add_slides", "markdown": "## E\n- x", "after": 3}, [("One", "AB"), ("Two", "CED")]),
    ],
)
def test_sections_list_every_slide_in_order(desk, step, sections):
    _, deck = edit(desk, in_sections(), step)
    assert sections_in(deck) == sections
    assert "".join(titles_in(deck)) == "".join(titles for _, titles in sections)


def test_slides_keep_their_numbers_all_through_a_call(desk):
    steps = [
        {"action": "delete_slides", "slides": 1},
        {"action": "add_slides", "markdown": "## E", "after": 2},
        {"action": "add_slides", "markdown": "## F", "after": 2},
        {"action": "set_slide", "slide": 3, "title": "c"},
        {"action": "move_slides", "slides": [4], "after": 5},
    ]
    assert titles_in(edit(desk, deck_of(*"ABCD"), *steps)[1]) == ["B", "E", "D", "F", "c"]
    assert "deleted slide 1" in refusal(desk, deck_of(*"AB"), steps[0], steps[0])
    assert "no slide 3" in refusal(desk, deck_of(*"AB"), steps[3])
    assert "leave no slide" in refusal(desk, deck_of("A"), steps[0])


def test_a_deleted_slide_leaves_no_trace(desk):
    deck = deck_of("A", "Secret")
    first, second = deck.slides
    second.notes_slide.notes_text_frame.text = "Secret"
    first.shapes.title.click_action.target_slide = second
    show = (
        f'<p:custShow name="x" id="0"><p:sldLst><p:sld r:id="{deck.element.sldIdLst[1].rId}"/></p:sldLst></p:custShow>'
    )
    deck.element.xpath("p:notesSz")[0].addnext(parse_xml(f"<p:custShowLst {nsdecls('p', 'r')}>{show}</p:custShowLst>"))
    edit(desk, deck, {"action": "delete_slides", "slides": [2]})
    everything = b"".join(parts_of(desk.root / "a.pptx").values())
    assert not any(trace in everything for trace in (b"Secret", b"slide2.xml", b"hlinkClick", b"notesSlide1"))


def test_moving_changes_only_the_list_of_slides(desk):
    before = saved(deck_of(*"ABC"))
    edit(desk, before, {"action": "move_slides", "slides": [3], "after": 1})
    old, new = parts_of(before), parts_of(desk.root / "a.pptx")
    assert [name for name in old | new if old.get(name) != new.get(name)] == ["ppt/presentation.xml"]


def test_a_copy_has_its_own_chart_and_the_next_number(desk):
    copy, data = {"action": "copy_slide", "slide": 4}, {"action": "set_data", "rows": [["", "销售额"], ["西南", 90000]]}
    _, deck = edit(desk, september(), copy, data | {"slide": 6})
    assert [len(figures_in(chart_on(deck.slides[at]))["销售额"]) for at in (3, 4)] == [3, 1]
    assert "the copy is slide 6" in refusal(desk, september(), copy, data | {"slide": 5})


def test_added_slides_take_figures_from_their_own_query_or_the_calls(desk):
    desk.write({"s.csv": "region,amount\nNorth,12\nSouth,30\n"})
    chart = {"action": "add_slides", "markdown": "## Regions\n```chart pie\n```", "sql": "FROM 's.csv'"}
    total = {"action": "add_slides", "markdown": "## In all {{total}}"}
    _, deck = edit(desk, deck_of("A"), chart, total, sql="SELECT sum(amount) AS total FROM 's.csv'")
    assert titles_in(deck) == ["A", "Regions", "In all 42"]
    assert figures_in(chart_on(deck.slides[1])) == {"amount": {"North": 12, "South": 30}}


def test_listing_every_slide_reorders_the_deck_and_no_range_is_passed_over(desk):
    deck = deck_of("A", "B", "C")
    assert titles_in(edit(desk, deck, {"action": "move_slides", "slides": "last,1-2"})[1]) == ["C", "A", "B"]
    assert "Give after" in refusal(desk, deck, {"action": "move_slides", "slides": [2]})
    assert "from 1 to 3" in refusal(desk, deck, {"action": "delete_slides", "slides": "3-2,1"})
