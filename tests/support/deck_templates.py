"""Templates as companies have them, made with python-pptx. Every word on their sample slides holds SAMPLE."""

import io
from zipfile import ZipFile

from lxml import etree
from PIL import Image
from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.shapes import MSO_SHAPE
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from pptx.parts.slide import SlideLayoutPart, SlideMasterPart
from pptx.util import Inches, Pt

SAMPLE = "Zebra"
FOOTER = "宏达集团 · 内部资料"
_MAIN = "http://schemas.openxmlformats.org/presentationml/2006/main"


def office():
    """4:3, with 44-point titles and 32-point text."""
    return _saved(_with_samples(Presentation()))


def company():
    """16:9, red, with a band and a footer. Its layouts have Chinese names, no types, and an unusual order."""
    deck = _widened(Presentation())
    _recolour(deck.slide_master, {b"4F81BD": b"B01E23", b"C0504D": b"D9A441", b"9BBB59": b"4A5560"})
    master = deck.slide_master
    title = master.element.find(".//{*}titleStyle/{*}lvl1pPr")
    title.set("algn", "l")
    title.find("{*}defRPr").attrib.update({"sz": "3000", "b": "1"})
    title.find(".//{*}schemeClr").set("val", "accent1")
    for size, level in zip((22, 18, 16), master.element.findall(".//{*}bodyStyle//{*}defRPr"), strict=False):
        level.set("sz", str(size * 100))
    scratch = deck.slides.add_slide(deck.slide_layouts[6])
    master.shapes.element.append(_band(scratch, 0, 0, deck.slide_width, Inches(0.18), "B01E23").element)
    master.shapes.element[-1].find(".//{*}cNvPr").set("id", "99")
    next(each for each in master.placeholders if "Footer" in each.name).text = FOOTER
    for number, layout in enumerate(deck.slide_layouts):
        layout.name = f"自定义版式 {number}"
        layout.element.attrib.pop("type", None)
    _with_samples(deck)
    listed = master.element.find("{*}sldLayoutIdLst")
    listed[:] = reversed(listed)
    return _saved(deck)


def dark():
    deck = _widened(Presentation())
    deck.slide_master.element.find("{*}clrMap").attrib.update({"bg1": "dk2", "tx1": "lt1", "bg2": "dk1", "tx2": "lt2"})
    _recolour(deck.slide_master, {b"1F497D": b"141B2D", b"4F81BD": b"4CC9F0"})
    return _saved(deck)


def no_body():
    """Only a title and a blank layout."""
    deck = _widened(Presentation())
    for layout in list(deck.slide_layouts):
        if layout.name not in ("Title Only", "Blank"):
            deck.slide_layouts.remove(layout)
    return _saved(deck)


def on_samples():
    """Its master is plain. Its background, bands, logo and titles were drawn on blank slides."""
    deck = Presentation()
    deck.slide_width, deck.slide_height = Inches(13.333), Inches(7.5)
    Image.new("RGB", (90, 90), "orange").save(logo := io.BytesIO(), "png")
    cover = deck.slides.add_slide(deck.slide_layouts[6])
    cover.background.fill.solid()
    cover.background.fill.fore_color.rgb = RGBColor.from_string("0B4F3F")
    _band(cover, 0, Inches(6.6), deck.slide_width, Inches(0.9), "F2B134")
    _words(cover, f"{SAMPLE} review", (1, 2.4, 11, 1.2), 44, "FFFFFF")
    _words(cover, f"{SAMPLE} team", (1, 3.8, 11, 0.7), 20, "F2B134")
    for number in range(2):
        slide = deck.slides.add_slide(deck.slide_layouts[6])
        _band(slide, 0, 0, deck.slide_width, Inches(1.1), "0B4F3F")
        slide.shapes.add_picture(logo, Inches(12.3), Inches(0.2), Inches(0.7))
        _words(slide, f"{SAMPLE} {number}", (0.6, 0.25, 8, 0.65), 28, "FFFFFF")
        _words(slide, f"{SAMPLE} sold well {number}", (0.6, 2, 10, 3), 18, "333333")
        _words(slide, FOOTER, (0.6, 7, 5, 0.35), 10, "777777")
    return _saved(deck)


def two_masters():
    """The samples use the second, which is dark."""
    deck = _widened(Presentation())
    first, package = deck.slide_master.part, deck.part.package
    second = SlideMasterPart.load(
        PackURI("/ppt/slideMasters/slideMaster2.xml"), first.content_type, package, first.blob
    )
    theme = first.part_related_by(RELATIONSHIP_TYPE.THEME)
    second.relate_to(
        Part(PackURI("/ppt/theme/theme9.xml"), theme.content_type, package, theme.blob), RELATIONSHIP_TYPE.THEME
    )
    second._element.find("{*}clrMap").attrib.update({"bg1": "dk2", "tx1": "lt1"})
    listed, link = second._element.find("{*}sldLayoutIdLst"), f"{{{RELATIONSHIP_TYPE.THEME.rpartition('/')[0]}}}id"
    del listed[2:]
    for number, (entry, layout) in enumerate(zip(listed, deck.slide_layouts, strict=False), 20):
        name = PackURI(f"/ppt/slideLayouts/slideLayout{number}.xml")
        part = SlideLayoutPart.load(name, layout.part.content_type, package, layout.part.blob)
        part.relate_to(second, RELATIONSHIP_TYPE.SLIDE_MASTER)
        entry.attrib.update({link: second.relate_to(part, RELATIONSHIP_TYPE.SLIDE_LAYOUT), "id": str(2**31 + number)})
    entry = {"id": str(2**31 + 19), link: deck.part.relate_to(second, RELATIONSHIP_TYPE.SLIDE_MASTER)}
    etree.SubElement(deck.element.find("{*}sldMasterIdLst"), f"{{{_MAIN}}}sldMasterId", entry)
    return _saved(_with_samples(deck, deck.slide_masters[1]))


TEMPLATES = {each.__name__: each for each in (office, company, dark, no_body, on_samples, two_masters)}


def as_potx(content):
    with ZipFile(io.BytesIO(content)) as source, ZipFile(saved := io.BytesIO(), "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"presentation.main+xml", b"template.main+xml"))
    return saved.getvalue()


def _with_samples(deck, master=None):
    for layout in list((master or deck.slide_master).slide_layouts)[:2]:
        slide = deck.slides.add_slide(layout)
        for placeholder in slide.placeholders:
            placeholder.text = f"{SAMPLE} words"
        slide.notes_slide.notes_text_frame.text = f"{SAMPLE} notes"
    deck.core_properties.title = f"{SAMPLE} talk"
    slides = "".join(f'<sldId id="{slide.slide_id}"/>' for slide in deck.slides)
    sections = f"""<extLst xmlns="{_MAIN}"><ext uri="{{521415D9-36F7-43E2-AB2F-B90AF26B5E84}}">
        <sectionLst xmlns="http://schemas.microsoft.com/office/powerpoint/2010/main">
        <section name="{SAMPLE}" id="{{11111111-2222-3333-4444-555555555555}}"><sldIdLst>{slides}</sldIdLst></section>
        </sectionLst></ext></extLst>"""
    for old in deck.element.findall("{*}extLst"):
        deck.element.remove(old)
    deck.element.append(etree.fromstring(sections))
    return deck


def _widened(deck):
    deck.slide_width = deck.slide_width * 4 // 3
    for page in (deck.slide_master, *deck.slide_layouts):
        for tag, name in (("off", "x"), ("ext", "cx")):
            for each in page.element.iterfind(f".//{{*}}xfrm/{{*}}{tag}"):
                each.set(name, str(int(each.get(name)) * 4 // 3))
    return deck


def _recolour(master, colours):
    theme = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    for old, new in colours.items():
        theme.blob = theme.blob.replace(old, new)


def _band(slide, left, top, width, height, colour):
    shape = slide.shapes.add_shape(MSO_SHAPE.RECTANGLE, left, top, width, height)
    shape.fill.solid()
    shape.fill.fore_color.rgb = RGBColor.from_string(colour)
    shape.line.fill.background()
    shape.shadow.inherit = False
    return shape


def _words(slide, text, place, size, colour):
    run = slide.shapes.add_textbox(*map(Inches, place)).text_frame.paragraphs[0].add_run()
    run.text, run.font.size, run.font.color.rgb = text, Pt(size), RGBColor.from_string(colour)


def _saved(deck):
    deck.save(saved := io.BytesIO())
    return saved.getvalue()
