"""A workbook with some parts replaced, and every other copied as it is.

Loading and saving with openpyxl would lose stored formula results, shapes, slicers and newer charts.
"""

import shutil
import tempfile
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import IO, BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from bridge.ooxml.package import Package
from bridge.workbook.old_texts import OldTexts
from bridge.workbook.workbook import Workbook

COMPRESSION = 3  # Much quicker than the usual 6, for a file that is little larger.
UNCOMPRESSED = 0

Sheets = Mapping[str, Iterable[bytes]]
"""Their new XML, by part."""


def assemble(
    target: BinaryIO,
    package: Package,
    book: Workbook,
    sheets: Sheets,
    level: int = COMPRESSION,
    old: OldTexts | None = None,
) -> None:
    if old and not target.readable():  # The old texts are found by reading the new sheets back.
        with tempfile.TemporaryFile() as file:
            assemble(file, package, book, sheets, level, old)
            file.seek(0)
            shutil.copyfileobj(file, target)
        return

    def write(name: str, changed: Mapping[str, bytes]) -> None:
        if name in changed:
            archive.writestr(name, changed[name])
        else:
            with package.archive.open(name) as source, archive.open(name, "w") as copy:
                shutil.copyfileobj(source, copy)

    changed, sheets = book.changed_parts(), {package.stored_name(part): xml for part, xml in sheets.items()}
    later = old.parts if old else []
    with ZipFile(target, "w", ZIP_DEFLATED, compresslevel=level) as archive:
        for name in dict.fromkeys([*package.archive.namelist(), *changed]):
            if name not in (*sheets, book.styles_part, *book.dropped, *later):
                write(name, changed)
        for name, xml in sheets.items():
            with archive.open(name, "w") as stream:
                _write_on_another_core(stream, xml)
        cleaned = changed | (old.removed(Package(archive), sheets) if old else {})
        for name in later:
            write(name, cleaned)
        # Last, because writing the cells adds their styles.
        write(book.styles_part, book.changed_parts())


def _write_on_another_core(stream: IO[bytes], pieces: Iterable[bytes]) -> None:
    """Each piece is compressed while the next is made."""
    with ThreadPoolExecutor(1, "packing") as other_core:
        writing = other_core.submit(int)
        for piece in pieces:
            writing.result()
            writing = other_core.submit(stream.write, piece)
        writing.result()
