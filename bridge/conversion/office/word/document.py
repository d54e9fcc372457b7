"""A Word file's print copy: as it reads with every tracked change accepted, and without hidden text or comments."""

from collections.abc import Iterator

from bridge.conversion.office.charts import prepare_charts
from bridge.conversion.office.fonts import Fonts
from bridge.conversion.office.print_copy import PrintCopy, keep_searchable
from bridge.conversion.office.word import layout
from bridge.conversion.office.word.foot_frame import float_as_table
from bridge.conversion.office.word.formats import Formats, whole_number
from bridge.job import Job
from bridge.language import Text
from bridge.notes import note
from bridge.ooxml import xml
from bridge.ooxml.editable import EditablePackage
from bridge.ooxml.package import LINK_ID
from bridge.ooxml.xml import Element
from bridge.word.fields import Field, fields_in
from bridge.word.file import WordFile
from bridge.word.house_styles.parts import Parts
from bridge.word.limits import Limit
from bridge.word.markup import ID, VALUE, W, ancestor, find, find_every, is_on, replace, text_element, value_of, w
from bridge.word.revisions.changes import changes_in
from bridge.word.revisions.resolving import resolve
from bridge.word.stories import Story
from bridge.word.structure import join_to_next

_References = list[tuple[Element | None, Element]]
"""To headers and footers, each with its section."""

_PARAGRAPHS = Limit(30_000, Text("paragraphs and cells in a document", "个段落和单元格/每份文档"))
_RENUMBERED = ("PAGE", "NUMPAGES", "SECTIONPAGES", "PAGEREF", "TOC")
_ACCEPTED = note(
    "changes_accepted",
    "The document has tracked changes. It is printed as if they were all accepted.",
    "文档含有修订，已按全部接受修订后的样子打印。",
)


def copy_of_word(package: EditablePackage, main: str, fonts: Fonts, job: Job) -> PrintCopy:
    file, copy = WordFile(package, main), PrintCopy("docx", package)
    _PARAGRAPHS.check(sum(1 for _ in file.body.root.iter(f"{W}p")))
    formats, sure_to_print = Formats(file, fonts), _parts_sure_to_print(file)
    stories = [file.body, *file.stories("header", "footer", "footnotes", "endnotes")]
    if changes := changes_in(story.root for story in stories):
        resolve((mark for change in changes for mark in change.marks), accept=True)
        copy.notes.append(_ACCEPTED)
    for story in stories:
        _remove_unused_notes(story, file.body)
        _remove_what_is_not_shown(story)
        if xml.local_name(story.root) in ("hdr", "ftr"):
            layout.take_out_of_boxes(story.root, is_for_even_pages=story.part in _parts_for_even_pages(file))
        _keep_fields_as_they_read(story)
        for paragraph in story.every_paragraph():
            job.check()
            formats.spell_out(paragraph)
        layout.let_full_rows_grow(story.root)
        layout.split_long_rows(story.root)
        layout.draw_lines_as_borders(story.root)
        copy.not_drawn += layout.not_drawn(story.root, file, story.part)
        if story.part in sure_to_print:
            copy.texts += _texts(story)
        for paragraph in story.every_paragraph():
            keep_searchable(each.element for each in paragraph.segments() if each.kind == "t")
    float_as_table(Parts(package, main))
    layout.make_room_for_headers(file)
    copy.not_drawn += prepare_charts(package, [main])
    _variant_for_even_pages(file, copy)
    return copy


def _remove_unused_notes(story: Story, body: Story) -> None:
    """Such as the footnote of a sentence that was deleted."""
    for kind in ("footnote", "endnote"):
        if notes := find_every(story.root, kind):
            used = {each.get(ID) for each in body.root.iter(f"{W}{kind}Reference")}
            xml.remove(each for each in notes if each.get(ID) not in used and not each.get(f"{W}type"))


def _remove_what_is_not_shown(story: Story) -> None:
    root = story.root
    # A text box is saved twice, and a list in it would be counted twice.
    xml.remove(each for each in root.iter("{*}Fallback") if each.find(f".//{W}txbxContent") is not None)
    xml.remove(row for row in root.iter(f"{W}tr") if is_on(value_of(row, "trPr/hidden")))
    xml.remove(table for table in root.iter(f"{W}tbl") if next(table.iter(f"{W}tr"), None) is None)
    for paragraph in story.every_paragraph():
        for segment in list(paragraph.segments()):
            if segment.visibility == "hidden" and segment.run:
                xml.remove(each for each in segment.run.element if each.tag not in (f"{W}fldChar", f"{W}instrText"))
            elif segment.visibility in ("instruction", "prompt") or segment.kind == "commentReference":
                xml.remove([segment.element])
            elif segment.kind in ("sym", "noBreakHyphen") and segment.text != "\ufffd":
                replace(segment.element, text_element(segment.text))
            elif segment.kind == "fldChar" and segment.text and segment.run:  # A tick box or a list of the older kind.
                segment.run.element.addprevious(w("r", text_element(segment.text)))
    for paragraph in story.every_paragraph():
        if is_on(value_of(paragraph.element, "pPr/rPr/vanish") or paragraph.setting("rPr/vanish")):
            join_to_next(paragraph.element)
    xml.remove(root.iter(f"{W}commentRangeStart", f"{W}commentRangeEnd"))


def _keep_fields_as_they_read(story: Story) -> None:
    """The converter would print its own number for a caption next to Word's. It makes a table of contents anew."""
    for field in fields_in(story.root):
        if (
            field.kind == "TOC"
            and "\\o" in field.instruction
            and any(each.heading_level for each in story.every_paragraph())
        ):
            _remove_entries(field)
    for field in fields_in(story.root):
        if field.kind in _RENUMBERED:
            field.set_instruction(field.instruction)  # In one piece, or the converter prints the last result.
        elif field.result:
            field.unlink()


def _remove_entries(contents: Field) -> None:
    first, last = (ancestor(mark, "p") for mark in (contents.start, (contents.code or [contents.start])[-1]))
    if first is None or last is None or first is last:
        return
    first.append(w("r", contents.code[-1]))
    entries = {ancestor(text, "p") for text in contents.result} - {first}
    xml.remove(each for each in entries if each is not None and find(each, "pPr/sectPr") is None)


def _variant_for_even_pages(file: WordFile, copy: PrintCopy) -> None:
    """The converter gives every page the odd pages' header, so even pages come from a second copy."""
    references = list(file.body.root.iter(f"{W}headerReference", f"{W}footerReference"))
    even = [(each.getparent(), each) for each in references if each.get(f"{W}type") == "even"]
    switches = [
        each
        for part in file.linked("settings").values()
        for each in find_every(file.package.xml(part), "evenAndOddHeaders")
    ]
    is_used = any(is_on(each.get(VALUE, "1")) for each in switches)
    xml.remove([*switches, *(reference for _, reference in even)])
    if not (is_used and even):
        return
    usual = [(each.getparent(), each) for each in references if each.get(f"{W}type") == "default"]
    _exchange(usual, even)
    copy.for_even_pages = copy.content()
    _exchange(even, usual)
    starts = (each.get(f"{W}start") for each in next(file.body.root.iter(f"{W}sectPr")).iter(f"{W}pgNumType"))
    copy.first_page = whole_number(next(starts, None) or "1")


def _exchange(old: _References, new: _References) -> None:
    xml.remove(reference for _, reference in old)
    for section, reference in new:
        reference.set(f"{W}type", "default")
        if section is not None:
            section.insert(0, reference)


def _parts_for_even_pages(file: WordFile) -> set[str | None]:
    references = file.body.root.iter(f"{W}headerReference", f"{W}footerReference")
    parts = file.linked("header", "footer")
    return {parts.get(each.get(LINK_ID, "")) for each in references if each.get(f"{W}type") == "even"}


def _parts_sure_to_print(file: WordFile) -> set[str]:
    """A header for even pages, or for all but the first, may have no page to go on."""
    parts = {file.main, *file.linked("footnotes", "endnotes").values()}
    margins = file.linked("header", "footer")
    for section in file.body.root.iter(f"{W}sectPr"):
        kind = "first" if is_on(value_of(section, "titlePg")) else "default"
        parts |= {margins.get(each.get(LINK_ID, ""), "") for each in section if each.get(f"{W}type") == kind}
    return parts


def _texts(story: Story) -> Iterator[str]:
    """Without page numbers, which are worked out anew, and cells that a merged one covers."""
    fields = [field for field in fields_in(story.root) if field.kind in _RENUMBERED]
    unsure = {text for field in fields for text in field.result}
    for merged in (
        cell for cell in story.root.iter(f"{W}tc") if value_of(cell, "tcPr/vMerge") not in (None, "restart")
    ):
        unsure.update(merged.iter(f"{W}t"))
    for paragraph in story.every_paragraph():
        pieces = (
            each.text if each.kind == "t" and each.element not in unsure else " " for each in paragraph.segments()
        )
        yield "".join(pieces)
