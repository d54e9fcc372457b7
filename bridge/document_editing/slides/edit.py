"""A PowerPoint file while it is edited."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import BinaryIO

from pptx.slide import Slide

from bridge.document_editing.edit import Edit, Task
from bridge.document_editing.slides import errors
from bridge.language import Language
from bridge.ooxml.xml import Element
from bridge.passages.document import Location
from bridge.passages.text import language_of
from bridge.slides.deck import Deck


class SlidesEdit(Edit):
    """A slide keeps its number all through a call, since the model wrote every step from one reading of the deck."""

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.deck = Deck(task.content, task.name)
        self.presentation = self.deck.presentation
        self._numbered = self.deck.slides
        self._numbers = {slide.part: number for number, slide in enumerate(self._numbered, 1)}
        self._copies: list[Slide] = []
        self._last_added: dict[int | None, Slide] = {}  # By the number of the slide that it was to follow.
        self.after_steps: dict[Element, Callable[[], None]] = {}
        """What is left until the last step is done, by the table that it is about."""

    @property
    def highest_number(self) -> int:
        return len(self._numbered)

    @cached_property
    def language(self) -> Language:
        return language_of(" ".join(t.text or "" for slide in self._numbered for t in slide.element.iter("{*}t")))

    def slide(self, number: int) -> Slide:
        if not 1 <= number <= self.highest_number:
            raise errors.NoSuchSlide(number=number, slides=self.highest_number)
        if (slide := self._numbered[number - 1]) not in self.deck.slides:
            raise errors.SlideWasDeleted(number=number)
        return slide

    def slide_to_change(self, number: int) -> Slide:
        """Whoever copies slide 3 and then changes slide 4 may well mean the copy."""
        for there in self.deck.slides[max(number - 1, 0) : number]:
            if there in self._copies and self.number_of(there) != number:
                raise errors.CopyOrOriginal(number=number, copy=self.number_of(there))
        return self.slide(number)

    def number_of(self, slide: Slide) -> int:
        return self._numbers[slide.part]

    def place_of(self, slide: Slide) -> Location:
        return Location(slide=self.number_of(slide))

    def last_added_after(self, number: int) -> Slide | None:
        """Or else that slide itself. Nothing is before the front, which is 0."""
        if (added := self._last_added.get(number)) in self.deck.slides:
            return added
        return self.slide(number) if number else None

    def number_new(self, slides: Sequence[Slide], after: int | None, *, are_copies: bool) -> None:
        self._last_added[after] = slides[-1]
        for slide in slides:
            self._numbered.append(slide)
            self._numbers[slide.part] = len(self._numbered)
            if are_copies:
                self._copies.append(slide)

    def save(self, target: BinaryIO) -> None:
        if self._numbered and not self.deck.slides:
            raise errors.NoSlideLeft
        for finish in self.after_steps.values():
            finish()
        self.deck.save(target)
