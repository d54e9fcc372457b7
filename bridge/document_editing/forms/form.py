"""A form as its blanks, and the one blank that each label means."""

import re
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, takewhile

from bridge.document_editing.forms import errors
from bridge.document_editing.forms.amounts import asks_for_capitals, spelled_in_capitals
from bridge.document_editing.forms.labels import (
    bare,
    beginnings_of,
    endings_of,
    is_usual_label,
    key_of,
    keys_of,
    names_a_party,
    tidy,
)
from bridge.document_editing.forms.values import Value
from bridge.notes import Phrase, Quote, listed, phrase, quoted

_NUMBERED = re.compile(r"(.+?)\s*(?:[#＃]\s*(\d{1,4})|\[(\d{1,4})\])\s*")
_MADE_UP = re.compile(r"^[A-Za-z_ ]+\d[\d_.]*$|\[\d+\]")  # By a program that makes fields: Text12, f1_01[0].
_POSSESSIVE = re.compile(r"['’]s\b|(?<=[方人])的")
# Added to a key's distance, so that any label of a blank's own wins.
_BY_ANOTHER_NAME, _BY_WORDS_BEFORE, _BY_WORDS_AFTER = 3, 6, 7
_IN_BRACKETS = re.compile(r"[(（]([^()（）]{2,6})[)）]")
_FARTHEST_HEADING = 40  # In blanks and captions.
_MOST_LISTED = 150
_LONGEST_KEY = 300


@dataclass(eq=False, kw_only=True)
class Blank(ABC):
    """A place that takes a value."""

    labels: list[str] = field(default_factory=list)
    other_names: list[str] = field(default_factory=list)
    """Those that count only if no blank has them as its label, such as the words that follow it."""
    sentence: str = ""
    """The running text that leads up to it."""
    rest_of_sentence: str = ""
    headings: list[str] = field(default_factory=list)
    """What it stands under or beside, the nearest first."""
    same_as: "Blank | None" = None
    """An earlier blank that shows the same value. A label that fits both is not in doubt."""
    copies: list["Blank"] = field(default_factory=list)
    """Those that must be given its value too."""

    @property
    def label(self) -> str:
        """The name by which it is listed."""
        names = list(filter(key_of, map(tidy, [*self.labels, *self.other_names])))
        return min(names, key=lambda name: bool(_MADE_UP.search(name)), default="")

    @property
    def takes_capitals(self) -> bool:
        """Whether a sum may be spelled out for it, if its label asks for that."""
        return "小写" not in self.other_names and not any("小写" in label for label in self.labels)

    def suits(self, value: Value) -> bool:
        """Whether the value is of its kind. It decides between a box and a line, or a cell and a column."""
        return not value.is_list

    @abstractmethod
    def fill(self, value: Value) -> None: ...


@dataclass(eq=False, kw_only=True)
class Column(Blank):
    """The empty rows under a heading."""

    cells: list[Blank]

    @property
    def is_of_many_records(self) -> bool:
        return len(self.cells) > 1

    def suits(self, value: Value) -> bool:
        return value.is_list or len(self.cells) == 1

    def fill(self, value: Value) -> None:
        if len(value.items) > len(self.cells):
            raise errors.TooManyRows(label=value.name, rows=len(self.cells), values=len(value.items))
        for cell, item in zip(self.cells, value.items, strict=False):
            cell.fill(item)


@dataclass(eq=False, kw_only=True)
class Box(Blank):
    """One that is ticked or not. Its labels are its option's words."""

    def suits(self, value: Value) -> bool:
        return value.truth is not None

    def fill(self, value: Value) -> None:
        if value.given != "":
            self.tick(value.tick(self.label), value)

    @abstractmethod
    def tick(self, is_ticked: bool, value: Value) -> None: ...


@dataclass(eq=False, kw_only=True)
class Boxes(Blank):
    """The options of one question. Those that a value does not name are cleared."""

    boxes: list[Box]
    takes_only_one: bool = False
    doubtful: list[Box] = field(default_factory=list)
    """Those of its boxes that may be questions of their own, and so are never cleared."""

    def suits(self, value: Value) -> bool:
        return True

    def fill(self, value: Value) -> None:
        is_a_tick_or_a_number = value.truth is not None or value.text.isdecimal()  # As in Quantity: ( ) boxes.
        if len(self.boxes) == 1 and is_a_tick_or_a_number and self.boxes[0].suits(value):
            self.boxes[0].fill(value)
        elif value.given != "":
            options = [[*box.labels, *box.other_names] or [""] for box in self.boxes]
            chosen = value.chosen(options, only_one=self.takes_only_one)
            for place, box in enumerate(self.boxes):
                if place in chosen or box not in self.doubtful:
                    box.tick(place in chosen, value)


Row = Sequence[Blank | str]
"""What stands side by side: blanks, and captions that have no blank."""


class Form:
    def __init__(self, rows: Iterable[Row]) -> None:
        self._rows = [row for row in rows if row]
        self._places = {
            item: (number, at)
            for number, row in enumerate(self._rows)
            for at, item in enumerate(row)
            if isinstance(item, Blank) and item.label
        }
        self._by_key = defaultdict[str, dict[Blank, int]](dict)
        for blank in self._places:
            for key, distance in _keys(blank):
                self._by_key[key][blank] = min(distance, self._by_key[key].get(blank, distance))
        self._headings: dict[Blank, list[str]] = {}

    @property
    def blanks(self) -> list[Blank]:
        return list(self._places)

    def fill(self, values: Iterable[Value]) -> None:
        found = [(value, self._suited(value)) for value in values]
        if missing := [value.name for value, blanks in found if not blanks]:
            raise errors.LabelsNotFound(missing=listed(missing, 20), labels=self.listed_labels())
        taken = {blanks[0] for _, blanks in found if len(blanks) == 1}
        chosen: dict[Blank, Value] = {}
        for value, blanks in found:
            # Beside 配偶 姓名, plain 姓名 is the other one.
            left = blanks if len(blanks) == 1 else [blank for blank in blanks if blank not in taken]
            if len(left) != 1:
                names = listed((quoted(self._name_of(blank)) for blank in blanks[:20]), 20, len(blanks))
                raise errors.AmbiguousLabel(label=value.name, places=len(blanks), names=names)
            if (first := chosen.setdefault(left[0], value)) is not value:
                raise errors.SameBlank(first=first.name, second=value.name)
        for blank, value in chosen.items():
            is_spelled_out = blank.takes_capitals and any(map(asks_for_capitals, [value.label, blank.label]))
            for each in (blank, *blank.copies):
                each.fill(spelled_in_capitals(value) if is_spelled_out else value)

    def listed_labels(self) -> Phrase:
        return listed(self._names(), _MOST_LISTED)

    def _suited(self, value: Value) -> list[Blank]:
        blanks = list(dict.fromkeys(blank.same_as or blank for blank in self.named(value.label)))
        return [blank for blank in blanks if blank.suits(value)] or blanks

    def named(self, label: str) -> list[Blank]:
        """By its label, by its number as in 电话#2, or by what it stands under as in 乙方 电话."""
        key, numbered = key_of(label)[:_LONGEST_KEY], _NUMBERED.fullmatch(label)
        # Where names differ only in their punctuation, as the fields of a PDF may, the very spelling decides.
        spelled = [each for each in self._by_key.get(key, {}) if label in (*each.labels, *each.other_names)]
        if numbered and not spelled:
            number = int(numbered[2] or numbered[3])
            return self.named(numbered[1])[number - 1 : number] if number else []
        if len(spelled) == 1 and re.search(r"[._\[]\w", label):
            return spelled
        return _nearest(self._by_key.get(key, {})) or _nearest(
            dict(self._under_headings(key_of(_POSSESSIVE.sub("", label))[:_LONGEST_KEY]))
        )

    def _under_headings(self, key: str) -> Iterator[tuple[Blank, int]]:
        for cut in range(1, len(key)):
            for heading, own in ((key[:cut], key[cut:]), (key[cut:], key[:cut])):
                for blank, distance in self._by_key.get(own, {}).items():
                    keys = [each for text in self._headings_of(blank) for each in keys_of(text)]
                    if heading in keys or any(outer + inner == heading for outer in keys for inner in keys):
                        yield blank, distance
                    elif len(heading) > 1 and any(heading in each for each in keys):
                        yield blank, distance + 1

    def _headings_of(self, blank: Blank) -> list[str]:
        if blank not in self._headings:
            has_a_party = any(map(names_a_party, blank.headings))
            self._headings[blank] = [*blank.headings, *([] if has_a_party else self._lead_in(blank))]
        return self._headings[blank]

    def _lead_in(self, blank: Blank) -> list[str]:
        """What comes before it, back to a party's name or the last blank of its label. The likeliest is first."""
        own, captions, labels = key_of(blank.label), list[str](), list[str]()
        for item in islice(self._before(blank), _FARTHEST_HEADING):
            text = _words_of(item)
            if key_of(text) == own:
                break
            if isinstance(item, Column | Box):
                continue
            if names_a_party(text):
                return [text, *captions, *labels]
            if isinstance(item, str):
                captions.append(text)
            elif self._uses[own] > 1 or self._places.get(item, (None,))[0] == self._places[blank][0]:
                labels.append(text)
        return [*captions[:2], *labels]

    def _before(self, blank: Blank) -> Iterator[Blank | str]:
        """Backwards. Where a label is repeated along a row, or parties stand side by side, the form is in columns, and
        only its own is followed."""
        number, at = self._places[blank]
        row, own = self._rows[number], key_of(blank.label)
        twins = [item for item in row if isinstance(item, Blank) and key_of(item.label) == own]
        yield from takewhile(lambda item: item not in twins, reversed(row[:at]))
        for earlier in map(self._rows.__getitem__, range(number - 1, -1, -1)):
            share, odd = divmod(len(earlier), len(twins))
            parties = [item for item in earlier if names_a_party(_words_of(item))]
            if len(twins) == 1 and len(parties) > 1:
                yield parties[at * len(parties) // len(row)]
            elif not odd:
                yield from reversed(earlier[twins.index(blank) * share :][:share])
            elif len(earlier) == 1:
                yield earlier[0]

    @cached_property
    def _uses(self) -> Counter[str]:
        return Counter(key_of(blank.label) for blank in self._places)

    def _names(self) -> Iterator[Phrase]:
        """Options are left out: the error for a wrong one lists them."""
        groups = [blank for blank in self._places if isinstance(blank, Boxes)]
        options = {box for group in groups for box in group.boxes if box not in group.doubtful}
        blanks = {blank.label: blank for blank in self._places if blank not in options}
        for label, blank in blanks.items():
            is_running_text = blank.sentence and not is_usual_label(label)
            yield phrase("“{text}”", "“{text}”", text=Quote(label, "passage")) if is_running_text else quoted(label)

    def _name_of(self, blank: Blank) -> str:
        """One that means it alone."""
        under = (f"{bare(heading)} {blank.label}" for heading in self._headings_of(blank))
        for name in (*map(tidy, blank.labels), *under, *blank.other_names):
            if self.named(name) == [blank]:
                return name
        return f"{blank.label}#{[*self.named(blank.label), blank].index(blank) + 1}"


def _keys(blank: Blank) -> Iterator[tuple[str, int]]:
    for label in blank.labels:
        yield from keys_of(label).items()
        yield from ((key, _BY_ANOTHER_NAME) for key in map(key_of, _IN_BRACKETS.findall(label)) if key)
    for name in blank.other_names:
        yield from ((key, distance + _BY_ANOTHER_NAME) for key, distance in keys_of(name).items())
    yield from ((key, _BY_WORDS_BEFORE) for key in endings_of(blank.sentence))
    yield from ((key, _BY_WORDS_AFTER) for key in beginnings_of(blank.rest_of_sentence))


def _words_of(item: Blank | str) -> str:
    return item if isinstance(item, str) else item.label


def _nearest(distances: dict[Blank, int]) -> list[Blank]:
    least = min(distances.values(), default=0)
    return [blank for blank, distance in distances.items() if distance == least]
