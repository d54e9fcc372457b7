from io import BytesIO

import docx
import pytest
from docx.shared import Cm, Pt

from tests.support.contracts import PRICES, a_contract, a_notice
from tests.support.documents import word
from tests.support.revisions import W, settled
from tests.support.tracked import edited, paragraph, redline, refusal, root_of
from tests.support.word import a_picture, add_table, bytes_of, document_of, rows_of
from tests.support.zip_parts import parts_changed, parts_of

SALES = "Item,Price\nPens,1200.5\n**Clips**,3\n"


def step(action, **fields):
    return {"action": action, **fields}


def texts(path):
    return [each.text for each in docx.Document(path).paragraphs]


def having(path, words):
    [found] = [each for each in docx.Document(path).paragraphs if words in each.text]
    return found


def look(path, words):
    """Its outline, less its words."""
    [line] = [each for each in settled(path, "accept") if words in each]
    return line.replace(words, "")


def told(desk, content, *steps, **arguments):
    desk.write({"a.docx": content})
    result = desk.perform("edit_document", path="a.docx", steps=list(steps), **arguments)
    return " ".join([*result.get("warnings", []), *result.get("notes", [])])


def count(path, name):
    return len(list(root_of(path).iter(W + name)))


@pytest.mark.parametrize(
    ("place", "text", "written", "like"),
    [
        ({"after": "Orders are"}, "Goods are new.", "Goods are new.", "Orders are placed in writing."),
        ({"after": "Orders are"}, "2. Goods are new.", "Goods are new.", "Orders are placed in writing."),
        ({"after": "Packing"}, "Goods are new.", "Goods are new.", "Boxes are recycled."),
        ({"before": "Prices"}, "Goods are new.", "Goods are new.", "Boxes are recycled."),
        ({}, "Goods are new.", "Goods are new.", "Boxes are recycled."),
        ({"after": "Boxes"}, "## Returns", "Returns", "Packing"),
    ],
)
def test_a_new_paragraph_looks_like_its_like(desk, place, text, written, like):
    path = edited(desk, a_contract(), step("insert", text=text, **place))
    assert look(path, written) == look(path, like)
    assert parts_changed(a_contract(), path) == {"word/document.xml"}


def test_typed_headings_and_clauses_take_the_look_of_their_numbers(desk):
    heading = step("insert", after="一、检查范围", text="二、检查时间\n九月二十五日至二十八日。")
    path = edited(desk, a_notice(), heading, step("insert", after="及时整改", text="（三）做好记录。台账留存一年。"))
    assert texts(path)[4:8] == [
        "办公区、仓库和食堂均在检查之列。",
        "二、检查时间",
        "九月二十五日至二十八日。",
        "二、工作要求",
    ]
    assert look(path, "二、检查时间") == look(path, "一、检查范围")
    assert look(path, "九月二十五日至二十八日。") == look(path, "办公区、仓库和食堂均在检查之列。")
    runs = having(path, "台账").runs
    assert [(run.text, run.bold) for run in runs] == [("（三）做好记录。", True), ("台账留存一年。", None)]


def test_a_sentence_after_the_addressee_is_indented_as_the_body_is(desk):
    path = edited(desk, a_notice(), step("insert", after="各部门：", text="国庆节将至。"))
    assert look(path, "国庆节将至。") == look(path, "办公区、仓库和食堂均在检查之列。")


def test_blanks_products_and_values_are_not_markup(desk):
    desk.write({"s.csv": "Item\n# **Clips**\n"})
    text = "（____）and（____）3*4*5 **now**\n{{Item}}"
    path = edited(desk, word(paragraph("Start.")), step("insert", text=text), sql="SELECT * FROM 's.csv'")
    assert redline(path) == ["Start.", "（____）and（____）3*4*5 *now*", "# Clips"]
    assert texts(path)[-1] == "# **Clips**"


def test_a_new_list_counts_by_itself_and_a_missing_heading_style_is_added(desk):
    text = "### Steps\n\n1. Weigh\n2. Seal\n   - twice"
    edited(desk, a_contract(), step("insert", after="Boxes are", text=text))
    read = desk.perform("read_file", path="a.docx")["text"]
    assert all(line in read for line in ("### Steps", "1. Weigh", "2. Seal", "• twice", "3. Risk passes"))


@pytest.mark.slow
def test_a_table_from_a_query_looks_like_the_documents_own(desk):
    desk.write({"s.csv": SALES})
    path = edited(desk, a_contract(), step("insert", sql="SELECT * FROM 's.csv'", after="table 1"))
    old, new = docx.Document(path).tables
    assert rows_of(new) == [["Item", "Price"], ["Pens", "1,200.50"], ["**Clips**", "3.00"]]
    assert [bool(row.cells[1].paragraphs[0].runs[0].bold) for row in new.rows] == [True, False, False]
    assert (new.style, old._tbl.getnext().tag) == (old.style, f"{W}p")


@pytest.mark.slow
def test_a_picture_fits_and_is_not_cut_by_fixed_line_spacing(desk):
    desk.write({"map.png": a_picture((2000, 1000))})
    steps = step("insert", picture="map.png", after="均在检查之列"), step("insert", picture="map.png", width=4)
    document = docx.Document(edited(desk, a_notice(), *steps))
    assert [round(shape.width.cm, 1) for shape in document.inline_shapes] == [15.2, 4.0]
    assert document.paragraphs[5].paragraph_format.line_spacing == 1


def test_text_after_a_sections_last_paragraph_stays_in_that_section(desk):
    path = edited(desk, a_contract(), step("insert", after="Invoices are", text="Pay by transfer."))
    assert "section break" in look(path, "Pay by transfer.")


def test_a_header_is_added_where_there_is_none(desk):
    path = edited(desk, a_notice(), step("insert", after="header", text="内部资料"))
    assert [each.text for each in docx.Document(path).sections[0].header.paragraphs] == ["内部资料"]


def test_a_typed_clause_has_what_is_under_it_but_a_lists_last_item_has_not(desk):
    lines = [
        "第一条 范围",
        "包括：",
        "1. 仓库",
        "2. 食堂",
        "以上每月检查。",
        "第二条 乙方应保密。",
        "违者赔偿。",
        "甲方（盖章）：",
    ]
    steps = step("insert", after="食堂", text="3. 车库"), step("delete", section="第二条")
    assert texts(edited(desk, bytes_of(document_of(*lines)), *steps)) == [*lines[:4], "3. 车库", lines[4], lines[7]]


def test_the_last_mark_of_a_story_is_never_tracked(desk):
    content = word(paragraph("One."), paragraph("Two."))
    added = edited(desk, content, step("insert", text="Three."), track_changes=True)
    assert redline(added) == ["One.", "Two.{+¶+}", "{+Three.+}"]
    assert redline(edited(desk, content, step("delete", paragraph="Two"), track_changes=True)) == [
        "One.[-¶-]",
        "[-Two.-]",
    ]


def test_a_deleted_section_takes_its_notes_comments_and_pictures_out_of_the_file(desk):
    notes = told(desk, a_contract(), step("delete", section="Scope"))
    parts = parts_of(path := desk.root / "a.docx")
    assert texts(path)[4] == "Prices"
    assert not any(b"trade terms" in data or b"warehouse" in data or "media" in name for name, data in parts.items())
    assert "1 footnote, 1 comment, 1 picture" in notes
    assert "table of contents" in notes


def test_deleting_what_is_referred_to_warns_and_keeps_the_bookmark(desk):
    assert "still referred to" in told(desk, a_contract(), step("delete", paragraph="Delivery takes"))
    assert b'w:name="_Ref1"' in parts_of(desk.root / "a.docx")["word/document.xml"]


def test_the_last_section_does_not_take_the_signature_with_it(desk):
    assert texts(edited(desk, a_notice(), step("delete", section="联系方式")))[-3:] == [
        "（二）及时整改。发现的问题三日内整改完毕。",
        "综合办公室",
        "2026年9月20日",
    ]


@pytest.mark.parametrize("closing", [["　　　　综合办公室", "　　　　2026年9月20日"], ["甲方：____　乙方：____"]])
def test_signatures_that_are_placed_by_spaces_are_under_no_heading(desk, closing):
    content = bytes_of(document_of("通知", "一、范围", "各处均在内。", "二、要求", "按时完成。", *closing))
    assert texts(edited(desk, content, step("delete", section="要求")))[3:] == closing


def test_a_row_is_shaded_by_its_cells(desk):
    path = edited(desk, a_contract(), step("format", row="Toner", fill="F2F2F2"), track_changes=True)
    assert docx.Document(path).tables[0].rows[4]._tr.xpath("w:tc/w:tcPr/w:shd/@w:fill") == ["F2F2F2"] * 3
    assert settled(path, "reject") == settled(a_contract(), "reject")


def test_a_section_break_and_the_ends_of_a_field_outlive_their_paragraphs(desk):
    steps = step("delete", paragraph="Invoices are"), step("delete", paragraph="Scope page i")
    path = edited(desk, a_contract(), *steps)
    assert len(docx.Document(path).sections) == 2
    assert count(path, "fldChar") == count(a_contract(), "fldChar")


@pytest.mark.parametrize("is_tracked", [False, True])
@pytest.mark.parametrize("place", [{"after": "Prices page ii"}, {"before": "Scope"}])
@pytest.mark.slow
def test_text_after_the_contents_is_outside_their_field(desk, place, is_tracked):
    steps = step("delete", paragraph="Signatures page iii"), step("insert", text="Preamble.", **place)
    path = edited(desk, a_contract(), *steps, track_changes=is_tracked)
    assert look(path, "Preamble.").startswith("¶ <end>")


def test_the_contents_field_goes_with_its_last_entry_though_the_first_was_deleted_before(desk):
    steps = step("delete", paragraph="Scope page i"), step("delete", paragraph="Prices page", through="Signatures page")
    assert "TOC" not in "".join(settled(edited(desk, a_contract(), *steps, track_changes=True), "accept"))


def test_a_cell_a_header_and_a_note_keep_what_word_needs(desk):
    gone = ("Toner", "Draft for review", "As in the trade")
    path = edited(desk, a_contract(), *(step("delete", paragraph=words) for words in gone))
    assert rows_of(docx.Document(path).tables[0])[4] == ["Ink", "", "410.00"]
    assert redline(path, "header1") == ["Acme purchasing"]
    assert "<footnoteRef>See the annex." in "".join(settled(path, "accept"))


def test_text_deletes_only_its_words_unless_they_are_the_paragraph(desk):
    content = word(paragraph("Pay now or later."), paragraph("Sign here."), paragraph("End."))
    steps = step("delete", text=" or later"), step("delete", text="Sign here.")
    assert redline(edited(desk, content, *steps)) == ["Pay now.", "End."]


@pytest.mark.parametrize("which", [1, "The seal"])
def test_a_picture_goes_by_its_number_or_its_caption(desk, which):
    path = edited(desk, a_contract(), step("delete", picture=which))
    assert len(texts(path)) == len(docx.Document(BytesIO(a_contract())).paragraphs) - 1
    assert not any("media" in name for name in parts_of(path))


def test_a_section_moves_past_all_that_is_under_a_heading(desk):
    path = edited(desk, a_contract(), step("move", section="Packing", after="Prices"))
    assert texts(path).index("Packing") == texts(path).index("Invoices are due monthly.") + 1
    assert "section break" in look(path, "Figure 1")
    path = edited(desk, a_notice(), step("move", section="一、检查范围", after="二、工作要求"))
    assert [text[:2] for text in texts(path)[3:9]] == ["二、", "（一", "（二", "一、", "办公", "三、"]


def test_a_tracked_move_is_one_move_and_rejecting_it_loses_no_comment(desk):
    path = edited(desk, a_contract(), step("move", paragraph="Boxes are", before="table 1"), track_changes=True)
    starts = [next(root_of(path).iter(f"{W}move{end}RangeStart")) for end in ("From", "To")]
    assert starts[0].get(f"{W}name") == starts[1].get(f"{W}name")
    assert (count(path, "ins"), count(path, "del")) == (0, 0)
    path = edited(desk, path.read_bytes(), step("reject_changes"))
    assert [comment.text for comment in docx.Document(path).comments] == ["Ask the warehouse."]
    assert settled(path, "accept") == settled(a_contract(), "accept")
    assert "«Boxes are recycled.»" in redline(path)


@pytest.mark.slow
def test_rejecting_a_move_brings_back_its_bookmarks_and_comments(desk):
    moved = edited(desk, a_contract(), step("move", section="Scope", after="Prices"), track_changes=True)
    path = edited(desk, moved.read_bytes(), step("reject_changes"))
    assert redline(path) == redline(a_contract())
    assert having(path, "Boxes")._p.xpath(".//w:commentReference")


def test_new_rows_look_like_records_and_go_before_the_total(desk):
    notes = told(desk, a_contract(), step("insert_rows", rows=[["Desk", "Lamp", 20]]))
    table = docx.Document(desk.root / "a.docx").tables[0]
    assert [row[1] for row in rows_of(table)[4:]] == ["Toner", "Lamp", "Total"]
    price = table.rows[5].cells[2].paragraphs[0]
    assert (price.text, price.alignment.name, price.runs[0].bold) == ("20.00", "RIGHT", None)
    assert (table.rows[6].cells[2].text, table.rows[6].cells[2].paragraphs[0].runs[0].bold) == ("603.50", True)
    assert "“583.50” is now “603.50”" in notes


@pytest.mark.slow
def test_a_row_under_the_header_is_a_record_and_a_query_fills_columns_by_heading(desk):
    desk.write({"s.csv": SALES})
    path = edited(desk, a_contract(), step("insert_rows", after="Group", sql="SELECT Price, Item FROM 's.csv'"))
    assert rows_of(docx.Document(path).tables[0])[1] == ["", "Pens", "1,200.50"]
    assert (count(path, "tblHeader"), count(path, "shd")) == (1, 3)


def test_a_merged_cell_grows_over_a_new_row_and_outlives_its_first(desk):
    steps = step("insert_rows", after="Envelopes", rows=["", "Card", "9.00"]), step("delete_rows", row="Copy paper")
    rows = rows_of(docx.Document(edited(desk, a_contract(), *steps)).tables[0])
    assert [row[:2] for row in rows[1:4]] == [["Paper", "Envelopes"], ["Paper", "Card"], ["Paper", "Labels"]]


def test_rows_move_and_a_table_goes_with_its_last_row(desk):
    document = document_of("Before.")
    add_table(document, [["Name", "Town"], ["Ann", "York"], ["Bob", "Hull"]])
    document.add_paragraph("After.")
    path = edited(desk, content := bytes_of(document), step("move", row="Bob", before="Ann"))
    assert [row[0] for row in rows_of(docx.Document(path).tables[0])] == ["Name", "Bob", "Ann"]
    assert redline(edited(desk, content, step("delete_rows", row="Name", through="Bob"))) == ["Before.", "After."]


def test_a_tracked_table_in_a_row_that_is_then_deleted_leaves_no_empty_table(desk):
    steps = step("insert", after="Toner", text="| a | b |\n|---|---|\n| 1 | 2 |"), step("delete_rows", row="410.00")
    path = edited(desk, a_contract(), *steps, track_changes=True)
    assert count(path, "tbl") == 1
    assert settled(path, "reject") == settled(a_contract(), "reject")


def test_words_are_formatted_across_runs_and_their_paragraph_is_laid_out(desk):
    looks = {"bold": True, "size": "小四号", "font": "楷体", "colour": "红色", "highlight": True, "underline": True}
    layout = {
        "align": "居中",
        "first_line_indent": "2字符",
        "line_spacing": 28,
        "space_after": "0.5cm",
        "indent": "1cm",
    }
    path = edited(desk, a_contract(), step("format", text="sells office", **looks, **layout))
    changed = having(path, "sells")
    fonts = {run.text: run.font for run in changed.runs if run.bold}
    assert "".join(fonts) == "sells office"
    assert {(each.size, each.name, str(each.color.rgb), each.highlight_color.name) for each in fonts.values()} == {
        (Pt(12), "楷体", "FF0000", "YELLOW")
    }
    form = changed.paragraph_format
    assert (form.alignment.name, form.line_spacing, form.left_indent) == ("CENTER", Pt(28), pytest.approx(Cm(1), 0.01))
    assert changed._p.pPr.ind.get(f"{W}firstLineChars") == "200"


def test_a_style_replaces_formats_by_hand_and_can_be_rejected(desk):
    path = edited(desk, a_notice(), step("format", paragraph="检查范围", style="标题 1"), track_changes=True)
    assert look(path, "一、检查范围") == "¶  pStyle[['Heading1']]"
    assert settled(path, "reject") == settled(a_notice(), "reject")


def test_a_western_font_leaves_the_font_of_chinese_text(desk):
    path = edited(desk, a_notice(), step("format", font="Arial"))
    fonts = having(path, "办公区").runs[0]._r.rPr.rFonts
    assert (fonts.get(f"{W}ascii"), fonts.get(f"{W}eastAsia")) == ("Arial", "仿宋")


@pytest.mark.parametrize(
    ("wrong", "says"),
    [
        (step("delete", paragraph="are"), "places"),
        (step("delete", paragraph="Boxes are reused"), "The nearest"),
        (step("delete"), "exactly one of"),
        (step("delete", section="Boxes are"), "not in a heading"),
        (step("delete", paragraph="Boxes", through="Orders"), "does not follow"),
        (step("delete", paragraph="Toner", through="410.00"), "several cells"),
        (step("delete", table=2), "has 1 table"),
        (step("delete", picture=2), "has 1 picture"),
        (step("move", section="Scope", after="Boxes"), "inside what is moved"),
        (step("move", paragraph="Boxes", after="Draft for"), "into or out of a header"),
        (step("move", row="Labels", after="Toner"), "merged across"),
        (step("insert_rows", rows=[PRICES[4][:2]]), "“Group”, “Item”, “Price”"),
        (step("insert_rows", rows=[{"Cost": "1"}]), "no column “Cost”"),
        (step("insert_rows", after="Envelopes", rows=[PRICES[4]]), "inside the merged cell “Paper”"),
        (step("delete_rows", row=35), "No row begins with"),
        (step("delete_rows", row="Boxes"), "not in the table"),
        (step("format", text="Boxes"), "No format"),
        (step("format", text="Boxes", style="Fancy"), "heading 1"),
        (step("format", text="Boxes", indent="wide"), "not a length"),
    ],
)
def test_a_wrong_step_says_how_to_mend_it(desk, wrong, says):
    assert says in refusal(desk, a_contract(), wrong)
