"""Learning from a document what is private: the cells of its tables, and what follows a label."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from bridge.documents.cache import DocumentCache
from bridge.job import Job
from bridge.passages.document import Document
from bridge.passages.text import cells_of
from bridge.privacy.files.headings import Headings, is_pay
from bridge.privacy.text.known_values import KnownValues
from bridge.privacy.text.normalizing import amount_in, folded
from bridge.privacy.text.patterns import shaped
from bridge.privacy.text.vocabulary import is_ordinary
from bridge.protocol.privacy import Kind
from bridge.workspace.folder import Place

_LABELLED = re.compile(r"([^\d:：,，;；。|]{1,24})[:：] ?(?=([^:：，;；。|]{1,80}[:：]?))")
_BARE_NAME = re.compile(r"[一-鿿]{2,4}|[A-Z][^\W\d]+(?:[ '’-][A-Z][^\W\d]*\.?){1,3}")
_MAIL_PARTIES = re.compile(r"(?:From|To|Cc|Bcc): (.*@.*)")
_LINES_AT_THE_TOP = 8
_NEXT_LABEL = re.compile(r"(?:\s+\S{1,12})?[:：]$")
_AMOUNT = re.compile(r"\d[\d,]*(?:\.\d+)?")
_PERSON = re.compile(
    r"[一-鿿]{2,4}(?![一-鿿·])|[一-鿿]{1,8}(?:·[一-鿿]{1,8})+|[一-鿿]{2,18}(?:公司|厂|店)"
    r"|[A-Z][\w'’.-]*(?: [A-Z][\w'’.-]*){0,3}"
)
_CODE = re.compile(r"[A-Za-z+(]{0,3}\d(?:[ ()-]{0,2}\d)*[Xx]?")
_SHAPES: dict[Kind, re.Pattern[str]] = {"NAME": _PERSON, "ID": _CODE, "PHONE": _CODE, "ACCOUNT": _CODE}
# Beside or under 姓名, these would pass for names.
_COMMON_HEADING = re.compile(
    r"(?i).{0,4}(?:性别|年龄|部门|单位|职务|职位|岗位|学历|专业|院校|民族|籍贯|日期|年月|时间|地址|金额|备注|班级|面貌|签名|经历)"
    r"|department|role|title|position|gender|age|date|address|amount|notes?|status|signature|education"
)
_LONGEST_HEADING, _LONGEST_VALUE = 24, 60


def known_in(file: Place, headings: Headings, job: Job) -> KnownValues:
    known = KnownValues()
    with DocumentCache(file.workspace) as cache:
        for value, kind in _private_in(cache.read(file, job.quietly(), recognizing=()), headings):
            known.add(value, kind)
    return known


def _private_in(document: Document, headings: Headings) -> Iterator[tuple[str, Kind]]:
    texts = [passage.text for passage in document.in_reading_order]
    for is_table, rows in groupby(map(cells_of, texts), bool):
        if is_table:
            yield from _in_table(list(rows), headings)
    for text in texts:
        yield from after_labels(text, headings)
        if parties := _MAIL_PARTIES.match(text):
            yield from ((name, "NAME") for name in _BARE_NAME.findall(parties[1]) if not is_ordinary(name))
    yield from ((name, "NAME") for name in names_at_the_top(texts))


def after_labels(text: str, headings: Headings) -> Iterator[tuple[str, Kind]]:
    for words, following in _LABELLED.findall(text):
        for label in (words, *words.split()[-1:]):
            if kind := _kind(label, headings):
                yield from ((value, kind) for value in _starting(following, kind, label, headings))
                break


def names_at_the_top(lines: Sequence[str]) -> Iterator[str]:
    """A CV or a letterhead opens with a bare name, and has contact details close by."""
    if any(span.kind in ("PHONE", "EMAIL") for line in lines[:_LINES_AT_THE_TOP] for span in shaped(folded(line))):
        fields = (field.strip() for line in lines[:3] for field in re.split(r"[|·,，\t]|\s{2}", line))
        yield from (field for field in fields if _BARE_NAME.fullmatch(field) and not is_ordinary(field))


def _in_table(rows: list[list[str]], headings: Headings) -> Iterator[tuple[str, Kind]]:
    """A form has each value beside its heading, and a list has them under it. Either may be what this is."""
    above: dict[int, str] = {}
    for row in rows:
        labels = {at: cell for at, cell in enumerate(row) if _kind(cell, headings)}
        # A merged heading leaves empty cells before its value.
        filled = pairwise(at for at, cell in enumerate(row) if cell)
        beside = {at: row[label] for label, at in filled if label in labels and _fits(row[at], row[label], headings)}
        for at, label in (above | beside).items():
            kind = headings.kind_of(label)
            if kind and at < len(row) and at not in labels and _may_be_private(row[at], kind):
                yield row[at], kind
                if _is_over_amounts(label, headings):
                    yield from ((amount, kind) for amount in _AMOUNT.findall(row[at]))
        above |= labels


def _fits(cell: str, label: str, headings: Headings) -> bool:
    kind = headings.kind_of(label)
    return bool(kind and _starting(cell, kind, label, headings))


def _is_over_amounts(label: str, headings: Headings) -> bool:
    return bool(headings.mark_in(label)) or is_pay(label)


def _may_be_private(cell: str, kind: Kind) -> bool:
    return (kind == "VALUE" or len(cell) <= _LONGEST_VALUE) and not _COMMON_HEADING.fullmatch(cell.replace(" ", ""))


def _kind(text: str, headings: Headings) -> Kind | None:
    return headings.kind_of(text) if len(text) <= _LONGEST_HEADING and not amount_in(text) else None


def _starting(text: str, kind: Kind, label: str, headings: Headings) -> list[str]:
    """The value with which `text` begins. An address or a diagnosis has no form, so it is all up to the next label."""
    if kind == "VALUE" and not _is_over_amounts(label, headings):
        return [_NEXT_LABEL.sub("", text).strip()]
    found = _AMOUNT.search(text[:_LONGEST_HEADING]) if kind == "VALUE" else _SHAPES.get(kind, _CODE).match(text)
    # After 姓名 or 甲方, "to be confirmed" and 本人 are no names.
    return [found[0].rstrip(",")] if found and not (kind == "NAME" and is_ordinary(found[0])) else []
