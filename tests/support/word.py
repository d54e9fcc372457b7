"""Word files made as offices make them, and read back without Deskhand."""

import io
import posixpath
import re
from collections import Counter
from decimal import Decimal

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from lxml import etree
from PIL import Image

from tests.support.zip_parts import parts_of

NAMESPACES = nsdecls("w", "r", "wp", "a", "w14") + (
    ' xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" xmlns:v="urn:schemas-microsoft-com:vml"'
    ' xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape"'
)
# The children of each, in the order of the schema, which Word holds a file to and LibreOffice does not.
_ORDERS = {
    "pPr": "pStyle keepNext keepLines pageBreakBefore framePr widowControl numPr pBdr shd tabs spacing ind "
    "contextualSpacing jc outlineLvl rPr sectPr pPrChange",
    "rPr": "rStyle rFonts b bCs i iCs strike noProof color sz szCs u shd vertAlign lang",
    "sectPr": "footnotePr endnotePr type pgSz pgMar pgBorders pgNumType cols titlePg docGrid",
    "tblPr": "tblStyle tblW jc tblInd tblBorders shd tblLayout tblCellMar tblLook",
    "tcPr": "tcW gridSpan vMerge tcBorders shd vAlign",
    "style": "name basedOn next link uiPriority qFormat pPr rPr tblPr tblStylePr",
    "numbering": "abstractNum num",
    "num": "abstractNumId lvlOverride",
    "lvl": "start numFmt pStyle lvlText lvlJc pPr rPr",
    "p": "pPr r",
    "r": "rPr t",
}


def xml(markup):
    return parse_xml(re.sub(r"^<[\w:]+", lambda tag: f"{tag[0]} {NAMESPACES}", markup))


def bytes_of(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def document_of(*paragraphs):
    """A paragraph is a text, or the texts of its runs."""
    document = docx.Document()
    for runs in paragraphs:
        add_runs(document.add_paragraph(), *([runs] if isinstance(runs, str) else runs))
    return document


def add_runs(paragraph, *texts):
    """With the marks that Word's spelling checker leaves between them."""
    for text in texts:
        paragraph.add_run(text)
        paragraph._p.append(xml('<w:proofErr w:type="spellStart"/>'))
    return paragraph


def add_table(container, rows):
    table = container.add_table(len(rows), len(rows[0]))
    table.style = "Table Grid"
    for row, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            add_runs(cell.paragraphs[0], text[:3], text[3:])
    return table


def add_field(paragraph, instruction, shown):
    half = len(instruction) // 2
    pieces = (instruction[:half], instruction[half:])
    for inner in (
        '<w:fldChar w:fldCharType="begin"/>',
        *(f'<w:instrText xml:space="preserve">{piece}</w:instrText>' for piece in pieces),
        '<w:fldChar w:fldCharType="separate"/>',
        f"<w:t>{shown}</w:t>",
        '<w:fldChar w:fldCharType="end"/>',
    ):
        paragraph._p.append(xml(f"<w:r>{inner}</w:r>"))


def add_text_box(paragraph, text):
    """Word stores it twice: as a drawing, and in an older form."""
    content = (
        '<w:txbxContent><w:p w14:paraId="1A2B3C4D"><w:pPr><w:spacing w:after="0"/><w:jc w:val="center"/></w:pPr>'
        f"<w:r><w:t>{text[:-3]}</w:t></w:r><w:r><w:t>{text[-3:]}</w:t></w:r></w:p></w:txbxContent>"
    )
    size = 'cx="1300000" cy="360000"'
    drawing = f"""<w:drawing><wp:anchor simplePos="0" relativeHeight="1" behindDoc="0" locked="0" layoutInCell="1"
        allowOverlap="1"><wp:simplePos x="0" y="0"/>
        <wp:positionH relativeFrom="margin"><wp:align>right</wp:align></wp:positionH>
        <wp:positionV relativeFrom="paragraph"><wp:posOffset>0</wp:posOffset></wp:positionV>
        <wp:extent {size}/><wp:wrapNone/><wp:docPr id="7" name="Box"/><a:graphic>
        <a:graphicData uri="http://schemas.microsoft.com/office/word/2010/wordprocessingShape"><wps:wsp>
        <wps:cNvSpPr txBox="1"/><wps:spPr><a:xfrm><a:off x="0" y="0"/><a:ext {size}/></a:xfrm><a:prstGeom prst="rect"/>
        <a:ln><a:solidFill><a:srgbClr val="B02020"/></a:solidFill></a:ln></wps:spPr><wps:txbx>{content}</wps:txbx>
        <wps:bodyPr anchor="ctr"/></wps:wsp></a:graphicData></a:graphic></wp:anchor></w:drawing>"""
    older = f"<w:pict><v:shape><v:textbox>{content}</v:textbox></v:shape></w:pict>"
    both = f'<mc:Choice Requires="wps">{drawing}</mc:Choice><mc:Fallback>{older}</mc:Fallback>'
    paragraph._p.append(xml(f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>"))


def a_picture(size=(40, 40), kind="PNG", **options):
    Image.new("RGB", size, "#b02020").save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def opened(path):
    """After checking what is known to make Word call a file unreadable."""
    parts = parts_of(path)
    roots = {name: etree.fromstring(data) for name, data in parts.items() if name.endswith((".xml", ".rels"))}
    ids = Counter()
    for name, root in roots.items():
        if re.fullmatch(r"word/(document|header|footer|footnotes|numbering)\w*\.xml", name):
            _check_links(name, root, roots, parts)
            ids.update(_ids_in(root))
        if re.fullmatch(r"word/(document|header|footer|numbering)\w*\.xml", name) or b'"Ruled"' in parts[name]:
            _check_order(root)
    assert [id for id, uses in ids.items() if uses > 1] == []
    return docx.Document(path)


def _ids_in(root):
    for tag in ("bookmarkStart", "footnoteReference", "footnote", "ins", "commentReference"):
        yield from ((tag, element.get(qn("w:id"))) for element in root.iter(qn(f"w:{tag}")))
    yield from (("drawing", element.get("id")) for element in root.iter(qn("wp:docPr")))
    yield from (("list", element.get(qn("w:numId"))) for element in root.iter(qn("w:num")))


def _check_links(name, root, roots, parts):
    links = {link.get("Id"): link for link in roots.get(f"word/_rels/{posixpath.basename(name)}.rels", [])}
    for id in root.xpath("//@*[contains(namespace-uri(), 'relationships')]"):
        assert links[id].get("TargetMode") or posixpath.join("word", links[id].get("Target")) in parts
    assert f'"/{name}"'.encode() in parts["[Content_Types].xml"]


def _check_order(root):
    for parent, order in _ORDERS.items():
        ranks = {qn(f"w:{name}"): rank for rank, name in enumerate(order.split())}
        for element in root.iter(qn(f"w:{parent}")):
            found = [ranks[one.tag] for one in element if one.tag in ranks]
            assert found == sorted(found), parent
    assert all(cell[-1].tag == qn("w:p") for cell in root.iter(qn("w:tc")))


def lines_in(element):
    """The text of each paragraph, those in tables and text boxes too."""
    texts = (paragraph.xpath("./w:r | ./*/w:r") for paragraph in element.iter(qn("w:p")))
    return ["".join(run.text for run in runs) for runs in texts]


def text_of(document):
    return "\n".join(lines_in(document.element))


def rows_of(table):
    return [[cell.text for cell in row.cells] for row in table.rows]


def numbers_in(text):
    """Without their signs."""
    return [Decimal(number.replace(",", "")) for number in re.findall(r"\d+(?:,\d{3})*(?:\.\d+)?", text)]


def numbered(document):
    """Each list item's text, after the mark that Word would give it."""
    numbering, counts, items = document.part.numbering_part.element, Counter(), []
    for paragraph in document.element.xpath("//w:p[w:pPr/w:numPr]"):
        [id], level = paragraph.xpath(".//w:numId/@w:val"), "".join(paragraph.xpath(".//w:ilvl/@w:val")) or "0"
        [definition] = numbering.xpath(f"w:num[@w:numId={id}]/w:abstractNumId/@w:val")
        [form] = numbering.xpath(f"w:abstractNum[@w:abstractNumId={definition}]/*[@w:ilvl={level}]/w:numFmt/@w:val")
        start = numbering.xpath(f"w:num[@w:numId={id}]/*[@w:ilvl={level}]/w:startOverride/@w:val")
        counts[key := (id if start else f"shared {definition}", level)] += 1
        number = counts[key] + int(start[0] if start else 1) - 1
        mark = {"bullet": "•", "decimal": f"{number}.", "upperLetter": f"{chr(64 + number)}."}[form]
        items.append(f"{'  ' * int(level)}{mark} {paragraph.text}")
    return items
