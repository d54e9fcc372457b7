"""A presentation as passages: each slide's title, its other shapes in their order, and what the speaker noted."""

from collections import Counter
from collections.abc import Iterator
from itertools import count

from bridge.job import Job
from bridge.language import Text, some
from bridge.ooxml.drawing_text import EMBEDDED, drawn_bullet, drawn_text, embedded_lines
from bridge.ooxml.list_numbers import spelled
from bridge.ooxml.package import LINK_ID, Package
from bridge.ooxml.xml import Element, find_all, is_on, local_name, required
from bridge.passages.document import Document, Location, Passage, unread_pictures
from bridge.passages.text import continued, one_line, row_of
from bridge.slides.reading_order import in_reading_order
from bridge.slides.shapes import TITLES, named_frames, role_of, shapes_in

_NUMBER_STYLES = {
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
    "ea1": "chineseCountingThousand",
    "circleNum": "decimalEnclosedCircle",
}


def read_slides(package: Package, main: str, job: Job) -> Document:
    document, hidden, pictures, tables = Document(), [], 0, count(1)
    parts = {link.id: link.part for link in package.links(main)}
    for number, listed in enumerate(find_all(package.xml(main), "sldIdLst", "sldId"), 1):
        job.check()
        part = parts[required(listed, LINK_ID)]
        slide = package.xml(part)
        passages = _passages(slide, package, part, Location(slide=number), tables)
        document.passages += [each._replace(text=text) for each in passages if (text := one_line(each.text))]
        if slide.get("show") in ("0", "false"):
            hidden.append(str(number))
        pictures += len(slide.findall(".//{*}pic"))
    if hidden:
        slides = some(hidden, 50)
        document.notes.append(Text(f"Hidden in the show: slide {slides.en}.", f"放映时隐藏：第 {slides.zh} 张幻灯片。"))
    if pictures:
        document.notes.append(unread_pictures(pictures))
    return document


def _passages(
    slide: Element, package: Package, part: str, location: Location, tables: Iterator[int]
) -> Iterator[Passage]:
    """`tables` gives the numbers of the deck's next tables."""
    # Where a slide has several of a kind, a step needs a name for each.
    names = {shape: name for name, shape in named_frames(slide).items() if name[-1].isdecimal()}
    layouts = list(package.linked(part, "slideLayout"))[:1]
    behind = [each for layout in layouts for each in (layout, *package.linked(layout, "slideMaster"))]
    for shape in in_reading_order(slide, [package.xml(each) for each in behind if each in package]):
        if role_of(shape) != "sldNum":
            level = 1 if role_of(shape) in TITLES else 0
            lines = list(_lines(shape, package, part))
            named = [Passage(line, location, level) for line in _named(lines, names.get(shape))]
            if lines and find_all(shape, "graphic", "graphicData", "tbl"):
                table = location._replace(table=next(tables))
                named[-len(lines) :] = [Passage(line, table._replace(row=row)) for row, line in enumerate(lines, 1)]
            yield from named
    for page in map(package.xml, package.linked(part, "notesSlide")):
        for shape in shapes_in(page):
            if role_of(shape) in ("body", ""):
                yield from (Passage(line, location._replace(part="notes")) for line in _paragraphs(shape))
    for comments in map(package.xml, package.linked(part, "comments")):
        for comment in comments:
            text = comment.findtext("{*}text") or " ".join(_paragraphs(comment))
            yield Passage(text, location._replace(part="comment"))


def _named(lines: list[str], name: str | None) -> list[str]:
    if name and lines and lines[0].startswith("[Chart]"):
        return [lines[0].replace("Chart", name, 1), *lines[1:]]
    return [f"[{name}]", *lines] if name else lines


def _lines(shape: Element, package: Package, part: str) -> Iterator[str]:
    if local_name(shape) == "sp":
        yield from _paragraphs(shape)
    for content in find_all(shape, "graphic", "graphicData", "*"):
        if local_name(content) == "tbl":
            yield from _rows(content)
        elif local_name(content) in EMBEDDED:
            yield from embedded_lines(content, package, part)


def _rows(table: Element) -> Iterator[str]:
    texts: dict[int, str] = {}  # By column. Until a cell is read, that of the cell above.
    for row in find_all(table, "tr"):
        for column, cell in enumerate(find_all(row, "tc")):
            if is_on([cell], "vMerge"):
                texts[column] = continued(texts.get(column, ""))
            else:
                texts[column] = "" if is_on([cell], "hMerge") else " ".join(_paragraphs(cell))
        yield row_of(texts.values())


def _paragraphs(shape: Element) -> Iterator[str]:
    counts: Counter[int] = Counter()  # Of the numbered paragraphs, by depth.
    for paragraph in shape.iter("{*}p"):
        text = "".join(" " if local_name(run) == "br" else drawn_text(run) for run in paragraph.iter("{*}t", "{*}br"))
        if not text.strip():
            continue
        depth = next((int(properties.get("lvl", 0)) for properties in find_all(paragraph, "pPr")), 0)
        counts = Counter({level: seen for level, seen in counts.items() if level <= depth})
        if (numbered := paragraph.find("{*}pPr/{*}buAutoNum")) is None:
            counts[depth] = 0
            sign = drawn_bullet(paragraph)
            yield f"{sign} {text}" if sign in ("☑", "☒") else text  # An empty box is the bullet of many a theme.
        else:
            counts[depth] += 1
            yield f"{_label(numbered, counts[depth])} {text}"


def _label(numbered: Element, position: int) -> str:
    scheme = numbered.get("type", "")
    style = next((style for start, style in _NUMBER_STYLES.items() if scheme.startswith(start)), "decimal")
    number = spelled(int(numbered.get("startAt", 1)) + position - 1, style)
    endings = {"ParenBoth": f"({number})", "ParenR": f"{number})", "Plain": number}
    return next((label for ending, label in endings.items() if scheme.endswith(ending)), f"{number}.")
