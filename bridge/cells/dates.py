"""Dates and times as people type them: 2025/4/14, 2025年4月14日, 14 Apr 2025, 4/14/25 8:30 PM."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta

YEAR_FIRST = "the year first"
DAY_FIRST = "the day first"
MONTH_FIRST = "the month first"

# Not calendar.month_name, which follows the PC's language.
MONTH_NAMES = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
WEEKDAY_NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MONTHS = {
    spelling.lower(): str(number)
    for number, name in enumerate(MONTH_NAMES, 1)
    for spelling in (name, name[:3], name[:4])
}
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? | ?\(?(?:星期|周)[一二三四五六日天]\)?")
_CLOCK = re.compile(
    r"(?P<half>[上下]午)? ?(?<![\d:])(?P<hour>\d{1,2})[:时点](?P<minute>\d\d)(?:[:分](?P<second>\d\d(?:\.\d+)?)秒?|分)?"
    r" ?(?P<meridiem>[ap]m)?(?P<zone> ?(?:z|utc|[-+]\d\d:?\d\d))?$"
)
_DURATION = re.compile(r"(-?)(\d{1,6}):([0-5]\d):([0-5]\d(?:\.\d+)?)")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(?::\d\d(?:\.\d{1,3})?)?)?")
_ISO_TIME = re.compile(r"\d{2,6}:\d\d:\d\d")
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?) ?[日号]?")
_NUMERIC = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)")
_DAY, _MONTH, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<month>[a-z]{3,9})", r"(?P<year>\d{4}|\d\d)"
_NAMED = [re.compile(f"{_DAY}[-/. ]*{_MONTH}[-/., ]*{_YEAR}"), re.compile(f"{_MONTH}[-/. ]+{_DAY}[-/, ]+{_YEAR}")]
_WITHOUT_YEAR = [
    re.compile(r"(?P<month>\d\d?) ?月 ?(?P<day>\d\d?) ?[日号]?"),
    re.compile(f"{_DAY}[-/. ]*{_MONTH}"),
    re.compile(f"{_MONTH}[-/. ]+{_DAY}"),
]
_SERIAL = re.compile(r"[2-5]\d{4}(?:\.\d+)?")
_DAY_ZERO = datetime(1899, 12, 30)
_NEAR, _NOT_FAR = timedelta(days=90), timedelta(days=3660)


def read_date(text: str) -> dict[str, date]:
    """The date, with its time if it has one, under each order that can read it: 01/02/2024 has two readings."""
    text = _WEEKDAY.sub("", text.lower())
    clock = _CLOCK.search(text)
    readings: dict[str, date] = {}
    for order, (year, month, day) in _orders(text[: clock.start()].rstrip("t, ") if clock else text).items():
        with suppress(ValueError):
            found = date(_full_year(year), int(month), int(day))
            readings[order] = _at(found, _time_of(clock)) if clock else found
    return readings


def read_time(text: str) -> time | timedelta | None:
    """A time of day, or a duration where the hours are too many for one."""
    if clock := _CLOCK.match(text.lower()):
        with suppress(ValueError):
            return _time_of(clock)
    if parts := _DURATION.fullmatch(text):
        length = timedelta(hours=int(parts[2]), minutes=int(parts[3]), seconds=float(parts[4]))
        return -length if parts[1] else length
    return None


def read_compact_date(digits: str) -> date | None:
    """20250414 or 20250414083000, which only its column's name tells from a number."""
    if re.fullmatch(r"(?:19|20)\d{6}(?:\d{6})?", digits):
        with suppress(ValueError):
            return _at(date.fromisoformat(digits[:8]), time.fromisoformat(digits[8:] or "00"))
    return None


def read_serial(text: str) -> date | None:
    """45761, which is how a workbook's date looks once it has lost its format."""
    if not _SERIAL.fullmatch(text):
        return None
    moment = _DAY_ZERO + timedelta(seconds=round(float(text) * 86_400))
    return _at(moment.date(), moment.time())


def read_date_near(text: str, first: date, last: date) -> date | None:
    """A serial, or a day with no year such as 4月5日, among dates that run from `first` to `last`."""
    if serial := read_serial(text):
        return serial if first - _NOT_FAR <= day_of(serial) <= last + _NOT_FAR else None
    days = []
    for parts in filter(None, (pattern.fullmatch(text.lower()) for pattern in _WITHOUT_YEAR)):
        for year in range(first.year - 1, last.year + 2):
            with suppress(ValueError):
                days.append(date(year, int(_MONTHS.get(parts["month"], parts["month"])), int(parts["day"])))
    near = [day for day in days if first <= day <= last] or [
        day for day in days if first - _NEAR <= day <= last + _NEAR
    ]
    return near[0] if len(near) == 1 else None


def lacks_year(text: str) -> bool:
    found = filter(None, (pattern.fullmatch(text.lower()) for pattern in _WITHOUT_YEAR))
    return any(parts["month"].isdecimal() or parts["month"] in _MONTHS for parts in found)


def day_of(moment: date) -> date:
    return date(moment.year, moment.month, moment.day)


def swapped(moment: date) -> date:
    """With its day as its month, where that can be."""
    return moment.replace(month=moment.day, day=moment.month) if moment.day <= 12 else moment


def _orders(text: str) -> dict[str, tuple[str, str, str]]:
    """Year, month and day in each possible order. A spelling that leaves no doubt agrees with every order."""
    every_order = (YEAR_FIRST, DAY_FIRST, MONTH_FIRST)
    if parts := _YEAR_FIRST.fullmatch(text):
        return dict.fromkeys(every_order, (parts[1], parts[2], parts[3]))
    if parts := _NUMERIC.fullmatch(text):
        first, separator, second, last = parts.groups()
        if separator == "." and len(last) == 2 and len(first + second) < 4:
            return {}  # 1.2.10 is a version or a clause.
        orders = {DAY_FIRST: (last, second, first)}
        if separator != "." or int(second) > 12:
            orders[MONTH_FIRST] = (last, first, second)
        if len(first) == len(last) == 2:
            orders[YEAR_FIRST] = (first, second, last)
        return orders
    for pattern in _NAMED:
        if (parts := pattern.fullmatch(text)) and parts["month"] in _MONTHS:
            return dict.fromkeys(every_order, (parts["year"], _MONTHS[parts["month"]], parts["day"]))
    return {}


def _full_year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) == 4 else year + (2000 if year < 30 else 1900)  # Excel's rule.


def _time_of(clock: re.Match[str]) -> time:
    hour = int(clock["hour"])
    if (half := clock["half"] or clock["meridiem"]) and hour <= 12:
        hour = hour % 12 + (12 if half in ("pm", "下午") else 0)
    zone = (clock["zone"] or "").strip().replace("utc", "z").upper()
    return time.fromisoformat(f"{hour:02}:{clock['minute']}:{clock['second'] or '00'}{zone}")


def _at(day: date, clock: time) -> date:
    """Exports pad plain dates with 00:00:00, and workbooks can't tell the two apart either."""
    return day if clock == time() else datetime.combine(day, clock)


def from_iso(text: str) -> str | date | time | timedelta:
    """Only the spellings that reading gives out: any other text is what the caller meant."""
    if found := _ISO_DATE.fullmatch(text):
        with suppress(ValueError):
            return datetime.fromisoformat(text) if found[1] else date.fromisoformat(text)
    if _ISO_TIME.fullmatch(text) and (clock := read_time(text)) is not None:
        return clock
    return text
