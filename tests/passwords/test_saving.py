import openpyxl
import pytest
from docx import Document
from pptx import Presentation
from pypdf import PdfReader

from tests.support import pdfs
from tests.support.locked import PASSWORD, contract, locked, locked_pdf, opened, payroll

REPLACE = [{"action": "replace", "old": "4,200", "new": "4,500"}]
ROTATE = [{"action": "rotate", "pages": "1", "degrees": 90}]


@pytest.fixture(autouse=True)
def _user_knows_the_password(desk):
    desk.typing = [PASSWORD]


@pytest.mark.parametrize("save_as", [None, "b.xlsx"])
def test_an_edited_workbook_keeps_its_password_and_undo_brings_the_old_one_back(desk, save_as):
    desk.write({"a.xlsx": payroll()})
    before = desk.tree()
    result = desk.perform("edit_excel", path="a.xlsx", cells={"B2": 9000}, save_as=save_as)
    assert openpyxl.load_workbook(opened(desk.root / (save_as or "a.xlsx"))).active["B2"].value == 9000
    assert ("same password" in str(result["notes"]), result.get("warnings", [])) == (True, [])
    desk.undo()
    assert desk.tree() == before


@pytest.mark.slow
def test_a_document_a_deck_and_a_workbook_that_gains_a_sheet_keep_their_passwords(desk):
    desk.perform("write_document", path="plain.pptx", markdown="# Fee 4,200")
    deck = locked((desk.root / "plain.pptx").read_bytes())
    desk.write({"in/a.docx": contract(), "in/a.pptx": deck, "a.xlsx": payroll()})
    desk.typing *= 2
    desk.perform("edit_document", path="in", steps=REPLACE)
    desk.perform("query_tables", sql="SELECT count(*) AS n FROM 'a.xlsx'", save_as="a.xlsx#Count")
    assert Document(opened(desk.root / "in/a.docx")).paragraphs[0].text == "The fee is 4,500 a month."
    assert Presentation(opened(desk.root / "in/a.pptx")).slides[0].shapes.title.text == "Fee 4,500"
    assert openpyxl.load_workbook(opened(desk.root / "a.xlsx"))["Count"]["A2"].value == 2


@pytest.mark.parametrize("algorithm", ["RC4-128", "AES-256"])
def test_an_edited_pdf_keeps_both_its_passwords(desk, algorithm):
    desk.write({"a.pdf": locked_pdf(pdfs.lettered("Balance 77"), algorithm=algorithm)})
    assert not desk.perform("edit_document", path="a.pdf", steps=ROTATE).get("warnings")
    pdf = PdfReader(desk.root / "a.pdf")
    assert [pdf.decrypt(each).name for each in ("", PASSWORD, "owner")] == [
        "NOT_DECRYPTED",
        "USER_PASSWORD",
        "OWNER_PASSWORD",
    ]
    assert (pdf.pages[0].rotation, pdf.pages[0].extract_text().strip()) == (90, "Balance 77")


def test_a_password_to_open_does_not_lift_a_pdfs_restrictions(desk):
    desk.write({"a.pdf": locked_pdf(pdfs.lettered("Balance 77"), permissions_flag=0)})
    assert "permissions forbid" in desk.tool("edit_document", path="a.pdf", steps=ROTATE)["error"]["message"]


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("query_tables", {"sql": "FROM 'a.xlsx'", "save_as": "b.xlsx"}),
        ("merge_pdfs", {"files": ["a.pdf", "a.pdf"], "save_as": "b.pdf"}),
        ("split_pdf", {"file": "a.pdf", "folder": "out"}),
    ],
)
def test_what_is_saved_without_the_password_says_so(desk, tool, arguments):
    desk.write({"a.xlsx": payroll(), "a.pdf": locked_pdf(pdfs.lettered("One", "Two"))})
    assert "has no password" in str(desk.perform(tool, **arguments)["warnings"])


def test_replacing_a_locked_file_warns_that_the_password_goes_and_does_not_ask_for_it(desk):
    desk.write({"a.docx": contract()})
    assert desk.tool("write_document", path="a.docx", markdown="New")["error"]["code"] == "denied"
    assert ("will have none" in str(desk.asked[0].warnings), desk.locked) == (True, [])
