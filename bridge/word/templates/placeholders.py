"""Finding a template's placeholders, however Word has cut them up, and putting values in their place.

Each is first made a slot: an empty text that bears its name. Only slots are filled, so a value is never read again.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from copy import deepcopy
from itertools import groupby

from bridge.word.errors import MergeRule
from bridge.word.fields import fields_in
from bridge.word.markup import Element, W, above, swap, value_at, w, with_text, written

PLACEHOLDER = re.compile(
    r"(?:[{｛]{1,2}\s*|«)(?P<name>[^\s{}｛｝«»](?:[^{}｛｝«»\n]{0,78}[^\s{}｛｝«»])?)(?:\s*[}｝]{1,2}|»)"
)

Values = Callable[[str], str]
"""One row's text for a placeholder's name."""

_SLOT = "placeholder"
_MERGE_FIELD = re.compile(r'(?i)\s*MERGEFIELD\s+(?:"([^"]+)"|([^\s\\]+))')
_SWITCH = re.compile(r"(?i)\\(?:[#@bf]|\*(?!\s*(?:MERGE|CHAR)FORMAT))")
_MERGE_RULES = ("NEXT", "NEXTIF", "SKIPIF", "ADDRESSBLOCK", "GREETINGLINE", "MERGEREC", "MERGESEQ")


def formatted_fields(story: Element) -> list[str]:
    """The merge fields whose switches would have Word format the value, or put text beside it."""
    found = (_MERGE_FIELD.match(field.instruction) for field in fields_in(story) if _SWITCH.search(field.instruction))
    return [one[1] or one[2] for one in found if one]


def make_slots(story: Element) -> None:
    for field in fields_in(story):
        if field.kind in _MERGE_RULES:
            raise MergeRule(rule=field.kind)
        if found := _MERGE_FIELD.match(field.instruction):
            if field.within:
                raise MergeRule(rule=field.within.kind)
            first, *rest = field.unlink()
            swap(first, _slot(found[1] or found[2]))
            for text in rest:
                swap(text)
    for paragraph in list(story.iter(f"{W}p")):
        if value_at(paragraph, "pPr", "pStyle") != "CodeBlock":
            _make_typed_slots([text for text in paragraph.iter(f"{W}t") if _is_prose_of(paragraph, text)])
    for slot, _ in slots_in(story):
        for control in slot.iterancestors(f"{W}sdt"):
            # Word would put the bound text back, or treat the value as a prompt.
            for setting in (*control.iterfind(f"{W}sdtPr/{{*}}dataBinding"), *control.iterfind(f"*/{W}showingPlcHdr")):
                swap(setting)


def slots_in(element: Element) -> list[tuple[Element, str]]:
    return [(text, name) for text in element.iter(f"{W}t") if (name := text.get(_SLOT))]


def fill(element: Element, values: Values) -> None:
    for slot, name in slots_in(element):
        swap(slot, *written(values(name)))


def repeat_rows(story: Element, listed: Collection[str], records: Sequence[Values]) -> None:
    """Table rows that hold a `listed` name come once for each record. Neighbours repeat together."""
    rows = {above(slot, "tr") for slot, name in slots_in(story) if name in listed}
    for table in list(story.iter(f"{W}tbl")):
        own = [row for row in table.iter(f"{W}tr") if above(row, "tbl") is table]
        for block in [list(run) for repeats, run in groupby(own, rows.__contains__) if repeats]:
            for values in records:
                for copy in map(deepcopy, block):
                    fill(copy, values)
                    block[0].addprevious(copy)
            for row in block:
                swap(row)


def _is_prose_of(paragraph: Element, text: Element) -> bool:
    """A text box has paragraphs of its own."""
    run = above(text, "r")
    return above(text, "p") is paragraph and run is not None and value_at(run, "rPr", "rStyle") != "CodeSpan"


def _make_typed_slots(texts: Sequence[Element]) -> None:
    """A value takes the look of the first letter of its name, since people often leave the braces plain."""
    whole = "".join(text.text or "" for text in texts)
    found, end = list(PLACEHOLDER.finditer(whole)), 0
    for text in texts:
        start, end = end, end + len(text.text or "")
        if start < end and (touching := [one for one in found if one.start() < end and start < one.end()]):
            swap(text, *_pieces(whole, start, end, touching))


def _pieces(whole: str, start: int, end: int, placeholders: Sequence[re.Match[str]]) -> Iterator[Element]:
    position = start
    for found in placeholders:
        if position < found.start():
            yield with_text(w("t"), whole[position : found.start()])
        if start <= found.start("name") < end:
            yield _slot(found["name"])
        position = found.end()
    if position < end:
        yield with_text(w("t"), whole[position:end])


def _slot(name: str) -> Element:
    slot = w("t")
    slot.set(_SLOT, name)
    return slot
