"""The steps from a picture to a page."""

import re

from PIL import Image

from bridge.layout.geometry import Box, Fragment
from bridge.layout.page import Page
from bridge.ocr.models import find_text, read_line
from bridge.ocr.regions import regions_of
from bridge.ocr.result import PlacedText, Recognition
from bridge.passages.text import UNSURE


def read_picture(picture: Image.Image, dpi: float) -> Recognition:
    grey, scale = picture.convert("L"), min(1100 / min(picture.size), 1.5)
    points = 72 / dpi if dpi > 96 else 595 / min(picture.size)
    fragments: list[Fragment] = []
    lines = []
    for core, area, _ in regions_of(find_text(grey.resize([round(side * scale) for side in grey.size])) > 0.3):
        grown = area * 0.8 / (core.width + core.height)
        left, top = max(core.left - grown, 0) / scale, max(core.top - grown, 0) / scale
        right, bottom = min((core.right + grown) / scale, grey.width), min((core.bottom + grown) / scale, grey.height)
        characters = read_line(grey.crop((left, top, right, bottom))) if core.height > 2 else []
        if text := "".join(character.text for character in characters).strip():
            if re.search(r"\d$", text) and min(character.confidence for character in characters) < 0.7:
                text += UNSURE
            box = Box(left * points, top * points, right * points, bottom * points)
            fragments.append(Fragment(text, box, len(fragments)))
            lines.append(PlacedText(text, ((left, top), (right, top), (right, bottom), (left, bottom))))
    return Recognition(Page(Box(0, 0, grey.width * points, grey.height * points), fragments, is_recognized=True), lines)
