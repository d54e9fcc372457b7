"""A PDF's fields as blanks: how each kind takes a value."""

from dataclasses import dataclass, replace

from pypdf.generic import TextStringObject

from bridge.document_editing.forms import errors
from bridge.document_editing.forms.form import Blank, Box
from bridge.document_editing.forms.parts import parts_of
from bridge.document_editing.forms.values import Value, option_named
from bridge.document_editing.pdf.edit import PdfEdit
from bridge.document_editing.pdf.forms.appearance import Appearance
from bridge.document_editing.pdf.forms.fields import OFF, Field, Flag, Widget
from bridge.passages.document import Location
from bridge.pdf.writing.objects import entry, put


@dataclass(eq=False, kw_only=True)
class TextField(Blank):
    """One that is typed in, or chosen from a list."""

    edit: PdfEdit
    field: Field

    def suits(self, value: Value) -> bool:
        return not value.is_list or self.field.has(Flag.SEVERAL_CHOICES)

    def fill(self, value: Value) -> None:
        field, before = self.field, self.field.text
        _check_is_open(field, value)
        is_typed = field.has(Flag.EDITABLE) and option_named(value.text, field.options) is None
        if field.options and value.text and not is_typed:
            self._choose(value)
        else:
            self._type(value)
        for widget in field.widgets:
            if not Appearance(field, widget, self.edit.document).show_text(field.text) and not widget.is_hidden:
                raise errors.DoesNotFit(label=value.name)
        self.edit.changed(Location(field.widgets[0].page), f"{value.label}: {before}", f"{value.label}: {field.text}")

    def _choose(self, value: Value) -> None:
        options = self.field.options
        places = value.chosen(options, only_one=not self.field.has(Flag.SEVERAL_CHOICES))
        stored = [TextStringObject(options[place][1]) for place in places]
        self.field.store(V=stored[0] if len(stored) == 1 else stored, I=places)

    def _type(self, value: Value) -> None:
        if most := int(self.field.setting("/MaxLen") or 0):
            value.check_length(most)
        line_end = "\n" if self.field.has(Flag.MULTILINE) else " "
        self.field.store(V=TextStringObject(line_end.join(value.text.splitlines())))


@dataclass(eq=False, kw_only=True)
class DateFields(Blank):
    """Fields that share one date, as in ＿年＿月＿日."""

    fields: list[TextField]
    units: list[str]

    def suits(self, value: Value) -> bool:
        return not isinstance(value.given, bool)

    def fill(self, value: Value) -> None:
        for field, part in zip(self.fields, parts_of(value, ["", *self.units], self.label), strict=True):
            field.fill(replace(value, given=part))


@dataclass(eq=False, kw_only=True)
class TickBox(Box):
    """A check box, or one button of a radio group."""

    edit: PdfEdit
    field: Field
    widget: Widget

    def tick(self, is_ticked: bool, value: Value) -> None:
        _check_is_open(self.field, value)
        was_ticked = entry(self.widget.annotation, "/AS") == self.widget.on_state
        if is_ticked == was_ticked:
            return
        state = self.widget.on_state if is_ticked else OFF
        self.field.store(V=state)
        for widget in self.field.widgets:
            if not widget.states:
                Appearance(self.field, widget, self.edit.document).add_tick()
            put(widget.annotation, AS=state if widget.on_state == state else OFF)
        before, after = (f"{'☑' if each else '☐'} {self.label}" for each in (was_ticked, is_ticked))
        self.edit.changed(Location(self.widget.page), before, after)


def _check_is_open(field: Field, value: Value) -> None:
    if field.has(Flag.READ_ONLY):
        raise errors.Locked(label=value.name)
