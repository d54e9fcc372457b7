"""The words in a fenced block of a deck's Markdown: which query it names, and which kind of chart."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from bridge.charts.native.kinds import KINDS
from bridge.charts.native.plot import Form
from bridge.protocol.charts import ChartKind

_STACKED = re.compile("stacked|堆[积叠]")
_FILLER = re.compile(r"clustered|grouped|chart|簇状|图|[\W_]")
_OTHER_NAMES = {
    "column": "|col|columns|verticalbar|柱[状形]?",
    "bar": "bars|barh|hbar|horizontal(?:bars?)?|barhorizontal|条形|横向?(?:柱[状形]|条形)",
    "line": "lines|折线",
    "area": "面积",
    "pie": "饼状?",
    "doughnut": "donut|ring|圆环|环形",
    "scatter": "xy|散点",
    "combo": "columnline|组合",
}


def query_named(texts: Sequence[str], names: Collection[str]) -> tuple[str | None, str]:
    """The name that stands among these words, and the other words."""
    words = re.sub(r"(?i)\b(?:query|data|type|kind)=|[\"'{}]", " ", f" {' '.join(texts)} ")
    for name in sorted(names, key=len, reverse=True):
        if f" {name} " in words:
            return name, " ".join(words.rsplit(f" {name} ", 1))
    return None, words


def chart_named(words: str) -> tuple[ChartKind, Form] | None:
    """Such as “stacked bar” or 圆环图. No words mean columns."""
    plain, is_stacked = _STACKED.subn("", _FILLER.sub("", words.lower()))
    for name, (kind, form) in KINDS.items():
        if re.fullmatch(f"{name}|{_OTHER_NAMES[name]}", plain):
            return kind, replace(form, is_stacked=bool(is_stacked) and kind == "bar")
    return None
