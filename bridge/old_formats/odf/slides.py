"""OpenDocument's slides: their text, tables and pictures, each in its place, and their notes."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import BytesIO

from pptx import Presentation
from pptx.slide import Slide
from pptx.util import Emu

from bridge.language import Text
from bridge.old_formats.builder import WordBuilder, use_usual_prefix
from bridge.old_formats.looks import Look
from bridge.old_formats.odf.file import OdfFile
from bridge.old_formats.odf.text import TextReader
from bridge.old_formats.slide_tables import table_frame
from bridge.old_formats.upgraded import OBJECTS, PICTURES, SHAPES, Upgraded
from bridge.old_formats.values import attributes, length_of
from bridge.ooxml.xml import Element, find_all, local_name
from bridge.slides.writing.default_template import default_template
from bridge.slides.writing.geometry import Box
from bridge.slides.writing.markup import A, P, add_shape, append, next_id, outline_of
from bridge.word.markup import W, find, find_every, value_of

_EMU = 635  # To a twentieth of a point.
_INDENT = 342900
_USUAL_SIZE = Look(size=360)
_ALIGNMENTS = {"center": "ctr", "right": "r", "both": "just"}
_SCHEMES = {"lowerLetter": "alphaLcPeriod", "upperLetter": "alphaUcPeriod", "lowerRoman": "romanLcPeriod"}
_SCHEMES |= {"upperRoman": "romanUcPeriod", "chineseCountingThousand": "ea1ChsPeriod"}
_DESIGN = Text("the slides' design and animations", "幻灯片的母版设计和动画")


def from_odp(file: OdfFile, builder: WordBuilder) -> Upgraded:
    """Text is read as for a document, with `builder`, and then respelled."""
    deck, reader = Presentation(BytesIO(default_template("en"))), _SlideReader(file, builder)
    page = file.page(file.named("master-page", attributes(find_all(file.body, "page")[0]).get("master-page-name")))
    if all(size := [length_of(page.get(f"page-{side}")) * _EMU for side in ("width", "height")]):
        deck.slide_width, deck.slide_height = map(Emu, size)
    layout = next(each for each in deck.slide_layouts if each.element.get("type") == "blank")
    for source in find_all(file.body, "page"):
        slide, style = (
            deck.slides.add_slide(layout),
            file.style("drawing-page", attributes(source).get("style-name", "")),
        )
        if style.get("visibility") == "hidden":
            slide.element.set("show", "0")
        reader.add_shapes(source, slide)
        spoken = [
            box
            for frame in find_all(source, "notes", "frame")
            if attributes(frame).get("class", "notes") == "notes"
            for box in frame
        ]
        if lines := [
            _text_of(each)
            for box in [*spoken, *find_all(source, "annotation")]
            for each in reader.paragraphs(box, Look())
        ]:
            slide.notes_slide.notes_text_frame.text = "\n".join(lines)
    use_usual_prefix(deck.element)
    deck.save(saved := BytesIO())
    return Upgraded(saved.getvalue(), ".pptx", [_DESIGN, *builder.not_kept])


class _SlideReader:
    def __init__(self, file: OdfFile, builder: WordBuilder) -> None:
        self._file, self._builder, self._text = file, builder, TextReader(file, builder)

    def add_shapes(self, group: Element, slide: Slide) -> None:
        for shape in group:
            own = attributes(shape)
            if local_name(shape) in ("g", "a"):
                self.add_shapes(shape, slide)
            elif (
                ("width" in own or "x1" in own)
                and local_name(shape) != "annotation"
                and own.get("placeholder") != "true"
            ):
                self._add(shape, slide)

    def paragraphs(self, container: Element, look: Look) -> list[Element]:
        return list(self._respelled(self._text.blocks(container, look)))

    def _add(self, shape: Element, slide: Slide) -> None:
        own = attributes(shape)
        box = Box(*(length_of(own.get(name)) * _EMU for name in ("x", "y", "width", "height")))
        family = "presentation" if "class" in own else "graphic"
        look = self._file.look(_USUAL_SIZE, family, own.get("style-name"))
        if tables := find_all(shape, "table"):
            rows = self._text.rows(tables[0], _USUAL_SIZE)
            for cell in (cell for row in rows for cell in row):
                cell.blocks, cell.fill = list(self._respelled(cell.blocks)), ""
            append(
                slide, table_frame(rows, box, [each * _EMU for each in self._text.widths(tables[0])], next_id(slide))
            )
        elif find_all(shape, "object") or find_all(shape, "object-ole"):
            self._builder.not_kept.append(OBJECTS)
        elif images := find_all(shape, "image"):
            with suppress(OSError, ValueError):
                slide.shapes.add_picture(
                    BytesIO(self._file.picture(images[-1])), *map(Emu, (box.left, box.top, box.width, box.height))
                )
                return
            self._builder.not_kept.append(PICTURES)
        elif any(map(_text_of, paragraphs := self.paragraphs(next(iter(find_all(shape, "text-box")), shape), look))):
            role = P("nvPr", *([P("ph", type="title")] if own.get("class") == "title" else []))
            add_shape(slide, "Text", P("cNvSpPr"), role, outline_of(box), P("txBody", A("bodyPr"), *paragraphs))
        else:
            self._builder.not_kept.append(SHAPES)

    def _respelled(self, blocks: Iterable[Element]) -> Iterator[Element]:
        for paragraph in (each for block in blocks for each in block.iter(f"{W}p")):
            settings = A("pPr", algn=_ALIGNMENTS.get(value_of(paragraph, "pPr/jc") or "", "l"))
            if list_id := value_of(paragraph, "pPr/numPr/numId"):
                level = self._builder.levels[list_id][depth := int(value_of(paragraph, "pPr/numPr/ilvl") or 0)]
                settings.attrib.update({"lvl": str(depth), "marL": str(_INDENT * (depth + 1)), "indent": str(-_INDENT)})
                number = A("buAutoNum", type=_SCHEMES.get(level.style, "arabicPeriod"), startAt=max(level.start, 1))
                settings.append(A("buChar", char=level.text[:1] or "•") if level.style == "bullet" else number)
            yield A("p", settings, *(piece for run in find_every(paragraph, ".//r") for piece in _pieces(run)))


def _pieces(run: Element) -> Iterator[Element]:
    for each in run if find(run, "rPr/vanish") is None else ():
        if local_name(each) == "br":
            yield A("br")
        elif local_name(each) in ("t", "tab"):
            look = A("rPr", sz=max(100, int(value_of(run, "rPr/sz") or 36) * 50))
            look.attrib.update(
                {
                    name: value
                    for name, value in (("b", "1"), ("i", "1"), ("strike", "sngStrike"))
                    if value_of(run, f"rPr/{name}")
                }
            )
            if color := value_of(run, "rPr/color"):
                look.append(A("solidFill", A("srgbClr", val=color)))
            yield A("r", look, A("t", each.text or "\t"))


def _text_of(paragraph: Element) -> str:
    return "".join(each.text or " " for each in paragraph.iter("{*}t", "{*}br"))
