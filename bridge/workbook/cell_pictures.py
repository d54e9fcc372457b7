"""Pictures that are a cell's value. WPS shows one by DISPIMG("its name",1), and Excel stores #VALUE! and a vm."""

import re
from collections.abc import Container, Iterator

from bridge.cells.address import column_number
from bridge.ooxml import xml
from bridge.ooxml.package import Package
from bridge.workbook.sheet_xml import FILLED_CELL, attributes_of

_NAME = re.compile(r'DISPIMG\((?:"|&quot;)([^"&]+)')
_PICTURE_STRUCTURES = ("_localImage", "_webimage")


def picture_names(rows: str) -> set[str]:
    """Those of WPS's pictures that some of a sheet's XML shows."""
    return set(_NAME.findall(rows)) if "DISPIMG" in rows else set()


def cells_with_pictures(rows: str, value_ids: Container[str]) -> Iterator[tuple[int, int]]:
    """By row and column. `value_ids` are those of `picture_value_ids`."""
    if "DISPIMG" in rows or (value_ids and " vm=" in rows):
        for letters, digits, attributes, *contents in FILLED_CELL.findall(rows):
            if any(map(picture_names, contents)) or attributes_of(attributes).get("vm") in value_ids:
                yield int(digits), column_number(letters)


def picture_value_ids(package: Package, workbook_part: str) -> set[str]:
    """The vm of each of Excel's pictures. Other cells have one too, such as a share's price or a #SPILL!."""
    kinds = ("sheetMetadata", "rdRichValue", "rdRichValueStructure")
    parts = [part for kind in kinds for part in package.linked(workbook_part, kind)[:1]]
    if len(parts) < len(kinds):
        return set()
    metadata, values, structures = map(package.xml, parts)
    pictures = {str(at) for at, each in enumerate(structures) if each.get("t") in _PICTURE_STRUCTURES}
    rich_values = {str(at) for at, each in enumerate(values) if each.get("s") in pictures}
    blocks = {str(at) for at, each in enumerate(metadata.iter("{*}rvb")) if each.get("i") in rich_values}
    records = xml.find_all(metadata, "valueMetadata", "bk", "rc")
    return {str(number) for number, record in enumerate(records, 1) if record.get("v") in blocks}
