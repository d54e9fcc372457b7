"""The theme's colours that can be read on a slide, whether it is light or dark."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from pptx.slide import SlideLayout

from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.slides.writing.geometry import Box
from bridge.slides.writing.markup import A, Slot
from bridge.slides.writing.samples import Look, layout_artwork

ACCENTS = [f"accent{number}" for number in range(1, 7)]
_LEAST_CONTRAST = 3  # What WCAG asks of large text.
_FAINT = 2
_UNEVEN = ("blip", "gradFill")  # On a picture or a gradient, text needs more.
_MIDDLE_GREY = 0.18
_DARK_PAGE = 0.02


@dataclass(frozen=True)
class Colours:
    """Each is an element such as a:schemeClr, to be copied."""

    text: Element
    accent: Element
    on_accent: Element
    strong_text: Element
    """The accent, if that stands out from the page."""
    hairline: Element
    panel: Element | None
    """To lay under the content, where its text would be lost on a part of the page's gradient."""

    @classmethod
    def of(cls, layout: SlideLayout, body: Slot, look: Look | None) -> Self:
        """A page is light or dark by the colour of its text, since its background may be a picture."""
        fills = (found for level in body.style.levels(0) for found in xml.find_all(level, "defRPr", "solidFill", "*"))
        text = next(fills, A("schemeClr", val="tx1"))
        overriding = [look.sample, layout] if look else [layout]
        maps = [found for each in overriding for found in xml.find_all(each.element, "clrMapOvr", "overrideClrMapping")]
        maps += xml.find_all(layout.slide_master.element, "clrMap")

        def luminance(colour: Element) -> float:
            if xml.local_name(colour) == "schemeClr" and body.style.theme is not None:
                name = colour.get("val", "")
                name = maps[0].get(name, name) if maps else name
                colour = next(iter(xml.find_all(body.style.theme, "themeElements", "clrScheme", name, "*")), colour)
            return _luminance(colour.get("lastClr") or colour.get("val", ""))

        is_dark = luminance(text) > 2 * _MIDDLE_GREY
        pages = [*([look.sample] if look and look.background is not None else []), layout, layout.slide_master]
        backgrounds = [found for each in pages for found in xml.find_all(each.element, "cSld", "bg")][:1]
        backdrops = [shape.element for shape in layout_artwork(layout) if _lies_behind(Box.of(shape), body.box)]
        panels = [found for each in reversed(backdrops) for found in xml.find_all(each, "spPr", "solidFill")]
        fills_behind = [*(each for each in panels if each.find(".//{*}alpha") is None), *backgrounds]
        shades = [luminance(colour) for each in fills_behind for colour in each.iter("{*}schemeClr", "{*}srgbClr")]
        page = next((each for each in shades if (each < _MIDDLE_GREY) == is_dark), _DARK_PAGE if is_dark else 1)
        accents = [*(look.own_colours if look else ()), *(A("schemeClr", val=name) for name in ACCENTS)]
        accent = next((each for each in accents if _contrast(luminance(each), page) > 1.3), accents[0])
        light, dark = sorted((A("schemeClr", val=name) for name in ("bg1", "tx1")), key=luminance, reverse=True)
        on_accent = light if _contrast(luminance(light), luminance(accent)) >= _LEAST_CONTRAST else dark
        is_plain = not any(
            each.find(f".//{{*}}{tag}") is not None for each in (*backgrounds, *backdrops) for tag in _UNEVEN
        )
        strong_text = accent if _contrast(luminance(accent), page) >= _LEAST_CONTRAST * (1 if is_plain else 2) else text
        hairline = xml.copy(light)
        hairline.append(A("lumMod", val=45_000 if is_dark else 82_000))
        stops = (stop for each in (*backgrounds, *backdrops) for stop in each.iterfind(".//{*}gs/*") if not len(stop))
        is_lost = not panels and any(_contrast(luminance(each), luminance(text)) < _FAINT for each in stops)
        return cls(text, accent, on_accent, strong_text, hairline, (dark if is_dark else light) if is_lost else None)


def fill(colour: Element, opacity: float = 1) -> Element:
    """A tint is made by letting the page show through, so that it suits any background."""
    colour = xml.copy(colour)
    if opacity < 1:
        colour.append(A("alpha", val=round(opacity * 100_000)))
    return A("solidFill", colour)


def _lies_behind(shape: Box, body: Box) -> bool:
    return shape.within(body).area > body.area * 0.6


def _luminance(hexadecimal: str) -> float:
    with suppress(ValueError):
        red, green, blue = (float((level / 255) ** 2.2) for level in bytes.fromhex(hexadecimal))
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue
    return 1 if hexadecimal in ("white", "window") else 0


def _contrast(one: float, other: float) -> float:
    return (max(one, other) + 0.05) / (min(one, other) + 0.05)
