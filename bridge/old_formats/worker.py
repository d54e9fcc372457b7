"""The libraries for .doc and .ppt, in a process of their own: none can be interrupted, and one is native code."""

from pathlib import Path

import doc2docx
import office_oxide
import ppt2pptx

from bridge.old_formats.upgraded import Upgraded
from bridge.workers import serve


def _upgrade(source: Path) -> Upgraded | str:
    """Or why it can't be read."""
    target = source.with_suffix(f"{source.suffix}x")
    try:
        (doc2docx if source.suffix == ".doc" else ppt2pptx).convert(source, target)
    except Exception:
        try:
            office_oxide.Document.open(source).save_as(target)
        except office_oxide.OfficeOxideError as error:
            return str(error)
    return Upgraded(target.read_bytes(), ".docx" if source.suffix == ".doc" else ".pptx")


if __name__ == "__main__":
    serve(_upgrade)
