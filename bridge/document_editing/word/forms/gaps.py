"""A stretch of a line that takes a value without moving what is around it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate

from bridge.cells.display import text_width
from bridge.document_editing.forms import errors
from bridge.document_editing.forms.form import Blank
from bridge.document_editing.forms.labels import HAN
from bridge.document_editing.forms.values import Value
from bridge.document_editing.word.forms.line import Line
from bridge.document_editing.word.forms.spots import Spot
from bridge.document_editing.word.forms.wording import CURRENCY, is_hint, unit_that_begins
from bridge.language import Language
from bridge.notes import quoted, warning
from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.word.markup import W, find_every, value_of, w
from bridge.word.properties import properties_of, remove_properties, set_property
from bridge.word.revisions.tracker import formats_of

_PADDING = "_＿.．·… \t\u3000\xa0\u2002"
_WORD = re.compile(rf"\n|[{HAN}][，。、；：！？）”]*|[^\s{HAN}]+ *| +")
_AMOUNT = r"\W?[\d,.零一二三四五六七八九十两百千万壹贰叁肆伍陆柒捌玖拾佰仟亿]+"
_TYPED_RULE = re.compile(r"[_＿]|[.．·…]{2}")
_RULE_SPACE = "\u2002"  # As wide as an underscore. Word does not underline plain spaces at the end of a line.
_LONGEST_REDRAWN_RULE = 100  # A longer one runs over several lines, which spaces would not.
_LEAST_GAP = 2  # Spaces before the next label.


@dataclass(eq=False, kw_only=True)
class Gap(Blank):
    """A rule, a space, a hint or an earlier value."""

    line: Line
    spot: Spot
    more: list["Gap"] = field(default_factory=list)
    """The lines under it on which a long value goes on."""
    label_line: Line | None = None
    """Lends its font to an empty paragraph that has none of its own."""
    takes_a_tick: bool = False

    @classmethod
    def of_line(cls, line: Line) -> "Gap":
        return cls(line=line, spot=Spot("value" if line.text.strip() else "space", 0, len(line.text)))

    @property
    def takes_capitals(self) -> bool:
        return super().takes_capitals and not self.spot.after.lstrip().startswith("万")

    def suits(self, value: Value) -> bool:
        return isinstance(value.given, str)

    def fill(self, value: Value) -> None:
        self.line.check_is_open(value)
        text = value.text
        if self.takes_a_tick and isinstance(value.given, bool):
            text = "√" if value.given else ""
        elif unit := unit_that_begins(self.spot.after):
            with_unit = re.fullmatch(rf"({_AMOUNT})\s*{unit.removesuffix('整')}整?", text)
            if not with_unit and unit.startswith("万") and re.fullmatch(rf"{_AMOUNT}\s*元整?", text):
                raise errors.OtherUnit(label=value.name, unit=quoted(unit), value=quoted(text))
            text = with_unit[1] if with_unit else text
        if currency := re.search(rf"({CURRENCY})\s*$", self.line.text[: self.spot.start]):
            text = text.removeprefix(currency[1])
        old = " ".join(filter(None, (gap.written for gap in (self, *self.more))))
        if old and self.line.is_worked_out(self.spot.start, self.spot.end):
            raise errors.WorkedOut(label=value.name)
        if old and old != text and not is_hint(old):
            en, zh = "{label} was filled in already, and its value was replaced.", "{label}原先已有内容，现已替换。"
            self.line.edit.note(warning("refilled", en, zh, label=value.name))
        for gap, piece in zip((self, *self.more), self._spread(text), strict=False):
            gap.write(piece)

    @property
    def written(self) -> str:
        if self.spot.kind == "rule":
            return self._text.strip(_PADDING)
        return self._text.strip() if self.spot.kind == "value" else ""

    def write(self, text: str, *, closes_up: bool = False) -> None:
        """With `closes_up`, plain spaces that are left over go too, so that a date reads as one."""
        if text == self.written:
            return
        if self.spot.kind == "rule":
            is_typed = _TYPED_RULE.search(self._text) and len(self._text) <= _LONGEST_REDRAWN_RULE
            (self._redraw_rule if is_typed else self._on_rule)(text)
        elif self.spot.kind == "space" and self.line.text.strip() and not closes_up:
            self._in_space(text)
        else:
            self.line.write(self.spot.start, self.spot.end, text, self._restyle)

    def _redraw_rule(self, text: str) -> None:
        """Underscores give way to one underline of their width. A value amid words stands in its middle."""
        old, language, spot = self._text.partition("\t")[0], self.line.edit.language, self.spot
        spare = round(_width(old, language) - _width(text, language))
        if spare < 0 and old == self._text and spot.after.strip():  # What follows stays in its column if it can.
            spaces = " " * (len(spot.after) - len(spot.after.lstrip(" ")) - _LEAST_GAP)
            old += spaces[: _count_within(spaces, -spare, language)]
        if self.rest_of_sentence or unit_that_begins(spot.after):
            lead = trail = spare // 2
        else:
            lead = int(spare > 1 and bool(re.search(r"[A-Za-z]:?$", self.line.text[: spot.start])))
            trail = spare - lead
        padded = f"{_RULE_SPACE * lead}{text}{_RULE_SPACE * trail}"
        self.line.write(spot.start, spot.start + len(old), padded, self._restyle)

    def _on_rule(self, text: str) -> None:
        """As much of the rule goes as the value is wide. One before a unit stands in the middle."""
        old, language = self._text.partition("\t")[0], self.line.edit.language
        spare = _width(old, language) - _width(text, language)
        if self.written and self.written in old:
            lead = old.index(self.written)
            text += " " * round((_width(self.written, language) - _width(text, language)) / _width(" ", language))
        else:
            lead = _count_within(old, spare / 2, language) if unit_that_begins(self.spot.after) else 0
        lead = lead if spare > 0 else 0
        taken = _count_within(old[lead:], _width(text, language) + 0.5, language)
        end = max(lead + taken, len(old.rstrip(_PADDING)))
        self.line.write(self.spot.start + lead, self.spot.start + end, text, self._restyle)

    def _in_space(self, text: str) -> None:
        spaces, spot, language = self._text, self.spot, self.line.edit.language
        follows_latin = re.search(r"[A-Za-z]\W{0,2}:$", self.line.text[: spot.start])
        if unit_that_begins(spot.after):
            taken = _count_within(spaces.rpartition("\t")[2][::-1], _width(text, language), language)
            self.line.write(spot.end - taken, spot.end, text, self._restyle)
        elif "\t" in spaces and not spot.after.strip():
            self.line.write(spot.end, spot.end, text, self._restyle)
        else:
            text = f" {text}" if follows_latin else text
            room = spaces.partition("\t")[0]
            room = room[:-_LEAST_GAP] if spot.after.strip() and room == spaces else room
            if spaces in ("", " ") and re.match(r"\w", spot.after):
                text += " "
            taken = _count_within(room, _width(text, language), language)
            self.line.write(spot.start, spot.start + taken, text, self._restyle)

    def _spread(self, text: str) -> Iterator[str]:
        """A piece for each of its lines. The last takes all that is left."""
        words, language = _WORD.findall(text), self.line.edit.language
        if not self.more:
            yield text
            return
        for gap in (self, *self.more[:-1]):
            count = words.index("\n") if "\n" in words else len(words)
            if gap.spot.kind == "rule" and "\t" not in gap._text:
                widths = accumulate(_width(word, language) for word in words[:count])
                count = sum(width <= _width(gap._text, language) for width in widths)
            yield "".join(words[:count]).rstrip()
            words = words[count + (words[count : count + 1] == ["\n"]) :]
        yield "".join(words)

    def _restyle(self, run: Element) -> None:
        look, kind = properties_of(run), self.spot.kind
        if kind == "rule" and value_of(look, "u") in (None, "none"):
            set_property(look, w("u", val="dotted" if self._text.strip()[:1] in tuple(".．·…") else "single"))
        if kind == "hint" or is_hint(self.written):
            remove_properties(look, "color", "i", "iCs", "highlight", "rStyle")
        if kind in ("space", "rule") and self._shares_its_labels_run:
            remove_properties(look, "b", "bCs", "spacing", "fitText", "caps")
        if not self.line.text and not len(look):
            for setting in self._look_to_borrow():
                set_property(look, xml.copy(setting))
        if not len(look):
            xml.remove([look])

    def _look_to_borrow(self) -> list[Element]:
        """That of an empty run, as programs leave one, or else the label's font."""
        for look in find_every(self.line.paragraph.element, "r/rPr"):
            if settings := [each for each in formats_of(look) if each.tag.startswith(W)]:
                return settings
        characters = self.label_line.characters if self.label_line else []
        runs = [each.run.element for each in characters if each.run and each.text.strip()][:1]
        return [each for run in runs for name in ("rFonts", "sz", "szCs") for each in find_every(run, f"rPr/{name}")]

    @property
    def _shares_its_labels_run(self) -> bool:
        """Then its look was chosen for the label."""
        runs = [each.run for each in self.line.characters[max(0, self.spot.start - 1) : self.spot.end]]
        return self.spot.start > 0 and all(run is runs[0] for run in runs)

    @property
    def _text(self) -> str:
        return self.line.text[self.spot.start : self.spot.end]


def _width(text: str, language: Language) -> float:
    """Roughly, in widths of a digit. In the usual Chinese fonts every Latin character has that width."""
    if language == "zh":
        return text_width(text) + text.count("…")
    narrow, wide = len(re.findall(r"[ .,:;'/()fijlrtI\xa0-]", text)), len(re.findall("[A-HJ-Zmw@…]", text))
    return text_width(text) - narrow * 0.45 + wide * 0.4


def _count_within(padding: str, width: float, language: Language) -> int:
    """How many of its first characters are together no wider."""
    return sum(total <= width for total in accumulate(_width(each, language) for each in padding))
