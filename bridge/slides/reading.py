"""A presentation as passages: each slide's title, its other shapes in their order, and what the speaker noted."""

from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from bridge.job import Job
from bridge.language import Text, some
from bridge.ooxml.document_parts import Parts, children, is_on
from bridge.ooxml.drawing_text import embedded_lines
from bridge.ooxml.list_numbers import spelled
from bridge.passages.document import Document, Location, Passage, unread_pictures
from bridge.passages.text import continued, one_line, row_of

_TITLES = ("title", "ctrTitle")
_NUMBER_STYLES = {
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
    "ea1": "chineseCountingThousand",
    "circleNum": "decimalEnclosedCircle",
}


def read_slides(parts: Parts, presentation: Element, job: Job) -> Document:
    document, targets, hidden, pictures = Document(), parts.targets(parts.main), [], 0
    for number, listed in enumerate(presentation.iterfind("sldIdLst/sldId"), 1):
        job.check()
        slide = parts.xml(part := targets[listed.attrib["r:id"]])
        passages = _passages(slide, parts, part, Location(slide=number))
        document.passages += [each._replace(text=text) for each in passages if (text := one_line(each.text))]
        hidden += [str(number)] * (not is_on(slide.get("show", "1")))
        pictures += len(slide.findall(".//pic"))
    if hidden:
        slides = some(hidden, 50)
        document.notes.append(Text(f"Hidden in the show: slide {slides.en}.", f"放映时隐藏：第 {slides.zh} 张幻灯片。"))
    if pictures:
        document.notes.append(unread_pictures(pictures))
    return document


def _passages(slide: Element, parts: Parts, part: str, location: Location) -> Iterator[Passage]:
    for shape in sorted(_shapes(slide), key=lambda shape: _role(shape) not in _TITLES):
        if _role(shape) != "sldNum":
            yield from (Passage(line, location, int(_role(shape) in _TITLES)) for line in _lines(shape, parts, part))
    for page in parts.linked(part, "notesSlide"):
        for shape in _shapes(page):
            if _role(shape) in ("body", ""):
                yield from (Passage(line, location._replace(part="notes")) for line in _paragraphs(shape))
    for comment in (comment for listed in parts.linked(part, "comments") for comment in listed):
        yield Passage(comment.findtext("text") or " ".join(_paragraphs(comment)), location._replace(part="comment"))


def _shapes(group: Element) -> Iterator[Element]:
    for shape in children(group):
        if any(is_on(properties.get("hidden")) for properties in shape.iterfind("*/cNvPr")):
            continue
        if shape.tag in ("sp", "graphicFrame"):
            yield shape
        elif shape.tag in ("cSld", "spTree", "grpSp"):
            yield from _shapes(shape)


def _role(shape: Element) -> str:
    return next((placeholder.get("type", "body") for placeholder in shape.iterfind("*/nvPr/ph")), "")


def _lines(shape: Element, parts: Parts, part: str) -> Iterator[str]:
    if shape.tag == "sp":
        yield from _paragraphs(shape)
    for content in shape.iterfind("graphic/graphicData/*"):
        if content.tag == "tbl":
            yield from _rows(content)
        elif content.tag in ("chart", "relIds"):
            yield from embedded_lines(content, parts, parts.targets(part))


def _rows(table: Element) -> Iterator[str]:
    above: dict[int, str] = {}
    for row in table.iterfind("tr"):
        for column, cell in enumerate(row.iterfind("tc")):
            own = "" if is_on(cell.get("hMerge")) else " ".join(_paragraphs(cell))
            above[column] = continued(above.get(column, "")) if is_on(cell.get("vMerge")) else own
        yield row_of(above.values())


def _paragraphs(shape: Element) -> Iterator[str]:
    counts: Counter[int] = Counter()
    for paragraph in shape.iter("p"):
        text = "".join(" " if run.tag == "br" else run.text or "" for run in paragraph.iter() if run.tag in ("t", "br"))
        if not text.strip():
            continue
        depth = next((int(properties.get("lvl", 0)) for properties in paragraph.iterfind("pPr")), 0)
        numbered = paragraph.find("pPr/buAutoNum")
        counts = Counter({level: seen for level, seen in counts.items() if level < depth + (numbered is not None)})
        if numbered is not None:
            counts[depth] += 1
            text = f"{_label(numbered, counts[depth])} {text}"
        yield text


def _label(numbered: Element, position: int) -> str:
    scheme = numbered.get("type", "")
    style = next((style for start, style in _NUMBER_STYLES.items() if scheme.startswith(start)), "decimal")
    number = spelled(int(numbered.get("startAt", 1)) + position - 1, style)
    endings = {"ParenBoth": f"({number})", "ParenR": f"{number})", "Plain": number}
    return next((label for ending, label in endings.items() if scheme.endswith(ending)), f"{number}.")
