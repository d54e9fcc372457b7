"""Forms as offices make them, from a few lines of text each."""

import re
from functools import cache
from io import BytesIO
from xml.sax.saxutils import escape
from zipfile import ZipFile

import docx
from lxml import etree

from tests.support.word import NAMESPACES, bytes_of
from tests.support.zip_parts import parts_of

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
LEFT, UP = "<", "^"
"""A cell that is merged into that neighbour."""

_SONG = '<w:rFonts w:ascii="SimSun" w:eastAsia="SimSun" w:hAnsi="SimSun"/>'
_SIDES = ("top", "left", "bottom", "right", "insideH", "insideV")
_TEXT_WIDTH = 8640
_LIST_OF_BOXES = (
    '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:numFmt w:val="bullet"/><w:lvlText w:val="\uf0a8"/>'
    '<w:rPr><w:rFonts w:ascii="Wingdings"/></w:rPr></w:lvl></w:abstractNum>'
    '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
)


def runs(text, look=""):
    """«Words» are underlined and **words** bold. Runs are cut short, as Word's spelling checker leaves them."""
    made = []
    for piece in filter(
        None, re.split(r"(«.*?»|\*\*.*?\*\*|<w:sdt>.*?</w:sdt>|(?:<w:r>.*?</w:r>)+)", text, flags=re.DOTALL)
    ):
        if piece.startswith("<w:"):
            made.append(piece)
            continue
        own = look + {"«": '<w:u w:val="single"/>', "**": "<w:b/>"}.get(piece[:2] if piece[0] == "*" else piece[0], "")
        piece = piece.strip("«»").replace("**", "")
        for part in filter(None, (piece[:3], piece[3:])):
            content = escape(part).replace("\t", '</w:t><w:tab/><w:t xml:space="preserve">')
            made.append(f'<w:r><w:rPr>{own}</w:rPr><w:t xml:space="preserve">{content}</w:t></w:r>')
    return '<w:proofErr w:type="spellStart"/>'.join(made)


def p(text, settings=""):
    return f"<w:p><w:pPr>{settings}</w:pPr>{runs(text)}</w:p>"


def table(*rows, widths=None, height=480, settings=""):
    """A cell's lines are its paragraphs."""
    widths = widths or [_TEXT_WIDTH // len(rows[0])] * len(rows[0])
    borders = "".join(f'<w:{side} w:val="single" w:sz="4"/>' for side in _SIDES)
    made = f'<w:tbl><w:tblPr><w:tblBorders>{borders}</w:tblBorders><w:tblLayout w:type="fixed"/></w:tblPr><w:tblGrid>'
    made += "".join(f'<w:gridCol w:w="{width}"/>' for width in widths) + "</w:tblGrid>"
    for row, below in zip(rows, [*rows[1:], [""] * len(widths)], strict=True):
        made += f'<w:tr><w:trPr><w:trHeight w:val="{height}"/></w:trPr>'
        for at, text in enumerate(row):
            if text == LEFT:
                continue
            span = next(n for n, each in enumerate([*row[at + 1 :], ""], 1) if each != LEFT)
            merge = "<w:vMerge/>" if text == UP else '<w:vMerge w:val="restart"/>' * (below[at] == UP)
            made += f'<w:tc><w:tcPr><w:tcW w:w="{sum(widths[at : at + span])}" w:type="dxa"/>'
            made += f'<w:gridSpan w:val="{span}"/>{merge}<w:vAlign w:val="center"/></w:tcPr>'
            lines = [""] if text == UP else text.split("\n")
            made += "".join(line if _is_block(line) else p(line, settings) for line in lines) + "</w:tc>"
        made += "</w:tr>"
    return f"{made}</w:tbl>"


def control(settings, shown="Click or tap here to enter text.", *, is_prompt=True, is_block=False):
    content = runs(shown, '<w:color w:val="808080"/>' * is_prompt)
    content = f"<w:p>{content}</w:p>" if is_block else content
    before, kind = re.fullmatch(r"((?:<w:(?:alias|tag|lock) [^>]*>)*)(.*)", settings).groups()
    settings = before + "<w:showingPlcHdr/>" * is_prompt + kind
    return f"<w:sdt><w:sdtPr>{settings}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def check_box(settings=""):
    states = '<w14:checked w14:val="0"/><w14:checkedState w14:val="2612"/><w14:uncheckedState w14:val="2610"/>'
    return control(f"{settings}<w14:checkbox>{states}</w14:checkbox>", "☐", is_prompt=False)


def old_field(name, settings="<w:textInput/>"):
    kind = {"text": "FORMTEXT", "chec": "FORMCHECKBOX", "ddLi": "FORMDROPDOWN"}[settings[3:7]]
    data = f'<w:ffData><w:name w:val="{name}"/><w:enabled/>{settings}</w:ffData>'
    marks = [f'<w:fldChar w:fldCharType="begin">{data}</w:fldChar>', f"<w:instrText>{kind}</w:instrText>"]
    if kind == "FORMTEXT":
        marks += ['<w:fldChar w:fldCharType="separate"/>', *["<w:t>\u2002</w:t>"] * 5]
    return "".join(f"<w:r>{mark}</w:r>" for mark in [*marks, '<w:fldChar w:fldCharType="end"/>'])


def prompt_field(prompt, macro="NoMacro"):
    marks = ['<w:fldChar w:fldCharType="begin"/>', '<w:fldChar w:fldCharType="end"/>']
    marks[1:1] = (
        f'<w:instrText xml:space="preserve">{each}</w:instrText>' for each in (f" MACROBUTTON {macro} ", prompt)
    )
    return "".join(f"<w:r>{mark}</w:r>" for mark in marks)


def bulleted(text):
    """An item of a list whose bullet is a tick box."""
    return p(text, '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>')


def bullets(path):
    """For each item of a list, the code of its bullet."""
    parts = parts_of(path)
    lists = etree.fromstring(parts["word/numbering.xml"])
    own = {each.get(f"{W}numId"): each.find(f".//{W}lvlText") for each in lists.iter(f"{W}num")}
    texts = [own[each.get(f"{W}val")] for each in etree.fromstring(parts["word/document.xml"]).iter(f"{W}numId")]
    return [f"{ord((lists.find(f'.//{W}lvlText') if each is None else each).get(f'{W}val')):X}" for each in texts]


def form(*blocks, settings=""):
    """A block is a line of text, a list of rows, or XML."""
    body = "".join(table(*each) if isinstance(each, list) else each if _is_block(each) else p(each) for each in blocks)
    page = '<w:sectPr><w:pgSz w:w="11906" w:h="16838"/></w:sectPr>'
    fonts = _SONG if re.search("[\u4e00-\u9fff]", body) else ""
    look = f'<w:docDefaults><w:rPrDefault><w:rPr>{fonts}<w:sz w:val="21"/></w:rPr></w:rPrDefault></w:docDefaults>'
    parts = _blank_parts() | {
        "word/document.xml": f"<w:document {NAMESPACES}><w:body>{body}<w:p/>{page}</w:body></w:document>",
        "word/styles.xml": f"<w:styles {NAMESPACES}>{look}</w:styles>",
        "word/stylesWithEffects.xml": f"<w:styles {NAMESPACES}/>",
        "word/numbering.xml": f"<w:numbering {NAMESPACES}>{_LIST_OF_BOXES}</w:numbering>",
        "word/settings.xml": f"<w:settings {NAMESPACES}>{settings}</w:settings>",
    }
    with ZipFile(file := BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def shown(path):
    """Each paragraph's text, and each table as its rows, with underlined words as «words» and en spaces as ‿."""
    body = etree.fromstring(parts_of(path)["word/document.xml"])[0]
    return [_shown(each) for each in body[:-2]]


def _shown(element):
    if element.tag == f"{W}tbl":
        cells = (row.iter(f"{W}tc") for row in element.iter(f"{W}tr"))
        return [["\n".join(map(_shown, cell.iter(f"{W}p"))) for cell in row] for row in cells]
    text = ""
    for run in element.iter(f"{W}r"):
        words = "".join(
            {"t": each.text or "", "tab": "\t", "br": "↵", "sym": f"<{each.get(f'{W}char')}>"}.get(
                etree.QName(each).localname, ""
            )
            for each in run
        )
        text += f"«{words}»" if run.find(f"{W}rPr/{W}u") is not None else words
    return text.replace("»«", "").replace("\u2002", "‿")


def _is_block(text):
    return bool(re.match(r"<w:(?:p|tbl)>|<w:sdt>.*<w:p>", text))


@cache
def _blank_parts():
    with ZipFile(BytesIO(bytes_of(docx.Document()))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
