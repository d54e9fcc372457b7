"""Paragraphs that keep with the next, such as a heading or the lines over a signature. The converter parts them."""

from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import pairwise

from bridge.conversion.office.word.measures import Measures, SectionPage
from bridge.job import Job
from bridge.ooxml.xml import Element
from bridge.pdf.file import open_content
from bridge.word.markup import W, find, is_on, value_of, w
from bridge.word.properties import properties_of, set_properties
from bridge.word.stories import Story

_MOST_PAGES_DRAWN_AGAIN = 60
_TALLEST = 0.6  # Of a page. Moving more would leave the page before nearly empty.
_COMPARED = 16  # Characters on each side of a break.
_LONGEST_LABEL = 12  # Of an automatic number, which is printed between two paragraphs' words.


class KeptTogether:
    def __init__(self) -> None:
        self._groups: list[list[tuple[Element, str]]] = []

    def find_groups(self, body: Story, page: SectionPage, measures: Measures) -> None:
        """Before anything is added to the body for the converter's sake."""
        self._groups = [
            [(each, _letters("".join(text.text or "" for text in each.iter(f"{W}t")))) for each in group]
            for group in _groups(body)
            if sum(measures.height_of(each, page.text_width) for each in group) < page.height * _TALLEST
        ]

    def pdf(self, draw: Callable[[], bytes], job: Job) -> bytes:
        """Drawn again, with a page break before it, for each group that was parted."""
        pdf, drawn = draw(), 0
        while self._groups:
            with open_content("document", pdf, job) as pages:
                if (drawn := drawn + len(pages)) > _MOST_PAGES_DRAWN_AGAIN:
                    break
                texts = []
                for page in pages:
                    with closing(page):
                        texts.append(_letters(page.get_textpage().get_text_range()))
            at = next((at for at, group in enumerate(self._groups) if _is_parted(group, texts)), None)
            if at is None:
                break
            set_properties(properties_of(self._groups[at][0][0]), w("pageBreakBefore"))
            del self._groups[: at + 1]
            pdf = draw()
        return pdf


def _groups(body: Story) -> Iterator[list[Element]]:
    group: list[Element] = []
    for paragraph in body.every_paragraph():
        element = paragraph.element
        if (parent := element.getparent()) is None or parent.tag != f"{W}body":
            continue
        if group and (element.getprevious() is not group[-1] or is_on(value_of(element, "pPr/pageBreakBefore"))):
            yield from [group] if group[1:] else ()
            group = []
        group.append(element)
        breaks = any(each.get(f"{W}type") == "page" for each in element.iter(f"{W}br"))
        if breaks or find(element, "pPr/sectPr") is not None or not is_on(paragraph.setting("pPr/keepNext")):
            yield from [group] if group[1:] and not breaks else ()
            group = []


def _is_parted(group: list[tuple[Element, str]], pages: list[str]) -> bool:
    """Words may recur, so two paragraphs count as parted only if no page has them one after the other."""
    for upper, lower in pairwise(text for _, text in group if text):
        end, start = upper[-_COMPARED:], lower[:_COMPARED]
        is_joined = any(
            start in after[: _LONGEST_LABEL + len(start)] for page in pages for after in page.split(end)[1:]
        )
        if not is_joined and any(end in first and start in second for first, second in pairwise(pages)):
            return True
    return False


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
