"""A file of an old format as a .docx or a .pptx."""

from pathlib import Path

from bridge.conversion import errors
from bridge.documents.reading import open_document_package
from bridge.job import Job
from bridge.notes import Note, listed, warning
from bridge.old_formats.upgraded import Upgraded
from bridge.old_formats.upgrading import upgrade
from bridge.ooxml.editable import EditablePackage

_MAIN_TYPES = {
    "document": (".docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"),
    "presentation": (".pptx", "application/vnd.openxmlformats-officedocument.presentationml.presentation.main+xml"),
}


def in_todays_format(source: Path, ending: str, job: Job) -> tuple[bytes, list[Note]]:
    upgraded = upgrade(source, job)
    with open_document_package(source, upgraded) as (opened, main, kind):
        own_ending, content_type = _MAIN_TYPES[kind]
        if own_ending != ending:
            raise errors.NoRoute(name=source.name, ending=ending, endings=f"{own_ending}, .pdf")
        # Under an old ending there may be a template, or a file with macros, which Office won't open under this one.
        package = EditablePackage(opened)
        package.unlink_and_drop(main, {link.id for link in package.links(main) if link.kind == "vbaProject"})
        package.declare(main, content_type)
        return package.saved(), notes_on(upgraded)


def notes_on(upgraded: Upgraded | None) -> list[Note]:
    if not upgraded:
        return []
    notes = [warning("old_format", "{text}", "{text}", text=text) for text in upgraded.notes]
    if upgraded.not_kept:
        en = "Not kept from the old format: {things}. Compare it with the original before it is sent."
        zh = "旧格式中的以下内容未能保留：{things}。发出前请与原文件核对。"
        notes.append(warning("not_kept", en, zh, things=listed(dict.fromkeys(upgraded.not_kept), 8)))
    return notes
