"""Finding a template's placeholders, and putting values in their place.

Each is first made a slot: an empty text that bears its name. Only slots are filled, so a value is never read again.
"""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import groupby

from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.word.errors import MergeRule
from bridge.word.fields import fields_in
from bridge.word.markup import W, ancestor, find_every, replace, run_content, w
from bridge.word.paragraphs import EditableText, Paragraph, Segment
from bridge.word.stories import Story

PLACEHOLDER = re.compile(
    r"(?:[{｛]{1,2}\s*|«)(?P<name>[^\s{}｛｝«»](?:[^{}｛｝«»\n]{0,78}[^\s{}｛｝«»])?)(?:\s*[}｝]{1,2}|»)"
)

Values = Callable[[str], str]
"""One row's text for a placeholder's name."""

_SLOT = "placeholder"
_MERGE_FIELD = re.compile(r'(?i)\s*MERGEFIELD\s+(?:"([^"]+)"|([^\s\\]+))')
_SWITCH = re.compile(r"(?i)\\(?:[#@bf]|\*(?!\s*(?:MERGE|CHAR)FORMAT))")
_MERGE_RULES = ("NEXT", "NEXTIF", "SKIPIF", "ADDRESSBLOCK", "GREETINGLINE", "MERGEREC", "MERGESEQ")


@dataclass(frozen=True)
class Filling:
    """What one copy is filled with."""

    values: Values
    listed: Collection[str] = ()
    """The names whose table rows repeat, once for each of `records`."""
    records: Sequence[Values] = ()

    def filled_copy(self, original: Element) -> Element:
        copy = xml.copy(original)
        if self.listed:
            self._repeat_rows(copy)
        _fill(copy, self.values)
        return copy

    def _repeat_rows(self, root: Element) -> None:
        """Neighbouring rows repeat together."""
        repeating = {ancestor(slot, "tr") for slot, name in slots_in(root) if name in self.listed}
        for table in list(root.iter(f"{W}tbl")):
            own = [row for row in table.iter(f"{W}tr") if ancestor(row, "tbl") is table]
            for rows in [list(rows) for repeats, rows in groupby(own, repeating.__contains__) if repeats]:
                for values in self.records:
                    for copy in map(xml.copy, rows):
                        _fill(copy, values)
                        rows[0].addprevious(copy)
                xml.remove(rows)


def formatted_fields(story: Story) -> list[str]:
    """The merge fields whose switches would have Word format the value, or put text beside it."""
    instructions = (field.instruction for field in fields_in(story.root) if _SWITCH.search(field.instruction))
    return [found[1] or found[2] for found in map(_MERGE_FIELD.match, instructions) if found]


def make_slots(story: Story) -> None:
    _make_field_slots(story)
    for paragraph in story.every_paragraph():
        if paragraph.style != "CodeBlock":
            _make_typed_slots(paragraph)
    for slot, _ in slots_in(story.root):
        for control in slot.iterancestors(f"{W}sdt"):
            # Word would put the bound text back, or treat the value as a prompt.
            xml.remove([*xml.find_all(control, "sdtPr", "dataBinding"), *find_every(control, "sdtPr/showingPlcHdr")])


def slots_in(element: Element) -> list[tuple[Element, str]]:
    return [(text, name) for text in element.iter(f"{W}t") if (name := text.get(_SLOT))]


def _make_field_slots(story: Story) -> None:
    for field in fields_in(story.root):
        if field.kind in _MERGE_RULES:
            raise MergeRule(rule=field.kind)
        if found := _MERGE_FIELD.match(field.instruction):
            if field.outer:
                raise MergeRule(rule=field.outer.kind)
            _make_slot(found[1] or found[2], field.unlink())


def _make_typed_slots(paragraph: Paragraph) -> None:
    """A value takes the look of the first letter of its name, since people often leave the braces plain."""
    prose = EditableText(filter(_is_prose, paragraph.segments()))
    for found in PLACEHOLDER.finditer(prose.text):
        xml.remove(prose.isolate(found.start(), found.start("name")))
        _make_slot(found["name"], prose.isolate(found.start("name"), found.end()))


def _is_prose(segment: Segment) -> bool:
    return segment.element.tag == f"{W}t" and segment.run is not None and segment.run.setting("rStyle") != "CodeSpan"


def _make_slot(name: str, texts: Sequence[Element]) -> None:
    """In the place of the first of the texts, which all go."""
    slot = w("t")
    slot.set(_SLOT, name)
    texts[0].addprevious(slot)
    xml.remove(texts)


def _fill(element: Element, values: Values) -> None:
    for slot, name in slots_in(element):
        replace(slot, *run_content(values(name)))
