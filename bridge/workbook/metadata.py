"""The part that marks an array formula as dynamic. Its cell names an entry there, by the attribute cm."""

from bridge.ooxml import xml
from bridge.ooxml.dynamic_arrays import DYNAMIC_ARRAY, DYNAMIC_ARRAY_METADATA
from bridge.ooxml.xml import Element
from bridge.workbook.worksheet import MAIN
from bridge.workbook.writer import WorkbookWriter

_ORDER = ("metadataTypes", "metadataStrings", "mdxMetadata", "futureMetadata", "cellMetadata")


def dynamic_array_id(writer: WorkbookWriter) -> str:
    """The entry's number. It is added if the workbook has none, beside any that are there for pictures in cells."""
    owner = writer.source.part
    if not writer.package.linked(owner, "sheetMetadata"):
        name = "metadata{}.xml" if "xl/metadata.xml" in writer.package else "metadata.xml"
        writer.add_part(owner, "sheetMetadata", name, MAIN("metadata"))
    root, model = (
        writer.package.xml(writer.package.linked(owner, "sheetMetadata")[0]),
        xml.parse(DYNAMIC_ARRAY_METADATA),
    )
    types = xml.find_or_insert(root, "metadataTypes", _ORDER)
    if DYNAMIC_ARRAY not in (names := [each.get("name") for each in types]):
        names.append(DYNAMIC_ARRAY)
        _append(types, xml.find_all(model, "metadataTypes", "metadataType")[0])
        xml.insert_in_order(root, xml.find_all(model, "futureMetadata")[0], _ORDER)
    wanted, entries = (
        {"t": str(names.index(DYNAMIC_ARRAY) + 1), "v": "0"},
        xml.find_or_insert(root, "cellMetadata", _ORDER),
    )
    for number, entry in enumerate(entries, 1):
        if [dict(record.attrib) for record in entry] == [wanted]:
            return str(number)
    _append(entries, MAIN("bk", MAIN("rc", **wanted)))
    return str(len(entries))


def _append(parent: Element, child: Element) -> None:
    parent.append(child)
    parent.set("count", str(len(parent)))
