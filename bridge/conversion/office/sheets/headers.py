"""The codes in a sheet's headers and footers. The converter knows those for fonts, places and plain page numbers."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime

from bridge.ooxml import xml
from bridge.workbook.worksheet import MAIN, Worksheet

NOTHING = "\N{ZERO WIDTH SPACE}"

_CODE = re.compile(r"&P[+-]\d+|&[&A-Z]")
_EMPTY = f"&C{NOTHING}"
_USUAL = ("oddHeader", "oddFooter")


def spell_out_headers(settings: Worksheet, file_name: str) -> None:
    """All but the page numbers. A sheet without a header gets an empty one, or it would have the last sheet's."""
    now, section = datetime.now(), settings.section("headerFooter")
    values = {"&F": file_name, "&A": settings.name, "&D": f"{now:%Y-%m-%d}", "&T": f"{now:%H:%M}", "&Z": ""}
    for each in section:
        each.text = _replaced(each.text or "", values.get)
    for name in _USUAL:
        text = xml.find_or_insert(section, name, _USUAL)
        text.text = text.text or _EMPTY


def has_plain_headers(settings: Worksheet) -> bool:
    """The same on each page, and with pages counted from 1."""
    section = settings.section("headerFooter")
    varies = xml.is_on([section], "differentFirst") or xml.is_on([section], "differentOddEven")
    return not (varies or _first_number(settings) or any(re.search(r"&P[+-]\d", each.text or "") for each in section))


def headers_by_page(sheets: Sequence[tuple[Worksheet, int]]) -> Iterator[Worksheet | None]:
    """From each sheet's settings and how many pages it has: each page's settings, if it has a header or a footer."""
    number, total = 0, sum(pages for _, pages in sheets)
    for settings, pages in sheets:
        section, first = settings.section("headerFooter"), _first_number(settings) or number + 1
        for number in range(first, first + pages):
            is_first = number == first and xml.is_on([section], "differentFirst")
            is_even = number % 2 == 0 and xml.is_on([section], "differentOddEven")
            kind = "first" if is_first else "even" if is_even else "odd"
            texts = [section.findtext(f"{{*}}{kind}{edge}") or _EMPTY for edge in ("Header", "Footer")]
            is_empty = set(texts) == {_EMPTY}
            yield None if is_empty else with_headers(settings, *(_numbered(each, number, total) for each in texts))


def with_headers(settings: Worksheet, header: str = _EMPTY, footer: str = _EMPTY) -> Worksheet:
    """A copy, with these in place of its own."""
    copy = Worksheet(settings.name, settings.part, xml.copy(settings.root), ())
    xml.remove(copy.find("headerFooter"))
    copy.insert(MAIN("headerFooter", MAIN("oddHeader", header), MAIN("oddFooter", footer)))
    return copy


def _first_number(settings: Worksheet) -> int | None:
    setup = settings.section("pageSetup")
    number = setup.get("firstPageNumber", "1") if xml.is_on([setup], "useFirstPageNumber") else ""
    return int(number) if re.fullmatch(r"\d{1,5}", number) else None  # Excel writes "auto" as 4294967295.


def _numbered(text: str, number: int, total: int) -> str:
    def value_of(code: str) -> str | None:
        return str(number + int(code[2:] or 0)) if code.startswith("&P") else str(total) if code == "&N" else None

    return _replaced(text, value_of)


def _replaced(text: str, value_of: Callable[[str], str | None]) -> str:
    def replacement(code: re.Match[str]) -> str:
        if (value := value_of(code[0])) is None:
            return code[0]
        follows_a_size = re.search(r"&\d+$", text[: code.start()])  # Such as &10, which its digits would join.
        return (NOTHING if follows_a_size else "") + value.replace("&", "&&")

    return _CODE.sub(replacement, text)
