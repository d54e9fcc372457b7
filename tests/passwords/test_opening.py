import os
import shutil
import struct
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest

from bridge.api import read_rows
from bridge.passwords.errors import NeedsPassword
from bridge.passwords.ppt import decrypted_pictures
from tests.support import pdfs
from tests.support.corpus import CORPUS
from tests.support.documents import pdf, table, word
from tests.support.invoices import Bill, as_pdf, digital
from tests.support.locked import PASSWORD, contract, files_holding, locked, locked_pdf, payroll
from tests.support.mail import eml
from tests.support.workbooks import workbook_of


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        ("read_file", {"path": "a.docx"}, "4,200"),
        ("read_file", {"path": "a.pdf"}, "Balance 77"),
        ("read_excel", {"path": "a.xlsx"}, "8517"),
        ("query_tables", {"sql": "SELECT sum(Salary) FROM 'a.xlsx'"}, "17637"),
        ("compare_files", {"a": "a.docx", "b": "b.docx"}, "4,200"),
        ("convert_file", {"source": "a.xlsx", "destination": "a.csv"}, "a.xlsx has no password"),
        ("convert_file", {"source": "a.pdf", "destination": "a.png"}, "a.pdf has no password"),
    ],
)
def test_a_tool_asks_until_the_password_is_right_and_never_again(desk, tool, arguments, expected):
    files = {"a.xlsx": payroll(), "a.docx": contract(), "a.pdf": locked_pdf(pdfs.lettered("Balance 77"))}
    desk.write(files | {"b.docx": word("The fee is 4,300 a month.")})
    desk.typing = ["wrong", PASSWORD]
    assert all(expected in str(desk.perform(tool, **arguments)) for _ in range(2))
    assert len(desk.locked) == 2


@pytest.mark.parametrize(
    ("algorithm", "stored", "typed"),
    [
        ("RC4-40", "tulip", "tulip "),
        ("RC4-128", "工资".encode("gbk").decode("latin-1"), "工资"),
        ("RC4-128", "工资", "工资"),
        ("AES-128", "123456", "１２３４５６"),
        ("AES-128", "café", "café"),
        ("AES-256", PASSWORD, PASSWORD),
        ("AES-128", "tulip", "owner"),
    ],
)
def test_a_pdf_opens_however_it_is_encrypted_and_its_password_typed(desk, algorithm, stored, typed):
    desk.write({"a.pdf": locked_pdf(pdfs.lettered("Balance 77"), stored, algorithm)})
    desk.typing = [typed]
    assert "Balance 77" in desk.perform("read_file", path="a.pdf")["text"]


def test_files_that_their_own_programs_open_without_asking_need_no_question(desk):
    desk.write({"a.pdf": pdfs.protected(pdfs.lettered("Balance 77"))})
    desk.write({"a.xlsx": locked(workbook_of([["Balance"], [77]]), "VelvetSweatshop")})
    assert desk.perform("search_files", text="77")["files_matching"] == 2
    assert (read_rows(desk.root / "a.xlsx"), desk.locked) == ([{"Balance": 77}], [])


def test_one_password_serves_the_files_of_a_call_and_no_others(desk):
    desk.write(
        {"2025/1.xlsx": payroll(), "2025/2.xlsx": locked(workbook_of([["Name"], ["Bo"]])), "other.xlsx": payroll()}
    )
    desk.typing = [PASSWORD]
    assert desk.perform("query_tables", sql="SELECT count(*) FROM '2025/*.xlsx'")["rows"] == [[3]]
    message = desk.tool("read_excel", path="other.xlsx")["error"]["message"]
    assert desk.locked == ["2025/1.xlsx", "other.xlsx"]
    assert "did not type it" in message
    assert "Never ask for the password in the chat" in message


def test_an_attachment_is_asked_for_once_by_the_name_that_the_user_knows(desk):
    desk.write({"bank.eml": eml({"March.xlsx": payroll()})})
    desk.typing = [PASSWORD]
    assert desk.perform("query_tables", sql="SELECT sum(Salary) FROM 'bank.eml/March.xlsx'")["rows"] == [[17637]]
    assert desk.perform("read_excel", path="bank.eml/March.xlsx")["total_rows"] == 2
    assert (desk.locked, files_holding(desk.home, "Zebulon")) == (["bank.eml/March.xlsx"], [])


@pytest.mark.slow
def test_the_tables_of_a_locked_document_and_a_locked_invoice_are_read_and_not_kept(desk):
    statement = pdf(table([["Payee", "Amount"], ["Zebulon", "12.50"], ["Bo", "7.00"]]))
    desk.write({"a.pdf": locked_pdf(statement), "in/b.pdf": locked_pdf(as_pdf(digital(Bill())))})
    desk.typing = [PASSWORD] * 2
    assert desk.perform("query_tables", sql="SELECT sum(Amount) FROM 'a.pdf'")["rows"] == [[19.5]]
    assert Bill().number in str(desk.perform("list_invoices", files="in")["rows"])
    assert files_holding(desk.home, "Zebulon", Bill().number) == []


def test_a_search_lists_a_locked_file_and_reads_it_only_once_it_was_opened(desk):
    desk.write({"a.docx": contract()})
    desk.typing = [PASSWORD]
    [unread] = desk.perform("search_files", text="fee")["unreadable"]
    assert ("will ask" in unread["reason"], desk.locked) == (True, [])
    desk.perform("read_file", path="a.docx")
    assert desk.perform("search_files", text="fee")["files_matching"] == 1


def test_code_with_no_user_gets_no_password_that_the_user_typed(desk):
    desk.write({"a.xlsx": payroll()})
    desk.typing = [PASSWORD]
    desk.perform("read_excel", path="a.xlsx")
    with pytest.raises(NeedsPassword, match="Nobody can type it here"):
        read_rows(desk.root / "a.xlsx")


def test_each_field_of_a_presentations_pictures_is_decrypted_by_itself():
    def cipher(data):
        return bytes(byte ^ (at + 1) % 256 for at, byte in enumerate(data))

    png = [struct.pack("<HHI", 0x6E00, 0xF01E, 22), bytes(16), b"\xff", b"pixel"]
    emf = [struct.pack("<HHI", 0x3D50, 0xF01A, 70), bytes(16), bytes(16), bytes(34), b"line"]
    assert decrypted_pictures(b"".join(map(cipher, png + emf)), cipher) == b"".join(png + emf)


def managed():
    """Rights management wraps a package as a password does, but without its EncryptionInfo."""
    return contract().replace("EncryptionInfo".encode("utf-16-le"), "EncryptionNone".encode("utf-16-le"))


def locked_open_document():
    with ZipFile(file := BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.text")
        archive.writestr("content.xml", bytes(64))
        archive.writestr("META-INF/manifest.xml", "<manifest><file-entry><encryption-data/></file-entry></manifest>")
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (locked_open_document, "in a way that Deskhand can't open"),
        (managed, "rights management"),
        (lambda: b"%TSD-Header-###%" + bytes(900), "company's security software"),
        (lambda: contract().replace(b'spinCount="10"', b'spinCount="xx"'), "in a way that Deskhand can't open"),
    ],
)
def test_what_no_password_opens_is_refused_without_a_question(desk, content, words):
    desk.write({"a.docx": content()})
    assert words in desk.tool("read_file", path="a.docx")["error"]["message"]
    assert desk.locked == []


@pytest.mark.slow
@pytest.mark.skipif("DESKHAND_DOCUMENTS" not in os.environ, reason="NOT TESTED without DESKHAND_DOCUMENTS")
def test_old_files_that_office_locked_open(desk):
    for path in (*Path(os.environ["DESKHAND_DOCUMENTS"]).rglob("*-hello.ppt"), *CORPUS.rglob("*_pwd_password.xls")):
        shutil.copyfile(path, desk.root / path.name)
        desk.typing = ["wrong", "hello" if path.suffix == ".ppt" else "password"]
        if path.suffix == ".ppt":
            assert "This is a protected document" in desk.perform("read_file", path=path.name)["text"]
        else:
            assert desk.perform("read_excel", path=path.name)["columns"] == ["Password: password"]
    assert len(desk.locked) == 6
