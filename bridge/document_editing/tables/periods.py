"""Headings that differ only in their period, as when 8月 and 9月 give way to 9月 and 10月."""

import re
from collections.abc import Sequence

from bridge.cells.dates import MONTH_NAMES
from bridge.cells.values import heading_key

_MONTHS = "|".join((*MONTH_NAMES, *(name[:3] for name in MONTH_NAMES)))
_PERIOD = re.compile(
    rf"(?i)(?<![a-z])(?:{_MONTHS})(?![a-z])|(?:(?<!\d)(?:19|20)\d\d(?:[-/.]\d\d?){{0,2}}|(?<![a-z])(?:[qhw]|fy)\d+)(?!\d)"
    r"|(?<!\d)(?:\d{1,2}|[一二三四五六七八九十]{1,2})(?=\s?(?:月|日|周|季度))"
)
_UNIT = re.compile(r"\([^#]*\)$")


def without_period(heading: str) -> str:
    """The same for 8月销售额（万元） and 10月销售额. Empty if it names no period."""
    return _UNIT.sub("", heading_key(_PERIOD.sub("#", heading))) if _PERIOD.search(heading) else ""


def moved_on(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """For each old heading of a period, which new one takes its place: the first the first's, and so on.
    Headings of a kind are left out unless there are as many as before, and some period is new."""
    pairs: dict[int, int] = {}
    for kind in filter(None, set(map(without_period, old))):
        olds, news = ([at for at, each in enumerate(names) if without_period(each) == kind] for names in (old, new))
        if len(olds) == len(news) and {_periods(old[at]) for at in olds} != {_periods(new[at]) for at in news}:
            pairs.update(zip(olds, news, strict=True))
    return pairs


def with_period_of(heading: str, name: str) -> str:
    periods = iter(_PERIOD.findall(name))
    return _PERIOD.sub(lambda found: next(periods, found[0]), heading)


def _periods(heading: str) -> tuple[str, ...]:
    return tuple(each.casefold().lstrip("0") for each in _PERIOD.findall(heading))
