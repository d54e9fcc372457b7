import json

import pytest

from bridge.job import Job, Stopped
from tests.support.model_server import calls, says
from tests.support.word import add_field, bytes_of, document_of, opened, text_of
from tests.support.workbooks import workbook_of
from tests.support.zip_parts import parts_of, with_parts

TEMPLATE = bytes_of(document_of("{{name}}"))
ADA = "SELECT 'Ada' AS name"
OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)
SIGNATURE = (
    '<Relationship Id="s" Target="docProps/app.xml" '
    'Type="http://schemas.openxmlformats.org/package/2006/relationships/digital-signature/origin"/></Relationships>'
)
SIGNED = {"_rels/.rels": parts_of(TEMPLATE)["_rels/.rels"].replace(b"</Relationships>", SIGNATURE.encode())}
UNFIT = {
    "empty": (b"", "damaged"),
    "cut off": (TEMPLATE[:5000], "damaged"),
    "broken inside": (with_parts(TEMPLATE, {"word/document.xml": "<w:document"}), "damaged"),
    "with a password": (OLE + "EncryptedPackage".encode("utf-16-le"), "password"),
    "an old .doc": (OLE, "older format"),
    "a workbook": (workbook_of([["name"]]), "not a .docx"),
    "signed": (with_parts(TEMPLATE, SIGNED), "digitally signed"),
    "with nothing to fill": (bytes_of(document_of("Dear ____")), "as {{column}}, for any of: name"),
}


@pytest.mark.parametrize("kind", UNFIT)
def test_a_template_that_cannot_be_used_gets_its_cause_named(desk, refusal, kind):
    content, cause = UNFIT[kind]
    desk.write({"t.docx": content})
    assert cause in refusal(template="t.docx", sql=ADA)


def test_placeholders_without_a_column_are_all_named_and_none_is_run(desk, refusal):
    desk.write({"t.docx": bytes_of(document_of("{{name}} {{电话}} {{ 7*7 }} {% for x in y %}"))})
    message = refusal("{city}.docx", template="t.docx", sql=ADA)
    assert "{电话}, {7*7}, {% for x in y %}, {city}" in message
    assert message.endswith("It has: name.")


def test_a_sheet_of_labels_is_not_filled_with_one_person(desk, refusal):
    template = document_of("{{name}}")
    add_field(template.paragraphs[0], " NEXT ", "")
    desk.write({"t.docx": bytes_of(template)})
    assert "rule NEXT" in refusal(template="t.docx", sql=ADA)


@pytest.mark.parametrize("path", ["Ada.docx", "./ADA.DOCX", "{name}.docx"])
def test_the_template_is_never_written_over(desk, refusal, path):
    desk.write({"Ada.docx": TEMPLATE})
    assert "is the template" in refusal(path, template="Ada.docx", sql=ADA)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "either markdown"),
        ({"markdown": "a", "template": "t.docx"}, "either markdown"),
        ({"template": "t.docx"}, "needs sql"),
        ({"markdown": "a", "path": "{name}.docx"}, "needs sql"),
        ({"markdown": "a", "path": "a.odt"}, "saved as .docx"),
        ({"markdown": "a", "path": "../a.docx"}, "outside the workspace"),
        ({"template": "secrets.txt"}, "passwords or keys"),
        ({"markdown": "a" * 1_000_001}, "1,000,000 characters"),
        ({"template": "t.docx", "sql": "FROM range(5001) AS rows(name)"}, "5,000 documents"),
        ({"template": "t.docx", "sql": "FROM range(100001) AS rows(name)"}, "100,000 rows"),
        ({"markdown": "|a|\n|-|\n|{{a}}|", "sql": "FROM range(10001) AS rows(a)"}, "10,000 rows in one document"),
    ],
)
def test_a_call_that_cannot_work_says_why(desk, refusal, arguments, message):
    desk.write({"t.docx": TEMPLATE, "secrets.txt": "key"})
    assert message in refusal(**arguments)


def test_one_locked_file_keeps_all_from_being_written(desk, refusal):
    desk.write({"2.docx": TEMPLATE})
    (desk.root / "2.docx").chmod(0o444)
    assert "2.docx is read-only" in refusal("{n}.docx", markdown="{{n}}", sql="FROM range(4) AS rows(n)")


@pytest.mark.parametrize("path", ["out/{n}.docx", "all.docx"])
def test_stop_half_way_leaves_nothing(desk, path):
    job = Job(lambda label, done, total: "documents" in label.en and 2 * done >= total and job.stop.set())
    with pytest.raises(Stopped):
        desk.tool("write_document", job=job, path=path, markdown="{{n}}", sql="FROM range(20) AS rows(n)")
    assert desk.tree() == {}


def test_private_mode_keeps_names_and_pay_from_the_provider(desk, model, monkeypatch):
    monkeypatch.setenv("PRIVATE_MODE", "1")
    monkeypatch.setenv("PRIVATE_COLUMNS", "工资")
    desk.write({"pay.xlsx": workbook_of([["姓名", "工资"], ["张三丰", 8517.25], ["Mary O'Brien/Li", 12433]])})
    sql = "SELECT 姓名 AS who, 工资 * 2 AS twice FROM 'pay.xlsx'"
    slips = calls("write_document", path="slips/{who}.docx", markdown="{{who}}: {{twice}}", sql=sql)
    model.will(slips, calls("write_document", path="slips/{who}.docx", markdown="{{twice}}!", sql=sql), says("Done"))
    desk.turn("Write the slips")
    assert text_of(opened(desk.root / "slips/张三丰.docx")) == "17,034.50!"
    assert model.last_tool_result()["files_saved"] == 2
    sent = json.dumps([request["messages"] for request in model.requests], ensure_ascii=False)
    assert [secret for secret in ("张三丰", "Brien", "8517", "17034", "17,034", "24866") if secret in sent] == []
