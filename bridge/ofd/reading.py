"""An OFD file as pages, which are then read as a PDF's are."""

import math
from collections.abc import Iterator
from pathlib import Path

from bridge.job import Job, reading
from bridge.language import Text, count
from bridge.layout.document import document_of
from bridge.layout.geometry import THIN, Box, is_vertical, upright
from bridge.layout.page import FillIn, Page
from bridge.ofd.drawing import Drawing, Outline, Picture, Point, Writing, drawing_of, is_true
from bridge.ofd.file import Body, open_ofd
from bridge.passages.document import Document
from bridge.pdf.characters import Character, fragments_of

_ASCENT, _DESCENT = 0.88, 0.12
_IF_APART = "\t"  # The space between two objects, which counts only if there is a gap.
_MOST_RULES = 4000  # A page with more holds a drawing, not tables.
_STAMP_CHARACTERS = 60  # A scanner may add its name, a date or a page number as text.
_OUTLINED_CHARACTERS = 20


def read_ofd(path: Path, job: Job, filled_in: FillIn = iter) -> Document:
    with open_ofd(path, path.name) as bodies:
        document = document_of(filled_in(map(page_of, drawings_of(bodies, path, job))))
        if attached := sum(len(body.attachments) for body in bodies):
            document.notes.append(
                Text(f"Not read: {count(attached, 'attached file')}.", f"未读取 {attached:,} 个附件。")
            )
    return document


def drawings_of(bodies: list[Body], path: Path, job: Job) -> Iterator[Drawing]:
    pages = [(body, page) for body in bodies for page in body.pages]
    for done, (body, page) in enumerate(pages, 1):
        yield drawing_of(body, page)
        job.progress(reading(path), done, len(pages))


def page_of(drawing: Drawing) -> Page:
    writings = [each for each in drawing.objects if isinstance(each, Writing)]
    outlines = [each for each in drawing.objects if isinstance(each, Outline)]
    by_angle: dict[int, list[Character]] = {}
    for writing in (each for each in writings if not each.is_watermark):
        by_angle.setdefault(_angle_of(writing), []).extend(_characters(writing))
    angle = max((each for each in by_angle if each % 90 == 0), key=lambda each: len(by_angle[each]), default=0)
    written, box = by_angle.pop(angle, []), upright((0, 0, drawing.width, drawing.height), angle)

    rules = [rule for outline in outlines for rule in _rules(outline, angle)]
    rules = rules if len(rules) <= _MOST_RULES else []
    fragments = list(fragments_of(_tidied(written), list(filter(is_vertical, rules))))
    asides = [fragment.text for others in by_angle.values() for fragment in fragments_of(others, [])]
    asides += [each.text for each in writings if each.is_watermark]

    matrices = [each.matrix for each in drawing.objects if isinstance(each, Picture)]
    picture_area = sum(abs(each.a * each.d - each.b * each.c) for each in matrices)
    is_mostly_picture = picture_area > box.width * box.height / 4 and len(written) < _STAMP_CHARACTERS
    is_only_graphics = not written and (picture_area > 0 or len(outlines) > _OUTLINED_CHARACTERS)
    asides = list(filter(None, dict.fromkeys(asides)))
    return Page(box, fragments, rules, asides, drawing.remarks, is_scan=is_mostly_picture or is_only_graphics)


def _angle_of(writing: Writing) -> int:
    return round(math.degrees(math.atan2(writing.matrix.b, writing.matrix.a)) / 15) * 15 % 360


def _characters(writing: Writing) -> Iterator[Character]:
    angle, size, space = _angle_of(writing), writing.size, _IF_APART
    for text, x, baseline, width in writing.glyphs:
        if text.isspace() or not text.isprintable():
            space = " "
            continue
        bounds = writing.matrix.on_rect(x, baseline - size * _ASCENT, x + width, baseline + size * _DESCENT)
        yield Character(text, upright(bounds, angle), space)
        space = ""


def _tidied(characters: list[Character]) -> list[Character]:
    """Bold type is often the same text drawn again, a hair's breadth away. And each digit may be its own object."""
    seen: set[tuple[str, int, int]] = set()
    kept: list[Character] = []
    for character in characters:
        x, y = round(character.box.left * 2), round(character.box.top * 2)
        if not any((character.text, x + dx, y + dy) in seen for dx in (-1, 0, 1) for dy in (-1, 0, 1)):
            touches = kept and character.box.left - kept[-1].box.right < character.box.height * 0.25
            kept.append(character._replace(space="") if touches and character.space == _IF_APART else character)
            seen.add((character.text, x, y))
    return kept


def _rules(outline: Outline, angle: int) -> list[Box]:
    """A shape that is only filled is a rule if it is thin, and otherwise a cell's shading or a character."""
    is_stroked = is_true(outline.style.get("Stroke", "true"))
    shapes: list[list[Point]] = []
    edges: list[list[Point]] = []
    for operator, own in outline.segments:
        if operator == "moveTo":
            shapes.append([])
        points = shapes[-1][:1] if operator == "closePath" else [outline.matrix.on_point(*point) for point in own]
        if operator in ("lineTo", "closePath"):
            edges.append([shapes[-1][-1], *points])
        shapes[-1] += points
    boxes = [_box_of(points, angle) for points in (edges if is_stroked else shapes)]
    return [box for box in boxes if min(box.width, box.height) <= THIN < max(box.width, box.height)]


def _box_of(points: list[Point], angle: int) -> Box:
    xs, ys = zip(*points, strict=True)
    return upright((min(xs), min(ys), max(xs), max(ys)), angle)
