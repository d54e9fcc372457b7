"""Enlarging a template whose slides are too small to hold a table or a chart."""

from pptx.presentation import Presentation

from bridge.ooxml import xml

_TINY, _USUAL = 4_500_000, 9_144_000  # The longer side of a slide, in EMU.
_LARGEST_TYPE = 400_000
_LENGTHS = {
    **dict.fromkeys(("off", "chOff"), ("x", "y")),
    **dict.fromkeys(("ext", "chExt", "sldSz"), ("cx", "cy")),
    **dict.fromkeys(("pPr", *(f"lvl{level}pPr" for level in range(1, 10))), ("marL", "indent")),
    **dict.fromkeys(("rPr", "defRPr", "endParaRPr"), ("sz",)),
    "spcPts": ("val",),
}


def enlarge_if_tiny(presentation: Presentation) -> bool:
    """Its masters, layouts and slides, all in proportion."""
    side = max(presentation.slide_width or _USUAL, presentation.slide_height or 0)
    if side >= _TINY:
        return False
    masters = list(presentation.slide_masters)
    pages = [*masters, *(layout for master in masters for layout in master.slide_layouts), *presentation.slides]
    elements = [each for page in pages for each in page.element.iter("{*}*")]
    for element in (*xml.find_all(presentation.element, "sldSz"), *elements):
        for name in _LENGTHS.get(xml.local_name(element), ()):
            if (length := element.get(name, "")).lstrip("-").isdigit():
                larger = int(length) * _USUAL // side
                element.set(name, str(min(larger, _LARGEST_TYPE) if name == "sz" else larger))
    return True
