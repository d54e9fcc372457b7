"""Removing pages so that nothing of them stays in the file. Saving drops their links, fields and pictures."""

from collections.abc import Sequence

from pypdf.generic import DictionaryObject

from bridge.pdf.writing.document import Document
from bridge.pdf.writing.navigation import Bookmark, above, page_at, page_of
from bridge.pdf.writing.objects import (
    descendants,
    dictionaries,
    entry,
    items,
    name_tree,
    put,
    resolved,
    tree_entries,
)


def remove_pages(document: Document, pages: Sequence[DictionaryObject]) -> None:
    """Its destinations must have been spelled out."""
    gone, root = set(map(id, pages)), document.root
    document.arrange([page for page in document.pages if id(page) not in gone])
    document.is_partial = True
    document.bookmarks = _bookmarks_left(document.bookmarks or [], gone)
    _remove_destinations(root, gone)
    _remove_tags(document, gone)
    # Each may hold a copy of the pages, or of what was typed on them.
    for owner in (root, *document.pages):
        owner.pop("/PieceInfo", None)
    if isinstance(form := entry(root, "/AcroForm"), DictionaryObject):
        form.pop("/XFA", None)
        if isinstance(shared := entry(form, "/DR"), DictionaryObject):
            put(
                form,
                DR=DictionaryObject({key: value for key, value in shared.items() if key in ("/Font", "/Encoding")}),
            )


def _bookmarks_left(bookmarks: list[Bookmark], gone: set[int]) -> list[Bookmark]:
    """One that only gathers others goes with the last of them."""
    parents = {bookmark.parent for bookmark in bookmarks}
    headings = {each for each in bookmarks if each in parents and page_of(each.entries) is None}
    left = {each for each in bookmarks if each not in headings and id(page_of(each.entries)) not in gone}
    left |= {each for bookmark in left for each in above(bookmark) if each in headings}
    return [bookmark for bookmark in bookmarks if bookmark in left]


def _remove_destinations(root: DictionaryObject, gone: set[int]) -> None:
    if id(page_at(entry(root, "/OpenAction"))) in gone:
        del root["/OpenAction"]
    if named := dict(tree_entries(root, "/Names", "/Dests")):
        left = {name: place for name, place in named.items() if id(page_at(place)) not in gone}
        put(entry(root, "/Names"), Dests=name_tree(left))
    for name, place in list((entry(root, "/Dests") or {}).items()):
        if id(page_at(resolved(place))) in gone:
            del entry(root, "/Dests")[name]


def _remove_tags(document: Document, gone: set[int]) -> None:
    """A tag, which is for screen readers, may repeat its page's words or describe its pictures."""
    tags = list(descendants(dictionaries(document.root, "/StructTreeRoot", "/K"), "/K"))
    page_by_tag: dict[int, int] = {}
    for tag in tags:
        if (page := entry(tag, "/Pg")) is not None:
            page_by_tag[id(tag)] = id(page)
        if id(tag) in page_by_tag:
            page_by_tag |= {id(child): page_by_tag[id(tag)] for child in dictionaries(tag, "/K")}
    for tag in reversed(tags):
        is_on_a_gone_page, children = page_by_tag.get(id(tag)) in gone, items(tag, "/K")
        # A number stands for content on the tag's own page.
        left = [
            each
            for each in children
            if id(each) not in document.of_pages and not (is_on_a_gone_page and isinstance(each, int))
        ]
        if not left and (children or is_on_a_gone_page):
            document.of_pages[id(tag)] = tag
        elif len(left) < len(children):
            put(tag, K=left)
