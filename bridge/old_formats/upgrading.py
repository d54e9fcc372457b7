"""From a file of any format to a .docx or a .pptx in memory."""

from pathlib import Path

from bridge.job import Job
from bridge.language import size
from bridge.old_formats.binary import from_binary
from bridge.old_formats.builder import WordBuilder
from bridge.old_formats.detection import Format, format_of
from bridge.old_formats.errors import explaining
from bridge.old_formats.html import decoded, html_blocks, mht_blocks
from bridge.old_formats.rtf import build_from_rtf
from bridge.old_formats.upgraded import Upgraded
from bridge.passages.errors import TooLarge
from bridge.passwords.unlocking import unlocked

MOST_BYTES = 300 * 10**6


def upgrade(path: Path, job: Job) -> Upgraded | None:
    """None if it needs no upgrade, or is of no known format."""
    readable = unlocked(path)
    with readable.open("rb") as file, explaining(path.name):
        found = format_of(file, path.suffix)
        if found in (None, "ooxml"):
            return None
        if (length := readable.stat().st_size) > MOST_BYTES:
            raise TooLarge(name=path.name, amount=size(length), limit=size(MOST_BYTES))
        return _upgraded(readable.read_bytes(), found, path.name, job)


def _upgraded(content: bytes, found: Format, name: str, job: Job) -> Upgraded:
    builder = WordBuilder(job)
    match found:
        case "doc" | "ppt":
            return from_binary(content, found, name, job)
        case "rtf":
            build_from_rtf(content, builder, job)
        case "mht":
            builder.finish(mht_blocks(content, builder))
        case "html":
            builder.finish(html_blocks(decoded(content), builder))
        case "text":
            builder.finish([builder.paragraph([builder.run(line)]) for line in decoded(content).splitlines()])
    return builder.upgraded()
