"""The things that stand on a slide, each in a column of known width, and how they stack up and continue.

A `squeeze` runs from 0, where everything has the size that it would like, to 1, where it is as small as is reasonable.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from typing import ClassVar

from pptx.shapes.base import BaseShape
from pptx.slide import Slide
from pptx.util import Emu

from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.slides.measuring.inheritance import POINT
from bridge.slides.writing.colours import ACCENTS, Colours, fill
from bridge.slides.writing.geometry import Box, Strip
from bridge.slides.writing.markup import A, P, Slot, add_shape, outline_of, storable
from bridge.slides.writing.outline import Illustration, SlideChart

CARD_INSET = 16 * POINT

_TALL_CARD = 260 * POINT
_LARGEST_PIXEL = 19_050  # Twice its size on a screen. A picture that is blown up further is blurred.


@dataclass(frozen=True)
class Canvas:
    slide: Slide
    colours: Colours
    slot: Slot
    squeeze: float
    air: int = 0
    """More space between the points of a list."""


class Part(ABC):
    claim_to_slot: ClassVar[int] = 0
    """The highest in a stack gets the placeholder. Text comes first, since outlines show only that of placeholders."""

    @property
    def grows(self) -> bool:
        """Whether it takes the room that others leave."""
        return False

    @abstractmethod
    def height(self, squeeze: float) -> int:
        """The least that it needs."""

    def split(self, height: int, squeeze: float) -> "Split":
        """What fits this height, and what does not."""
        return (self, None) if self.height(squeeze) <= height else (None, self)

    def air(self, height: int, squeeze: float) -> int:
        """The most space that may be added between the points of its lists, so that they fill this height."""
        return height

    @abstractmethod
    def draw(self, canvas: Canvas, top: int, height: int) -> None: ...


Split = tuple[Part | None, Part | None]


@dataclass(frozen=True)
class Visual(Part):
    """A chart or a picture."""

    claim_to_slot = 1

    content: SlideChart | Illustration
    strip: Strip
    wanted_height: int

    @property
    def grows(self) -> bool:
        return True

    def height(self, squeeze: float) -> int:
        return int(self.wanted_height * (1 - squeeze / 4))

    def draw(self, canvas: Canvas, top: int, height: int) -> None:
        box = self.strip.box(top, height)
        if isinstance(self.content, Illustration):
            canvas.slot.adopt(_add_picture(canvas.slide, self.content, box), "pic")
            return
        frame = self.content.add_to(canvas.slide, box)
        canvas.slot.adopt(frame, "chart")
        # A layout or a sample may have colours other than the theme's first.
        own = {"tx1": canvas.colours.text, "accent1": canvas.colours.accent}
        for colour in frame.chart.element.findall(".//{*}schemeClr"):
            if (name := colour.get("val")) in own and own[name].get("val") not in (name, *ACCENTS):
                colour.addnext(replacement := xml.copy(own[name]))
                replacement.extend(colour)
                xml.remove([colour])


@dataclass(frozen=True)
class Stack(Part):
    """Parts one above the other. One of them becomes the content of the slot."""

    parts: Sequence[Part]
    slot: Slot
    gap: int

    @property
    def grows(self) -> bool:
        return any(part.grows for part in self.parts)

    def height(self, squeeze: float) -> int:
        return sum(part.height(squeeze) for part in self.parts) + self.gap * max(len(self.parts) - 1, 0)

    def split(self, height: int, squeeze: float) -> Split:
        taken: list[Part] = []
        for at, part in enumerate(self.parts):
            first, rest = part.split(height, squeeze)
            if first:
                taken.append(first)
                height -= first.height(squeeze) + self.gap
            if rest:
                return replace(self, parts=taken) if taken else None, replace(self, parts=[rest, *self.parts[at + 1 :]])
        return self, None

    def air(self, height: int, squeeze: float) -> int:
        return self.parts[0].air(height, squeeze) if len(self.parts) == 1 else 0

    def draw(self, canvas: Canvas, top: int, height: int) -> None:
        spare = height - self.height(canvas.squeeze)
        gap = self.gap if self.grows else self.gap + min(spare // max(4 * len(self.parts), 1), self.gap)
        spare -= (gap - self.gap) * (len(self.parts) - 1)
        takers = [at for at, part in enumerate(self.parts) if part.grows] or [len(self.parts) - 1]
        owner = max(self.parts, key=lambda part: part.claim_to_slot, default=None)
        for at, part in enumerate(self.parts):
            own = part.height(canvas.squeeze) + (spare // len(takers) if at in takers else 0)
            part.draw(replace(canvas, slot=self.slot if part is owner else self.slot.as_text_box), top, own)
            top += own + gap


@dataclass(frozen=True)
class Columns(Part):
    """Stacks side by side. Each continues in its own column."""

    stacks: Sequence[Part]

    @property
    def grows(self) -> bool:
        return any(stack.grows for stack in self.stacks)

    def height(self, squeeze: float) -> int:
        return max(stack.height(squeeze) for stack in self.stacks)

    def split(self, height: int, squeeze: float) -> Split:
        firsts, rests = zip(*(stack.split(height, squeeze) for stack in self.stacks), strict=True)
        if not all(firsts):
            return None, self
        return Columns(firsts), Columns([rest for rest in rests if rest]) if any(rests) else None

    def air(self, height: int, squeeze: float) -> int:
        """The same in each, so that their points stay level."""
        return min(stack.air(height, squeeze) for stack in self.stacks)

    def draw(self, canvas: Canvas, top: int, height: int) -> None:
        if isinstance(self.stacks[0], Card):  # They would look empty if a few lines had the whole slide.
            height = min(height, max(self.height(canvas.squeeze) * 5 // 4, _TALL_CARD))
        for stack in self.stacks:
            stack.draw(canvas, top, height)


@dataclass(frozen=True)
class Card(Part):
    """Text on a tinted panel. It is never split."""

    content: Part
    strip: Strip

    @property
    def grows(self) -> bool:
        return True

    def height(self, squeeze: float) -> int:
        return self.content.height(squeeze) + 2 * CARD_INSET

    def air(self, height: int, squeeze: float) -> int:
        return 0

    def draw(self, canvas: Canvas, top: int, height: int) -> None:
        add_card(canvas, self.strip.box(top, height), "Card")
        self.content.draw(canvas, top + CARD_INSET, height - 2 * CARD_INSET)


def add_card(canvas: Canvas, box: Box, name: str, *text: Element) -> None:
    panel = outline_of(box, fill(canvas.colours.accent, 0.09), A("ln", A("noFill")))
    add_shape(canvas.slide, name, P("cNvSpPr"), P("nvPr"), panel, *text)


def add_panel(slide: Slide, box: Box, colour: Element) -> None:
    """The page shows through it a little."""
    add_shape(slide, "Panel", P("cNvSpPr"), P("nvPr"), outline_of(box, fill(colour, 0.8), A("ln", A("noFill"))))


def _add_picture(slide: Slide, content: Illustration, box: Box) -> BaseShape:
    """Whole, and level with any text beside it."""
    picture = content.picture
    pixel = min(box.width / picture.width, box.height / picture.height, _LARGEST_PIXEL)
    width, height = int(picture.width * pixel), int(picture.height * pixel)
    place = (box.left + (box.width - width) // 2, box.top, width, height)
    shape = slide.shapes.add_picture(BytesIO(picture.data), *map(Emu, place))
    xml.find_all(shape.element, "*", "cNvPr")[0].set("descr", " ".join(storable(content.description).split()))
    return shape
