"""RTF, HTML, MHT, Word's XML formats and altChunks."""

import base64
from email.message import EmailMessage

import docx
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from lxml import etree
from PIL import Image

from bridge.job import Job
from bridge.old_formats.bodies import html_passages, rtf_passages
from tests.support.documents import saved, word
from tests.support.schemas import assert_valid
from tests.support.zip_parts import parts_of

PICTURE = saved(Image.new("RGB", (20, 10)), "PNG")
FONTS = r"{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset134 SimSun;}{\f2\fcharset136 MingLiU;}{\f3\fcharset2 Wingdings;}}"
CLAUSES = (
    r"{\*\listtable{\list{\listlevel\levelnfc39\levelstartat3{\leveltext\'03\u31532?\'00\u26465?;}}\listid7}}"
    r"{\*\listoverridetable{\listoverride\listid7\ls1}}"
)


def escaped(text, encoding):
    return "".join(rf"\'{byte:02x}" for byte in text.encode(encoding))


def rtf(body):
    return rf"{{\rtf1\ansi\ansicpg936{FONTS}{body}}}".encode()


def texts(passages):
    return [each.text for each in passages]


@pytest.mark.parametrize(
    ("body", "lines"),
    [
        (rf"\f1 {escaped('合同', 'gbk')}\f2 {escaped('許功蓋', 'big5')}", ["合同許功蓋"]),
        (rf"\f0 {escaped('合同', 'gbk')}\par caf\'e9s \'93so\'94", ["合同", "cafés “so”"]),
        (r"\uc2\u21512\'ba\'cf\uc1\u-10174?\u-8265? 5", ["合𠮷 5"]),
        (r"a{\deleted 30}{\revised 45}{\v secret} {\f3\'fe} 10{\super 6}", ["a45 ☑ 10⁶"]),
        (r"{\field{\*\fldinst MERGEFIELD x}{\fldrslt Ada}}{\*\unknown no}{\info{\title no}}", ["Ada"]),
        (r"{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\ffres1}}}{\fldrslt}}yes", ["☑yes"]),
        (CLAUSES + r"\ls1 a\par b\par\pard c", ["第三条 a", "第四条 b", "c"]),
        (CLAUSES + r"\ls1{\listtext 7.\tab}a\par", ["7. a"]),
        (r"a{\footnote b}{\header c}{\shp{\*\shpinst{\shptxt d}}{\shprslt d}}", ["c", "a[^1]", "[^1] b", "d"]),
        (r"5\hich\f0\'b0\'b1\loch 2", ["5°±2"]),
        (r"{\field{\*\fldinst eq \\o\\ac(\u9633?,\u8730?)}{\fldrslt}}yes", ["☑yes"]),
        (r"{\mmath{\*\moMathPara{\mf{\mfPr{\mtype lin}}{\mnum{\mr 1}}{\mden{\mr 2}}}}{\mmathPict no}}", ["(1)/(2)"]),
        (r"{\listtext\f3\'fe\tab}done\par", ["☑ done"]),
        (r"one}\par two", ["one", "two"]),
        (
            r"\trowd\clvmgf\cellx900\cellx1800\cellx2700\intbl a\cell\cell c\cell\row"
            r"\trowd\clvmrg\cellx900\cellx2700\intbl\cell d\cell\row"
            r"\intbl e\cell 9\cell\trowd\cellx1810\cellx2700\row\pard end",
            ["| a |  | c |", "| a | d |  |", "| e |  | 9 |", "end"],
        ),
        (
            r"\fromhtml1{\*\htmltag <table><tr><th>}\htmlrtf {\b\htmlrtf0 a\htmlrtf no}\htmlrtf0{\*\htmltag <th>}b",
            ["| a | b |"],
        ),
    ],
)
def test_rtf_reads_as_word_shows_it(body, lines):
    assert texts(rtf_passages(rtf(body), "a.rtf", Job())) == lines


@pytest.mark.parametrize(
    ("html", "lines"),
    [
        ("<title>no</title><p>a\n <b>b</b><br>c<script>no</script></html>d", ["a b", "cd"]),
        ("<style>.x{display:none}@media print{p{display:none}}</style><p>a<i class=x>no</i><u hidden>no", ["a"]),
        ("<ol start=3><li>a<ul><li>b</ul><li><p>c<li value=9>d", ["3. a", "• b", "4. c", "9. d"]),
        ("<p><![if !supportLists]>一、<![endif]>a<!--[if mso]>no<![endif]-->", ["一、a"]),
        ("<input type=checkbox checked><input value=5><select><option>no<option selected>0</select>", ["☑50"]),
        (
            "<table><tr><td>Dear<table border=1><tr><td rowspan=2>a<td colspan=2>b<tr><td><td>1</table></table>",
            ["Dear", "| a | b |  |", "| a |  | 1 |"],
        ),
        ("", []),
    ],
)
def test_html_reads_as_a_browser_shows_it(html, lines):
    assert texts(html_passages(html, "a.eml", Job())) == lines


TICKED = "FFFFFFFF650000001400010061000000010000000000000000000000000000000000000000000000"
WORD_HTML = f"""<p>Price <del cite="mailto:Li">100</del><ins cite="mailto:Li">120</ins><a href="#_ftn1"
name="_ftnref1"><![if !supportFootnotes]>[1]<![endif]></a><a href="#_msocom_1">[L1]</a>
<!--[if gte mso 9]><xml><w:data>{TICKED}</w:data></xml><![endif]-->paid<!--[if gte vml 1]><v:shape><v:textbox>
<![if !mso]><table><tr><td><![endif]><p>boxed</p><![if !mso]></table><![endif]></v:textbox></v:shape><![endif]--></p>
<table border=1><tr><td>a<td>b</td><![if !supportMisalignedRows]><td width=0></td><![endif]></table>
<div style='mso-element:footnote'><p><a href="#_ftnref1" name="_ftn1">[1]</a> net</div>
<div style='mso-element:comment'><a name="_msocom_1"></a><p><a href="#_msoanchor_1">[L1]</a>check</div>"""


def test_words_html_keeps_its_changes_notes_boxes_and_ticks():
    assert [(each.location.part, each.text) for each in html_passages(WORD_HTML, "a.doc", Job())] == [
        ("", "Price 120[^1] ☑paid"),
        ("footnote", "[^1] net"),
        ("comment", "check"),
        ("text box", "boxed"),
        ("", "| a | b |"),
    ]


def mht():
    message = EmailMessage()
    message.set_content('<h1>通知</h1><img src="files/a.png">', "html", "gb2312", "quoted-printable")
    message.add_related(PICTURE, "image", "png", headers=["Content-Location: file:///C:/files/a.png"])
    return message.as_bytes()


def flat_opc():
    parts = parts_of(word("# 通知"))
    kept = {"_rels/.rels": "application/vnd.openxmlformats-package.relationships+xml"}
    kept |= {"word/document.xml": "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"}
    links = etree.fromstring(parts["_rels/.rels"])
    links[:] = [each for each in links if each.get("Target") == "word/document.xml"]
    roots = {"_rels/.rels": links, "word/document.xml": etree.fromstring(parts["word/document.xml"])}
    listed = "".join(
        f'<pkg:part pkg:name="/{name}" pkg:contentType="{kind}"><pkg:xmlData>'
        f"{etree.tostring(roots[name], encoding='unicode')}</pkg:xmlData></pkg:part>"
        for name, kind in kept.items()
    )
    return f'<pkg:package xmlns:pkg="http://schemas.microsoft.com/office/2006/xmlPackage">{listed}</pkg:package>'


def word_2003(body, head=""):
    spaces = 'xmlns:w="http://schemas.microsoft.com/office/word/2003/wordml" xmlns:aml="urn:aml" xmlns:v="urn:v"'
    return f'<?xml version="1.0"?>\n<w:wordDocument {spaces}>{head}<w:body>{body}</w:body></w:wordDocument>'


EXPORTS = {
    "html that misnames its encoding": lambda: "<meta charset=gb2312><p>通知".encode(),
    "html in gbk": lambda: "<meta charset=gb2312><p>通知".encode("gbk"),
    "html in utf-16": lambda: "<p>通知".encode("utf-16"),
    "mht": mht,
    "rtf": lambda: rtf(rf"\f1 {escaped('通知', 'gbk')}{{\pict\pngblip {PICTURE.hex()}}}"),
    "flat opc": lambda: flat_opc().encode(),
    "word 2003": lambda: word_2003("<w:p><w:r><w:t>通知</w:t></w:r></w:p>").encode(),
    "plain text": lambda: "通知".encode(),
}


@pytest.mark.parametrize("kind", EXPORTS)
def test_what_a_web_system_exports_as_doc_is_read_and_becomes_a_valid_docx(desk, read, kind):
    assert [line.partition(" ")[2] for line in read("a.doc", EXPORTS[kind]())] == ["通知"]
    assert desk.tool("convert_file", source="a.doc", destination="a.docx")["ok"]
    assert_valid(desk.root / "a.docx")
    new = docx.Document(desk.root / "a.docx")
    assert (new.paragraphs[0].text, len(new.inline_shapes)) == ("通知", kind in ("mht", "rtf"))


def test_word_2003_xml_keeps_its_numbers_merged_cells_and_pictures(desk, read):
    lists = (
        '<w:lists><w:listDef w:listDefId="0"><w:lvl><w:nfc w:val="39"/><w:lvlText w:val="第%1条"/></w:lvl></w:listDef>'
        '<w:list w:ilfo="1"><w:ilst w:val="0"/></w:list></w:lists>'
    )
    clause = (
        '<w:p><w:pPr><w:listPr><w:ilfo w:val="1"/></w:listPr></w:pPr><w:r><w:t>a</w:t></w:r>'
        '<aml:annotation w:type="Word.Deletion"><aml:content><w:r><w:delText>no</w:delText></w:r></aml:content>'
        f'</aml:annotation><w:r><w:pict><w:binData w:name="p">{base64.b64encode(PICTURE).decode()}</w:binData>'
        '<v:shape><v:imagedata src="p"/></v:shape></w:pict></w:r></w:p>'
    )
    cell = "<w:tc><w:tcPr>{}</w:tcPr><w:p><w:r><w:t>{}</w:t></w:r></w:p></w:tc>".format
    rows = cell('<w:vmerge w:val="restart"/>', "b") + cell("", 1), cell("<w:vmerge/>", "") + cell("", 2)
    table = f"<w:tbl><w:tr>{rows[0]}</w:tr><w:tr>{rows[1]}</w:tr></w:tbl>"
    lines = read("a.doc", word_2003(clause + table, lists))
    assert (lines[0], lines[-2:]) == ("¶1 第一条 a", ["| b | 1 |", "| b | 2 |"])
    desk.tool("convert_file", source="a.doc", destination="a.docx")
    assert len(docx.Document(desk.root / "a.docx").inline_shapes) == 1


def test_word_2003_xml_shows_a_ticked_box(read):
    data = base64.b64encode(bytes.fromhex(TICKED)).decode()
    box = f'<w:p><w:r><w:fldChar w:fldCharType="begin"><w:fldData>{data}</w:fldData></w:fldChar></w:r></w:p>'
    assert read("a.doc", word_2003(box)) == ["¶1 ☑"]


def test_chunks_of_each_kind_are_read_in_their_places(read):
    chunks = [b"<ol><li>html", mht(), rtf(r"rtf{\footnote note}"), b"text", word("docx"), b"<ol><li>again"]

    def add_chunks(document):
        for at, chunk in enumerate(chunks):
            part = Part(PackURI(f"/word/chunk{at}.dat"), "text/plain", chunk, document.part.package)
            kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/aFChunk"
            mark = OxmlElement("w:altChunk", {qn("r:id"): document.part.relate_to(part, kind)})
            document.paragraphs[-1]._p.addprevious(mark)

    lines = read("a.docx", word("before", "after", change=add_chunks))
    assert lines == [
        *("before", "1. html", "# 通知", "rtf[^1]", "[Footnote] [^1] note", "text", "docx", "1. again", "after")
    ]


@pytest.mark.parametrize(
    ("content", "words"),
    [(b"", "empty"), (rtf("{" * 500), "nested"), (b"<div>" * 5000 + b"a", "nested"), (word_2003("<w:p>"), "damaged")],
    ids=["empty", "deep rtf", "deep html", "cut xml"],
)
def test_what_cannot_be_read_gets_a_message(desk, content, words):
    desk.write({"a.doc": content})
    assert words in desk.tool("read_file", path="a.doc")["error"]["message"]


def test_an_rtf_file_that_is_cut_short_says_so(desk):
    desk.write({"a.rtf": rtf("some words")[:-3]})
    assert "cut short" in " ".join(desk.tool("read_file", path="a.rtf")["notes"])


def test_tools_that_would_change_an_old_file_name_the_call_that_converts_it(desk):
    desk.write({"a.doc": rtf("a")})
    results = [
        desk.tool("edit_document", path="a.doc", steps=[{"action": "replace", "old": "a", "new": "b"}]),
        desk.tool("write_document", path="b.docx", markdown="a", template="a.doc"),
        desk.tool("write_document", path="a.doc", markdown="a"),
        desk.tool("write_file", path="a.doc", content="a"),
    ]
    assert ["convert_file" in each["error"]["message"] for each in results] == [True] * 4


@pytest.mark.slow
def test_a_footnote_and_a_symbol_are_printed(desk):
    desk.write({"a.rtf": rtf(r"price{\footnote without freight}{\f3\'fe}")})
    desk.tool("convert_file", source="a.rtf", destination="a.pdf")
    printed = desk.tool("read_file", path="a.pdf")["text"]
    assert ("without freight" in printed, "☑" in printed) == (True, True)
