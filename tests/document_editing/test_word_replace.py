import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn

from tests.support.documents import repacked, run, word
from tests.support.tracked import deleted, edited, inserted, paragraph, redline, refusal, root_of
from tests.support.word import add_field, add_text_box, bytes_of, document_of, xml
from tests.support.zip_parts import parts_changed, parts_of, with_part, with_parts

LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
BOLD = "<w:b/>"
NOTE = '<w:r><w:footnoteReference w:id="2"/></w:r>'
BOOKMARK = '<w:bookmarkStart w:id="1" w:name="a"/><w:bookmarkEnd w:id="1"/>'
LINK = f'<w:hyperlink w:anchor="a">{run("our site")}</w:hyperlink>'
NUMBERED = '<w:pStyle w:val="ListNumber"/>'


def replace(old, new, **more):
    return {"action": "replace", "old": old, "new": new, **more}


def with_footnote(content, *note):
    notes = (
        f'<w:footnotes xmlns:w="{qn("w:p")[1:-2]}"><w:footnote w:id="2">{paragraph(*note)}</w:footnote></w:footnotes>'
    )
    return with_linked(content, "footnotes", notes)


def with_linked(content, kind, part):
    link = f'<Relationship Id="n" Type="{LINKS}/{kind}" Target="{kind}.xml"/></Relationships>'

    def linked(name, text):
        return text.replace("</Relationships>", link) if name.endswith("document.xml.rels") else text

    return repacked(content, linked, **{kind: part})


def with_setting(content, setting):
    return with_part(
        content, "word/settings.xml", lambda text: text.replace("<w:defaultTabStop", f"{setting}<w:defaultTabStop")
    )


CHANGES = {
    "a spaced-out title": (["劳 动 合 同"], "劳动合同", "劳务协议书", ["劳 [-动 合 同-]{+务 协 议 书+}"]),
    "a padded label": (["甲\u3000方：乙"], "甲方", "委托方", ["[-甲\u3000-]{+委托+}方：乙"]),
    "the year of a dotted date": (["至2024.12.31止"], "2024", "2025", ["至[-2024-]{+2025+}.12.31止"]),
    "the year of a European date": (["by 31.12.2024."], "2024", "2025", ["by 31.12.[-2024-]{+2025+}."]),
    "across runs": (
        ["Pay wi", "thin 3", "0 days."],
        "within 30 days",
        "within 45 days",
        ["Pay within [-30-]{+45+} days."],
    ),
    "in Chinese": (
        ["应于三十", "日内付款。"],
        "三十日内付款",
        "六十日内付清",
        ["应于[-三十-]{+六十+}日内付[-款-]{+清+}。"],
    ),
    "each look kept": (
        [run("Buyer", BOLD), " pays"],
        "Buyer pays",
        "Seller ships",
        ["[-*Buyer*-]{+*Seller*+} [-pays-]{+ships+}"],
    ),
    "neighbours as one": (["The old man"], "old man", "young woman", ["The [-old man-]{+young woman+}"]),
    "added beside bold": (["in ", run("30", BOLD)], "in 30", "in about 30", ["in {+about +}*30*"]),
    "quotes and spaces": (
        ["the\xa0“Buyer’s” fee"],
        'the "Buyer\'s" fee',
        'the "Buyer\'s" cost',
        ["the\xa0“Buyer’s” [-fee-]{+cost+}"],
    ),
    "a spaced label": (["甲　方：（空）"], "甲方:(空)", "甲方:(无)", ["甲　方：（[-空-]{+无+}）"]),
    "a tab": (
        ["<w:r><w:t>Name</w:t><w:tab/><w:t>Date</w:t></w:r>"],
        "Name Date",
        "Who When",
        ["[-Name-]{+Who+}\t[-Date-]{+When+}"],
    ),
    "marks within": (["ten", NOTE, BOOKMARK, " days"], "ten[^1] days", "a week", ["[-ten-]{+a+}^# [-days-]{+week+}"]),
    "in a link": (["See ", LINK], "our site", "our shop", ["See <our [-site-]{+shop+}>"]),
    "after a link": (["See ", LINK], "site", "site today", ["See <our site>{+ today+}"]),
    "before an insertion in a link": (
        [f'<w:hyperlink w:anchor="a">{run("our")}{inserted(" site")}</w:hyperlink>'],
        "our",
        "our own",
        ["<our{+ own site+}>"],
    ),
    "in another's insertion": ([inserted("one two three")], "two", "2", ["{+one [-two-]2 three+}"]),
    "around another's deletion": (["a", deleted("x"), "b c"], "ab c", "d c", ["[-a-]{+d+}[-xb-] c"]),
    "a new paragraph": (["One. Two."], "One. Two.", "One.\nMore.\nTwo.", ["One.[- -]{+¶+}", "{+More.¶+}", "Two."]),
    "markup as text": (["a b"], "b", "<w:t>&**{c}", ["a [-b-]{+<w:t>&{c}+}"]),
}


@pytest.mark.parametrize("case", CHANGES)
def test_only_the_words_that_differ_are_tracked(desk, case):
    runs, old, new, expected = CHANGES[case]
    content = word(paragraph(*runs))
    assert redline(path := edited(desk, content, replace(old, new), track_changes=True)) == expected
    assert parts_changed(content, path) == {"word/document.xml"}


def test_every_story_and_both_forms_of_a_text_box_change(desk):
    def dress(document):
        document.sections[0].header.paragraphs[0].text = "Acme header"
        add_text_box(document.add_paragraph(), "Boxed Acme")

    content = with_footnote(word(paragraph("Acme", NOTE), [["Acme", "x"]], change=dress), "Of Acme")
    assert "is in 5 places" in refusal(desk, content, replace("Acme", "Beta"))
    path = edited(desk, content, replace("Acme", "Beta", all=True), track_changes=True, author="王律师")
    assert redline(path).count("Boxed [-Acme-]{+Beta+}") == 2
    desk.perform("edit_document", path="a.docx", steps=[{"action": "accept_changes", "author": "王律师"}])
    assert sum(part.count(b"Beta") for part in parts_of(path).values()) == 6
    assert not any(b"Acme" in part for part in parts_of(path).values())


def test_a_change_to_a_header_leaves_the_body_byte_for_byte(desk):
    def dress(document):
        document.sections[0].header.paragraphs[0].text = "Draft"

    content = with_part(word("Body", change=dress), "word/document.xml", lambda text: text.replace("/>", " />"))
    assert parts_changed(content, edited(desk, content, replace("Draft", "Final"))) == {"word/header1.xml"}


def test_part_of_a_figure_or_a_word_is_left_and_reported(desk):
    desk.write({"a.docx": word("30 days, 300 units, 2030, 30.5%, 1,030 and 30.", "三十日或十日", "art of a party")})
    steps = [replace("30", "45", all=True), replace("十日", "五日"), replace("art", "craft")]
    result = desk.perform("edit_document", path="a.docx", steps=steps)
    lines = ["45 days, 300 units, 2030, 30.5%, 1,030 and 45.", "三十日或五日", "craft of a party"]
    assert redline(desk.root / "a.docx") == lines
    assert "in 4 places" in result["warnings"][0]
    assert "only found inside longer figures" in refusal(desk, word("In 2030"), replace("30", "45"))


def test_a_wrong_passage_shows_the_nearest_places_and_how_to_choose(desk):
    content = word("# Payment", "Pay within 30 days.", "# Delivery", "Ship within 30 days.")
    message = refusal(desk, content, replace("Ship within 20 days", "x"))
    assert "The nearest: under “Delivery”, paragraph 4: “Ship within 30 days.”" in message
    message = refusal(desk, content, replace("30 days", "x"))
    assert all(each in message for each in ("2 places", "near", "all: true", "paragraph 2", "paragraph 4"))
    assert "no paragraph, row or section" in refusal(desk, content, replace("30 days", "x", near="Warranty"))


def test_near_chooses_by_heading_row_or_the_words_around(desk):
    content = word("# Pay", "7 days", "# Ship", "7 days", [["Ann", "7"], ["Bo", "7"]], "from 7 to 7 pm")
    steps = [replace("7", "1", near="Pay"), replace("7", "2", near="Bo"), replace("7", "3", near="7 pm")]
    lines = ["Pay", "1 days", "Ship", "7 days", "Ann", "7", "Bo", "2", "from 7 to 3 pm"]
    assert redline(edited(desk, content, *steps)) == lines


def test_rows_headings_and_list_numbers_may_be_quoted_as_they_are_shown(desk):
    items = [paragraph("Pay now", properties=NUMBERED)] * 2
    content = word("# Terms", *items, [["Ann", "", "5"], ["Bo", "", "5"]])
    steps = [
        replace("# Terms", "# Rules"),
        replace("2. Pay now", "2. Pay later\n3. Smile"),
        replace("| Bo |  | 5 |", "| Bo | new | 6 |"),
    ]
    lines = ["Rules", "Pay now", "Pay later", "Smile", "Ann", "", "5", "Bo", "new", "6"]
    assert redline(edited(desk, content, *steps)) == lines
    assert "several cells" in refusal(desk, content, replace("| Bo |  | 5 |", "Bo"))
    assert "not in the document" in refusal(desk, content, replace("1. now", "x"))


def test_paragraphs_are_joined_in_the_format_of_the_first(desk):
    content = word(paragraph("One", properties='<w:jc w:val="center"/>'), "Two", "Three")
    path = edited(desk, content, replace("One\nTwo", "One"))
    assert redline(path) == ["One", "Three"]
    assert root_of(path).find(f".//{qn('w:p')}").find(f".//{qn('w:jc')}") is not None
    assert redline(edited(desk, content, replace("Two\nThree", "Two, 3"), track_changes=True))[1:] == [
        "Two{+, 3+}[-¶-]",
        "[-Three-]",
    ]
    assert "edge of a table" in refusal(
        desk, word("One", f"<w:sdt><w:sdtContent>{paragraph('Two')}</w:sdtContent></w:sdt>"), replace("One\nTwo", "x")
    )


def test_a_field_keeps_its_code_and_a_bound_control_its_new_words(desk):
    document = document_of("See ")
    add_field(document.paragraphs[0], "REF clause", "clause 4")
    path = edited(desk, bytes_of(document), replace("See clause 4", "Read clause 4 too"))
    assert [each.text or each.get(qn("w:fldCharType")) for each in root_of(path).iter(qn("w:t"), qn("w:fldChar"))] == [
        *("Read", " ", "begin", "separate", "clause 4", "end", " too")
    ]

    def control(setting):
        return word(paragraph(f"<w:sdt><w:sdtPr>{setting}</w:sdtPr><w:sdtContent>{run('Acme')}</w:sdtContent></w:sdt>"))

    path = edited(desk, control('<w:dataBinding w:xpath="/a" w:storeItemID="{1}"/>'), replace("Acme", "Beta"))
    assert (redline(path), b"dataBinding" in parts_of(path)["word/document.xml"]) == (["Beta"], False)
    assert "locked" in refusal(desk, control('<w:lock w:val="contentLocked"/>'), replace("Acme", "Beta"))


def test_a_link_that_shows_its_address_leads_to_the_new_one(desk):
    document = document_of("")
    link_id = document.part.relate_to("mailto:ann@old.com", RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    document.paragraphs[0]._p.append(xml(f'<w:hyperlink r:id="{link_id}">{run("ann@old.com")}</w:hyperlink>'))
    add_field(document.add_paragraph(), 'HYPERLINK "https://www.old.com/"', "www.old.com")
    step = replace("old.com", "new.org", all=True)
    saved = b"".join(parts_of(edited(desk, bytes_of(document), step)).values())
    assert [each in saved for each in (b"mailto:ann@new.org", b"https://www.new.org/", b"old.com")] == [
        True,
        True,
        False,
    ]
    desk.write({"a.docx": bytes_of(document)})
    result = desk.perform("edit_document", path="a.docx", steps=[step], track_changes=True)
    assert "still leads to the old one" in result["warnings"][0]


def test_words_that_stay_in_a_chart_are_a_warning(desk):
    chart = "http://schemas.openxmlformats.org/drawingml/2006/chart"
    series = "<c:tx><c:v>Acme</c:v></c:tx><c:val><c:pt idx='0'><c:v>1</c:v></c:pt></c:val>"
    anchor = f'<w:r><w:drawing><c:chart xmlns:c="{chart}" xmlns:r="{LINKS}" r:id="n"/></w:drawing></w:r>'
    part = f'<c:chartSpace xmlns:c="{chart}"><c:ser>{series}</c:ser></c:chartSpace>'
    desk.write({"a.docx": with_linked(word(paragraph("Acme", anchor)), "chart", part)})
    result = desk.perform("edit_document", path="a.docx", steps=[replace("Acme", "Beta", all=True)])
    assert "also in a chart" in result["warnings"][0]


def test_a_heading_is_one_match_and_its_entry_in_the_contents_follows(desk):
    def add_entry(document):
        document.paragraphs[0].style = document.styles.add_style("toc 1", 1)

    content = word("Payment 3", "# Payment", change=add_entry)
    assert redline(edited(desk, content, replace("Payment", "Fees"))) == ["Fees 3", "Fees"]


def test_a_note_goes_with_its_mark(desk):
    content = with_footnote(word(paragraph("a", inserted("b").replace("</w:ins>", f"{NOTE}</w:ins>"))), "Secret")
    assert redline(edited(desk, content, {"action": "reject_changes"}), "footnotes") == []


def test_a_document_that_tracks_itself_is_tracked_unless_told_not_to(desk):
    content = with_setting(word("a b"), "<w:trackRevisions/>")
    assert redline(edited(desk, content, replace("b", "c"))) == ["a [-b-]{+c+}"]
    assert redline(edited(desk, content, replace("b", "c"), track_changes=False)) == ["a c"]


def test_protection_allows_only_what_its_owner_chose(desk):
    def protected(kind, enforcement=1):
        return with_setting(word("a b"), f'<w:documentProtection w:edit="{kind}" w:enforcement="{enforcement}"/>')

    for kind in ("readOnly", "forms", "comments"):
        assert "is protected" in refusal(desk, protected(kind), replace("b", "c"))
    assert "stay tracked" in refusal(desk, protected("trackedChanges"), replace("b", "c"), track_changes=False)
    assert "stay tracked" in refusal(desk, protected("trackedChanges"), {"action": "accept_changes"})
    assert redline(edited(desk, protected("trackedChanges"), replace("b", "c"))) == ["a [-b-]{+c+}"]
    assert redline(edited(desk, protected("comments"), {"action": "comment", "on": "b", "text": "?"})) == ["a «b»"]
    assert redline(edited(desk, protected("readOnly", 0), replace("b", "c"))) == ["a c"]


def test_a_file_that_cannot_be_changed_has_its_cause_named(desk):
    content = word("a b")
    links, office = parts_of(content)["_rels/.rels"], b"schemas.openxmlformats.org/officeDocument/2006"
    signature = b'<Relationship Id="s" Target="docProps/app.xml" Type="digital-signature/origin"/></Relationships>'
    causes = {
        "digitally signed": with_parts(content, {"_rels/.rels": links.replace(b"</Relationships>", signature)}),
        "Strict": with_parts(content, {"_rels/.rels": links.replace(office, b"purl.oclc.org/ooxml/officeDocument")}),
        "password": b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"),
        "your company's security software": b"%TSD-Header-###%",
        "damaged": with_parts(content, {"word/styles.xml": "<w:styles"}),
    }
    for cause, file in causes.items():
        assert cause in refusal(desk, file, replace("b", "c"))


def test_what_reads_as_the_new_words_already_or_has_other_capitals_is_left_and_reported(desk):
    desk.write({"a.docx": word("ACME", "Acme Ltd pays Acme.", "总经理和经理")})
    steps = [replace("Acme", "Acme Ltd", all=True), replace("经理", "总经理", all=True)]
    result = desk.perform("edit_document", path="a.docx", steps=steps)
    assert redline(desk.root / "a.docx") == ["ACME", "Acme Ltd pays Acme Ltd.", "总经理和总经理"]
    assert result["warnings"] == ["Left because their capitals differ, in 1 place: paragraph 1: “ACME”"]
    assert "the new words already, in 1 place: paragraph 3" in result["notes"][1]


def test_an_item_that_loses_all_its_words_leaves_no_bare_number(desk):
    content = word(*(paragraph(text, properties=NUMBERED) for text in ("one", "two")), "End")
    assert redline(edited(desk, content, replace("two", ""))) == ["one", "End"]
    assert redline(edited(desk, content, replace("two", ""), track_changes=True)) == ["one", "[-two¶-]", "End"]


def test_near_may_be_a_typed_article_or_a_place_that_the_error_showed(desk):
    content = word("第一条 交货", "十日内。", "第二条 付款", "十日内。", "签字：", "签字：")
    steps = replace("十日", "五日", near="第二条"), replace("签字", "盖章", near="paragraph 6")
    assert redline(edited(desk, content, *steps))[1:] == ["十日内。", "第二条 付款", "五日内。", "签字：", "盖章："]
