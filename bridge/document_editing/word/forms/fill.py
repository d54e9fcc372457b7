"""Reading a whole Word file as a form, and filling it in."""

import re
from collections.abc import Iterator, Mapping

from bridge.document_editing.forms import errors
from bridge.document_editing.forms.filling import fill_form
from bridge.document_editing.forms.form import Blank, Form, Row
from bridge.document_editing.word.edit import WordEdit
from bridge.document_editing.word.forms.cells import FormCell
from bridge.document_editing.word.forms.controls import Controls
from bridge.document_editing.word.forms.gaps import Gap
from bridge.document_editing.word.forms.line import Line
from bridge.document_editing.word.forms.running_text import RunningText
from bridge.document_editing.word.forms.spots import Spot
from bridge.document_editing.word.forms.tables import FormTable
from bridge.document_editing.word.forms.wording import is_hint, name_in
from bridge.ooxml.opening import reporting_damage
from bridge.ooxml.xml import Element
from bridge.word.markup import W
from bridge.word.paragraphs import Paragraph
from bridge.word.stories import Story, WordTable

_BRACKETED_NAME = re.compile(r"\[[^\W\d_][^\[\]_\ufffc]{1,40}\]|<[^\W\d_][^<>_@\ufffc]{1,40}>")


def fill_word(edit: WordEdit, values: Mapping[str, object] | None) -> None:
    with reporting_damage(edit.name):
        reader = _Reader(edit)
        rows = list(reader.rows())
        form = Form([*rows, *_named_by_hints(reader.lines, rows)])
    if not form.blanks:
        raise errors.NoBlanks(name=edit.name)
    fill_form(form, values, edit)
    changed = [line for line in reader.lines if line.before is not None]
    for line in changed:
        line.finish()
    locations = edit.locations()
    for line in changed:
        edit.changed(locations.of(line.paragraph.element), (line.before or "").strip(), line.shown.strip())


def _named_by_hints(lines: list[Line], rows: list[Row]) -> Iterator[Row]:
    """[Client name] names itself. Where no label has made it a blank, it becomes one."""
    gaps = {(each.line, each.spot.start): each for row in rows for each in row if isinstance(each, Gap)}
    for line in lines:
        for found in _BRACKETED_NAME.finditer(line.text):
            if gap := gaps.get((line, found.start())):
                gap.other_names.append(name_in(found[0]))
            elif is_hint(found[0]):
                yield [Gap(line=line, spot=Spot("hint", *found.span()), other_names=[name_in(found[0])])]


class _Reader:
    def __init__(self, edit: WordEdit) -> None:
        self._edit, self._controls = edit, Controls(edit)
        self.lines: list[Line] = []

    def rows(self) -> Iterator[Row]:
        yield from self._rows(self._edit.file.body, None)
        # The first page, the even ones and each section may have copies of one header.
        firsts: dict[tuple[str, int, str], Blank] = {}
        for story in self._edit.stories[1:]:
            rows = list(self._rows(story, None))
            for at, blank in enumerate(each for row in rows for each in row if isinstance(each, Blank)):
                first = firsts.setdefault((story.root.tag, at, blank.label), blank)
                if first is not blank and not blank.same_as:
                    first.copies.append(blank)
                    blank.same_as = first
            yield from rows

    def _rows(self, story: Story, container: Element | None) -> list[Row]:
        rows, boxed = list[Row](), list[Row]()
        text = RunningText(self._controls, answers_on_empty_lines=True)
        for block in story.blocks(container, with_prompts=True):
            if isinstance(block, WordTable):
                heading = text.open_end.labels[:1] if text.open_end else []  # As in 家庭成员： over their table.
                text.give_up_answer()
                rows += [*text.rows, heading, *self._table(story, block)]
                text = RunningText(self._controls, answers_on_empty_lines=True)
            elif line := self._line(story, block, boxed):
                text.add(line)
        return [*rows, *text.rows, *boxed]

    def _table(self, story: Story, table: WordTable) -> list[Row]:
        grid, boxed = list[list[FormCell]](), list[Row]()
        for number, cells in enumerate(table.rows(with_prompts=True)):
            above = {each.cell.column: each for row in grid[-1:] for each in row}
            grid.append(row := [])
            for cell in cells:
                if not (cell.is_merged_upward and (read := above.get(cell.column))):
                    read = FormCell(cell, number, [], RunningText(self._controls))
                    self._read_cell(story, read, boxed)
                read.elements.append(cell.element)
                row.append(read)
        return [*FormTable(grid).rows(), *boxed]

    def _read_cell(self, story: Story, cell: FormCell, boxed: list[Row]) -> None:
        nested = list[Row]()
        for block in story.blocks(cell.cell.element, with_prompts=True):
            if isinstance(block, WordTable):
                cell.holds_a_table = True
                nested += self._table(story, block)
            elif line := self._line(story, block, boxed):
                cell.lines.append(line)
        cell.read()
        cell.inside.rows += map(list, nested)

    def _line(self, story: Story, paragraph: Paragraph, boxed: list[Row]) -> Line | None:
        """None for a later paragraph of a control. The rows of its text boxes are added to `boxed`."""
        self._edit.job.check()
        control = self._controls.owner_of(paragraph.element)
        if control is not None and next(control.iter(f"{W}p")) is not paragraph.element:
            return None
        self.lines.append(line := Line(paragraph, self._edit, self._controls.owner_of))
        for anchor in line.anchors:
            if anchor.tag == f"{W}txbxContent":
                boxed += self._rows(story, anchor)
        return line
