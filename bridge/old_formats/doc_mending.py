"""Mending what doc2docx made of a .doc. It leaves out a whole kind of text, such as headers, if one record is odd."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from bridge.language import Text
from bridge.old_formats.builder import text_box
from bridge.old_formats.upgraded import Upgraded
from bridge.ooxml import xml
from bridge.ooxml.package import LINK_ID
from bridge.ooxml.xml import Element
from bridge.word.house_styles.parts import Parts
from bridge.word.markup import ID, W, content_type, find_every, run_content, w

_UNDRAWN = "\ufffc"  # It stands for a shape or an object that was left out.
_MARGINS = ("header", "footer")
_BOX_WIDTH = 8000
_RECOVERED = Text(
    "Some text could be read only without its place and formatting. It is in a text box at the end.",
    "部分文字无法确定位置和格式，已放入文末的文本框。",
)


def mend_document(converted: Upgraded, second_reading: dict[str, Any]) -> None:
    """Text that only office-oxide's `second_reading` has is added."""
    parts = Parts.opened(converted.content)
    file = parts.file()
    roots = [story.root for story in (*file.text_stories, *file.stories("comments"))]
    for text in (each for root in roots for each in root.iter(f"{W}t")):
        text.text = (text.text or "").replace(_UNDRAWN, "")
    for number, change in enumerate((each for root in roots for each in root.iter(f"{W}ins", f"{W}del")), 10**6):
        change.set(ID, str(number))  # It gives changes the same id.
    for fonts in parts.package.linked(parts.main, "fontTable"):
        xml.remove(find_every(parts.package.xml(fonts), "font/panose1"))  # They are out of the schema's order.
    anywhere, in_boxes = _Texts(roots), _Texts(box for root in roots for box in root.iter(f"{W}txbxContent"))
    lost: list[str] = []
    for kind in _MARGINS:
        margins = [
            value
            for section in second_reading.get("sections", ())
            for key, value in section.items()
            if key.endswith(kind)
        ]
        if not file.stories(kind) and (lines := [*dict.fromkeys(line for line, _ in lines_in(margins))]):
            _add_margin(parts, kind, lines)
    for section in second_reading.get("sections", ()):
        lost += [
            line
            for line, is_boxed in lines_in(section.get("elements"))
            if line not in (in_boxes if is_boxed else anywhere)
        ]
    if lost:
        parts.sections()[-1].addprevious(w("p", text_box(_paragraphs(lost), _BOX_WIDTH)))
        converted.notes.append(_RECOVERED)
    converted.content = parts.saved()


def lines_in(node: Any, is_boxed: bool = False) -> Iterator[tuple[str, bool]]:
    """The paragraphs of office-oxide's reading, each with whether it is in a text box."""
    if isinstance(node, dict) and node.get("type") in ("paragraph", "heading"):
        if line := "".join(each.get("text", " ") for each in node.get("content") or ()).strip():
            yield line, is_boxed
    elif isinstance(node, dict) and node.get("type") != "image":
        yield from lines_in(list(node.values()), is_boxed or node.get("type") == "text_box")
    elif isinstance(node, list):
        for each in node:
            yield from lines_in(each, is_boxed)


class _Texts:
    """Two readers differ over fields, symbols and hidden text, so a line counts as there if most of its words are."""

    def __init__(self, roots: Iterable[Element]) -> None:
        paragraphs = (each for root in roots for each in root.iter(f"{W}p"))
        texts = [
            "".join(each.text or "" for each in paragraph.iter(f"{W}t", f"{W}delText")) for paragraph in paragraphs
        ]
        self._pieces = {piece for text in texts for length in (1, 2, 3) for piece in _pieces(text, length)}

    def __contains__(self, line: str) -> bool:
        pieces = _pieces(line, 3) or _pieces(line, 2) or _pieces(line, 1)
        return 2 * len(pieces - self._pieces) <= len(pieces)


def _pieces(text: str, length: int) -> set[str]:
    letters = re.sub(r"[\W_]", "", text).casefold()
    return {letters[at : at + length] for at in range(len(letters) - length + 1)}


def _add_margin(parts: Parts, kind: str, lines: list[str]) -> None:
    root = w("hdr" if kind == "header" else "ftr", *_paragraphs(lines))
    _, link_id = parts.package.add(parts.main, kind, f"word/{kind}{{}}.xml", content_type(kind), root)
    parts.sections()[0].insert(0, reference := w(f"{kind}Reference", type="default"))
    reference.set(LINK_ID, link_id)


def _paragraphs(lines: list[str]) -> list[Element]:
    return [w("p", w("r", *run_content(line))) for line in lines]
