"""The pictures of a document's electronic seals, which are kept in its signatures and not on its pages."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bridge.ofd.drawing import numbers
from bridge.ofd.file import Body

# In the DER of GB/T 38540 and of GM/T 0031 alike, a picture is its format's name and then its bytes.
_PICTURE = re.compile(rb"\x16[\x03\x04](?i:ofd|png|gif|bmp|jpe?g)\x04(?:\x81(.)|\x82(..)|\x83(...))", re.DOTALL)


class Seal(NamedTuple):
    page: str
    content: bytes
    """A picture, or a small OFD file. Empty if it can't be found."""
    boundary: list[float]
    clip: list[float]
    """Within the boundary. A seal across the edges of many pages shows a slice on each."""


def seals_of(body: Body) -> Iterator[Seal]:
    for signature in body.signatures:
        holders = signature.named_by("{*}SignedValue") + signature.named_by(".//{*}Seal/{*}BaseLoc")
        content = next(filter(None, (_picture_in(part.read()) for part in holders)), b"")
        for stamp in signature.root.iterfind(".//{*}StampAnnot"):
            if len(boundary := numbers(stamp.get("Boundary"))) == 4 and all(boundary[2:]):
                clip = numbers(stamp.get("Clip"))
                yield Seal(stamp.get("PageRef", ""), content, boundary, clip if len(clip) == 4 else [])


def _picture_in(signature: bytes) -> bytes:
    if not (found := _PICTURE.search(signature)):
        return b""
    return signature[found.end() : found.end() + int.from_bytes(found[1] or found[2] or found[3])]
