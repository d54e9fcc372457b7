"""Giving each field of a PDF its labels, and filling them in."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing

from pypdf.generic import DictionaryObject

from bridge.document_editing.forms import errors
from bridge.document_editing.forms.filling import fill_form
from bridge.document_editing.forms.form import Blank, Boxes, Column, Form, Row
from bridge.document_editing.forms.labels import is_short
from bridge.document_editing.pdf.edit import PdfEdit
from bridge.document_editing.pdf.forms.appearance import Appearance
from bridge.document_editing.pdf.forms.blanks import DateFields, TextField, TickBox
from bridge.document_editing.pdf.forms.fields import Field, Widget, fields_on
from bridge.document_editing.pdf.forms.printed_labels import PrintedPage
from bridge.layout.geometry import Fragment
from bridge.notes import note, warning
from bridge.pdf.file import open_content
from bridge.pdf.writing.objects import entry, items, put
from bridge.pdf.writing.source import reporting_damage

_DATE_UNITS = re.compile("年月日?")
_QUESTION_AND_OPTION = re.compile(r"(.+[:：?？])\s*(\S.*)")


def fill_pdf(edit: PdfEdit, values: Mapping[str, object] | None) -> None:
    edit.source.check_allows("fill")
    with reporting_damage(edit.name):
        form = entry(edit.document.root, "/AcroForm")
        if not isinstance(form, DictionaryObject) or not (fields := fields_on(edit.document.pages, form)):
            raise errors.NoFields(name=edit.name)
        fill_form(Form(_rows(edit, fields)), values, edit)
        _keep_appearances(edit, form, fields)
        if form.pop("/XFA", None) is not None:
            en = "The form's XFA copy was removed, since Adobe Reader would show that instead of the new values."
            edit.note(note("xfa_removed", en, "已移除表单的 XFA 副本，否则 Adobe Reader 不会显示新填的内容。"))
        if items(form, "/CO"):
            en = "The form works out some fields by scripts, which were not run. Check its totals, or fill them in too."
            edit.note(warning("form_scripts", en, "此表单有些栏目由脚本计算，而脚本并未运行。请核对合计，或一并填写。"))


def _keep_appearances(edit: PdfEdit, form: DictionaryObject, fields: list[Field]) -> None:
    """A form may ask viewers to draw every field afresh, which loses Chinese. So what they would draw is drawn here."""
    if not getattr(entry(form, "/NeedAppearances"), "value", False):
        return
    put(form, NeedAppearances=False)
    for field in fields:
        for widget in field.widgets:
            if not field.is_box:
                Appearance(field, widget, edit.document).show_text(field.text)
            elif not widget.states:
                Appearance(field, widget, edit.document).add_tick()


def _rows(edit: PdfEdit, fields: list[Field]) -> list[Row]:
    by_page = defaultdict[int, dict[Widget, Field]](dict)
    for field in fields:
        shown = [widget for widget in field.widgets if not widget.is_hidden]
        # The widgets of a field are one blank, unless they are its options.
        for widget in {each.on_state if field.is_box else "": each for each in reversed(shown)}.values():
            by_page[widget.page][widget] = field
    # An earlier step may have moved the pages, or added some.
    indexes, rows = {id(page): index for index, page in enumerate(edit.source.pages)}, list[Row]()
    groups: dict[Field, Boxes] = {}
    with open_content(edit.name, edit.original, edit.job) as pdf:
        for number, widgets in sorted(by_page.items()):
            edit.job.check()
            if (index := indexes.get(id(edit.document.pages[number - 1]))) is not None:
                with closing(pdf[index]) as page:
                    rows += _Page(edit, PrintedPage(page, list(widgets)), widgets, groups).rows()
    return rows


class _Page:
    def __init__(
        self, edit: PdfEdit, printed: PrintedPage, fields: dict[Widget, Field], groups: dict[Field, Boxes]
    ) -> None:
        """`groups` are the radio groups that have been met, on any page."""
        self._edit, self._printed, self._fields, self._groups = edit, printed, fields, groups
        self._blanks = defaultdict[Widget, list[Blank]](list)
        self._used: set[Fragment] = set()

    def rows(self) -> Iterator[Row]:
        rows = [[each for each in row if isinstance(each, Widget)] for row in self._printed.rows(self._fields, [])]
        self._add_boxes([[each for each in row if self._fields[each].is_box] for row in rows])
        self._add_texts([[each for each in row if not self._fields[each].is_box] for row in rows])
        captions = [each for each in self._printed.texts if each not in self._used and is_short(each.text)]
        for row in self._printed.rows(self._fields, captions):
            yield [blank for each in row for blank in ([each] if isinstance(each, str) else self._blanks[each])]

    def _add_texts(self, rows: list[list[Widget]]) -> None:
        printed, columns = self._printed, dict[Widget, Column]()  # By their lowest widgets.
        beside = {each: text for row in rows for each in row if (text := printed.before(each)) not in self._used}
        for row in rows:
            row_label = [text.text for each in row[:1] if (text := beside.get(each))]
            for widget in row:
                before, above = beside.get(widget), printed.above(widget)
                above = None if above in beside.values() else above
                blank = TextField(edit=self._edit, field=self._fields[widget], labels=self._fields[widget].names)
                self._blanks[widget].append(blank)
                upper = next((each for each in columns if printed.continues(each, widget)), None)
                if above and (not before or len(row) > 1):
                    columns[widget] = Column(cells=[blank], other_names=[above.text])
                elif upper and (not before or len(row) > 1):
                    columns[widget] = columns.pop(upper)
                    columns[widget].cells.append(blank)
                heading = columns[widget].other_names if widget in columns else []
                blank.headings = [*heading, *row_label]
                blank.other_names = self._words(before or above or (None if heading else printed.below(widget)))
                if heading and row_label:
                    blank.other_names += heading
            self._add_dates(row)
        for widget, column in columns.items():
            if len(column.cells) > 1:
                self._blanks[widget].append(column)

    def _add_dates(self, row: list[Widget]) -> None:
        """The words before a year's field name the whole date."""
        units = "".join(text.text.strip()[:1] if (text := self._printed.after(each)) else " " for each in row)
        for date in _DATE_UNITS.finditer(units):
            blanks = (self._blanks[each][0] for each in row[date.start() : date.end()])
            fields = [each for each in blanks if isinstance(each, TextField)]
            names, fields[0].other_names = fields[0].other_names or ["日期"], []
            self._blanks[row[date.start()]].append(DateFields(fields=fields, units=list(date[0]), other_names=names))

    def _add_boxes(self, rows: list[list[Widget]]) -> None:
        printed, last = self._printed, list[tuple[Widget, Boxes]]()
        for row in filter(None, rows):
            words_follow = printed.after(row[-1]) is not None
            for widget in row:
                field = self._fields[widget]
                option = printed.after(widget) if words_follow else printed.before(widget) or printed.above(widget)
                before = printed.before(option if option and not words_follow else widget)
                question = self._words(None if before in self._used else before)
                words = self._words(option)
                if not words_follow and (both := _QUESTION_AND_OPTION.fullmatch("".join(words))):
                    question, words = [both[1]], [both[2]]
                box = TickBox(edit=self._edit, field=field, widget=widget, other_names=words)
                if len({each.on_state for each in field.widgets}) > 1:
                    box.other_names.append(_stored_name(field, widget))
                    group = self._groups.get(field) or self._group(widget, question)
                    group.labels, group.takes_only_one, self._groups[field] = field.names, True, group
                else:
                    box.labels = field.names
                    follows = last and not question and (widget is not row[0] or printed.continues(last[0][0], widget))
                    group = last[-1][1] if follows and not last[-1][1].takes_only_one else self._group(widget, question)
                box.headings = group.other_names
                group.boxes.append(box)
                self._blanks[widget].append(box)
                last = [(widget, group)] if widget is row[0] else [*last, (widget, group)]

    def _group(self, first: Widget, question: list[str]) -> Boxes:
        above = self._printed.above(first)
        group = Boxes(boxes=[], other_names=question or self._words(None if above in self._used else above))
        self._blanks[first].append(group)
        return group

    def _words(self, text: Fragment | None) -> list[str]:
        if text is None:
            return []
        self._used.add(text)
        return [text.text]


def _stored_name(field: Field, button: Widget) -> str:
    """A name in a script that PDF's names can't hold is in a list, and the button has its place there."""
    name, options = button.on_state[1:], field.options
    return options[int(name)][0] if name.isdecimal() and int(name) < len(options) else name
