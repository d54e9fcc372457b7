"""From a file of any format to a .docx or a .pptx in memory."""

from pathlib import Path

from bridge.job import Job
from bridge.old_formats.binary import from_binary
from bridge.old_formats.detection import format_of
from bridge.old_formats.upgraded import Upgraded
from bridge.ooxml.signatures import COMPOUND_FILE
from bridge.passages.errors import Damaged
from bridge.passwords.unlocking import unlocked


def upgrade(path: Path, job: Job) -> Upgraded | None:
    """None if it needs no upgrade, or is of no known format."""
    content = unlocked(path).read_bytes()
    try:
        if content.startswith(COMPOUND_FILE) and (found := format_of(content)):
            return from_binary(content, found, path.name, job)
    except OSError as error:
        raise Damaged(name=path.name, reason=error) from error
    return None
