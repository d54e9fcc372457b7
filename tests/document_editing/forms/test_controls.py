"""Word forms that are made of content controls, or of the older form fields."""

import pytest

from tests.support.documents import repacked
from tests.support.forms import check_box, control, form, old_field, shown
from tests.support.revisions import settled
from tests.support.schemas import assert_valid
from tests.support.zip_parts import parts_of

DATE = '<w:date><w:dateFormat w:val="d MMMM yyyy"/></w:date>'
TEAMS = '<w:dropDownList><w:listItem w:value=""/><w:listItem w:displayText="Sales" w:value="S"/></w:dropDownList>'
SIZES = '<w:ddList><w:listEntry w:val="S"/><w:listEntry w:val="M"/></w:ddList>'
OLD_BOX = '<w:checkBox><w:sizeAuto/><w:default w:val="0"/></w:checkBox>'
FOR_FORMS = '<w:documentProtection w:edit="forms" w:enforcement="1"/>'

CONTROLS = [
    control('<w:alias w:val="Full name"/><w:text/>'),
    control('<w:tag w:val="staff_id"/><w:text/>'),
    control("<w:text/>", "Enter your town"),
    f"Start date: {control(DATE)}",
    [["Team", control(TEAMS, "Choose an item.")], ["Remarks", control("", is_block=True)]],
    f"Shift: {check_box()} Day {check_box()} Night",
    check_box('<w:alias w:val="Driver"/>'),
]
VALUES = {"Full name": "Ada", "Staff ID": 7, "town": "Ely", "Start date": "2026-03-05", "Team": "sales"}
VALUES |= {"Remarks": "None", "Shift": "Night", "Driver": True}


def body_of(desk):
    return parts_of(desk.root / "out.docx")["word/document.xml"].decode()


def test_controls_are_found_by_title_tag_prompt_or_the_label_nearby(desk, fill):
    assert fill(form(*CONTROLS), VALUES).get("error") is None
    table = [["Team", "Sales"], ["Remarks", "None"]]
    assert shown(desk.root / "out.docx") == [
        "Ada",
        "7",
        "Ely",
        "Start date: 5 March 2026",
        table,
        "Shift: ☐ Day ☒ Night",
        "☒",
    ]
    body = body_of(desk)
    assert [body.count(each) for each in ("showingPlcHdr", "808080", 'checked w14:val="1"')] == [0, 0, 2]
    assert 'w:fullDate="2026-03-05T00:00:00Z"' in body
    assert 'w:lastValue="S"' in body
    assert_valid(desk.root / "out.docx", desk.root / "form.docx")


def test_reading_names_the_empty_controls_and_their_options(desk):
    desk.write({"form.docx": form(*CONTROLS[:3], control(f'<w:alias w:val="Team"/>{TEAMS}'), old_field("Size", SIZES))})
    told = "Form fields that can be filled in: Full name, staff_id, Enter your town, Team (Sales), Size (S / M)."
    assert told in desk.tool("read_file", path="form.docx")["notes"]


def test_filling_controls_can_be_tracked(desk, fill):
    assert fill(form(*CONTROLS), VALUES, track_changes=True)["ok"]
    assert settled(desk.root / "out.docx", "reject") == settled(desk.root / "form.docx", "accept")
    assert_valid(desk.root / "out.docx", desk.root / "form.docx")


def test_a_bound_control_gives_its_value_to_its_data_and_to_its_twins(desk, fill):
    binding = (
        '<w:dataBinding w:prefixMappings="xmlns:n=\'urn:hr\'" w:xpath="/n:form[1]/n:name[1]" w:storeItemID="{1}"/>'
    )
    bound = control(f'<w:alias w:val="Name"/>{binding}<w:text/>')
    data = '<form xmlns="urn:hr"><name/></form>'
    content = repacked(
        form(bound, f"Signed by {bound}"), lambda name, part: data if name == "customXml/item1.xml" else part
    )
    assert fill(content, {"Name": "A & B"}).get("error") is None
    assert shown(desk.root / "out.docx") == ["A & B", "Signed by A & B"]
    assert b"<name>A &amp; B</name>" in parts_of(desk.root / "out.docx")["customXml/item1.xml"]


def test_older_fields_are_filled_in_a_document_that_is_protected_for_forms(desk, fill):
    lines = [f"Name: {old_field('Text1')}", f"Size: {old_field('Drop1', SIZES)}", old_field("Town")]
    lines.append(f"Member: {old_field('Check1', OLD_BOX)} Yes {old_field('Check2', OLD_BOX)} No")
    values = {"Name": "Ada", "Size": "M", "Town": "Ely", "Member": False}
    assert fill(form(*lines, settings=FOR_FORMS), values).get("error") is None
    text = desk.tool("read_file", path="out.docx")["text"]
    assert [each for each in ("Name: Ada", "Size: M", "Ely", "Member: ☐ Yes ☑ No") if each not in text] == []
    assert body_of(desk).count("FORMTEXT") == 2
    assert_valid(desk.root / "out.docx", desk.root / "form.docx")


@pytest.mark.parametrize(
    ("content", "value", "message"),
    [
        (form("Name: ____", settings=FOR_FORMS), "Ada", "has locked “Name”"),
        (form(control('<w:alias w:val="Name"/><w:lock w:val="contentLocked"/>')), "Ada", "has locked “Name”"),
        (form(f"Name: {control(TEAMS)}"), "Ada", "Its options are: “Sales”"),
        (form(old_field("Name", '<w:textInput><w:maxLength w:val="2"/></w:textInput>')), "Ada", "room for 2"),
    ],
    ids=["protected", "locked", "no such option", "too long"],
)
def test_a_forms_own_limits_are_kept(fill, content, value, message):
    assert message in fill(content, {"Name": value})["error"]["message"]
