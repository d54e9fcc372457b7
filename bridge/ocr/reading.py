"""The steps from a picture to a page."""

import re

import numpy as np
from PIL import Image

from bridge.layout.geometry import Box, Fragment
from bridge.layout.page import Page
from bridge.ocr.figures import has_decimal_commas, marked, readings_of
from bridge.ocr.ink import EM, Greys, is_light_on_dark, on_white_paper
from bridge.ocr.models import LEGIBLE, PLAIN, confidence_of, find_text, read_line, text_of
from bridge.ocr.regions import Region, grown, scaled, slices_of
from bridge.ocr.result import PlacedText, Recognition
from bridge.ocr.rules import Rules, take_rules
from bridge.ocr.spans import Span, darkness_of, spans_of, stray_ink
from bridge.ocr.stamps import without_stamps
from bridge.ocr.straightening import Matrix, em_of, line_at, mapped, straightened
from bridge.passages.text import CJK, UNSURE

_FINDING_SCALE = 0.6
_STEEPEST = 0.15
_USUAL_SIZE, _SMALLEST, _LARGEST = 10.5, 5, 24  # Of a page's text, in points.


def read_picture(picture: Image.Image, dpi: float) -> Recognition:
    if not (view := straightened(picture)):
        return Recognition(Page(scaled(Box(0, 0, *picture.size), 72 / (dpi or 96)), is_recognized=True))
    grey, stamps, black_ink = without_stamps(view.picture)
    cores, asides = _level_and_other_text(grey)
    pixels = _dark_on_white(grey, cores)
    rules = take_rules(pixels, [_around(core, grey.size) for core in cores])
    paper = Image.fromarray(pixels)
    spans = spans_of(paper, cores, rules.down)
    faintest = darkness_of(paper, spans) / 2  # What is left of a stamp's own words is paler than print.
    spans = [
        span
        for span in spans
        if not any(stamp.box.holds_centre_of(span.box) for stamp in stamps) or darkness_of(paper, [span]) > faintest
    ]
    strays = stray_ink(paper, spans + [Span(_around(core, grey.size)) for core in asides])
    texts = _texts(paper, spans, strays, rules, black_ink)
    points = _points_to_a_pixel(view.to_original, grey.size, dpi)
    boxes = [_type_box(span.box, text) for span, text in texts]
    page = Page(
        scaled(Box(0, 0, *grey.size), points),
        [Fragment(text, scaled(box, points), order) for order, ((_, text), box) in enumerate(zip(texts, boxes))],
        [scaled(rule, points) for rule in rules.across + rules.down],
        [*asides.values(), *(" ".join(stamp.words) for stamp in stamps if stamp.words)],
        is_recognized=True,
    )
    return Recognition(page, [_placed(text, box, view.to_original) for (_, text), box in zip(texts, boxes)])


def _level_and_other_text(grey: Image.Image) -> tuple[list[Region], dict[Region, str]]:
    """The cores of level lines, and what slanted and sideways ones say."""
    level, asides = [], {}
    for box, area, slope in find_text(grey.resize([max(round(side * _FINDING_SCALE), 1) for side in grey.size])):
        core = Region(scaled(box, 1 / _FINDING_SCALE), round(area / _FINDING_SCALE**2), slope)
        if box.height > box.width * 2.5:
            line = grey.crop(_around(core, grey.size))
            reading = max((read_line(line.rotate(turn, expand=True)) for turn in (90, 270)), key=confidence_of)
            if confidence_of(reading) > PLAIN and re.search("[A-Za-z]{3}", text_of(reading)):
                asides[core] = text_of(reading)
                continue
        elif abs(slope) > _STEEPEST and box.width > 2 * em_of(Region(box, area, slope)):
            if confidence_of(reading := read_line(line_at(grey, core))) > PLAIN:
                asides[core] = text_of(reading)
            continue
        level.append(core)
    return level, asides


def _dark_on_white(grey: Image.Image, cores: list[Region]) -> Greys:
    """A heading may be white on a dark band."""
    pixels = on_white_paper(grey)
    for core in cores:
        if is_light_on_dark(grey.crop(grown(core.box, 0, core.box.height * 0.3, grey.size))):
            line = np.asarray(grey.crop(box := _around(core, grey.size)), np.float32)
            band = np.median(line)
            pixels[slices_of(box)] = 255 - ((line - band) * 255 / max(line.max() - band, 1)).clip(0)
    return pixels


def _texts(
    paper: Image.Image, spans: list[Span], strays: list[Span], rules: Rules, black_ink: Image.Image
) -> list[tuple[Span, str]]:
    readings = {span: readings_of(span, paper, black_ink) for span in spans}
    strays = [stray for stray in strays if any(stray.box.is_level_with(span.box) for span in spans)]
    readings |= {span: readings_of(span, paper, black_ink) for span in strays if span.box.height > EM * 0.4}
    commas = has_decimal_commas([text_of(reading[0]) for reading in readings.values()])
    texts = {
        span: marked(reading, commas)
        for span, reading in readings.items()
        if confidence_of(reading[0]) > (PLAIN if span in strays else LEGIBLE)
    }
    figures = [span.box for span, text in texts.items() if re.fullmatch(r"\W*\d[\d\W]*", text)]
    for span in spans + strays:
        if span not in texts and _is_a_cell(span.box, figures, rules):
            if span.box.height > EM * 0.4:
                texts[span] = UNSURE
            elif span.box.height * 2 < span.box.width < 2 * EM:
                texts[span] = "-"
    return sorted(texts.items(), key=lambda pair: pair[0].box.y)


def _is_a_cell(box: Box, figures: list[Box], rules: Rules) -> bool:
    """Whether it lies between rules, or in a column of figures."""
    sides = {rule.x < box.x for rule in rules.down if rule.top < box.y < rule.bottom}
    column = [other for other in figures if other.left < box.right and box.left < other.right]
    return len(sides) == 2 or sum(abs(other.y - box.y) < 12 * EM for other in column) > 1


def _around(core: Region, size: tuple[int, int]) -> Box:
    margin = min(core.area / core.box.width, core.box.width) * 0.55
    return grown(core.box, margin, margin, size)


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
    left, right = em * 0.55 * (text[0] in "（《“【"), em * 0.6 * (text[-1] in "，。、：；）》”】！？")
    return Box(ink.left - left, baseline - em * 0.88, ink.right + right, baseline + em * 0.22)


def _points_to_a_pixel(to_original: Matrix, size: tuple[int, int], dpi: float) -> float:
    """A photo's or a screenshot's dpi says nothing of its text's size."""
    middle, beside = mapped(to_original, np.array([size, size]) / 2 + [[0, 0], [EM, 0]])
    text_size = float(np.linalg.norm(beside - middle)) * 72 / dpi if dpi else 0
    return (text_size if _SMALLEST < text_size < _LARGEST else _USUAL_SIZE) / EM


def _placed(text: str, box: Box, to_original: Matrix) -> PlacedText:
    corners = [(box.left, box.top), (box.right, box.top), (box.right, box.bottom), (box.left, box.bottom)]
    return PlacedText(text, tuple((x, y) for x, y in mapped(to_original, np.array(corners)).tolist()))
