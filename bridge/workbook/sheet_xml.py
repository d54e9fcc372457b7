"""A worksheet's XML in pieces that patterns can search, which is several times faster than parsing it.

`chunks` brings every writer's rows and cells into one form. The patterns here are the only description of that form,
and any other pattern for a sheet is put together from them.
"""

import re
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache

import re2

from bridge.cells.address import Area, address, column_letters, column_number
from bridge.ooxml.package import Package

LETTERS, DIGITS = "([A-Z]++)", r"(\d++)"
ATTRIBUTES = "[^>]*+"
OPENED = "(?<!/)>"
"""The end of a start tag that has content after it."""
FORMULA = r"<f(?=[\s>/])([^>]*?)(?:/>|>([^<]*+)</f>)"
"""Gives its attributes and its text."""
ANY_FORMULA = r"<f(?=[\s>/])[^>]*?(?:/>|>[^<]*+</f>)"
DISTRUSTED = ' bx="0"'
"""Marks a formula that the engine was seen to get wrong, so that it is not calculated later without a check.
It spells out a default that no other program writes, so it means nothing to them, and is gone once Excel has saved."""


def row_start(number: str = DIGITS) -> str:
    """A row's start tag, as far as its other attributes."""
    return f'<row r="{number}"'


def cell_start(column: str = LETTERS, row: str = DIGITS) -> str:
    """A cell's start tag, as far as its other attributes."""
    return f'<c r="{column}{row}"'


def value_pattern(text: str = "([^<]++)") -> str:
    return f"<v>{text}</v>"


def inline_text_pattern(text: str = "([^<]++)") -> str:
    return f"<is><t{ATTRIBUTES}>{text}</t></is>"


def filled_cell(column: str = LETTERS) -> re.Pattern[str]:
    """Gives letters, row and attributes; then its value or its text if that is all it holds, or else its content."""
    content = f"(?:{value_pattern()}|{inline_text_pattern()}|(.*?))"
    return re.compile(rf"{cell_start(column)}({ATTRIBUTES}){OPENED}{content}</c\s*>", re.DOTALL)


FILLED_CELL = filled_cell()
ANY_CELL = re.compile(rf"{cell_start()}([^>]*?)(?:/>|>(.*?)</c\s*>)", re.DOTALL)
"""Gives letters, row, attributes and content."""
FORMULA_CELL = re.compile(rf"{cell_start()}({ATTRIBUTES}){OPENED}\s*{FORMULA}")
"""Gives letters, row and attributes, and the formula's attributes and text."""
ROW = re.compile(rf"{row_start()}([^>]*?)(?:/>|>(.*)</row\s*>)", re.DOTALL)
"""For the XML of one row. Gives its number, attributes and cells."""
HIDDEN_ROW = re.compile(rf"""{row_start()}[^>]*hidden=["'](?:1|true)["']({ATTRIBUTES})""")
"""Gives its number and the rest of its start tag, which ends in / if it has no cells."""

_NO_RESULT = re.compile(rf"{cell_start()}({ATTRIBUTES})>\s*{ANY_FORMULA}\s*(|<v\s*/>|<v></v>|<v>0</v>)\s*</c")
_MAY_LACK_A_RESULT = re2.compile(rb"(?:/f|/|<v></v)>\s*</c")
_MERGE = re.compile(r"""<mergeCell\s[^>]*?ref=["']([^"']+)""")
_ROW_START = re.compile(row_start())
_ROW_OPENING = row_start("").removesuffix('"')
_ROW_NUMBER = re.compile(r'(<(?:row|c) r="[A-Z]*+)\d++')
_CELL_LETTERS = re.compile(f'<c r="{LETTERS}')
_SPANS = re.compile(r"""(<row [^>]*?) spans=["'][^"']*["']""")
_ROWS_END = re.compile(r"</sheetData|<sheetData[^>]*/>")
_ATTRIBUTE = re.compile(r"""([\w:]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")

# These are for the XML as it is stored.
_CHUNK_BYTES = 2**19
_LAST_ROW_END = re.compile(rb".*</(?:\w+:)?row>", re.DOTALL)
_PREFIX = re.compile(rb"(</?)\w+:")
_ADDRESS_NOT_FIRST = re2.compile(rb'<(?:c|row)(?:[\t\r\n>/]| (?:[^r]|r[^=]|r=[^"]))')
_START_TAG = re.compile(rb"<(row|c)(?=[\s>/])([^>]*)>")
_ADDRESS = re.compile(rb"""\sr=["']([A-Z]*)(\d+)["']""")


def chunks(package: Package, part: str, report: Callable[[int, int], None]) -> Generator[str, None, None]:
    """Whole rows, without namespace prefixes, and with each row's number and each cell's address first.

    `report` is told how many bytes have been read, and of how many."""
    row = column = 0

    def with_address_first(tag: re.Match[bytes]) -> bytes:
        nonlocal row, column
        given, others = _ADDRESS.search(tag[2]), _ADDRESS.sub(b"", tag[2])
        if tag[1] == b"row":
            row, column = int(given[2]) if given else row + 1, 0
            return row_start(str(row)).encode() + others + b">"
        row, column = (int(given[2]), column_number(given[1].decode())) if given else (row, column + 1)
        return cell_start(address(row, column), "").encode() + others + b">"

    with package.open(part) as stream, ThreadPoolExecutor(1, "unpacking") as other_core:
        rest, done, coming = b"", 0, other_core.submit(stream.read, _CHUNK_BYTES)
        while pending := rest + (more := coming.result()):
            done, coming = done + len(more), other_core.submit(stream.read, _CHUNK_BYTES)
            cut = _end_of_whole_rows(pending) if more else len(pending)
            chunk, rest = pending[:cut], pending[cut:]
            if b":" in chunk and (b":row" in chunk or b":worksheet" in chunk):
                chunk = _PREFIX.sub(rb"\1", chunk)
            if _ADDRESS_NOT_FIRST.search(chunk):
                chunk = _START_TAG.sub(with_address_first, chunk)
            text = chunk.decode()
            row = last_row_in(text) or row
            report(done, package.size(part))
            yield text


def only_rows(pieces: Iterator[str]) -> Iterator[str]:
    """The chunks without what comes before and after the rows."""
    for chunk in pieces:
        end = _ROWS_END.search(chunk) if "sheetData" in chunk else None
        rows = chunk[max(chunk.find(_ROW_OPENING), 0) : end.start() if end else None]
        if last_row_in(rows):
            yield rows
        if end:
            return


def last_row_in(chunk: str) -> int:
    """0 if it has no row."""
    found = _ROW_START.match(chunk, max(chunk.rfind(_ROW_OPENING), 0))
    return int(found[1]) if found else 0


def last_filled_row(chunk: str) -> int:
    """Rows after it may have formats, but no values or formulas."""
    return last_row_in(chunk[: max(chunk.rfind("</v>"), chunk.rfind("</is>"), chunk.rfind("</f>"), 0)])


def rows_in(chunk: str) -> Iterator[tuple[int, int, int]]:
    """Each row's number, where it starts, and where the next one does."""
    starts = [(int(found[1]), found.start()) for found in _ROW_START.finditer(chunk)]
    ends = [start for _, start in starts[1:]] + [len(chunk)]
    return ((*row, end) for row, end in zip(starts, ends, strict=False))


def without_results(chunk: str, *, zeros_too: bool) -> list[tuple[int, int]]:
    """The row and column of each formula that has no result. A program that can't calculate may store zeros."""
    if "<f" not in chunk or not (zeros_too or _MAY_LACK_A_RESULT.search(chunk.encode())):
        return []
    found = []
    for letters, row, attributes, result in _NO_RESULT.findall(chunk):
        is_empty_text = result and attributes_of(attributes).get("t") == "str"
        if zeros_too or not (is_empty_text or result == "<v>0</v>"):
            found.append((int(row), column_number(letters)))
    return found


def merges_in(chunk: str) -> list[Area]:
    return list(map(Area.parse, _MERGE.findall(chunk))) if "mergeCell" in chunk else []


def renumbered(row: str, number: int) -> str:
    """The XML of one row, with its cells, as that of another."""
    # Several times faster than a substitution, which compiles each number's template and calls Python for each cell.
    pieces, digits = _ROW_NUMBER.split(row), str(number)
    pieces[1::2] = [start + digits for start in pieces[1::2]]
    return "".join(pieces)


def with_columns_moved(pieces: Iterable[str], place_of: Callable[[int], int | None]) -> Iterator[str]:
    """The columns must keep their order. The cells of one that gets no place are left out."""

    @cache
    def start_for(letters: str) -> str:
        column = place_of(column_number(letters))
        return cell_start(column_letters(column), "").removesuffix('"') if column else ""

    for chunk in pieces:
        first, *parts = _CELL_LETTERS.split(_SPANS.sub(r"\1", chunk) if "spans" in chunk else chunk)
        cells = zip(map(start_for, parts[::2]), parts[1::2], strict=True)
        # What follows the last cell of a row is kept, even if the cell is not.
        yield first + "".join(
            [start + rest if start else "".join(rest.partition("</row")[1:]) for start, rest in cells]
        )


@lru_cache(maxsize=4096)
def attributes_of(tag: str) -> dict[str, str]:
    """With their values still escaped. The result is shared, and not to be changed."""
    return {name: double or single for name, double, single in _ATTRIBUTE.findall(tag)}


def _end_of_whole_rows(xml: bytes) -> int:
    found = _LAST_ROW_END.match(xml)
    return found.end() if found else 0
