"""Reading and changing the words of a paragraph on a slide, so that they keep their look."""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import cast

from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls

from bridge.ooxml import xml
from bridge.ooxml.escapes import storable
from bridge.ooxml.xml import Element, find_all, local_name

_PIECES = ("r", "fld", "br")


def drawing_element(name: str) -> Element:
    """Of the class that python-pptx expects, which one made by lxml would not be."""
    return cast(Element, parse_xml(f"<a:{name} {nsdecls('a')}/>"))


def pieces_of(paragraph: Element) -> list[Element]:
    """Its runs, fields and line breaks."""
    return [child for child in paragraph if local_name(child) in _PIECES]


def text_of(paragraph: Element) -> str:
    return "".join(map(piece_text, pieces_of(paragraph)))


def body_text(holder: Element) -> str:
    """Of a shape or a table's cell."""
    return "\n".join(map(text_of, find_all(holder, "txBody", "p")))


def replace_span(paragraph: Element, start: int, end: int, new: str) -> None:
    """The new words look like the first of the old ones. Where none go, they look like the word before them."""
    offset, pieces = 0, pieces_of(paragraph)
    if not pieces:
        set_paragraph(paragraph, new)
    for piece in pieces:
        text = piece_text(piece)
        first, last, offset = start - offset, end - offset, offset + len(text)
        if start == end and first <= len(text):
            if local_name(piece) == "fld" and first in (0, len(text)):  # It stays a field.
                at = paragraph.index(piece) + bool(first)
                paragraph[at:at] = _pieces(new, _look(piece))
            else:
                _rewrite(piece, text[:first] + new + text[first:])
            return
        if first < len(text) and last > 0:
            _rewrite(piece, text[: max(first, 0)] + new + text[last:])
            new = ""


def join_paragraphs(first: Element, last: Element) -> None:
    """Any between them go."""
    at = len(find_all(first, "pPr")) + len(pieces_of(first))
    first[at:at] = pieces_of(last)
    xml.remove([*takewhile(lambda each: each is not last, first.itersiblings()), last])


def split_paragraph(paragraph: Element, mark: str) -> None:
    """At each mark in its text, into paragraphs that look alike."""
    while (at := (text := text_of(paragraph)).rfind(mark)) >= 0:
        paragraph.addnext(rest := xml.copy(paragraph))
        replace_span(rest, 0, at + len(mark), "")
        replace_span(paragraph, at, len(text), "")


def set_paragraph(paragraph: Element, text: str) -> None:
    """In the look of its first words, without their link."""
    set_runs(paragraph, [(text, {})])


def set_runs(paragraph: Element, runs: Iterable[tuple[str, dict[str, str]]]) -> None:
    """Each text comes with the settings in which it differs from the paragraph's first words."""
    pieces, ends = pieces_of(paragraph), find_all(paragraph, "endParaRPr")
    worded = [piece for piece in pieces if piece_text(piece).strip()]
    looks = find_all(worded[0], "rPr") if worded else [*paragraph.iterfind("*/{*}rPr"), *ends]
    look = xml.copy(looks[0]) if looks else drawing_element("rPr")
    xml.remove([*pieces, *find_all(look, "hlinkClick"), *find_all(look, "hlinkMouseOver")])
    made = [piece for text, settings in runs for piece in _pieces(text, xml.copy(look, **settings))]
    if not made and not ends:  # An empty line would otherwise take the usual size, and make its row taller.
        made = [_named(look, "endParaRPr")]
    at = len(find_all(paragraph, "pPr"))
    paragraph[at:at] = made


def set_lines(holder: Element, text: str) -> None:
    """Of a shape or a cell. Each line is a paragraph like the one that stood there, or like the last."""
    old = paragraphs_of(holder)
    lines = storable(text).split("\n")
    new = [xml.copy(old[min(at, len(old) - 1)]) for at in range(len(lines))]
    for paragraph, line in zip(new, lines, strict=True):
        set_paragraph(paragraph, line)
    swap(old, new)


def paragraphs_of(holder: Element) -> list[Element]:
    """Of a shape or a cell, which is given one if it has none."""
    if not find_all(holder, "txBody", "p"):
        holder.get_or_add_txBody().unclear_content()  # type: ignore[attr-defined]
    return find_all(holder, "txBody", "p")


def swap(old: Sequence[Element], new: Iterable[Element]) -> None:
    for element in new:
        old[0].addprevious(element)
    xml.remove(old)


def piece_text(piece: Element) -> str:
    return "\n" if local_name(piece) == "br" else piece.findtext("{*}t") or ""


def _rewrite(piece: Element, text: str) -> None:
    """A field becomes plain words, or PowerPoint would put its own back."""
    swap([piece], _pieces(text, _look(piece)))


def _look(piece: Element) -> Element:
    looks = find_all(piece, "rPr")
    return looks[0] if looks else drawing_element("rPr")


def _pieces(text: str, look: Element) -> list[Element]:
    pieces = []
    for at, line in enumerate(storable(text).split("\n")):
        if at:
            pieces.append(drawing_element("br"))
        if line:
            pieces.append(run := drawing_element("r"))
            run.append(words := drawing_element("t"))
            words.text = line
    if len(look) or look.attrib:
        for piece in pieces:
            piece.insert(0, _named(look, "rPr"))
    return pieces


def _named(look: Element, name: str) -> Element:
    """Without the mark of a misspelling, which was about the old words."""
    element = drawing_element(name)
    element.attrib.update({key: value for key, value in look.items() if key != "err"})
    element.extend(map(xml.copy, look))
    return element
