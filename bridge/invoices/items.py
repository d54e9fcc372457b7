"""The lines of a printed invoice: what was sold, and for how much."""

import math
import re
from collections.abc import Iterator

from bridge.invoices.invoice import Texts
from bridge.invoices.words import Label, Word, Words, as_printed, rows_of, spaced, split_at
from bridge.layout.geometry import Box
from bridge.passages.text import UNSURE, run_on

FIGURE = r"\d[\d,]*\.\d\d"
RATE = r"\d\d?(?:\.\d+)?%|免税|不征税|\*+"
_HEADER = "项目名称|货物或应税劳务.{0,3}名称|货物.劳务.名称|服务名称"
_SHORT_HEADER = "(?:商品名称|货物名称|品名|项目|名称)(?=[^:]*金额[^:0-9]*$)"
_COLUMNS = {"model": "规格型号|车牌号", "unit": "单位", "quantity": "数量", "price": "单价"}
_END_OF_ITEM = re.compile(
    rf"(?<![\d.,])¥?(?P<amount>-?{FIGURE}) ?(?P<rate>{RATE}|0\.\d+ )? ?¥?(?P<tax>-?{FIGURE}|\*+|免税)?$"
)


def header_in(words: Words) -> Label | None:
    """The first heading of the items' table."""
    return next((each for each in words.labels(f"{_HEADER}|{_SHORT_HEADER}") if not each.text.endswith(":")), None)


def items_under(header: Box, bottom: float, words: Words) -> Iterator[Texts]:
    headings = Words(words.level_with(header, 1))
    columns = {name: label.box for name, pattern in _COLUMNS.items() if (label := headings.label(pattern))}
    start = index.box.right if (index := headings.label("序号")) else -math.inf
    amounts = label.box.left if (label := headings.label("金额")) else header.right
    is_aligned = len({word.fragment for word in headings.all}) > 1
    items: list[dict[str, str]] = []
    for row in rows_of(word for word in words.between(header.bottom, bottom) if word.box.x > start):
        others, figures = _without_figures(row, amounts if is_aligned else -math.inf)
        texts = _by_column(others, header, columns) if is_aligned else _by_order(others, list(columns))
        if not items or (figures and "amount" in items[-1]):
            items.append({})
        for name, text in (texts | figures).items():  # A row without figures continues the cells above it.
            known = items[-1].get(name, "")
            items[-1][name] = run_on(known, text) if known and name == "name" else known + text
    return (item for item in items if "amount" in item)


def _without_figures(row: list[Word], column: float) -> tuple[list[Word], dict[str, str]]:
    """A row's other words, and its amount, rate and tax, if it ends with them under their headings."""
    text = spaced([word._replace(printed=word.text) for word in row])
    if not (found := _END_OF_ITEM.search(text)) or row[-1].box.right < column:
        return row, {}
    others, own = split_at(row, len(text[: found.start()].replace(" ", "")))
    if found["tax"] and own[0].box.right < column - own[0].box.height * 2:
        # With no rate and no tax, those two are the price and the amount.
        return row[:-1], {"amount": found["tax"]}
    figures = {name: text.strip() for name, text in found.groupdict().items() if text}
    return others, figures | ({"amount": figures["amount"] + UNSURE} if any(word.is_unsure for word in own) else {})


def _by_column(words: list[Word], names: Box, columns: dict[str, Box]) -> dict[str, str]:
    """A name starts at the left, and may run far beyond its heading. The rest stands near its own."""
    cells: dict[str, list[Word]] = {}
    limit = min((box.left - box.height / 2 for box in columns.values()), default=math.inf)
    for word in words:
        last = cells["name"][-1].box if "name" in cells else None
        is_spaced_out = last and len(word.text) == 1 and word.box.left - last.right < last.height
        if word.box.left < limit and (word.fragment.left < names.right or is_spaced_out):
            cells.setdefault("name", []).append(word)
        elif columns:
            distances = {name: max(box.left - word.box.x, word.box.x - box.right) for name, box in columns.items()}
            cells.setdefault(min(distances, key=distances.__getitem__), []).append(word)
    return {name: as_printed(own) for name, own in cells.items()}


def _by_order(words: list[Word], columns: list[str]) -> dict[str, str]:
    """Cells with only a space between them are not under their headings, so they are counted from the right."""
    cells = dict(zip(reversed(columns), (word.printed for word in reversed(words[1:])), strict=False))
    return cells | {"name": as_printed(words[: len(words) - len(cells)])}
