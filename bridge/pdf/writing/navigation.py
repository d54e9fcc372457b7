"""Bookmarks, the destinations of links, and page labels: what must follow a page wherever it goes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pypdf.generic import ArrayObject, DictionaryObject, NameObject, TextStringObject

from bridge.language import well_formed
from bridge.pdf.writing.objects import Reference, dictionary, entry, pdf_object, put, resolved, tree_entries

_OWN_TO_A_BOOKMARK = ("/Title", "/Dest", "/A", "/C", "/F")


@dataclass(eq=False)
class Bookmark:
    entries: DictionaryObject
    parent: "Bookmark | None" = None
    is_open: bool = False

    @classmethod
    def to(cls, page: DictionaryObject, title: str) -> "Bookmark":
        return cls(dictionary(Title=TextStringObject(well_formed(title)), Dest=[Reference(page), "/Fit"]))


class Destinations:
    """Those of one file, where a link may give a name or a page's number instead of the page."""

    def __init__(self, root: DictionaryObject, pages: Sequence[DictionaryObject]) -> None:
        self._root, self._pages = root, pages

    def spell_out(self, owner: DictionaryObject) -> None:
        """Make a link or a bookmark point at the page itself. A name would mean another place in another file."""
        holder, key = _where_it_points(owner)
        place = entry(holder, key)
        if isinstance(place, str | bytes):
            place = _explicit(self._named.get(_plain_name(place)))
            if place is None:
                owner.pop("/Dest" if holder is owner else "/A")
            else:
                holder[NameObject(key)] = ArrayObject(place)
        if (place := _explicit(entry(holder, key))) and isinstance(place[0], int) and 0 <= place[0] < len(self._pages):
            place[0] = Reference(self._pages[place[0]])

    @cached_property
    def _named(self) -> dict[object, Any]:
        pairs = [*(entry(self._root, "/Dests") or {}).items(), *tree_entries(self._root, "/Names", "/Dests")]
        return {_plain_name(name): resolved(place) for name, place in pairs}


def page_of(owner: DictionaryObject) -> DictionaryObject | None:
    """That a link or a bookmark leads to, once it is spelled out."""
    return page_at(entry(*_where_it_points(owner)))


def page_at(place: object) -> DictionaryObject | None:
    page = resolved(explicit[0]) if (explicit := _explicit(place)) else None
    return page if isinstance(page, DictionaryObject) else None


def bookmarks_in(root: DictionaryObject) -> Iterator[Bookmark]:
    """In the order in which a viewer lists them."""
    waiting: list[tuple[Any, Bookmark | None]] = [(entry(root, "/Outlines", "/First"), None)]
    seen = set()
    while waiting:
        node, parent = waiting.pop()
        if isinstance(node, DictionaryObject) and id(node) not in seen:
            seen.add(id(node))
            entries = DictionaryObject({key: value for key, value in node.items() if key in _OWN_TO_A_BOOKMARK})
            yield (bookmark := Bookmark(entries, parent, (entry(node, "/Count") or 0) > 0))
            waiting += [(entry(node, "/Next"), parent), (entry(node, "/First"), bookmark)]


def outline_of(bookmarks: Sequence[Bookmark]) -> DictionaryObject:
    """A parent comes before its children. One whose parent is not among them goes under the nearest that is."""
    top = dictionary(Type="/Outlines")
    nodes = {bookmark: DictionaryObject(bookmark.entries) for bookmark in bookmarks}
    parents = {bookmark: next((each for each in above(bookmark) if each in nodes), None) for bookmark in bookmarks}
    for bookmark, node in nodes.items():
        parent = nodes[owner] if (owner := parents[bookmark]) else top
        if (last := entry(parent, "/Last")) is not None:
            put(last, Next=Reference(node))
            put(node, Prev=Reference(last))
        else:
            put(parent, First=Reference(node))
        put(parent, Last=Reference(node))
        put(node, Parent=Reference(parent))
    shown_below: dict[Bookmark | None, int] = dict.fromkeys([None, *bookmarks], 0)
    for bookmark in reversed(bookmarks):
        shown_below[parents[bookmark]] += 1 + (shown_below[bookmark] if bookmark.is_open else 0)
        if below := shown_below[bookmark]:
            put(nodes[bookmark], Count=below if bookmark.is_open else -below)
    put(top, Count=shown_below[None])
    return top


def above(bookmark: Bookmark) -> Iterator[Bookmark]:
    while bookmark.parent:
        yield (bookmark := bookmark.parent)


def relabel(root: DictionaryObject, old: Sequence[DictionaryObject], new: Sequence[DictionaryObject]) -> None:
    """Keep each page in its run of labels, such as i, ii, iii. A new page joins the run before it."""
    if not (starts := dict(tree_entries(root, "/PageLabels"))):
        return
    run, runs = starts.get(0, dictionary(S="/D")), {}
    for index, page in enumerate(old):
        runs[id(page)] = run = starts.get(index, run)
    labels: list[Any] = []
    for index, page in enumerate(new):
        run = runs.get(id(page), labels[-1] if labels else runs[id(old[0])])
        if not labels or run is not labels[-1]:
            labels += [index, run]
    put(root, PageLabels={"Nums": pdf_object(labels)})


def _where_it_points(owner: DictionaryObject) -> tuple[DictionaryObject, str]:
    return (entry(owner, "/A"), "/D") if entry(owner, "/A", "/S") == "/GoTo" else (owner, "/Dest")


def _explicit(place: object) -> ArrayObject | None:
    """A destination as a page and a view of it."""
    place = entry(place, "/D") if isinstance(place, DictionaryObject) else place
    return place if isinstance(place, ArrayObject) else None


def _plain_name(name: object) -> object:
    return name[1:] if isinstance(name, NameObject) else name
