import pytest
from docx.oxml import parse_xml

from bridge.ooxml.list_numbers import spelled
from tests.support.documents import NAMESPACES, repacked, run, word

PAGE = "<w:r><w:lastRenderedPageBreak/></w:r>"
TYPED = '<w:r><w:br w:type="page"/></w:r>'


@pytest.fixture
def body(read):
    """The lines under a heading, which spares them their paragraph numbers."""
    return lambda *blocks, **options: read("a.docx", word("# Title", *blocks, **options))[1:]


def p(*content, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{''.join(content)}</w:p>"


def tr(*cells, properties=""):
    return f"<w:tr><w:trPr>{properties}</w:trPr>{''.join(f'<w:tc>{cell}</w:tc>' for cell in cells)}</w:tr>"


def field(kind, inside=""):
    return f'<w:r><w:fldChar w:fldCharType="{kind}">{inside}</w:fldChar></w:r>'


def test_paragraphs_are_numbered_where_no_heading_or_page_could_be_cited(desk, read):
    assert read("a.docx", word("One", "", [["a", "b|c"]], "Two")) == ["¶1 One", r"| a | b\|c |", "¶2 Two"]
    assert "never a page" in desk.tool("read_file", path="a.docx")["notes"][0]


def test_tracked_changes_are_read_as_accepted_and_the_model_is_told(desk, body):
    lines = body(
        p(run("Pay "), "<w:del><w:r><w:delText>100</w:delText></w:r></w:del>", f"<w:ins>{run('200')}</w:ins>"),
        p(f"<w:moveFrom>{run('Moved')}</w:moveFrom>", run("Joined "), properties="<w:rPr><w:del/></w:rPr>"),
        p(run("up. "), f"<w:moveTo>{run('Moved')}</w:moveTo>"),
        f"<w:tbl>{tr(p(run('gone')), properties='<w:del/>')}{tr(p(run('kept')))}</w:tbl>",
    )
    assert lines == ["Pay 200", "Joined up. Moved", "| kept |"]
    assert "tracked changes" in desk.tool("read_file", path="a.docx")["notes"][1]


def test_hidden_text_is_left_out_whether_the_run_or_its_style_hides_it(desk, body):
    def add_style(document):
        document.styles.add_style("Secret", 2).font.hidden = True

    style = '<w:rStyle w:val="Secret"/>'
    runs = run("a"), run("b", "<w:vanish/>"), run("c", style), run("d", f'{style}<w:vanish w:val="0"/>')
    assert body(p(*runs), change=add_style) == ["ad"]
    assert "Hidden text is left out." in desk.tool("read_file", path="a.docx")["notes"]


def test_what_formatting_means_is_kept(body):
    power = run("10") + run("6", '<w:vertAlign w:val="superscript"/>')
    half = "<m:oMath><m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath>"
    struck = run("old ", "<w:strike/>") + run("rate", "<w:strike/>")
    assert body(p(power), p(half), p(struck)) == ["10⁶", "(1)/(2)", "~~old rate~~"]


def test_fields_and_content_controls_give_what_they_show(body):
    def control(content, properties=""):
        return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"

    nested = field("begin") + field("separate") + run("inner") + field("end")
    ticked = field("begin", "<w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData>") + field("end")
    choices = '<w:ddList><w:result w:val="1"/><w:listEntry w:val="男"/><w:listEntry w:val="女"/></w:ddList>'
    assert body(
        p(
            field("begin"),
            "<w:r><w:instrText>IF</w:instrText></w:r>",
            nested,
            field("separate"),
            run("7"),
            field("end"),
        ),
        p(ticked, '<w:r><w:sym w:font="Wingdings 2" w:char="00A3"/></w:r>'),
        p(field("begin", f"<w:ffData>{choices}</w:ffData>"), field("end")),
        control(p(run("Name: "), control(run("Ada")), control(run("Click here"), "<w:showingPlcHdr/>"))),
    ) == ["7", "☑☐", "女", "Name: Ada"]


def test_merged_cells_keep_their_columns_and_no_amount_shows_twice(body):
    def merge(document):
        [table] = document.tables
        for first, last in (((0, 0), (0, 1)), ((1, 0), (2, 0)), ((1, 2), (2, 2))):
            table.cell(*first).merge(table.cell(*last))
        table.cell(2, 1).add_table(1, 2).cell(0, 1).text = "inner"

    rows = [["部门", "", "金额"], ["财务", "张三", "500"], ["", "李四", ""]]
    assert body(rows, change=merge) == ["| 部门 |  | 金额 |", "| 财务 | 张三 | 500 |", "| 财务 | 李四 / inner | ↑ |"]


def test_headers_text_boxes_notes_and_comments_are_read_once_each(read):
    def add(document):
        document.sections[0].header.paragraphs[0].text = "Confidential"
        document.sections[0].footer.paragraphs[0].text = "Page 3 of 9"
        document.add_comment(document.paragraphs[1].runs[0], "Too low?")

    box = f"<w:pict><v:textbox><w:txbxContent>{p(run('Boxed'))}</w:txbxContent></v:textbox></w:pict>"
    twice = f"<mc:Choice Requires='v'>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    anchors = f'<w:r><mc:AlternateContent>{twice}</mc:AlternateContent><w:footnoteReference w:id="7"/></w:r>'
    link = '<Relationship Id="n" Type="http://x/footnotes" Target="footnotes.xml"/></Relationships>'
    document = repacked(
        word("# Fees", p(run("100"), anchors), change=add),
        lambda name, xml: xml.replace("</Relationships>", link) if "document" in name else xml,
        footnotes=f'<w:footnotes {NAMESPACES}><w:footnote w:id="7">{p(run("Net."))}</w:footnote></w:footnotes>',
    )
    assert read("a.docx", document) == [
        *("[Header] Confidential", "# Fees", "100[^1]"),
        *("[Comment] Too low?", "[Text box] Boxed", "[Footnote] [^1] Net."),
    ]


def test_chapters_and_articles_are_counted_as_word_counts_them(body):
    def level(depth, style, text, more=""):
        return (
            f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{style}"/>{more}'
            f'<w:lvlText w:val="{text}"/></w:lvl>'
        )

    def define(document):
        levels = level(0, "upperRoman", "%1.") + level(
            1, "chineseCountingThousand", "第%2条", '<w:lvlRestart w:val="0"/>'
        )
        restart = '<w:lvlOverride w:ilvl="1"><w:startOverride w:val="10"/></w:lvlOverride>'
        rules = (
            f'<w:abstractNum w:abstractNumId="90">{levels}{level(2, "decimal", "%1.%3", "<w:isLgl/>")}</w:abstractNum>'
            '<w:num w:numId="90"><w:abstractNumId w:val="90"/></w:num>'
            f'<w:num w:numId="91"><w:abstractNumId w:val="90"/>{restart}</w:num>'
        )
        document.part.numbering_part.element.extend(parse_xml(f"<w:numbering {NAMESPACES}>{rules}</w:numbering>"))
        document.add_paragraph("x", style="List Number")

    items = [(90, 0), (90, 1), (90, 2), (90, 2), (90, 0), (90, 1), (90, 2), (91, 1), (91, 1)]
    numbered = '<w:numPr><w:ilvl w:val="{1}"/><w:numId w:val="{0}"/></w:numPr>'
    lines = body(*(p(run("x"), properties=numbered.format(*item)) for item in items), change=define)
    labels = ["I.", "第一条", "1.1", "1.2", "II.", "第二条", "2.1", "第十条", "第十一条", "1."]
    assert lines == [f"{label} x" for label in labels]


@pytest.mark.parametrize(
    ("number", "style", "expected"),
    [
        (20, "chineseCounting", "二十"),
        (105, "chineseCountingThousand", "一百零五"),
        (110, "japaneseCounting", "一百一十"),
        (12, "chineseLegalSimplified", "壹拾贰"),
        (28, "lowerLetter", "bb"),
        (49, "upperRoman", "XLIX"),
        (3, "decimalEnclosedCircle", "③"),
        (11, "ideographTraditional", "11"),
        (112, "ordinal", "112th"),
    ],
)
def test_a_number_is_spelled_in_its_style(number, style, expected):
    assert spelled(number, style) == expected


def test_pages_are_those_that_word_saved(read):
    cut_row = tr(p(PAGE, run("x")), p(PAGE, run("y")))
    blocks = p(run("one"), PAGE, run("two"), TYPED), p(PAGE, run("three")), f"<w:tbl>{cut_row}</w:tbl>", p(run("four"))
    assert read("a.docx", word(*blocks)) == [
        *("[Page 1]", "¶1 one", "[Page 2]", "¶1 two", "[Page 3]", "¶2 three", "[Page 4]", "| x | y |", "¶3 four")
    ]


def test_typed_breaks_alone_give_no_pages(read):
    assert read("a.docx", word(p(run("one"), TYPED), "two")) == ["¶1 one", "¶2 two"]


def test_the_strict_format_and_a_wrong_extension_read_the_same(read):
    usual, strict = "schemas.openxmlformats.org/wordprocessingml/2006", "purl.oclc.org/ooxml/wordprocessingml"
    document = repacked(word("# 总则", "正文"), lambda _, xml: xml.replace(usual, strict))
    assert read("a.DOC", document) == read("a.wps", document) == ["# 总则", "正文"]


def in_font(text, font):
    return run(text, f'<w:rFonts w:ascii="{font}" w:hAnsi="{font}"/>')


def test_letters_in_symbol_fonts_are_read_as_they_are_drawn(desk, body):
    lines = body(
        p(in_font("¨", "Wingdings"), run("Yes "), in_font("þ", "Wingdings"), run("No")),
        p(in_font("\uf052同意", "Wingdings 2"), in_font("\uf0a3", "Wingdings 2"), run("不同意")),
        p(run("Gap "), in_font("£ 5 m", "Symbol"), run("m")),
    )
    assert lines == ["☐Yes ☑No", "☑同意☐不同意", "Gap ≤ 5 μm"]
    assert desk.tool("edit_document", path="a.docx", steps=[{"action": "replace", "old": "5 μm", "new": "none"}])["ok"]


def test_a_note_says_who_changed_what(desk, body):
    def by(author, kind, text):
        tag = "delText" if kind == "del" else "t"
        return f'<w:{kind} w:author="{author}"><w:r><w:{tag}>{text}</w:{tag}></w:r></w:{kind}>'

    body(p(run("Pay "), by("HR", "del", "8000"), by("HR", "ins", "9500"), run(" a "), by("Legal", "ins", "month")))
    told = desk.tool("read_file", path="a.docx")["notes"][-1]
    assert told == "Tracked: HR changed “8000” to “9500”, Legal inserted “month”."
