"""What a user must hear when paragraphs or rows come or go: of notes, comments, cross-references and contents."""

from collections.abc import Sequence

from bridge.document_editing.word.blocks.choosing import Chooser
from bridge.document_editing.word.edit import WordEdit
from bridge.notes import listed, note, phrase, warning
from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.passages.quotation_errors import place_phrase
from bridge.word.blocks.placing import Stretch
from bridge.word.fields import fields_in
from bridge.word.markup import ID, W, find_every
from bridge.word.revisions.tracker import runs_in

_REFERENCES = ("REF", "PAGEREF", "NOTEREF", "HYPERLINK")
_ATTACHED = (
    (("footnoteReference", "endnoteReference"), "{n:footnote}", "{n:,} 条脚注"),
    (("commentReference",), "{n:comment}", "{n:,} 条批注"),
    (("drawing", "pict", "object", "AlternateContent"), "{n:picture} or the like", "{n:,} 个图片或图形"),
)


def report_added(edit: WordEdit, blocks: Sequence[Element]) -> None:
    """Of paragraphs, tables or rows that are in their places."""
    now = Chooser(edit)
    now.report_added(blocks)
    _tell_of_contents(edit, now, blocks)


def tell_of_removal(edit: WordEdit, chooser: Chooser, stretch: Stretch) -> None:
    """Before it is deleted. A bookmark that is referred to stays, or Word would print an error for the reference."""
    _tell_of_contents(edit, chooser, stretch.blocks)
    _tell_of_attached(edit, stretch)
    starts = {each.get(f"{W}name", ""): each for each in stretch.every(f"{W}bookmarkStart")}
    references = [(name, element) for name, element in _references(edit) if name in starts] if starts else []
    outside = [(name, element) for name, element in references if not stretch.holds(element)]
    places = [place for name, each in outside if not name.startswith("_Toc") and (place := chooser.locations.of(each))]
    if places:
        en = "What was deleted is still referred to here: {places}. Change or delete those references."
        named = listed(map(place_phrase, dict.fromkeys(places)))
        edit.note(
            warning("references", en, "被删除的内容仍在以下位置被引用：{places}。请修改或删除这些引用。", places=named)
        )
    if not edit.is_tracked:
        ends = {each.get(ID): each for each in stretch.every(f"{W}bookmarkEnd")}
        unused = (starts[name] for name in starts.keys() - dict(outside).keys())
        xml.remove(mark for start in unused if start.get(ID) in ends for mark in (start, ends[start.get(ID)]))


def _tell_of_attached(edit: WordEdit, stretch: Stretch) -> None:
    """The redline does not show these."""
    content = [each for block in stretch.blocks for run in runs_in(block) for each in run]
    counts = ((sum(xml.local_name(each) in names for each in content), en, zh) for names, en, zh in _ATTACHED)
    if attached := [phrase(en, zh, n=count) for count, en, zh in counts if count]:
        edit.note(note("attached", "Deleted with it: {things}.", "一并删除的有：{things}。", things=listed(attached)))


def _tell_of_contents(edit: WordEdit, chooser: Chooser, blocks: Sequence[Element]) -> None:
    paragraphs = chooser.paragraphs_in(blocks)
    has_heading = any(each.paragraph.heading_level for each in paragraphs)
    has_numbers = any(each.label not in ("", "•") for each in paragraphs)
    kinds = {field.kind for field in fields_in(edit.file.body.root)} if has_heading or has_numbers else set()
    if (has_heading and "TOC" in kinds) or (has_numbers and "REF" in kinds):
        en = (
            "The table of contents and cross-references show what they did until they are updated in Word (Ctrl+A, F9)."
        )
        edit.note(note("stale_fields", en, "目录和交叉引用需在 Word 中更新（Ctrl+A，F9）后才会随之改变。"))


def _references(edit: WordEdit) -> list[tuple[str, Element]]:
    """Each word that may name a bookmark, with the field or the link that has it."""
    found = []
    for story in edit.stories:
        found += [(link.get(f"{W}anchor", ""), link) for link in find_every(story.root, ".//hyperlink[@anchor]")]
        fields = (field for field in fields_in(story.root) if field.kind in _REFERENCES)
        found += [(word.strip('"'), field.start) for field in fields for word in field.instruction.split()[1:]]
    return found
