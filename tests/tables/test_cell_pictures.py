"""Pictures that are a cell's value, as WPS and Excel store them."""

from tests.support.stored import calculated_workbook
from tests.support.zip_parts import parts_of, with_part, with_parts

KINDS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
LINKS = "xl/_rels/workbook.xml.rels"


def linked(content, **targets):
    links = "".join(f'<Relationship Id="{kind}" Type="{KINDS}/{kind}" Target="{to}"/>' for kind, to in targets.items())
    return with_part(content, LINKS, lambda xml: xml.replace("</R", f"{links}</R"))


def from_wps():
    goods = ("Cup", "Pen")
    rows = [[name, (f'=_xlfn.DISPIMG("ID_{name}",1)', f'=DISPIMG("ID_{name}",1)'), 5] for name in goods]
    pictures = "".join(f'<cellImage><cNvPr name="ID_{name}"/><blip r:embed="{name}"/></cellImage>' for name in goods)
    links = "".join(f'<Relationship Id="{name}" Type="{KINDS}/image" Target="media/{name}.xml"/>' for name in goods)
    parts = {f"xl/media/{name}.xml": f"<{name}/>" for name in goods} | {
        "xl/cellimages.xml": f'<cellImages xmlns:r="{KINDS}">{pictures}</cellImages>',
        "xl/_rels/cellimages.xml.rels": f"<Relationships>{links}</Relationships>",
    }
    content = calculated_workbook(Goods=[["Item", "Photo", "Price"], *rows])
    return with_parts(linked(content, cellImage="cellimages.xml"), parts)


def from_excel():
    """B2 is a picture, and B3 a formula that could not spill."""
    content = calculated_workbook(Goods=[["Item", "Photo"], ["Cup", 1], ["Pen", 2]])
    for cell, vm in (("B2", 1), ("B3", 2)):
        old, new = f'<c r="{cell}"><v>{vm}</v>', f'<c r="{cell}" t="e" vm="{vm}"><v>#VALUE!</v>'
        content = with_part(content, "xl/worksheets/sheet1.xml", lambda xml, old=old, new=new: xml.replace(old, new))
    blocks = '<futureMetadata><bk><rvb i="0"/></bk><bk><rvb i="1"/></bk></futureMetadata>'
    records = '<valueMetadata><bk><rc t="1" v="1"/></bk><bk><rc t="1" v="0"/></bk></valueMetadata>'
    parts = {
        "xl/metadata.xml": f"<metadata>{blocks}{records}</metadata>",
        "xl/values.xml": '<rvData><rv s="0"/><rv s="1"/></rvData>',
        "xl/structures.xml": '<rvStructures><s t="_error"/><s t="_localImage"/></rvStructures>',
    }
    targets = {"sheetMetadata": "metadata.xml", "rdRichValue": "values.xml", "rdRichValueStructure": "structures.xml"}
    return with_parts(linked(content, **targets), parts)


def test_a_cell_is_known_to_hold_a_picture(desk):
    desk.write({"wps.xlsx": from_wps()})
    desk.write({"excel.xlsx": from_excel()})
    read = desk.tool("read_excel", path="wps.xlsx")
    assert read["rows"] == [["Cup", "[picture]", 5], ["Pen", "[picture]", 5]]
    assert "Holding a picture: B2, B3." in " ".join(read["notes"])
    assert "Holding a picture: B2." in " ".join(desk.tool("read_excel", path="excel.xlsx", range="B2:B3")["notes"])


def test_each_part_of_a_split_keeps_its_own_pictures_and_no_others(desk):
    desk.write({"a.xlsx": from_wps()})
    result = desk.tool("query_tables", sql="SELECT * FROM 'a.xlsx'", save_as="{value}.xlsx", split_by="Item")
    parts = parts_of(desk.root / "Pen.xlsx")
    assert result["warnings"] == []
    assert [content for name, content in parts.items() if "media" in name] == [b"<Pen/>"]
    assert (b"ID_Pen" in parts["xl/cellimages.xml"], b"ID_Cup" in parts["xl/cellimages.xml"]) == (True, False)


def test_a_table_that_is_saved_without_its_pictures_says_so(desk):
    desk.write({"wps.xlsx": from_wps()})
    desk.write({"excel.xlsx": from_excel()})
    [told] = desk.tool("query_tables", sql="SELECT Photo, Price FROM 'wps.xlsx'", save_as="b.xlsx")["warnings"]
    assert "pictures in cells are not in the saved table" in told
    assert desk.tool("query_tables", sql="SELECT Price FROM 'wps.xlsx'", save_as="c.xlsx")["warnings"] == []
    split = desk.tool("query_tables", sql="SELECT * FROM 'excel.xlsx'", save_as="{value}.xlsx", split_by="Item")
    assert "Not copied: pictures and data types in cells." in split["warnings"]
