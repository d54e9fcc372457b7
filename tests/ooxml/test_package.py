import io

import pytest

from bridge.ooxml import xml
from bridge.ooxml.editable import EditablePackage, Prepacked
from bridge.ooxml.errors import Damaged
from bridge.ooxml.package import CONTENT_TYPES, open_package
from tests.support.stored import calculated_workbook
from tests.support.zip_parts import parts_changed, parts_of, with_part

BOOK, SHEET = "xl/workbook.xml", "xl/worksheets/sheet1.xml"
ORIGINAL = calculated_workbook(Data=[["a", 1]])


def edited(change, **saving):
    with open_package(io.BytesIO(ORIGINAL), "a.xlsx") as source:
        change(package := EditablePackage(source))
        package.save(target := io.BytesIO(), **saving)
    return target.getvalue()


def test_only_a_part_that_really_changes_is_written_again():
    def change(package):
        package.xml(SHEET)
        xml.find_all(package.xml("XL/Workbook.xml"), "sheets", "sheet")[0].set("name", "a\nb")

    after = edited(change)
    assert parts_changed(ORIGINAL, after) == {BOOK}
    assert b'name="a&#10;b"' in parts_of(after)[BOOK]


def test_an_added_part_is_declared_and_linked():
    def change(package):
        for _ in range(2):
            package.add(SHEET, "drawing", "xl/drawings/drawing{}.xml", "a/b", b"<d/>")
        package.link(SHEET, "hyperlink", "mailto:a@example.com", is_external=True)

    with open_package(io.BytesIO(edited(change)), "a.xlsx") as after:
        assert after.linked(SHEET, "drawing") == ["xl/drawings/drawing1.xml", "xl/drawings/drawing2.xml"]
        assert after.content_type("xl/drawings/drawing2.xml") == "a/b"
        assert (after.links(SHEET)[2].id, after.links(SHEET)[2].target) == ("rId3", "mailto:a@example.com")


def test_a_dropped_part_leaves_no_trace():
    def change(package):
        [theme] = (link for link in package.links(BOOK) if link.kind == "theme")
        package.drop(theme.part)
        package.unlink(BOOK, {theme.id})

    after = parts_of(edited(change))
    assert "xl/theme/theme1.xml" not in after
    assert b"theme" not in after[CONTENT_TYPES] + after["xl/_rels/workbook.xml.rels"]


def test_a_streamed_part_may_change_others_and_be_read_back():
    seen = []

    def change(package):
        def pieces():
            yield b"<a>"
            package.put(BOOK, b"<late/>")
            yield b"</a>"

        package.stream(SHEET, pieces())

    after = parts_of(edited(change, after_streams=lambda written: seen.append(written.read(SHEET))))
    assert (seen, after[SHEET], after[BOOK]) == ([b"<a></a>"], b"<a></a>", b"<late/>")


def test_a_part_that_declares_entities_is_damaged():
    content = with_part(ORIGINAL, BOOK, lambda _: '<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>')
    with pytest.raises(Damaged), open_package(io.BytesIO(content), "a.xlsx") as package:
        package.xml(BOOK)


@pytest.mark.parametrize(("text", "expected"), [("<a><b/></a>", True), ("<a><b></a>", False), ("<x:a/>", False)])
def test_well_formedness_is_checked_piece_by_piece(text, expected):
    assert xml.is_well_formed(character.encode() for character in text) is expected


def test_a_blank_package_holds_what_is_added_and_a_part_has_one_content_type():
    package = EditablePackage.blank()
    part, _ = package.add("", "officeDocument", "word/document.xml", "a/old", b"<d/>")
    package.declare(part, "a/new")
    package.save(target := io.BytesIO())
    with open_package(target, "a.docx") as after:
        assert (after.main_part, after.content_type(part)) == ("word/document.xml", "a/new")
        assert b"a/old" not in after.read(CONTENT_TYPES)


def test_files_from_a_prepacked_package_differ_only_in_the_varying_part():
    with open_package(io.BytesIO(ORIGINAL), "a.xlsx") as source:
        prepacked = Prepacked(source, [SHEET])
    prepacked.save(first := io.BytesIO(), {SHEET: xml.parse("<first/>")})
    prepacked.editable({SHEET: xml.parse("<second/>")}).save(second := io.BytesIO())
    for file, content in ((first, b"<first/>"), (second, b"<second/>")):
        assert parts_changed(ORIGINAL, file.getvalue()) == {SHEET}
        assert parts_of(file.getvalue())[SHEET].endswith(content)
