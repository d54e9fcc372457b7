"""Word's own places for values: content controls, the older form fields, and prompts that a click selects."""

import re
from collections import defaultdict
from dataclasses import dataclass

from bridge.document_editing.forms import errors
from bridge.document_editing.forms.form import Blank, Box
from bridge.document_editing.forms.values import Value, date_in, option_named, spelled_date
from bridge.document_editing.word.edit import WordEdit
from bridge.document_editing.word.forms.line import Line
from bridge.document_editing.word.forms.photos import photo, room_in
from bridge.document_editing.word.forms.wording import name_in
from bridge.notes import note
from bridge.ooxml import xml
from bridge.ooxml.escapes import storable
from bridge.ooxml.xml import Element
from bridge.word.content_controls import ContentControl, is_for_a_value
from bridge.word.data_binding import binding_of, store
from bridge.word.fields import Field, fields_in
from bridge.word.markup import VALUE, W, ancestor, find, find_every, is_on, run_content, value_of, w
from bridge.word.properties import remove_properties
from bridge.word.revisions.tracker import formats_of
from bridge.word.structure import parent_of

_OLD_FIELDS = ("FORMTEXT", "FORMCHECKBOX", "FORMDROPDOWN")
_PROMPT_FIELD = re.compile(r"(?is)\s*MACROBUTTON\s+(?:(?:No|Empty|DoFieldClick)\S*+|\S++(?=\s*[\[【<]))\s*(.*)")


class Controls:
    """All those of one file."""

    def __init__(self, edit: WordEdit) -> None:
        roots = [story.root for story in edit.stories]
        self._owners: dict[Element, Element] = {}
        for control in filter(is_for_a_value, (each for root in roots for each in root.iter(f"{W}sdt"))):
            self._owners |= dict.fromkeys(control.iter(), control)
        fields = (field for root in roots for field in fields_in(root))
        self._fields = {field.start: field for field in fields if field.kind in _OLD_FIELDS or _is_a_prompt(field)}
        for start, field in self._fields.items():
            self._owners |= dict.fromkeys((start, *field.result), start)
        self._bound = defaultdict[object, list[Control | ControlBox]](list)

    def owner_of(self, element: Element) -> Element | None:
        """The control that it is in, or the first mark of the field."""
        return self._owners.get(element)

    def blank_at(self, line: Line, at: int) -> Blank:
        owner = line.characters[at].control
        assert owner is not None
        if field := self._fields.get(owner):
            if prompt := _PROMPT_FIELD.match(field.instruction):
                return PromptField(line=line, at=at, field=field, other_names=[name_in(prompt[1])])
            names = [
                name
                for path in ("name", "statusText", "helpText")
                if (name := value_of(owner, f"ffData/{path}")) not in (None, "1")
            ]
            kind = OldBox if field.kind == "FORMCHECKBOX" else OldField
            return kind(line=line, at=at, field=field, other_names=[name for name in names if name])
        control = ContentControl(owner)
        twins = self._bound[binding_of(owner) or owner]
        blank = (ControlBox if control.kind == "checkbox" else Control)(
            line=line, at=at, control=control, twins=twins, labels=control.names, other_names=[name_in(control.prompt)]
        )
        blank.same_as = next(iter(twins), None)
        twins.append(blank)
        return blank


@dataclass(eq=False, kw_only=True)
class _InControl:
    line: Line
    at: int
    control: ContentControl
    twins: list["Control | ControlBox"]
    """Those that show the same data, with itself."""

    def check_is_open(self, value: Value) -> None:
        if self.control.is_locked:
            raise errors.Locked(label=value.name)

    def show(self, *content: Element) -> None:
        self.line.later(self.at, lambda: self._replace_content(w("r", self._look(), *content)))

    def store(self, text: str) -> None:
        """Word shows what a control is bound to, whatever the control itself holds."""
        binding = binding_of(self.control.element)
        if binding and not store(self.line.edit.file, binding, text):
            for twin in self.twins:
                twin.control.unbind()

    def _look(self) -> Element | None:
        """A prompt's look is not the value's."""
        settings, content = self.control.element, self.control.content
        own, shown = find(settings, "sdtPr/rPr"), find(content, ".//r/rPr")
        model = own if shown is None or (self.control.shows_prompt and own is not None) else shown
        if model is None:
            return None
        look = formats_of(model)
        if self.control.shows_prompt and model is shown:
            remove_properties(look, "rStyle", "color", "i", "iCs", "highlight", "shd")
        return look

    def _replace_content(self, run: Element) -> None:
        tracker, content = self.line.edit.tracker, self.control.content
        old = [each for each in content.iter(f"{W}r") if ancestor(each, "del") is None]
        paragraphs = list(content.iter(f"{W}p"))
        next(iter(paragraphs), content).append(run)
        tracker.delete_runs(old)
        tracker.inserted(run)
        for paragraph in paragraphs[:-1]:
            tracker.delete_paragraph_end(paragraph)
        xml.remove(find_every(self.control.element, "sdtPr/showingPlcHdr"))


@dataclass(eq=False, kw_only=True)
class Control(_InControl, Blank):
    """For text, a date, a choice or a picture."""

    def fill(self, value: Value) -> None:
        self.check_is_open(value)
        if not value.text and (self.control.shows_prompt or self.control.kind == "picture"):
            return
        if self.control.kind == "picture":
            self.show(photo(self.line, value.text, *room_in(self.control.element)))
            self.control.unbind()
            return
        for twin in self.twins:
            if isinstance(twin, Control):
                twin.show(*run_content(twin._read(value)[0]))
        self.store(self._read(value)[1])

    def _read(self, value: Value) -> tuple[str, str]:
        """The value as it is shown, and as it is stored. The control's settings are given it too."""
        control, text = self.control, storable(value.text)
        if control.kind == "date" and (day := date_in(text)):
            return spelled_date(
                day, control.date_format, value.language
            ) if control.date_format else text, control.set_date(day)
        if control.kind == "date":
            control.set_date(None)
        is_typed = control.kind == "comboBox" and option_named(text, control.options) is None
        if control.options and text and not is_typed:
            shown, stored = control.options[value.chosen(control.options, only_one=True)[0]]
            control.set_choice(stored)
            return shown, stored
        text = " ".join(text.splitlines()) if control.is_one_line else text
        if is_typed:
            control.set_choice(text)
        return text, text


@dataclass(eq=False, kw_only=True)
class ControlBox(_InControl, Box):
    def tick(self, is_ticked: bool, value: Value) -> None:
        if is_ticked == self.control.is_ticked:
            return
        self.check_is_open(value)
        for twin in self.twins:
            character, font = twin.control.set_ticked(is_ticked)
            if font.startswith("Wingdings"):
                twin.show(w("sym", font=font, char=f"{0xF000 | ord(character):X}"))
            else:
                twin.show(*run_content(character))
        self.store(str(is_ticked).lower())


@dataclass(eq=False, kw_only=True)
class _InOldField:
    line: Line
    at: int
    field: Field

    def settings(self, value: Value) -> Element:
        settings = find(self.field.start, "ffData")
        if settings is None or not is_on(value_of(settings, "enabled") or "1"):
            raise errors.Locked(label=value.name)
        return settings

    def set(self, owner: Element | None, name: str, number: int, order: tuple[str, ...]) -> None:
        """A tick or a choice is a setting of the field, and no text."""
        if owner is not None:
            self.line.later(self.at, lambda: xml.find_or_insert(owner, name, order).set(VALUE, str(number)))
        if self.line.edit.is_tracked:
            en = "Word can't track the older kind of tick box or drop-down list, so those were set outright."
            self.line.edit.note(note("untracked_field", en, "Word 无法修订旧式复选框和下拉列表，因此已直接设置。"))


@dataclass(eq=False, kw_only=True)
class OldField(_InOldField, Blank):
    def fill(self, value: Value) -> None:
        settings = self.settings(value)
        if not value.text and not "".join(text.text or "" for text in self.field.result).strip():
            return
        if options := [[each.get(VALUE, "")] for each in find_every(settings, "ddList/listEntry")]:
            for place in value.chosen(options, only_one=True):
                self.set(find(settings, "ddList"), "result", place, ("result",))
            return
        if most := int(value_of(settings, "textInput/maxLength") or 0):
            value.check_length(most)
        if any(text.text for text in self.field.result):
            self.line.write(self.at, self.at + 1, value.text)
        else:
            self.line.later(self.at, lambda: self._add_result(value.text))

    def _add_result(self, text: str) -> None:
        tracker, end = self.line.edit.tracker, self.field.code[-1]
        last = (
            parent_of(end)
            if all(each.tag == f"{W}rPr" for each in end.itersiblings(preceding=True))
            else tracker.cut_before(end)
        )
        if not any(mark.get(f"{W}fldCharType") == "separate" for mark in self.field.code):
            last.addprevious(w("r", w("fldChar", fldCharType="separate")))
        look = find(parent_of(self.field.start), "rPr")
        last.addprevious(run := w("r", None if look is None else formats_of(look), *run_content(text)))
        tracker.inserted(run)


@dataclass(eq=False, kw_only=True)
class OldBox(_InOldField, Box):
    def tick(self, is_ticked: bool, value: Value) -> None:
        box = find(self.settings(value), "checkBox")
        if is_ticked != is_on(value_of(box, "checked") or value_of(box, "default")):
            self.set(box, "checked", int(is_ticked), ("size", "sizeAuto", "default", "checked"))


@dataclass(eq=False, kw_only=True)
class PromptField(Blank):
    """A MACROBUTTON field. As when one types over it, the value takes its place."""

    line: Line
    at: int
    field: Field

    def fill(self, value: Value) -> None:
        self.line.check_is_open(value)
        if value.text:
            self.line.later(self.at, lambda: self._replace(value.text))

    def _replace(self, text: str) -> None:
        tracker, field = self.line.edit.tracker, self.field
        if any(each.tag != f"{W}rPr" for each in field.start.itersiblings(preceding=True)):
            tracker.cut_before(field.start)
        if (following := field.code[-1].getnext()) is not None:
            tracker.cut_before(following)
        runs = list(dict.fromkeys(map(parent_of, [field.start, *field.unshown, *field.result, *field.code])))
        look = find(runs[0], "rPr")
        tracker.put_beside(runs[-1], new := w("r", None if look is None else formats_of(look), *run_content(text)))
        tracker.inserted(new)
        tracker.delete_runs(runs)


def _is_a_prompt(field: Field) -> bool:
    return bool(field.code and _PROMPT_FIELD.match(field.instruction))
