"""An OFD file is read as a PDF is, and can become one."""

import os
from pathlib import Path

import pytest

from bridge.job import Job
from bridge.ofd.reading import read_ofd
from tests.support.documents import picture, saved
from tests.support.ofd import ofd, packed, page, parts_of, path, text
from tests.support.pdfs import images_in, pixels_of, red_in, seal

GRID = "M 0 0 L 80 0 L 80 20 L 0 20 C M 0 10 L 80 10 M 40 0 L 40 20"
MEDIA = '<MultiMedias><MultiMedia ID="9" Type="Image"><MediaFile>a.png</MediaFile></MultiMedia></MultiMedias>'


def read(desk, content, name="a.ofd"):
    desk.write({name: content})
    result = desk.tool("read_file", path=name)
    return result["text"] if result["ok"] else result["error"]["message"]


def test_a_template_gives_the_rules_and_labels_and_the_page_their_values(desk):
    template = page(path(20, 50, GRID), text(22, 53, "项目"), text(62, 53, "金额"))
    filled = page(text(62, 63, "1,284.00"), text(22, 63, "差旅费"), before='<Template TemplateID="5"/>')
    content = ofd(filled, common='<TemplatePage ID="5" BaseLoc="T.xml"/>', files={"Doc_0/T.xml": template})
    assert "| 项目 | 金额 |\n| 差旅费 | 1,284.00 |" in read(desk, content)


def test_one_run_of_text_may_step_across_columns_and_down_to_the_next_line(desk):
    steps = 'DeltaX="3.5 36.5 3.5 -43.5 g 2 3.5 33 1.75" DeltaY="g 3 0 10 g 4 0"'
    content = ofd(page(path(20, 50, GRID), text(22, 53, "项目金额差旅费12", code=steps)))
    assert "| 项目 | 金额 |\n| 差旅费 | 12 |" in read(desk, content)


def test_blocks_composite_graphics_and_matrices_put_text_in_its_place(desk):
    unit = f'<CompositeGraphicUnit ID="7"><Content>{text(0, 0, "第二条")}</Content></CompositeGraphicUnit>'
    objects = (
        text(20, 120, "第三条", size=350, attributes='CTM="0.01 0 0 0.01 0 0"'),
        '<PageBlock><PageBlock><CompositeObject Boundary="20 90 50 9" ResourceID="7"/></PageBlock></PageBlock>',
        text(20, 60, "第一条"),
        text(20.1, 60, "第一条"),
        text(20, 150, "不显示", attributes='Visible="false"'),
    )
    content = ofd(page(*objects), resources=f"<CompositeGraphicUnits>{unit}</CompositeGraphicUnits>")
    assert read(desk, content).split()[-3:] == ["第一条", "第二条", "第三条"]
    assert read(desk, content).count("一") == 1


def test_a_watermark_keeps_out_of_the_line_that_it_crosses_and_a_remark_is_a_comment(desk):
    mark = f'<Annot Type="Watermark"><Appearance Boundary="30 60 9 9">{text(0, 0, "内部资料")}</Appearance></Annot>'
    files = {
        "Doc_0/A/All.xml": '<Annotations><Page PageID="p0"><FileLoc>0.xml</FileLoc></Page></Annotations>',
        "Doc_0/A/0.xml": f'<PageAnnot>{mark}<Annot Type="Highlight"><Remark>改为四十五日</Remark></Annot></PageAnnot>',
    }
    content = ofd(
        page(text(20, 60, "乙方应在三十日内付款。")), listed="<Annotations>A/All.xml</Annotations>", files=files
    )
    shown = read(desk, content)
    assert all(words in shown for words in ("乙方应在三十日内付款。", "内部资料", "改为四十五日"))


def test_several_documents_are_read_whatever_their_namespace_and_however_their_parts_are_named(desk):
    parts = parts_of(page(text(20, 60, "通知正文"))) | parts_of(page(text(20, 60, "附件名单")), folder="Doc_1")
    content = packed(parts, ("/doc_0/document.xml", ".\\Doc_1\\Document.xml"), namespace="http://www.ofdspec.org")
    assert "通知正文" in read(desk, content, "named wrongly.pdf")
    assert "page 2" in desk.tool("search_files", text="附件名单")["matches"][0]["place"]


def test_a_page_that_is_only_a_picture_is_a_scan(desk):

    scan = page('<ImageObject Boundary="0 0 210 297" CTM="210 0 0 297 0 0" ResourceID="9"/>')
    desk.write({"a.ofd": ofd(page(text(20, 60, "封面")), scan, resources=MEDIA, files={"Doc_0/Res/a.png": b""})})
    assert read_ofd(desk.root / "a.ofd", Job()).scans == [2]


def test_what_is_broken_or_endless_is_refused_with_the_cause(desk):
    loop = '<CompositeObject ResourceID="7"/>'
    units = f'<Units><CompositeGraphicUnit ID="7"><Content>{loop}{loop}</Content></CompositeGraphicUnit></Units>'
    assert "groups within groups" in read(desk, ofd(page(loop), resources=units))
    assert "damaged" in read(desk, ofd("<Page><Content>"), "b.ofd")
    assert "part of it is missing" in read(desk, packed({}), "c.ofd")
    assert "damaged" in read(desk, ofd(page())[:200], "d.ofd")


def test_as_a_pdf_it_keeps_its_text_rules_pictures_and_seal(desk):
    stamp = seal()
    signature = (
        '<Signature><StampAnnot PageRef="p0" Boundary="105 0 105 99"/><SignedValue>v.dat</SignedValue></Signature>'
    )
    files = {
        "Doc_0/Res/a.png": saved(picture(), "PNG"),
        "S/All.xml": '<Signatures><Signature BaseLoc="0.xml"/></Signatures>',
        "S/0.xml": signature,
        "S/v.dat": b"\x30\x82..\x16\x03png\x04\x82" + len(stamp).to_bytes(2) + stamp + b"\x02\x01\x1e",
    }
    cells = text(22, 53, "Item"), text(62, 53, "Sum"), text(22, 63, "Rent"), text(62, 63, "12.50")
    drawn = page(path(20, 50, GRID), *cells, '<ImageObject Boundary="20 200 30 42" ResourceID="9"/>')
    desk.write({"a.ofd": packed(parts_of(drawn, resources=MEDIA) | files, body="<Signatures>S/All.xml</Signatures>")})
    result = desk.tool("convert_file", source="a.ofd", destination="a.pdf")
    assert "keep the original" in result["notes"][0]
    assert not result.get("warnings")
    assert "| Item | Sum |\n| Rent | 12.50 |" in desk.tool("read_file", path="a.pdf")["text"]
    assert len(images_in(desk.root / "a.pdf")) >= 2
    pixels = pixels_of(desk.root / "a.pdf")
    red, (height, width) = red_in(pixels), pixels.shape[:2]
    assert red[: height // 3, width // 2 :].sum() == red.sum() > 0


def test_a_real_invoice_reads_with_its_list_of_goods(desk):
    if not (real := Path(os.environ.get("DESKHAND_DOCUMENTS", "none"), "invoice-999.ofd")).exists():
        pytest.skip("NOT TESTED: DESKHAND_DOCUMENTS names no folder of documents")
    shown = read(desk, real.read_bytes())
    assert all(words in shown for words in ("91500102563638729E", "壹万零陆佰圆整", "*餐饮服务*餐费"))
