"""Mending what doc2docx made of a .doc. It leaves out a whole kind of text, such as headers, if one record is odd."""

import re
import struct
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import Any

from bridge.language import Text
from bridge.old_formats.builder import text_box
from bridge.old_formats.upgraded import Upgraded
from bridge.ooxml import xml
from bridge.ooxml.escapes import storable
from bridge.ooxml.package import LINK_ID
from bridge.ooxml.xml import Element
from bridge.word.house_styles.parts import Parts
from bridge.word.markup import ID, W, content_type, find, find_every, run_content, w
from bridge.word.properties import properties_of

_UNDRAWN = "\ufffc"  # It stands for a shape or an object that was left out.
_AUTHOR = f"{W}author"
_AUTHORS_PLACE = 0x232  # Of fcSttbfRMark, in the file's header.
_WORD_97 = 0xC0
_ENCODINGS = {0x0804: "gb18030", 0x0404: "cp950", 0x0C04: "cp950", 0x0411: "cp932", 0x0412: "cp949"}
_BOX_WIDTH = 8000
_RECOVERED = Text(
    "Some text could be read only without its place and formatting. It is in a text box at the end.",
    "部分文字无法确定位置和格式，已放入文末的文本框。",
)


def mend_document(converted: Upgraded, stream: Callable[[str], bytes], second_reading: dict[str, Any]) -> None:
    """`stream` gives the .doc's own, by name. Text that only office-oxide's `second_reading` has is added."""
    parts, main_stream = Parts.opened(converted.content), stream("WordDocument")
    file = parts.file()
    roots = [story.root for story in (*file.text_stories, *file.stories("comments"))]
    for text in (each for root in roots for each in root.iter(f"{W}t")):
        text.text = (text.text or "").replace(_UNDRAWN, "")
    for fonts in parts.package.linked(parts.main, "fontTable"):
        xml.remove(find_every(parts.package.xml(fonts), "font/panose1"))  # They are out of the schema's order.
    _mend_changes(roots, dict(_authors(main_stream, stream)))
    sections = second_reading.get("sections", ())
    for kind in ("header", "footer"):
        margins = [value for section in sections for key, value in section.items() if key.endswith(kind)]
        if not file.stories(kind) and (lines := [*dict.fromkeys(line for line, _ in lines_in(margins))]):
            _add_margin(parts, kind, lines)
    anywhere, in_boxes = _Texts(roots), _Texts(box for root in roots for box in root.iter(f"{W}txbxContent"))
    read = lines_in([section.get("elements") for section in sections])
    if lost := [line for line, is_boxed in read if line not in (in_boxes if is_boxed else anywhere)]:
        parts.sections()[-1].addprevious(w("p", text_box(_paragraphs(lost), _BOX_WIDTH)))
        converted.notes.append(_RECOVERED)
    converted.content = parts.saved()


def mend_text_only(converted: Upgraded, main_stream: bytes) -> None:
    """What office-oxide made of a .doc. It makes up the numbers of lists, so they get bullets instead.

    Word 6 and 95 store text in their language's code page, which it takes for the Western one.
    """
    parts, (version, _, language) = Parts.opened(converted.content), struct.unpack_from("<3H", main_stream, 2)
    for level in find_every(parts.root("numbering"), "abstractNum/lvl"):
        level[:] = [w("numFmt", val="bullet"), w("lvlText", val="•")]
    if version < _WORD_97 and (encoding := _ENCODINGS.get(language)):
        for text in (each for story in parts.file().text_stories for each in story.root.iter(f"{W}t")):
            stored = b"".join(
                each.encode("cp1252", "ignore") or each.encode("latin-1", "replace") for each in text.text or ""
            )
            text.text = storable(stored.decode(encoding, "replace"))
    converted.content = parts.saved()


def _mend_changes(roots: list[Element], authors: dict[str, str]) -> None:
    """It numbers their authors, gives them the same id, and leaves a deleted clause to be counted."""
    for paragraph in (each for root in roots for each in find_every(root, ".//p[del]")):
        if find(paragraph, ".//t") is None and find(paragraph, "pPr/numPr") is not None:
            properties_of(properties_of(paragraph)).insert(0, w("del", author=paragraph[-1].get(_AUTHOR, "")))
    for number, change in enumerate((each for root in roots for each in root.iter(f"{W}ins", f"{W}del")), 10**6):
        change.set(ID, str(number))
        change.set(_AUTHOR, authors.get(change.get(_AUTHOR, ""), ""))


def _authors(main_stream: bytes, stream: Callable[[str], bytes]) -> Iterator[tuple[str, str]]:
    """Of tracked changes: what doc2docx calls each, and the name."""
    start, length = struct.unpack_from("<II", main_stream, _AUTHORS_PLACE)
    table = stream("1Table" if main_stream[11] & 2 else "0Table")[start + 6 : start + length]
    at = 0
    for number in count():
        if at + 2 > len(table):
            return
        end = at + 2 + 2 * int.from_bytes(table[at : at + 2], "little")
        yield f"Author {number}", storable(table[at + 2 : end].decode("utf-16-le", "replace"))
        at = end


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
        texts = set[str]()
        for paragraph in (each for root in roots for each in root.iter(f"{W}p")):
            shown = (
                each
                for run in paragraph.iter(f"{W}r")
                if find(run, "rPr/vanish") is None
                for each in find_every(run, "t")
            )
            texts |= {
                "".join(each.text or "" for each in pieces)
                for pieces in (shown, paragraph.iter(f"{W}t", f"{W}delText"))
            }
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
