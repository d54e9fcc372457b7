import io

import pytest

from tests.support.word import (
    a_picture,
    add_field,
    add_table,
    add_text_box,
    bytes_of,
    document_of,
    lines_in,
    opened,
    rows_of,
    text_of,
    xml,
)
from tests.support.zip_parts import parts_of, with_parts

ADA = "SELECT 'Ada' AS 姓名, 'May' AS \"Due date\""
INVOICES = "customer,invoice,amount\nAda,A1,10.5\nBo,B1,7\nAda,A2,1000\n"
OWED = "SELECT *, sum(amount) OVER (PARTITION BY customer) AS total FROM 'invoices.csv' ORDER BY invoice"


@pytest.fixture
def fill(desk, write):
    def run(document, sql=ADA, **options):
        desk.write({"t.docx": bytes_of(document)})
        return write(template="t.docx", sql=sql, **options)

    return run


@pytest.mark.parametrize(
    "typed", ["{{姓名}}", "{姓名}", "{{ 姓名 }}", "｛｛姓名｝｝", "｛姓名｝", "{｛姓　名}｝", "«姓名»", "{{姓名}"]
)
def test_a_placeholder_is_found_however_it_is_typed_and_cut_up(fill, typed):
    line = f"致 {typed}{typed}：{{due_DATE}} 。"
    cuts = [[line[:at], line[at:]] for at in range(len(line))]
    assert set(lines_in(fill(document_of(list(line), *cuts)).element)) == {"致 AdaAda：May 。"}


def test_a_value_looks_like_its_name_and_the_text_around_it_keeps_its_look(fill):
    template = document_of(["Dear {{", "姓名", "}}, hello"])
    template.paragraphs[0].runs[1].underline = True
    runs = fill(template).paragraphs[0].runs
    assert [(run.text, run.underline) for run in runs] == [("Dear ", None), ("Ada", True), (", hello", None)]


def test_a_heading_of_two_rows_answers_to_its_lower_one_unless_that_is_ambiguous(fill, refusal):
    assert text_of(fill(document_of("{{语文}}"), 'SELECT 90 AS "成绩 语文"')) == "90"
    assert "{语文}" in refusal(markdown="{{语文}}", sql='SELECT 90 AS "期中 语文", 80 AS "期末 语文"')
    assert "{date}" in refusal(markdown="{{date}}", sql=ADA)


def test_values_stay_text(fill):
    sql = "SELECT '{{b}} <w:p/> &amp;' || chr(10) || ' next' || chr(1) AS a, 'secret' AS b"
    assert text_of(fill(document_of("{{a}}"), sql)) == "{{b}} <w:p/> &amp;\n next"


def test_headers_footers_boxes_and_cells_are_filled_and_all_else_is_byte_for_byte(desk, fill):
    template = document_of("Top")
    add_text_box(template.paragraphs[0], "No. {{姓名}}")
    add_table(template, [["Name", "{{姓名}}"]])
    template.add_picture(io.BytesIO(a_picture()))
    template.sections[0].header.paragraphs[0].text = "For {{姓名}}"
    template.sections[0].footer.paragraphs[0].text = "Plain"
    document = fill(template)
    assert lines_in(document.element) == ["Top", "No. Ada", "No. Ada", "Name", "Ada", ""]
    assert document.sections[0].header.paragraphs[0].text == "For Ada"
    before, after = parts_of(desk.root / "t.docx"), parts_of(desk.root / "out.docx")
    assert before.keys() == after.keys()
    assert {name for name in before if before[name] != after[name]} == {"word/document.xml", "word/header1.xml"}


def test_merge_fields_become_text_and_the_old_data_source_is_forgotten(desk):
    template = document_of("To ", "By ", "Page ")
    first, second, third = template.paragraphs
    add_field(first, " MERGEFIELD 姓名 \\* MERGEFORMAT ", "Someone previewed")
    instruction = "MERGEFIELD &quot;Due_date&quot; \\@ yyyy"
    second._p.append(xml(f'<w:fldSimple w:instr="{instruction}"><w:r><w:t>«Due_date»</w:t></w:r></w:fldSimple>'))
    add_field(third, "PAGE", "1")
    template.settings.element.append(xml('<w:mailMerge><w:query w:val="SELECT * FROM list"/></w:mailMerge>'))
    desk.write({"t.docx": bytes_of(template)})
    [note] = desk.tool("write_document", path="out.docx", template="t.docx", sql=ADA)["notes"]
    document = opened(desk.root / "out.docx")
    assert lines_in(document.element) == ["To Ada", "By May", "Page 1"]
    assert "".join(document.element.xpath("//w:instrText/text() | //@w:instr")) == "PAGE"
    assert len(document.element.xpath("//w:fldChar")) == 3
    assert not document.settings.element.xpath("w:mailMerge")
    assert "switches on Due_date were not applied" in note


def test_a_content_control_keeps_its_value(fill):
    template = document_of("")
    settings = '<w:sdtPr><w:showingPlcHdr/><w:dataBinding w:xpath="/a" w:storeItemID="1"/></w:sdtPr>'
    template.paragraphs[0]._p.append(
        xml(f"<w:sdt>{settings}<w:sdtContent><w:r><w:t>{{姓名}}</w:t></w:r></w:sdtContent></w:sdt>")
    )
    element = fill(template).element
    assert (element.xpath("//w:sdt//w:t/text()"), element.xpath("//w:sdtPr/*")) == (["Ada"], [])


def test_a_template_with_restricted_editing_gives_copies_that_have_it_too(fill):
    template = document_of("{{姓名}}")
    template.settings.element.append(xml('<w:documentProtection w:edit="readOnly" w:enforcement="1"/>'))
    document = fill(template)
    assert (text_of(document), document.settings.element.xpath("*/@w:edit")) == ("Ada", ["readOnly"])


def test_a_dotx_gives_a_document(desk, write):
    data = bytes_of(document_of("{{姓名}}"))
    types = parts_of(data)["[Content_Types].xml"].replace(b"document.main", b"template.main")
    desk.write({"t.dotx": with_parts(data, {"[Content_Types].xml": types})})
    assert text_of(write(template="t.dotx", sql=ADA)) == "Ada"


def test_namesakes_never_overwrite_each_other_and_one_undo_takes_all_back(desk):
    desk.write({"a.csv": "班,姓名,n\n1,张伟,1\n1,张伟,2\n1,hr,3\n1,HR,4\n2,张伟,5\n2,../CON,6\n2,,7\n"})
    before = desk.tree()
    result = desk.tool("write_document", path="信/{班}/{{姓名}}.docx", markdown="{{n}}", sql="FROM 'a.csv'")
    names = ["1/张伟", "1/张伟 (2)", "1/hr", "1/HR (2)", "2/张伟", "2/_._CON", "2/(blank)"]
    assert [file["path"] for file in result["saved"]] == [f"信/{name}.docx" for name in names]
    assert [text_of(opened(desk.root / file["path"])) for file in result["saved"]] == list("1234567")
    assert "For 2 rows the file name was taken" in result["notes"][0]
    desk.undo()
    assert desk.tree() == before


def test_a_table_row_repeats_for_each_row_of_the_group(desk):
    template = document_of("Dear {{customer}}")
    table = add_table(template, [["No.", "Sum"], ["{{invoice}}", "{{amount}}"], ["Total", "{{total}}"]])
    table.cell(1, 0).paragraphs[0].add_run().add_picture(io.BytesIO(a_picture()))
    table.cell(1, 0).paragraphs[0]._p.append(xml('<w:bookmarkStart w:id="0" w:name="_GoBack"/>'))
    desk.write({"t.docx": bytes_of(template), "invoices.csv": INVOICES})
    desk.tool("write_document", path="{customer}.docx", template="t.docx", sql=OWED, group_by="customer")
    assert {name: rows_of(opened(desk.root / f"{name}.docx").tables[0])[1:] for name in ("Ada", "Bo")} == {
        "Ada": [["A1", "10.50"], ["A2", "1,000.00"], ["Total", "1,010.50"]],
        "Bo": [["B1", "7.00"], ["Total", "7.00"]],
    }


@pytest.mark.parametrize(
    ("path", "markdown", "message"),
    [
        ("out.docx", "{{customer}} owes {{amount}}", "differ in amount"),
        ("{invoice}.docx", "|a|\n|-|\n|{{amount}}|", "differ in invoice"),
        ("out.docx", "Dear {{customer}}", "some would not show"),
    ],
)
def test_no_row_of_a_group_is_lost_silently(desk, refusal, path, markdown, message):
    desk.write({"invoices.csv": INVOICES})
    assert message in refusal(path, markdown=markdown, sql=OWED, group_by="customer")


def test_no_rows_make_no_file(desk):
    result = desk.tool("write_document", path="a.docx", markdown="{{a}}", sql="SELECT 1 AS a WHERE false")
    assert (result["files_saved"], desk.files()) == (0, {})
    assert "no rows" in result["notes"][0]
