"""Matching a pivot cache's fields to a source whose columns were added, removed, moved or given other headings."""

from collections.abc import Iterator, Sequence

from bridge.editing.pivots.cache import name_of
from bridge.editing.pivots.errors import NotRefreshable
from bridge.ooxml import xml
from bridge.ooxml.escapes import escape_controls
from bridge.ooxml.xml import Element
from bridge.workbook.worksheet import MAIN

# Each element and attribute that gives a field by its index.
_INDEXES = {
    "fieldGroup": ("base", "par"),
    "field": ("x",),
    "pageField": ("fld",),
    "dataField": ("fld",),
    "pivotArea": ("field",),
    "reference": ("field",),
}


def realign(cache: Element, tables: Sequence[Element], names: Sequence[str]) -> None:
    """`names` are those of the source's columns. Raises if one that is used is gone."""
    [fields] = xml.find_all(cache, "cacheFields")
    old = [name_of(each).casefold() for each in fields if each.get("databaseField") not in ("0", "false")]
    new = [name.casefold() for name in names]
    if len(old) == len(new):  # A heading that is new, in the place of one that is gone, is the same column.
        old = [now if was not in new and now not in old else was for was, now in zip(old, new, strict=True)]
    derived = range(len(old), len(fields))
    if any(name_of(fields[index]).casefold() in new for index in derived):
        raise NotRefreshable
    origins = [*(old.index(name) if name in old else None for name in new), *derived]
    places = {origin: index for index, origin in enumerate(origins)}
    for element, attribute in _indexes_in([cache, *tables]):
        if 0 <= (index := int(element.attrib[attribute])) < len(fields):
            if index not in places:
                raise NotRefreshable
            element.set(attribute, str(places[index]))
    _reorder(fields, origins, MAIN("cacheField", numFmtId=0))
    for element, name in zip(fields, names, strict=False):
        element.set("name", escape_controls(name))
    for table in tables:
        form = {name: table.attrib[name] for name in ("compact",) if name in table.attrib}
        unused = MAIN("pivotField", **form, outline=table.get("outline", "0"), showAll=0)
        _reorder(xml.find_all(table, "pivotFields")[0], origins, unused)
        for measure in xml.find_all(table, "dataFields", "dataField"):  # Its base is unused, but must exist.
            measure.set("baseField", str(places.get(int(measure.get("baseField", 0)), 0)))


def _indexes_in(roots: Sequence[Element]) -> Iterator[tuple[Element, str]]:
    for name, attributes in _INDEXES.items():
        for element in (each for root in roots for each in root.iter(f"{{*}}{name}")):
            yield from ((element, attribute) for attribute in attributes if attribute in element.attrib)


def _reorder(parent: Element, origins: Sequence[int | None], new: Element) -> None:
    if any(origin is not None and origin >= len(parent) for origin in origins):
        raise NotRefreshable
    parent[:] = [xml.copy(new) if origin is None else parent[origin] for origin in origins]
    parent.set("count", str(len(parent)))
