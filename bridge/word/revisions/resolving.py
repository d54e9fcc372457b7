"""Accepting and rejecting tracked changes."""

from collections.abc import Iterable

from bridge.ooxml import xml
from bridge.ooxml.xml import Element, local_name
from bridge.word.markup import VALUE, W, ancestor, find, find_every, replace, w
from bridge.word.revisions.changes import ADDING, REMOVING, is_of_numbering, is_paragraph_end
from bridge.word.revisions.table_grid import TableGrid
from bridge.word.revisions.tracker import DELETIONS, NOT_FORMATS, WHEN_DELETED, formats_of
from bridge.word.structure import RANGE_MARKS, join_to_next, parent_of, remove_keeping_ranges

_WHEN_RESTORED = {deleted: tag for tag, deleted in WHEN_DELETED.items()}
_REMOVED_WHEN_EMPTY = tuple(
    W + name for name in ("hyperlink", "fldSimple", "smartTag", "ins", "moveTo", "rPr", "pPr", "trPr")
)


def resolve(marks: Iterable[Element], *, accept: bool) -> None:
    """Paragraphs are joined last, when it is known what is left of them."""
    marks = sorted(dict.fromkeys(marks), key=is_paragraph_end)
    of_lost_cells = (mark for mark in marks if mark.tag == (f"{W}cellDel" if accept else f"{W}cellIns"))
    tables = dict.fromkeys(ancestor(mark, "tbl") for mark in of_lost_cells)
    grids = [TableGrid(table) for table in tables if table is not None]
    for mark in marks:
        if mark.getparent() is None:
            continue
        if mark.tag in (REMOVING if accept else ADDING):
            _remove_what_is_marked(mark)
        elif mark.tag in (*ADDING, *REMOVING):
            _keep_what_is_marked(mark)
        elif mark.tag == f"{W}cellMerge":
            _set_merge(mark, mark.get(f"{W}vMerge" if accept else f"{W}vMergeOrig"))
        elif not accept and mark.tag.endswith(("PrChange", "PrExChange", "GridChange")):
            _restore_format(mark)
        else:
            _drop(mark)
    for grid in grids:
        grid.fit_to_cells()


def _keep_what_is_marked(mark: Element) -> None:
    texts = list(mark.iter(*_WHEN_RESTORED))
    for child in list(mark):
        mark.addprevious(child)
    _drop(mark)
    for text in texts:
        if next(text.iterancestors(*DELETIONS), None) is None:
            text.tag = _WHEN_RESTORED[text.tag]


def _remove_what_is_marked(mark: Element) -> None:
    parent = parent_of(mark)
    if is_of_numbering(mark):
        _drop(parent)
    elif is_paragraph_end(mark):
        paragraph = ancestor(mark, "p")
        _drop(mark)
        if paragraph is not None:
            join_to_next(paragraph)
    elif parent.tag in (f"{W}trPr", f"{W}tcPr"):
        _remove_row_or_cell(parent_of(parent))
    elif local_name(mark).startswith("customXml"):
        # Such a range holds only the opening or the closing tag of a content control.
        if (control := mark.getnext()) is not None and control.tag == f"{W}sdt":
            replace(control, *find_every(control, "sdtContent/*"))
        _drop(mark)
    else:
        for edge in list(mark.iter(*RANGE_MARKS)):
            mark.addprevious(edge)
        _drop(mark)


def _remove_row_or_cell(element: Element) -> None:
    """A row with no cells goes too, and a table with no rows."""
    outer = next(element.iterancestors(f"{W}tr" if element.tag == f"{W}tc" else f"{W}tbl"), None)
    remove_keeping_ranges(element)
    if outer is not None and next(outer.iter(element.tag), None) is None:
        _remove_row_or_cell(outer) if outer.tag == f"{W}tr" else remove_keeping_ranges(outer)


def _restore_format(change: Element) -> None:
    properties = parent_of(change)
    name = local_name(properties)
    kept = [child for child in properties if local_name(child) in NOT_FORMATS.get(name, ())]
    old = list(formats_of(change[0])) if len(change) else []
    properties[:] = [*kept, *old, change] if name in ("rPr", "sectPr") else [*old, *kept, change]
    _drop(change)


def _set_merge(mark: Element, merge: str | None) -> None:
    properties = parent_of(mark)
    xml.remove([mark, *find_every(properties, "vMerge")])
    if merge:
        xml.insert_in_order(properties, w("vMerge"), ("cnfStyle", "tcW", "gridSpan", "hMerge", "vMerge"))
        if merge == "rest" and (start := find(properties, "vMerge")) is not None:
            start.set(VALUE, "restart")


def _drop(element: Element) -> None:
    """With whatever held nothing else."""
    parent = parent_of(element)
    parent.remove(element)
    if not len(parent) and parent.tag in _REMOVED_WHEN_EMPTY and parent.getparent() is not None:
        _drop(parent)
