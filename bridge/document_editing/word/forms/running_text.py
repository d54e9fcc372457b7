"""The blanks in the paragraphs of a page, a cell or a text box, each with the words that label it."""

import re
from collections.abc import Iterator

from bridge.document_editing.forms.amounts import count_places
from bridge.document_editing.forms.form import Blank, Box, Boxes
from bridge.document_editing.forms.labels import HAN, is_short, key_of
from bridge.document_editing.forms.parts import BETWEEN_PARTS
from bridge.document_editing.word.forms.blanks import Digits, Parts, TypedBox
from bridge.document_editing.word.forms.controls import Controls
from bridge.document_editing.word.forms.gaps import Gap
from bridge.document_editing.word.forms.line import Line
from bridge.document_editing.word.forms.spots import WIDE_GAP, Spot, phrases_in, spots_in
from bridge.document_editing.word.forms.wording import ASIDE, CURRENCY, UNIT, asks_for_a_name

_NO_LABEL = re.compile(rf"(?i)(?:{CURRENCY}|{UNIT}|[自从共计]|from|20\d{{0,2}}年?|\W)*")
_LEFTOVER_UNIT = re.compile(rf"^(?:{UNIT}|[年月分])(?=[\s(（]|$)")
_ONE_SPACE_IN_CHINESE = re.compile(rf"(?<=[{HAN}]) (?=[{HAN}]{{2}})")
_UNTIL_AN_OPEN_BRACKET = re.compile(r".*[(（](?=[^()（）]+$)")
_HOW_TO_WRITE = re.compile(rf"[(（][大小]写[)）][\s:：]*(?:{CURRENCY})?\s*")  # Of the blank that follows.
_UNCLOSED_BRACKET = re.compile(r"\s*[(（][^()（）]*$")  # As in □有（请说明：＿＿）.
_NEXT_QUESTION = re.compile(r"(?<=[a-z]) (?=[A-Z][^A-Z:]*:)")  # As in ☐ Female Married: ☐ Yes.
_MOST_PLACES = 14
_COLON = re.compile("[:：]")


class RunningText:
    """It is given one line after another."""

    def __init__(self, controls: Controls, *, answers_on_empty_lines: bool = False) -> None:
        self._controls, self._answers_on_empty_lines = controls, answers_on_empty_lines
        self.rows: list[list[Blank | str]] = []
        self.unlabelled: list[Blank] = []
        """Those that have no words before them. A cell's neighbour may label them."""
        self.open_end: Gap | None = None
        """The space after a colon that ends the last line. It gives way to a blank that follows."""
        self._last_row: list[Blank | str] = []
        self._follows_a_gap = False
        self._question = ""
        """The last line, if it is a question. Other words over an empty line may be only a heading."""
        self._answer: list[Blank | str] = []
        """The row of the empty line under that. It too gives way to a blank that follows."""

    def add(self, line: Line, spots: list[Spot] | None = None) -> None:
        spots = spots_in(line) if spots is None else spots
        if not spots and not line.text.strip():
            if self._question and not self._follows_a_gap and line.is_bare and self._answers_on_empty_lines:
                self._answer = [Gap(line=line, spot=Spot("space", 0, 0), other_names=[self._question])]
                self.rows.append(self._answer)
            self._follows_a_gap = True
            return
        found = dict(self._blanks(line, spots))
        first = next(iter(found), None)
        if first and not found[first]:
            self.give_up_answer()
            if self._follows_on(first, is_alone=len(found) == 1):
                del found[first]
                self.rows.append(list(found))
                return
            found[first] = self._take_label_from_above(first)
        captions = (
            [each for each in phrases_in(spots[0].before)[:-1] if is_short(each)] if spots else _captions(line.text)
        )
        is_a_question = not spots and line.text.rstrip().endswith(("?", "？"))
        self._question, self._answer = line.text if is_a_question else "", []
        if not spots:
            self._label_by_captions(captions)
        self.unlabelled += [blank for blank, is_labelled in found.items() if not is_labelled]
        self._last_row, self._follows_a_gap = [*captions, *found], False
        self.rows.append(self._last_row)
        if spots and spots[-1].after.lstrip(" ").startswith("\n"):
            self._label_by_captions(_captions(spots[-1].after))
        last = next(reversed(found), None)
        is_open = isinstance(last, Gap) and last.spot.kind == "space" and not last.spot.after.strip()
        self.open_end = last if isinstance(last, Gap) and is_open and last.labels else None

    def give_up_open_end(self) -> None:
        if self.open_end:
            self._last_row.remove(self.open_end)
        self.open_end = None

    def give_up_answer(self) -> None:
        self._answer.clear()

    def _follows_on(self, blank: Blank, *, is_alone: bool) -> bool:
        """Whether it is more of the last line's blank, to which it is then added."""
        if isinstance(blank, Boxes):
            group = next((each for each in reversed(self._last_row) if isinstance(each, Boxes)), None)
            if group is None or self.open_end:
                return False
            if len(blank.boxes) == 1 and (
                self._follows_a_gap or sum(isinstance(each, Box) for each in self._last_row) > 1
            ):
                group.doubtful += blank.boxes
            group.boxes += blank.boxes
            for box in blank.boxes:
                box.headings = group.labels
            return True
        last = next(reversed(self._last_row), None)
        if not (is_alone and isinstance(blank, Gap) and isinstance(last, Gap)):
            return False
        if blank.spot.kind == last.spot.kind == "rule" and not key_of(last.spot.after + blank.spot.after):
            last.more.append(blank)
        return blank in last.more

    def _take_label_from_above(self, blank: Blank) -> bool:
        if self.open_end and isinstance(blank, Parts) and blank.is_a_date and asks_for_a_name(self.open_end.label):
            return False
        if self.open_end:
            blank.labels[:0] = self.open_end.labels
            self.give_up_open_end()
            return True
        above = self._last_row[0] if len(self._last_row) == 1 else None
        if isinstance(above, str):
            blank.other_names.insert(0, above)
        return False

    def _label_by_captions(self, captions: list[str]) -> None:
        """As under the lines for a signature and a date."""
        if len(captions) == len(self._last_row):
            for blank, caption in zip(self._last_row, captions, strict=True):
                if isinstance(blank, Gap | Parts) and blank in self.unlabelled:
                    blank.other_names.insert(0, caption.strip("()（）"))

    def _blanks(self, line: Line, spots: list[Spot]) -> Iterator[tuple[Blank, bool]]:
        """Each with whether the line has a label for it. A group of boxes comes before its boxes."""
        made = [self._blank_at(line, spot) for spot in spots]
        for at in range(1, len(spots)):
            if isinstance(made[at - 1], Box) and not WIDE_GAP.search(spots[at].before.strip()):
                spots[at - 1].after = spots[at].before = _NEXT_QUESTION.sub("  ", spots[at].before)
        at, section = 0, ""
        while at < len(spots):
            end = at + 1
            if isinstance(made[at], Box):
                end = _end_of_boxes(spots, made, at)
                yield from _question(spots[at:end], made[at:end])
                for spot, blank in zip(spots[at:end], made[at:end], strict=True):
                    if not isinstance(blank, Box):
                        yield blank, _label(blank, spot.before, "", is_first=False)
            else:
                end = max(end, at + count_places([spot.after for spot in spots[at : at + _MOST_PLACES]]))
                while end < len(spots) and _are_parts(made[end - 1], made[end]):
                    end += 1
                gaps = [each for each in made[at:end] if isinstance(each, Gap)]
                blank = Parts(gaps=gaps) if len(gaps) > 1 else made[at]
                is_labelled = _label(
                    blank, spots[at].before, spots[end - 1].after, is_first=at == 0, is_last=end == len(spots)
                )
                if re.search("[，。]", line.text) and not _COLON.search(spots[at].before[-2:]):
                    blank.rest_of_sentence = spots[end - 1].after
                blank.headings += [section] if section else []
                if _COLON.search(spots[at].before) and blank.labels:
                    section = blank.labels[0] if not _COLON.search(spots[end - 1].after) else ""
                yield blank, is_labelled
            at = end

    def _blank_at(self, line: Line, spot: Spot) -> Blank:
        if spot.kind == "control":
            return self._controls.blank_at(line, spot.start)
        if spot.kind in ("box", "brackets"):
            return TypedBox(line=line, spot=spot)
        if spot.kind == "digits":
            boxes = (at for at in range(spot.start, spot.end) if line.text[at] != " ")
            return Digits(gaps=[Gap(line=line, spot=Spot("value", at, at + 1)) for at in boxes])
        return Gap(line=line, spot=spot)


def _captions(text: str) -> list[str]:
    is_spaced_out = all(len(word) == 1 for word in text.strip(" :：\u3000").split())
    phrases = [text.strip()] if is_spaced_out else WIDE_GAP.split(text.strip())
    return phrases if all(map(is_short, phrases)) else [text] * text.rstrip().endswith(("?", "？"))


def _are_parts(one: Blank, other: Blank) -> bool:
    if not (isinstance(one, Gap) and isinstance(other, Gap)):
        return False
    return bool(BETWEEN_PARTS.fullmatch(one.spot.after)) and one.spot.before.strip() != "角"


def _label(blank: Blank, before: str, after: str, *, is_first: bool, is_last: bool = True) -> bool:
    """Gives whether the words before it name it."""
    before = before if is_first else _LEFTOVER_UNIT.sub("", re.sub(rf"^{ASIDE}(?=\s*\w)", "", before))
    phrase = next(reversed(phrases_in(before)), "")
    phrase = _UNTIL_AN_OPEN_BRACKET.sub("", phrase) or phrase
    label, *rest = (each.strip() for each in _COLON.split(phrase)[-2:]) if phrase else [""]
    names = [label, *(f"{label} {each}" for each in rest if key_of(each)), *rest]
    names = [each for each in names if not _NO_LABEL.fullmatch(each) or (rest and each.casefold() == "from")]
    if not rest and names:
        blank.sentence = label
    aside = re.match(rf"\s*(?:{UNIT})?\s*({ASIDE})", after)
    if aside and not (not is_last and _HOW_TO_WRITE.fullmatch(after[aside.start(1) :])):
        blank.other_names.append(aside[1][1:-1])
        names += [f"{each}{aside[1]}" for each in names[:1]]
    elif not names and not isinstance(blank, Parts) and not _COLON.search(after.rstrip(":： ")):
        following = [] if aside else phrases_in(after)[:1]
        blank.other_names += [each for each in following if not _NO_LABEL.fullmatch(each) and is_short(each)]
    if not names and (unit := re.match(r"\s*([天人次份件]|小时)", after)) and isinstance(blank, Gap):
        blank.other_names += [f"{unit[1]}数", f"{label}{unit[1]}", label]
    if not names and phrase.rstrip(":：").endswith(("¥", "￥")):
        blank.other_names.append("小写")
    if not names and isinstance(blank, Parts) and blank.is_a_date:
        is_a_period = sum(gap.spot.after.strip() == "年" for gap in blank.gaps) > 1
        of_one_date = ["日期", "Date"] if len(blank.gaps) > 2 else ["年月", "起始日期"]
        blank.other_names += ["起止日期", "起止时间", "期限", label] if is_a_period else of_one_date
    if names and is_first and is_short(before) and before.strip() != phrase:
        blank.other_names.append(before)
    blank.labels[:0] = names
    return bool(names)


def _end_of_boxes(spots: list[Spot], made: list[Blank], start: int) -> int:
    """The next question begins where there is more between two boxes than one option."""
    end = start + 1
    for at in range(end, len(spots)):
        between = spots[at].before
        if len(_options_in(between)) > 1:
            break
        if isinstance(made[at], Box):
            if _COLON.search(between) or (at > end and key_of(between)):
                break
            end = at + 1
        elif at > end:  # One line may belong to an option, as in □其他＿＿.
            break
    return end


def _options_in(words: str) -> list[str]:
    pieces = (piece for each in WIDE_GAP.split(words) for piece in _ONE_SPACE_IN_CHINESE.split(each))
    return [piece.strip(" ,，;；、。/") for piece in pieces if key_of(piece)]


def _question(spots: list[Spot], made: list[Blank]) -> Iterator[tuple[Blank, bool]]:
    boxes = [each for each in made if isinstance(each, Box)]
    spots = [spot for spot, each in zip(spots, made, strict=True) if isinstance(each, Box)]
    *_, asked, lead = ["", *_COLON.split(spots[0].before)]
    leads, tail = _options_in(lead), spots[-1].after
    is_next_label = bool(_COLON.search(tail)) and len(_options_in(_COLON.split(tail)[0])) == 1 and tail[:1].isspace()
    words_come_first = bool(leads) and (not key_of(tail) or is_next_label or bool(asked and len(spots) > 1))
    if words_come_first:
        first = leads.pop()
        if not asked and not leads and len(spots) > 1 and (cut := re.fullmatch(r"(.+[?？])\s*(.+)|(.+)\s(\S+)", first)):
            leads, first = [cut[1] or cut[3]], cut[2] or cut[4]
        options = [first, *(next(reversed(_options_in(spot.before)), "") for spot in spots[1:])]
    else:
        options = [next(iter(_options_in(_COLON.split(spot.after)[0])), "") for spot in spots]
    question = next(reversed(phrases_in(asked)), "") or next(reversed(leads), "")
    group = Boxes(boxes=boxes, labels=[question] if question else [])
    yield group, bool(question)
    for box, option in zip(boxes, options, strict=True):
        box.labels[:0] = [_UNCLOSED_BRACKET.sub("", option) or option] if option else []
        box.headings = group.labels
        yield box, True
