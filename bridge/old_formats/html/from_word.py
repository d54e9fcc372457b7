"""What Word adds to HTML: notes, tracked changes, text boxes and form fields, with stand-ins for a browser to show."""

import re
from contextlib import suppress
from html import escape
from typing import NamedTuple
from urllib.parse import unquote

from bridge.old_formats.form_fields import form_field_text
from bridge.old_formats.looks import Change
from bridge.ooxml.xml import Element

TEXT_BOX = "word-text-box"
"""The tag that `as_word_shows` gives one."""

# Each stops at the next of its kind, so that a missing end costs no more than one pass.
_COMMENT = re.compile(r"<!--\[if gte (?:vml 1|mso 9)\]>((?:(?!<!--|-->).)*+)-->", re.DOTALL)
_BOX_CONTENT = re.compile(r"<v:textbox[^<>]*(?<!/)>((?:(?!</?v:textbox).)*+)</v:textbox>", re.DOTALL)
_FIELD_DATA = re.compile(r"<w:data>([^<]*)")
_GRID_FILLER = re.compile(r"<!\[if !supportMisaligned\w+\]>(?:(?!<!\[).)*+<!\[endif\]>", re.DOTALL)
_CONDITION = re.compile(r"(?i)(?<!<!--)<!\[(?:if [^\]>]*|endif)\]>")
_NOTE = re.compile(r"mso-element:\s*(footnote|endnote|comment)\s*(?:;|$)")
_AUTHOR = re.compile(r"""mso-comment-author:\s*["']?([^;"']*)""")
_REFERENCE = re.compile(r"#(_(?:ftn|edn|msocom_)\d+)$")
_WAY_BACK = re.compile(r"#_(?:ftnref|ednref|msoanchor_)\d+$")


class Note(NamedTuple):
    kind: str
    content: Element
    author: str


def as_word_shows(html: str) -> str:
    """With what it keeps in comments brought out, and without the empty cells that steady a table in a browser."""
    return _CONDITION.sub("", _GRID_FILLER.sub("", _COMMENT.sub(_brought_out, html)))


def take_notes(root: Element) -> dict[str, Note]:
    """By `note_id`. They are hidden where they stand, at the page's end, unless nothing refers to them."""
    referred_to, notes = set(map(note_id, root.iter("a"))) - {""}, {}
    for block in root.iter("div") if referred_to else ():
        if kind := _NOTE.search(block.get("style", "")):
            for name in referred_to & {each.get("name", "") for each in block.iter("a")}:
                authors = (found[1] for each in block.iter("span") if (found := _AUTHOR.search(each.get("style", ""))))
                notes[name] = Note(kind[1], block, next(authors, ""))
                for each in (block, *(link for link in block.iter("a") if _WAY_BACK.search(link.get("href", "")))):
                    each.set("hidden", "")
    return notes


def note_id(element: Element) -> str:
    """Of the note that it refers to, if any."""
    return found[1] if (found := _REFERENCE.search(element.get("href", ""))) else ""


def change_of(element: Element) -> Change | None:
    """Word names a tracked change's author in an address."""
    if element.tag not in ("ins", "del") or not (author := element.get("cite", "")).startswith("mailto:"):
        return None
    return Change("ins" if element.tag == "ins" else "del", unquote(author.removeprefix("mailto:")))


def _brought_out(comment: re.Match[str]) -> str:
    if data := _FIELD_DATA.search(comment[1]):
        with suppress(ValueError):
            return escape(form_field_text(bytes.fromhex("".join(data[1].split()))))
    return "".join(f"<{TEXT_BOX}>{content}</{TEXT_BOX}>" for content in _BOX_CONTENT.findall(comment[1]))
