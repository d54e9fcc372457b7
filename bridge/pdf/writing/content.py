"""What must be known of a page's drawing instructions in order to add to them, or to copy the page alone."""

import re
from collections import Counter
from collections.abc import Iterator
from io import BytesIO

from pypdf.generic import DictionaryObject, NameObject, StreamObject

from bridge.pdf.writing.objects import dictionaries, entry, resolved

_REGULAR = rb"[^\s\0()<>\[\]{}/%]"
_NAME = re.compile(rb"/%s*" % _REGULAR)
_TOKEN = re.compile(
    rb"\([^()\\]*\)|\(|%%[^\r\n]*|/%s*|(?<!%s)(?:[qQ]|BT|ET|B[DM]C|EMC|ID)(?!%s)" % (_REGULAR, _REGULAR, _REGULAR)
)
_IN_STRING = re.compile(rb"\\.|[()]", re.DOTALL)
# A picture's bytes may hold EI by chance, but hardly with plain text after it.
_END_OF_PICTURE = re.compile(rb"[\s>]EI(?=\s[\s -~]{8}|\s[\s -~]*\Z|\Z)")
_CLOSED_BY = {b"BT": b"ET", b"BDC": b"EMC", b"BMC": b"EMC", b"q": b"Q"}
_DRAWN_BY_NAME = ("/XObject", "/Pattern", "/Shading", "/ExtGState", "/Font")


def instructions(owner: DictionaryObject) -> bytes:
    """Of a page, a form, a pattern, or a font whose characters are drawings."""
    if isinstance(owner, StreamObject):
        return owner.get_data()
    parts = [*dictionaries(owner, "/Contents"), *map(resolved, (entry(owner, "/CharProcs") or {}).values())]
    return b"\n".join(part.get_data() for part in parts if isinstance(part, StreamObject))


def balanced(content: bytes) -> bytes:
    """With all that it leaves open closed, and without any Q that has no state to restore, which viewers pass over."""
    still_open, pieces, start = Counter[bytes](), [], 0
    for operator in _operators(content):
        if operator[0] in _CLOSED_BY:
            still_open[_CLOSED_BY[operator[0]]] += 1
        elif still_open[operator[0]]:
            still_open[operator[0]] -= 1
        elif operator[0] == b"Q":
            pieces.append(content[start : operator.start()])
            start = operator.end()
    closing = (b"\nET" if still_open[b"ET"] else b"") + b"\nEMC" * still_open[b"EMC"] + b"\nQ" * still_open[b"Q"]
    return b"".join([*pieces, content[start:], closing])


def used_resources(owner: DictionaryObject) -> DictionaryObject:
    """Its resources without those that it never draws. Many programs give each page the pictures of all."""
    resources = entry(owner, "/Resources")
    kinds = {kind: found for kind in _DRAWN_BY_NAME if isinstance(found := entry(resources, kind), DictionaryObject)}
    used = {NameObject(kind): DictionaryObject() for kind in kinds}
    waiting = [owner]
    while waiting:
        for name in _names(instructions(waiting.pop())):
            for kind, offered in kinds.items():
                if name in offered and name not in used[NameObject(kind)]:
                    used[NameObject(kind)][name] = offered.raw_get(name)
                    waiting += filter(_borrows_resources, dictionaries(offered, name))
    return DictionaryObject({**(resources or {}), **used})


def _borrows_resources(resource: DictionaryObject) -> bool:
    return entry(resource, "/Subtype") in ("/Form", "/Type3") and entry(resource, "/Resources") is None


def _names(content: bytes) -> list[NameObject]:
    written = dict.fromkeys(_NAME.findall(content))
    return [NameObject.read_from_stream(BytesIO(name + b" "), None) for name in written if len(name) < 128]


def _operators(content: bytes) -> Iterator[re.Match[bytes]]:
    """Those that open or close something, outside strings, comments and inline pictures."""
    at = 0
    while token := _TOKEN.search(content, at):
        at = token.end()
        if token[0] == b"(":
            at = _end_of_string(content, at)
        elif token[0] == b"ID":
            at = end.end() if (end := _END_OF_PICTURE.search(content, at)) else len(content)
        elif token[0].isalpha():
            yield token


def _end_of_string(content: bytes, start: int) -> int:
    depth = 1
    for mark in _IN_STRING.finditer(content, start):
        depth += (mark[0] == b"(") - (mark[0] == b")")
        if not depth:
            return mark.end()
    return len(content)
