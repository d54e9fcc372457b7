"""What a value means in a blank: words, a tick, some of a list's options, or a date."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from bridge.cells.dates import MONTH_NAMES, WEEKDAY_NAMES, read_compact_date, read_date
from bridge.document_editing.forms import errors
from bridge.document_editing.forms.labels import key_of, keys_of, tidy
from bridge.language import Language
from bridge.notes import Phrase, listed, quoted

_YES = frozenset(("true", "yes", "y", "on", "1", "x", "checked", "是", "有", "对", "同意", "√", "✓", "✔", "☑", "☒"))
_NO = frozenset(("false", "no", "n", "off", "0", "unchecked", "否", "无", "不同意", "☐", "□", ""))
_WORDS = {"en": {True: "Yes", False: "No"}, "zh": {True: "是", False: "否"}}
_SEPARATOR = re.compile(r"[,，、;；\n]")
_MOST_OPTIONS_LISTED = 40
_DATE_CODE = re.compile(r"'[^']*'|[yY]+|M+|[dD]+|[Hh]+|m+|s+")


@dataclass(frozen=True)
class Value:
    """One entry of a step's values."""

    label: str
    given: str | bool | tuple["Value", ...]
    language: Language

    @property
    def name(self) -> Phrase:
        return quoted(self.label)

    @property
    def is_list(self) -> bool:
        return isinstance(self.given, tuple)

    @property
    def items(self) -> tuple["Value", ...]:
        return self.given if isinstance(self.given, tuple) else (self,)

    @property
    def text(self) -> str:
        if isinstance(self.given, tuple):
            return ("、" if self.language == "zh" else ", ").join(item.text for item in self.given)
        return _WORDS[self.language][self.given] if isinstance(self.given, bool) else self.given

    @property
    def truth(self) -> bool | None:
        return _truth_of(self.text)

    def tick(self, option: str = "") -> bool:
        """For one box. Its own words tick it too."""
        if self.truth is not None:
            return self.truth
        if key_of(self.text) in keys_of(option):
            return True
        raise errors.NotYesOrNo(label=self.name, value=quoted(self.text))

    def chosen(self, options: Sequence[Sequence[str]], *, only_one: bool = False) -> list[int]:
        """The places of the options that it names. Each option has its words, and then any other names."""
        shown = listed((quoted(tidy(names[0])) for names in options), _MOST_OPTIONS_LISTED)
        places = []
        for item in self.items:
            is_one = option_named(item.text, options) is not None
            for text in filter(str.strip, [item.text] if is_one else _SEPARATOR.split(item.text)):
                if (place := option_named(text, options)) is None:
                    raise errors.NoSuchOption(label=self.name, value=quoted(text), options=shown)
                places.append(place)
        if only_one and len(set(places)) > 1:
            raise errors.OnlyOneOption(label=self.name, options=shown)
        return sorted(set(places))

    def check_length(self, most: int) -> None:
        if len(self.text) > most:
            raise errors.TooLong(label=self.name, most=most, length=len(self.text))


def values_in(given: Mapping[str, object], filled: Callable[[str], str], language: Language) -> Iterator[Value]:
    """An object under a label is a section of the form, and a list of objects is the rows of a table in it."""

    def value_of(label: str, item: object) -> Value:
        match item:
            case list():
                return Value(label, tuple(value_of(label, each) for each in item), language)
            case bool():
                return Value(label, item, language)
            case float():
                return Value(label, f"{Decimal(repr(item)):f}", language)
        return Value(label, "" if item is None else filled(str(item)), language)

    for label, item in given.items():
        if isinstance(item, list) and item and all(isinstance(row, dict) for row in item):
            item = {heading: [row.get(heading) for row in item] for row in item for heading in row}
        if isinstance(item, dict):
            yield from values_in({f"{label} {inner}": each for inner, each in item.items()}, filled, language)
        else:
            yield value_of(label, item)


def option_named(text: str, options: Sequence[Sequence[str]]) -> int | None:
    """The one that is spelled most like it. True finds 是 or Yes."""
    key, truth = key_of(text), _truth_of(text)
    ways: list[Callable[[str], bool]] = [
        lambda name: name.strip() == text.strip(),
        lambda name: keys_of(name).get(key) == 0,
        lambda name: key in keys_of(name),
        lambda name: (
            truth is not None
            and any(_truth_of(each) is truth for each in keys_of(name) if len(each) > 1 or not each.isascii())
        ),
    ]
    for is_meant in ways:
        if places := [place for place, names in enumerate(options) if any(map(is_meant, names))]:
            return places[0] if len(places) == 1 else None
    return None


def date_in(text: str) -> date | None:
    """None if it could be either of two days, as 01/02/2026 could."""
    readings = set(read_date(text.strip()).values())
    return readings.pop() if len(readings) == 1 else read_compact_date(text.strip())


def spelled_date(day: date, pattern: str, language: Language) -> str:
    """By a pattern of Word's, such as d MMMM yyyy or yyyy'年'M'月'."""
    month, weekday = MONTH_NAMES[day.month - 1], WEEKDAY_NAMES[day.weekday()]
    words = {"MMM": month[:3], "MMMM": month, "ddd": weekday[:3], "dddd": weekday}
    if language == "zh":
        words |= dict.fromkeys(("ddd", "dddd"), f"星期{'一二三四五六日'[day.weekday()]}")
    numbers = {"M": day.month, "d": day.day, "y": day.year % 100}
    numbers |= {
        code: getattr(day, part, 0) for code, part in zip("Hhms", ("hour", "hour", "minute", "second"), strict=True)
    }

    def spelled(found: re.Match[str]) -> str:
        if found[0].startswith("'"):
            return found[0].strip("'")
        code = found[0].replace("Y", "y").replace("D", "d")
        return str(day.year) if code.startswith("yyy") else words.get(code) or f"{numbers[code[0]]:0{len(code)}}"

    return _DATE_CODE.sub(spelled, pattern)


def _truth_of(text: str) -> bool | None:
    word = text.strip().casefold().replace("/yes", "yes").replace("/off", "off")  # As PDF names its states.
    return True if word in _YES else False if word in _NO else None
