"""Taking pages from one PDF into another, with their bookmarks, links, fields and layers."""

import os
from collections import defaultdict
from collections.abc import Container, Sequence
from itertools import count

from pypdf.generic import DictionaryObject, NameObject, TextStringObject

from bridge.pdf.writing.canvas import Canvas, area_of
from bridge.pdf.writing.document import Document, fields_of
from bridge.pdf.writing.navigation import Bookmark, above, page_of
from bridge.pdf.writing.objects import (
    descendants,
    dictionaries,
    entry,
    extend,
    is_set,
    items,
    name_tree,
    put,
    section,
    tree_entries,
)
from bridge.pdf.writing.source import Source, holds_a_signature, reporting_damage

# They lead into their own file's tags and articles, or hold its program's private copy of the whole document.
_ONLY_IN_ITS_OWN_FILE = ("/StructParents", "/StructParent", "/B", "/PieceInfo")
_HIDDEN = 2  # Among an annotation's flags.


class CopyableFile:
    """A source whose pages are ready to go into other files. It is prepared once, however many parts are made."""

    def __init__(self, source: Source) -> None:
        self.source, self.pages, self.is_signed = source, source.pages, source.is_signed
        source.check_allows("copy")
        with reporting_damage(source.name):
            self.bookmarks = source.spell_out_destinations()
            self.attachments = dict(tree_entries(source.root, "/Names", "/EmbeddedFiles"))
            for page in self.pages:
                _draw_signatures(page)
                for owner in (page, *dictionaries(page, "/Annots")):
                    for key in _ONLY_IN_ITS_OWN_FILE:
                        owner.pop(key, None)
        self._order = {bookmark: at for at, bookmark in enumerate(self.bookmarks)}
        self._bookmarks_by_page: dict[int, list[Bookmark]] = defaultdict(list)
        for bookmark in self.bookmarks:
            self._bookmarks_by_page[id(page_of(bookmark.entries))].append(bookmark)

    def part(self, numbers: Sequence[int]) -> Document:
        """A document of these pages, which holds nothing of the others."""
        pages: dict[int, DictionaryObject] = {}
        for page in (self.pages[number - 1] for number in numbers):
            own = DictionaryObject(page) if id(page) in pages else page  # A file can't list one page twice.
            pages[id(own)] = own
        document = Document(pages=list(pages.values()))
        document.is_partial, document.of_pages = True, self.source.belongings
        found = {bookmark for page in pages for bookmark in self._bookmarks_by_page.get(page, ())}
        headings = {each for bookmark in found for each in above(bookmark) if page_of(each.entries) is None}
        document.bookmarks = sorted(found | headings, key=self._order.__getitem__)
        _add_fields(document, self.source, document.pages)
        _add_layers(document, self.source)
        return document


class Assembly:
    """Brings into a document what the pages of whole files need. Where the pages go is up to the caller."""

    def __init__(self, document: Document) -> None:
        self._document, self._files = document, 0
        self._attachments = dict(tree_entries(document.root, "/Names", "/EmbeddedFiles"))
        self._field_names = {_name_of(field) for field in _named_fields(document.pages)}

    def take(self, whole: CopyableFile) -> int:
        """Gives the number of fields that had to be renamed."""
        self._files += 1
        self._document.of_pages |= whole.source.belongings
        self._document.header = max(self._document.header, whole.source.reader.pdf_header)
        with reporting_damage(whole.source.name):
            renamed = self._rename_fields(whole)
            _add_fields(self._document, whole.source, whole.pages)
            _add_layers(self._document, whole.source)
        for name, file in whole.attachments.items():
            self._attach(str(name), file)
        return renamed

    def finish(self) -> None:
        if self._attachments:
            put(section(self._document.root, "/Names"), EmbeddedFiles=name_tree(self._attachments))

    def _attach(self, name: str, file: DictionaryObject) -> None:
        key = TextStringObject(name)
        if key in self._attachments:
            stem, ending = os.path.splitext(str(entry(file, "/UF") or name))  # noqa: PTH122 (it is no path)
            key = TextStringObject(self._numbered(stem, self._attachments, ending))
            put(file, F=key, UF=key)
        self._attachments[key] = file

    def _rename_fields(self, whole: CopyableFile) -> int:
        """Fields of one name are one field, with one value."""
        fields = _named_fields(whole.pages)
        own = dict.fromkeys(map(_name_of, fields))
        clashing = [name for name in own if name in self._field_names]
        self._field_names.update(own)
        new_names = {name: self._numbered(name, self._field_names) for name in clashing}
        self._field_names.update(new_names.values())
        for field in fields:
            if _name_of(field) in new_names:
                put(field, T=TextStringObject(new_names[_name_of(field)]))
        if clashing:  # Its formulas would now read the other file's fields.
            for field in descendants(fields):
                (entry(field, "/AA") or {}).pop("/C", None)
        return len(clashing)

    def _numbered(self, name: str, taken: Container[str], ending: str = "") -> str:
        names = (f"{name}_{number}{ending}" for number in count(max(self._files, 2)))
        return next(each for each in names if each not in taken)


def under_a_title(title: str, page: DictionaryObject, bookmarks: Sequence[Bookmark]) -> list[Bookmark]:
    top = Bookmark.to(page, title)
    for bookmark in bookmarks:
        bookmark.parent = bookmark.parent or top
    return [top, *bookmarks]


def _draw_signatures(page: DictionaryObject) -> None:
    """A signature is valid only in its own file. Its seal becomes a part of the page, so that it always prints."""
    annotations, canvas = dictionaries(page, "/Annots"), Canvas(page)
    signed = {id(each): each for each in annotations if any(map(holds_a_signature, fields_of(each)))}
    if not signed:
        return
    for widget in signed.values():
        look, rectangle = entry(widget, "/AP", "/N"), area_of(widget, "/Rect")
        if look is not None and rectangle and not (entry(widget, "/F") or 0) & _HIDDEN:
            canvas.appearance(look, rectangle)
    canvas.finish()
    put(page, Annots=[each for each in annotations if id(each) not in signed])


def _widgets(pages: Sequence[DictionaryObject]) -> list[DictionaryObject]:
    return [each for page in pages for each in dictionaries(page, "/Annots") if entry(each, "/Subtype") == "/Widget"]


def _named_fields(pages: Sequence[DictionaryObject]) -> list[DictionaryObject]:
    """Those that give the first part of a full name."""
    named = (field for widget in _widgets(pages) for field in [each for each in fields_of(widget) if "/T" in each][-1:])
    return list({id(field): field for field in named}.values())


def _name_of(field: DictionaryObject) -> str:
    name = entry(field, "/T")
    return name.decode("latin-1") if isinstance(name, bytes) else str(name)


def _add_fields(document: Document, source: Source, pages: Sequence[DictionaryObject]) -> None:
    if not (widgets := _widgets(pages)):
        return
    theirs, form = entry(source.root, "/AcroForm"), section(document.root, "/AcroForm")
    fields = list({id(top): top for widget in widgets for top in fields_of(widget)[-1:]}.values())
    for default in ("/DA", "/Q"):
        for field in fields if (value := entry(theirs, default)) is not None else ():
            field.setdefault(NameObject(default), value)
    extend(form, "/Fields", fields)
    if calculated := [field for field in descendants(fields) if entry(field, "/AA", "/C") is not None]:
        order = {id(field): at for at, field in enumerate(dictionaries(theirs, "/CO"))}
        extend(form, "/CO", sorted(calculated, key=lambda field: order.get(id(field), len(order))))
    for name, font in (entry(theirs, "/DR", "/Font") or {}).items():
        section(section(form, "/DR"), "/Font").setdefault(name, font)
    if is_set(theirs, "/NeedAppearances"):
        put(form, NeedAppearances=True)


def _add_layers(document: Document, source: Source) -> None:
    """Without its settings, a hidden layer would show."""
    if not (layers := dictionaries(source.root, "/OCProperties", "/OCGs")):
        return
    theirs, properties = entry(source.root, "/OCProperties", "/D"), section(document.root, "/OCProperties")
    hidden = dictionaries(theirs, "/OFF")
    if entry(theirs, "/BaseState") == "/OFF":
        shown = set(map(id, dictionaries(theirs, "/ON")))
        hidden = [layer for layer in layers if id(layer) not in shown]
    extend(properties, "/OCGs", layers)
    extend(settings := section(properties, "/D"), "/OFF", hidden)
    for key in ("/Order", "/AS"):
        extend(settings, key, items(theirs, key))
