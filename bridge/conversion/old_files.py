"""A file of an old format as a .docx or a .pptx."""

from pathlib import Path

from bridge.conversion import errors
from bridge.documents.reading import open_document_package
from bridge.job import Job
from bridge.language import Text
from bridge.notes import Note, listed, warning
from bridge.old_formats.upgraded import MACROS, Upgraded
from bridge.old_formats.upgrading import upgrade
from bridge.ooxml.editable import EditablePackage
from bridge.ooxml.package import Package, open_package

_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"
_MAIN_TYPES = {
    "document": (".docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"),
    "presentation": (".pptx", "application/vnd.openxmlformats-officedocument.presentationml.presentation.main+xml"),
}


def in_todays_format(source: Path, ending: str, job: Job) -> tuple[bytes, list[Note]]:
    upgraded = upgrade(source, job)
    with open_document_package(source, upgraded) as (opened, _, kind):
        own_ending, content_type = _MAIN_TYPES[kind]
        if own_ending != ending:
            raise errors.NoRoute(name=source.name, ending=ending, endings=f"{own_ending}, .pdf")
        content, notes = _relabelled(opened, content_type)
        return content, [*notes_on(upgraded), *notes]


def as_xlsx(source: Path) -> tuple[bytes, list[Note]]:
    """Of a workbook that is one already under another ending, as WPS's may be."""
    with open_package(source, source.name) as opened:
        return _relabelled(opened, _WORKBOOK)


def _relabelled(source: Package, content_type: str) -> tuple[bytes, list[Note]]:
    """It may be a template or have macros, and Office opens neither under the usual ending."""
    package, main = EditablePackage(source), source.main_part or ""
    macros = {link.id for link in package.links(main) if link.kind == "vbaProject"}
    package.unlink_and_drop(main, macros)
    package.declare(main, content_type)
    return package.saved(), _not_kept([MACROS] if macros else [])


def notes_on(upgraded: Upgraded | None) -> list[Note]:
    if not upgraded:
        return []
    doubts = [warning("old_format", "{text}", "{text}", text=text) for text in upgraded.notes]
    return [*doubts, *_not_kept(upgraded.not_kept)]


def _not_kept(things: list[Text]) -> list[Note]:
    en = "Not kept from the old format: {things}. Compare it with the original before it is sent."
    zh = "旧格式中的以下内容未能保留：{things}。发出前请与原文件核对。"
    return [warning("not_kept", en, zh, things=listed(dict.fromkeys(things), 8))] if things else []
