"""When and where a meeting is, from the iCalendar text of its invitation (RFC 5545)."""

import re
from datetime import UTC, datetime

from bridge.mail.message import shown_time

_LABELS = {"SUMMARY": "Meeting", "DTSTART": "Starts", "DTEND": "Ends", "RRULE": "Repeats", "LOCATION": "Where"}
_PROPERTY = re.compile(r'^([A-Z]+)((?:;(?:"[^"\n]*"|[^":\n])*)?):(.*?)\r?$', re.MULTILINE)
_TIME = re.compile(r"(\d{4})(\d\d)(\d\d)(?:T(\d\d)(\d\d)\d\d(Z)?)?")
_ZONE = re.compile(r'TZID="?([^";]+)')


def meeting_in(calendar: str) -> dict[str, str]:
    """The first event. Time zones and reminders have properties of the same names, so they are passed over."""
    unfolded = re.sub(r"\r?\n[ \t]", "", calendar)
    event = re.split("END:VEVENT|BEGIN:VALARM", unfolded.partition("BEGIN:VEVENT")[2])[0]
    found = {name: _shown(name, options, value) for name, options, value in _PROPERTY.findall(event) if name in _LABELS}
    meeting = {label: found[name] for name, label in _LABELS.items() if found.get(name)}
    return meeting | ({"Status": "cancelled"} if re.search("METHOD:CANCEL|STATUS:CANCELLED", unfolded) else {})


def _shown(name: str, options: str, value: str) -> str:
    if not (name.startswith("DT") and (time := _TIME.fullmatch(value))):
        return re.sub(r"\\(.)", lambda escape: " " if escape[1] in "nN" else escape[1], value)
    year, month, day, hour, minute, is_utc = time.groups()
    if not hour:
        return (
            f"{'before ' if name == 'DTEND' else ''}{year}-{month}-{day}"  # The day on which it ends is not included.
        )
    moment = datetime(int(year), int(month), int(day), int(hour), int(minute))
    if is_utc:
        return shown_time(moment.replace(tzinfo=UTC).astimezone())
    return f"{shown_time(moment)} ({zone[1]})" if (zone := _ZONE.search(options)) else shown_time(moment)
