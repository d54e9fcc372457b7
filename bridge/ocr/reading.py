"""The steps from a picture to a page."""

import math
import re
from dataclasses import replace

from PIL import Image

from bridge.layout.geometry import Box, Fragment, bounding_box, levels_of
from bridge.layout.page import Page
from bridge.ocr.figures import unchecked
from bridge.ocr.ink import EM, dark_on_white, without_specks, without_watermark
from bridge.ocr.models import PLAIN, confidence_of, find_text, read_line, text_of
from bridge.ocr.regions import Region, grown, scaled
from bridge.ocr.result import PlacedText, Recognition
from bridge.ocr.rules import take_rules
from bridge.ocr.spans import Span, darkness_of, spans_of, stray_ink
from bridge.ocr.stamps import Stamp, grey_stamps, without_stamps
from bridge.ocr.straightening import Straightened, em_of, line_at, straightened
from bridge.ocr.texts import texts_of
from bridge.passages.text import CJK, UNSURE

_FINDING_SCALE = 0.55
_STEEPEST = 0.15  # The slope of a line that is still part of the page, and no watermark.
_WIDEST_STAMP = 14 * EM
_USUAL_SIZE, _SMALLEST, _LARGEST = 10.5, 5, 24  # Of a page's text, in points.


def read_picture(picture: Image.Image, dpi: float) -> Recognition:
    if not (view := straightened(without_specks(picture))):
        return Recognition(Page(scaled(Box(0, 0, *picture.size), 72 / (dpi or 96)), is_recognized=True))
    grey, stamps, black_ink = without_stamps(view.picture, view.paper)
    cores, slanted, asides = _text_by_direction(grey)
    is_watermarked = cores and slanted and bounding_box(slanted).width > _WIDEST_STAMP
    if is_watermarked and (cleared := without_watermark(grey, slanted, [core.box for core in cores])):
        grey, cores = cleared, _text_by_direction(cleared)[0]
    lines = [_around(core, grey.size) for core in cores]
    pixels = dark_on_white(grey, lines)
    ruled = Image.fromarray(pixels.copy())
    across, down = ([rule for rule in rules if not view.is_at_edge(rule)] for rules in take_rules(pixels, lines))
    paper = Image.fromarray(pixels)
    spans = spans_of(paper, cores, down)
    strays = [stray for stray in stray_ink(paper, spans) if not view.is_at_edge(stray.box)]
    remains = _not_print(spans + strays, stamps, paper)
    spans, strays = ([span for span in found if span not in remains] for found in (spans, strays))
    texts = texts_of(spans, strays, paper, black_ink, down, stamps + grey_stamps(ruled, spans))
    # A picture has no order of writing. From left to right, one column of prose comes before the next.
    placed = sorted((_type_box(span.box, text), text) for span, text in texts.items())
    fragments = [Fragment(text, box, order) for order, (box, text) in enumerate(placed)]
    points = _text_size(view, dpi) / EM
    page = Page(
        scaled(Box(0, 0, *grey.size), points),
        [replace(fragment, box=scaled(fragment.box, points)) for fragment in fragments],
        [scaled(rule, points) for rule in across + down],
        [*asides, *(" ".join(stamp.words) for stamp in stamps if stamp.words)],
        is_recognized=True,
    )
    in_order = [each for level in levels_of(fragments) for each in sorted(level, key=lambda each: each.order)]
    return Recognition(page, [PlacedText(each.text, view.corners_of(each.box)) for each in in_order])


def _text_by_direction(grey: Image.Image) -> tuple[list[Region], list[Box], list[str]]:
    """The cores of level lines, where slanted ones are, and what slanted and sideways ones say."""
    level, slanted, asides = [], [], []
    for box, area, slope in find_text(grey.resize([max(round(side * _FINDING_SCALE), 1) for side in grey.size])):
        core = Region(scaled(box, 1 / _FINDING_SCALE), round(area / _FINDING_SCALE**2), slope)
        reading = []
        if box.height > box.width * 2.5:  # It may also be a column of lone digits, or of Chinese characters.
            line = grey.crop(_around(core, grey.size))
            turned = (read_line(line.rotate(turn, expand=True)) for turn in (90, 270))
            reading = max(
                (each for each in turned if re.search("[A-Za-z]{3}", text_of(each))), key=confidence_of, default=[]
            )
        elif abs(slope) > _STEEPEST and core.box.width > 2 * em_of(core):
            reading = read_line(line_at(grey, core))
            slanted.append(core.box)
        if confidence_of(reading) > PLAIN:
            asides.append(unchecked(reading))
        else:
            level.append(core)
    return level, slanted, asides


def _around(core: Region, size: tuple[int, int]) -> Box:
    margin = min(core.area / core.box.width, core.box.width) * 0.55
    return grown(core.box, margin, margin, size)


def _not_print(spans: list[Span], stamps: list[Stamp], paper: Image.Image) -> set[Span]:
    """Noise and what shows through the paper are far paler than print. A stamp leaves pale strokes and crumbs."""
    usual, found = darkness_of(paper, sorted(spans, key=lambda span: -span.box.width / span.box.height)[:20]), set()
    for span in spans:
        is_stamped = any(stamp.box.holds_centre_of(span.box) for stamp in stamps)
        if darkness_of(paper, [span]) < usual / (2 if is_stamped else 5) or (is_stamped and span.box.height < EM * 0.4):
            found.add(span)
    return found


def _type_box(ink: Box, text: str) -> Box:
    """The box that a PDF gives such text: as high for "one" as for "Typical", and with a Chinese stop's blank half."""
    text = text.replace(UNSURE, "")
    if not re.search(r"\w", text):
        return ink._replace(top=ink.y - EM * 0.55, bottom=ink.y + EM * 0.55)
    is_chinese = re.search(f"[{CJK}]", text)
    rise = 0.84 if is_chinese else 0.72 if re.search(r"[^acegmnopqrsuvwxyz\W]", text) else 0.52
    drop = 0.2 if re.search(r"[gjpqy()\[\]]", text) else 0.11 if is_chinese or "," in text else 0
    em = max(ink.height / (rise + drop), EM / 2)
    baseline = ink.y + em * (rise - drop) / 2
    before = em * 0.5 if is_chinese and text[0] in "(（《“【，。、；" else 0
    after = em * 0.6 if is_chinese and text[-1] in ")）》”】，。、：；！？" else 0
    return Box(ink.left - before, baseline - em * 0.88, ink.right + after, baseline + em * 0.22)


def _text_size(view: Straightened, dpi: float) -> float:
    """In points. A photo's or a screenshot's dpi says nothing of it."""
    x, y = view.picture.width / 2, view.picture.height / 2
    size = math.dist(*view.corners_of(Box(x, y, x + EM, y))[:2]) * 72 / dpi if dpi else 0
    return size if _SMALLEST < size < _LARGEST else _USUAL_SIZE
