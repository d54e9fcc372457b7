"""Choosing a reader by what a file holds: banks export tab-separated text and web pages named .xls."""

import re
from dataclasses import replace
from pathlib import Path

from bridge.job import Job
from bridge.notes import note
from bridge.passwords.unlocking import unlocked
from bridge.signatures import COMPOUND_FILE, ZIP
from bridge.tables.errors import NotATable
from bridge.tables.formats.delimited import open_delimited
from bridge.tables.formats.text_file import TextFile
from bridge.tables.sheet import Sheet

_BARE_XLS = (b"\x09\x00\x04\x00", b"\x09\x02\x06\x00", b"\x09\x04\x06\x00", b"\x09\x08\x08\x00", b"\x09\x08\x10\x00")
_MARKUP = re.compile(r"(?i)\s*<(?:[!?]|(?:html|head|meta|body|style|table|div|p|h\d|workbook)[\s>])")
_OTHER_DOCUMENT = ("%PDF-", "{\\rtf", "MIME-Version:")


def open_sheet(path: Path, job: Job, sheet: str | None = None, encoding: str | None = None) -> Sheet:
    """The named sheet, or the first visible one. Each reader is imported only when its format turns up."""
    job.check()
    if _signature_of(path) == ZIP:
        from bridge.tables.formats.zipped import open_zipped

        return open_zipped(path, job, sheet)
    if is_xls(path):
        from bridge.tables.formats.xls import open_xls

        return open_xls(path, job, sheet, encoding)
    text = TextFile.open(path, job, encoding)
    start = text.start()
    if start.startswith(_OTHER_DOCUMENT):
        raise NotATable(name=path.name)
    if not _MARKUP.match(start):
        found = open_delimited(text)
    elif re.search(r"<(?:\w+:)?Workbook[\s>]", start):
        from bridge.tables.formats.xml_2003 import open_xml_2003

        return open_xml_2003(text, sheet)
    else:
        from bridge.tables.formats.web_page import open_web_page

        found = open_web_page(text)
    if sheet is None:
        return found
    en, zh = (
        "This file has no sheets, so the sheet name {sheet} was ignored.",
        "此文件没有工作表，因此忽略了工作表名 {sheet}。",
    )
    return replace(found, notes=[*found.notes, note("no_sheets", en, zh, sheet=sheet)])


def is_xls(path: Path) -> bool:
    """Whatever it is named."""
    return _signature_of(path) in (COMPOUND_FILE, *_BARE_XLS)


def _signature_of(path: Path) -> bytes:
    with unlocked(path).open("rb") as file:
        return file.read(4)
