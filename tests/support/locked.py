"""Files with a password, and a search for what Deskhand may have kept of them."""

import io
from functools import cache

from msoffcrypto import OfficeFile
from msoffcrypto.method.ecma376_agile import ECMA376Agile

from tests.support import pdfs
from tests.support.documents import word
from tests.support.workbooks import workbook_of

PASSWORD = "工资Ｑ4-tulip"
_FEW_ROUNDS = 10  # Office's 100,000 would take most of each test's time.


def locked(package, password=PASSWORD):
    return ECMA376Agile.encrypt(password, io.BytesIO(package), spin_count=_FEW_ROUNDS)


def locked_pdf(content, password=PASSWORD, algorithm="AES-128", **options):
    return pdfs.altered(content, lambda pdf: pdf.encrypt(password, "owner", algorithm=algorithm, **options))


def opened(path, password=PASSWORD):
    office = OfficeFile(io.BytesIO(path.read_bytes()))
    office.load_key(password=password, verify_password=True)
    office.decrypt(plain := io.BytesIO(), verify_integrity=True)
    return plain


@cache
def payroll():
    return locked(workbook_of([["Name", "Salary"], ["Ada Byron", 8517], ["Zebulon Quill", 9120]]))


@cache
def contract():
    return locked(word("The fee is 4,200 a month."))


def files_holding(folder, *texts):
    needles = [text.encode(encoding) for text in texts for encoding in ("utf-8", "utf-16-le", "unicode_escape")]
    files = (path for path in folder.rglob("*") if path.is_file())
    return [path.name for path in files if any(needle in path.read_bytes() for needle in needles)]
