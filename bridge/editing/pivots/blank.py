"""The parts of a new pivot table, which say what it is to show but hold no items or figures yet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bridge.cells.address import Area
from bridge.editing.pivots.cache import PERIODS
from bridge.editing.pivots.definition import VALUES
from bridge.editing.pivots.request import Grouping, PivotRequest
from bridge.editing.pivots.source import Source, unused_name
from bridge.editing.pivots.wording import Wording
from bridge.ooxml.escapes import escape_controls
from bridge.ooxml.xml import Element
from bridge.workbook.worksheet import LINKING, MAIN

_VERSIONS = {"createdVersion": 6, "minRefreshableVersion": 3}  # Made as by Excel 2016, and for 2007 or later.
_AUTO_FORMAT = {f"apply{each}Formats": 0 for each in ("Number", "Border", "Font", "Pattern", "Alignment")}


@dataclass(frozen=True)
class Fields:
    """The source's columns, and then one for each further period by which a column's dates are grouped."""

    names: list[str]
    indexes: Mapping[Grouping, int]
    """Of those that label rows, columns or filters, and of all that group dates."""

    @classmethod
    def of(cls, source: Source, request: PivotRequest, wording: Wording) -> "Fields":
        """As in Excel, the shortest period is the column's own field.

        Dates get months, quarters and years whichever are asked for, so that the next pivot table can share them."""
        names, indexes = source.field_names(), dict[Grouping, int]()
        usual = (
            Grouping(column, period) for column in request.dated_columns for period in ("years", "quarters", "months")
        )
        groupings = {*request.groupings, *usual}
        for each in sorted(groupings, key=lambda each: (each.column, -("", *PERIODS).index(each.period))):
            if (own := each.column - source.area.left) not in indexes.values():
                indexes[each] = own
            else:
                indexes[each] = len(names)
                names.append(unused_name(wording.periods[each.period], names))
        return cls(names, indexes)


def blank_cache(source: Source, fields: Fields, number_formats: Mapping[int, int]) -> Element:
    """`number_formats` has the id of the format of each column that is used, by its number on the sheet."""
    width, left = source.area.width, source.area.left
    elements = [
        MAIN(
            "cacheField",
            name=escape_controls(name),
            numFmtId=number_formats.get(left + index, 0) if index < width else 0,
        )
        for index, name in enumerate(fields.names)
    ]
    for each, index in fields.indexes.items():
        if each.period:
            group = MAIN(
                "fieldGroup", MAIN("rangePr", groupBy=each.period), MAIN("groupItems"), base=each.column - left
            )
            further = [at for other, at in fields.indexes.items() if other.column == each.column and at >= width]
            if index >= width:
                elements[index].set("databaseField", "0")
            elif further:
                group.set("par", str(max(further)))
            elements[index].append(group)
    cells = {"name": source.table_name} if source.table_name else {"ref": source.area, "sheet": source.sheet}
    return LINKING(
        "pivotCacheDefinition",
        MAIN("cacheSource", MAIN("worksheetSource", **cells), type="worksheet"),
        _counted("cacheFields", elements),
        refreshedBy="Deskhand",
        refreshedVersion=6,
        missingItemsLimit=0,
        **_VERSIONS,
    )


def blank_table(
    request: PivotRequest, fields: Fields, measures: Sequence[Element], corner: Area, ruled: int, wording: Wording
) -> Element:
    """In tabular form, which gives each field a column of its own. `ruled` is the differential style of its cells."""
    axes = {"axisRow": request.rows, "axisCol": request.columns, "axisPage": list(request.filters)}
    elements = [MAIN("pivotField", compact=0, outline=0, showAll=0) for _ in fields.names]
    for axis, groupings in axes.items():
        for each in groupings:
            elements[fields.indexes[each]].set("axis", axis)
    for index in fields.indexes.values():
        elements[index].append(MAIN("items", MAIN("item", t="default")))
    for measure in measures:
        elements[int(measure.attrib["fld"])].set("dataField", "1")
    down, across, pages = ([fields.indexes[each] for each in groupings] for groupings in axes.values())
    across += [VALUES] if measures[1:] else []
    location = MAIN("location", ref=corner, firstHeaderRow=int(across != [VALUES]))
    if pages:
        location.attrib.update({"rowPageCount": str(len(pages)), "colPageCount": "1"})
    whole = MAIN("pivotArea", type="all", dataOnly=0, outline=0, fieldPosition=0)
    lists = {
        "pivotFields": elements,
        "rowFields": [MAIN("field", x=index) for index in down],
        "colFields": [MAIN("field", x=index) for index in across],
        "pageFields": [MAIN("pageField", fld=index, hier=-1) for index in pages],
        "dataFields": measures,
        "formats": [MAIN("format", whole, dxfId=ruled)],
    }
    return MAIN(
        "pivotTableDefinition",
        location,
        *(_counted(name, children) for name, children in lists.items() if children),
        MAIN("pivotTableStyleInfo", name="PivotStyleLight16", showRowHeaders=1, showColHeaders=1, showLastColumn=1),
        **_AUTO_FORMAT,
        applyWidthHeightFormats=1,
        useAutoFormatting=1,
        dataCaption=wording.values,
        updatedVersion=6,
        **_VERSIONS,
        itemPrintTitles=1,
        indent=0,
        compact=0,
        compactData=0,
        multipleFieldFilters=0,
    )


def _counted(name: str, children: Sequence[Element]) -> Element:
    return MAIN(name, *children, count=len(children))
