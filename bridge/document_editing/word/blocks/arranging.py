"""Inserting, deleting and moving paragraphs, tables and pictures."""

from collections.abc import Sequence

from bridge.document_editing.word.blocks import errors
from bridge.document_editing.word.blocks.choosing import Chooser, is_whole
from bridge.document_editing.word.blocks.clause_numbers import watch_clause_numbers
from bridge.document_editing.word.blocks.composing import Composer, parsed, rank_of, surroundings_of
from bridge.document_editing.word.blocks.consequences import report_added, tell_of_removal
from bridge.document_editing.word.blocks.pictures import PlacedPicture, figure, picture_run
from bridge.document_editing.word.blocks.rows.changing import queried
from bridge.document_editing.word.edit import WordEdit
from bridge.notes import note
from bridge.ooxml.drawing_text import EMBEDDED
from bridge.ooxml.xml import Element
from bridge.render.structure import Span, Table
from bridge.word.blocks.moving import Move, move_blocks
from bridge.word.blocks.placing import (
    PARAGRAPH,
    Spot,
    Stretch,
    blocks_in,
    container_of,
    ends_section,
    is_blank,
    is_deleted,
    put,
    remove,
)
from bridge.word.markup import W, find_every
from bridge.word.structure import content_of, parent_of

_PICTURE = {"en": "[picture]", "zh": "[图片]"}


def insert_text(
    edit: WordEdit, chooser: Chooser, markdown: str, after: str | None, before: str | None, style: str | None
) -> None:
    if not (blocks := parsed(markdown)):
        raise errors.NothingToInsert
    if (after or before) in ("header", "footer") and "{page}" in markdown:
        raise errors.TypedPageNumber
    named = chooser.spot(after, before)
    around = surroundings_of(chooser, named, is_quoted=(after or before or "end") not in ("start", "end"))
    rank = rank_of(blocks[0], around)
    last = around.nearest(lambda line: line.rank == rank) if rank and not (after or before) else None
    # With no place, a clause or a heading goes before the signatures.
    spot = (last and chooser.before_closing(last.placed)) or chooser.spot(after, before, rank)
    watch_clause_numbers(edit, chooser)
    _put(edit, spot, Composer(edit, spot, around, style).compose(blocks))


def insert_table(edit: WordEdit, chooser: Chooser, sql: str, spot: Spot) -> None:
    columns, rows = queried(edit, sql)
    table = Table([[[Span(text)] for text in row] for row in (columns, *rows)], [""] * len(columns))
    _put(edit, spot, [Composer(edit, spot, surroundings_of(chooser, spot)).table(table, is_filled=True)])


def insert_picture(edit: WordEdit, chooser: Chooser, path: str, width: float | str | None, spot: Spot) -> None:
    _put(edit, spot, [figure(picture_run(edit, spot, edit.filled(path), width=width))])
    edit.changed(chooser.locations.of(spot.block), "", _PICTURE[edit.language])


def delete(edit: WordEdit, chooser: Chooser, stretch: Stretch) -> None:
    chooser.report_removed(stretch.blocks)
    tell_of_removal(edit, chooser, stretch)
    watch_clause_numbers(edit, chooser)
    breaks = [each for block in stretch.blocks for each in find_every(block, "pPr/sectPr")]
    remove(edit.tracker, stretch)
    if any(_stays(each, stretch) for each in breaks):
        _tell_of_break(edit)


def delete_words(edit: WordEdit, chooser: Chooser, words: str, through: str | None) -> None:
    spans = chooser.words(words)
    if through or all(map(is_whole, spans)):
        delete(edit, chooser, chooser.span(words, through))
        return
    for placed, start, end in spans:
        edit.text_of(placed.paragraph).delete(start, end)
        edit.changed(placed.location, placed.text, placed.text[:start] + placed.text[end:])


def delete_picture(edit: WordEdit, chooser: Chooser, picture: PlacedPicture) -> None:
    edit.changed(picture.placed.location, _PICTURE[edit.language], "")
    if picture.is_alone:
        delete(edit, chooser, chooser.whole(picture.placed))
    else:
        edit.tracker.delete_runs([_own_run(edit, picture)])


def move(edit: WordEdit, chooser: Chooser, stretch: Stretch, spot: Spot) -> None:
    if stretch.holds(spot.block):
        raise errors.IntoItself
    _check_can_move(edit, stretch, spot)
    chooser.report_removed(stretch.blocks)
    watch_clause_numbers(edit, chooser)
    if any(map(ends_section, stretch.blocks)):
        _tell_of_break(edit)
    report_added(edit, move_blocks(edit.file, edit.tracker, stretch, spot))


def move_picture(edit: WordEdit, chooser: Chooser, picture: PlacedPicture, spot: Spot) -> None:
    edit.changed(picture.placed.location, _PICTURE[edit.language], "")
    edit.changed(chooser.locations.of(spot.block), "", _PICTURE[edit.language])
    if picture.is_alone:
        move(edit, chooser, chooser.whole(picture.placed), spot)
        return
    run = _own_run(edit, picture)
    _check_can_move(edit, Stretch(picture.placed.story, [run]), spot)
    [copy] = Move(edit.file, edit.tracker, [run]).copies
    edit.tracker.delete_runs([run])
    put(edit.tracker, spot, [figure(copy)])


def _put(edit: WordEdit, spot: Spot, blocks: Sequence[Element]) -> None:
    """In a document or a header that was empty, no empty line stays."""
    old = blocks_in(spot.story, container_of(spot.block))
    is_empty = all(map(is_blank, old)) and sum(not is_deleted(block) for block in old) == 1
    put(edit.tracker, spot, blocks)
    if is_empty:
        remove(edit.tracker, Stretch(spot.story, old))
    report_added(edit, blocks)


def _own_run(edit: WordEdit, picture: PlacedPicture) -> Element:
    if (following := picture.drawing.getnext()) is not None:
        edit.tracker.cut_before(following)
    run = parent_of(picture.drawing)
    return run if content_of(run)[0] is picture.drawing else edit.tracker.cut_before(picture.drawing)


def _check_can_move(edit: WordEdit, stretch: Stretch, spot: Spot) -> None:
    """Links and notes belong to their part. Two drawings of one chart, as tracking needs, would damage the file."""

    def text_of(block: Element) -> Element:
        container = container_of(block)
        return text_of(container) if container.tag == f"{W}tc" else container

    if text_of(stretch.blocks[0]) is not text_of(spot.block):
        raise errors.IntoAnotherPart
    if edit.is_tracked and stretch.every(*(f"{{*}}{name}" for name in (*EMBEDDED, "OLEObject"))):
        raise errors.CannotTrackMove


def _stays(section: Element, stretch: Stretch) -> bool:
    paragraph = next(section.iterancestors(PARAGRAPH))
    return stretch.story.root in paragraph.iterancestors() and not find_every(paragraph, "pPr/rPr/del")


def _tell_of_break(edit: WordEdit) -> None:
    en = "A section break stays where it was, so that the pages before it keep their layout."
    edit.note(note("section_break", en, "分节符保留在原处，以保持之前各页的版式。"))
