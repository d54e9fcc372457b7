"""Files with a password, and a search for what Deskhand may have kept of them."""

import io
import struct
import zipfile
import zlib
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


def locked_zip(files, password=PASSWORD, encoding="utf-8"):
    """With ZipCrypto, which zipfile reads but does not write."""
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            checksum = zlib.crc32(plain := text.encode())
            archive.writestr(name, _zip_crypto(bytes(11) + bytes([checksum >> 24]) + plain, password.encode(encoding)))
            member = archive.getinfo(name)
            member.flag_bits, member.CRC, member.file_size = member.flag_bits | 1 | 0x800, checksum, len(plain)
            struct.pack_into("<H", content.getbuffer(), member.header_offset + 6, member.flag_bits)
    return content.getvalue()


def _zip_crypto(plain, key):
    a, b, c, sealed = 0x12345678, 0x23456789, 0x34567890, bytearray()
    for byte in key + plain:
        sealed.append(byte ^ ((c | 2) * ((c | 2) ^ 1) >> 8) & 0xFF)
        a = zlib.crc32(bytes([byte]), a ^ 0xFFFFFFFF) ^ 0xFFFFFFFF
        b = ((b + (a & 0xFF)) * 134775813 + 1) & 0xFFFFFFFF
        c = zlib.crc32(bytes([b >> 24]), c ^ 0xFFFFFFFF) ^ 0xFFFFFFFF
    return bytes(sealed[len(key) :])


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
