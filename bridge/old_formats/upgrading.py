"""From a file of any format to a .docx or a .pptx in memory."""

from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from bridge.job import Job
from bridge.language import size
from bridge.old_formats.binary.reading import from_binary
from bridge.old_formats.builder import WordBuilder
from bridge.old_formats.chunks import has_chunks, with_chunks_in_place
from bridge.old_formats.detection import Format, format_of
from bridge.old_formats.errors import explaining
from bridge.old_formats.html.reading import html_blocks, mht_blocks, page_text
from bridge.old_formats.odf.file import OdfFile
from bridge.old_formats.odf.text import TextReader
from bridge.old_formats.rtf.reading import build_from_rtf
from bridge.old_formats.upgraded import Upgraded
from bridge.old_formats.word_xml import Word2003Reader, from_flat_opc
from bridge.ooxml import xml
from bridge.ooxml.document_package import DocumentPackage
from bridge.ooxml.package import Package
from bridge.passages.errors import TooLarge
from bridge.passwords.unlocking import unlocked

MOST_BYTES = 300 * 10**6
_MOST_CHUNK_DEPTH = 3


def upgrade(path: Path, job: Job) -> Upgraded | None:
    """None if it needs no upgrade, or is of no known format."""
    readable = unlocked(path)
    with readable.open("rb") as file, explaining(path.name):
        found = format_of(file, path.suffix)
        if found is None or (found == "ooxml" and not has_chunks(Package(ZipFile(file)))):
            return None
        if (length := readable.stat().st_size) > MOST_BYTES:
            raise TooLarge(name=path.name, amount=size(length), limit=size(MOST_BYTES))
        return _upgraded(readable.read_bytes(), found, path.name, job, 0)


def _upgraded(content: bytes, found: Format | None, name: str, job: Job, depth: int) -> Upgraded | None:
    builder = WordBuilder(job)
    match found:
        case None:
            return None
        case "doc" | "ppt":
            return from_binary(content, found, name, job)
        case "ooxml":
            return _with_chunks(Upgraded(content), name, job, depth)
        case "flat opc":
            return _with_chunks(from_flat_opc(xml.parse(content.lstrip())), name, job, depth)
        case "odf":
            file = OdfFile(content.lstrip(), name)
            if xml.local_name(file.body) == "presentation":
                from bridge.old_formats.odf.slides import from_odp

                return from_odp(file, builder)
            TextReader(file, builder).build()
        case "word 2003 xml":
            Word2003Reader(xml.parse(content.lstrip()), builder).build()
        case "rtf":
            build_from_rtf(content, builder, job)
        case "mht":
            builder.finish(mht_blocks(content, builder))
        case "html":
            builder.finish(html_blocks(page_text(content), builder))
        case "text":
            builder.finish([builder.paragraph([builder.run(line)]) for line in page_text(content).splitlines()])
    return builder.upgraded()


def _with_chunks(file: Upgraded, name: str, job: Job, depth: int) -> Upgraded:
    package = DocumentPackage(Package(ZipFile(BytesIO(file.content))), name)
    if (length := sum(map(package.size, package.parts))) > MOST_BYTES:
        raise TooLarge(name=name, amount=size(length), limit=size(MOST_BYTES))
    if depth >= _MOST_CHUNK_DEPTH or not has_chunks(package):
        return file
    return with_chunks_in_place(
        package, lambda chunk: _upgraded(chunk, format_of(BytesIO(chunk), ".txt"), name, job, depth + 1)
    )
