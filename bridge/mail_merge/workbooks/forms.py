"""A form for each record: in a file each, on a sheet each, or under one another."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import BinaryIO

from bridge.export import errors as export_errors
from bridge.export.copies.copy import Copy
from bridge.export.copies.writer import CopyWriter
from bridge.export.export import Export, Portion
from bridge.export.write import is_csv
from bridge.language import Text, has_chinese
from bridge.mail_merge.records import Records
from bridge.mail_merge.workbooks.stack import Stack
from bridge.mail_merge.workbooks.strips import Strips
from bridge.mail_merge.workbooks.template import Template
from bridge.notes import Note, note
from bridge.word.limits import Limit
from bridge.word.templates.placeholders import PLACEHOLDER
from bridge.workbook.looks import Row

_FORMS = Limit(5000, Text("records", "条记录"))
_ROWS = Limit(500_000, Text("rows in all the copies", "行（各份合计）"))
_FILLING = Text("Filling in the sheets", "正在填写表格")


class Forms:
    """Whatever can be wrong with the template is found before anything is written."""

    def __init__(self, export: Export, template: str | None, title: str, *, as_strips: bool) -> None:
        if is_csv(export.destination.name):
            raise export_errors.NeedsAWorkbook(option="template" if template else "strips")
        _FORMS.check(export.answer.rows.total)
        self._export, self._title, self._as_strips = export, title.strip(), as_strips
        self._records = Records(export.answer, export.split_at)
        self._form = Template(template, export, self._records) if template else Strips(export, self._records)
        self.files = self._form.files
        self._names = [*self._form.placeholders, *PLACEHOLDER.findall(title)]
        self._records.check_has(self._names)
        self._records.check_capitals(self._names)
        _ROWS.check(len(self._records.rows) * self._form.height)
        self._is_stacked = bool(as_strips or title) or any(portion.rows > 1 for portion in export.portions)
        if self._is_stacked:
            self._form.check_can_be_stacked()
        self._stack = Stack(
            self._form.original, self._form.columns, as_strips=as_strips, has_own_page=self._form.has_own_page
        )
        # Other sheets may tell of other people, so they go only into a file that has everyone anyway.
        is_one_file = len({portion.file for portion in export.portions}) == 1
        self._writer = CopyWriter(
            self._form.original,
            self._copies(),
            only_looks=not template,
            needs=self._form.other_sheets,
            may_bring_them=is_one_file and not any(file in export.answer.files for file in self.files),
        )

    def write(self, target: BinaryIO, portions: Sequence[Portion]) -> list[Note]:
        notes = self._writer.write(target, portions)
        if portions[-1] is not self._export.portions[-1]:
            return notes
        return [*self._notes(), *notes, *self._writer.notes(), *self._records.notes(self._names, as_text=False)]

    def _copies(self) -> Iterator[Copy]:
        records = enumerate(self._records.rows)
        for portion in self._export.portions:
            copy = Copy()
            for at, record in islice(records, portion.rows):
                self._export.job.progress_as_share(_FILLING, at / len(self._records.rows))
                if self._is_stacked:
                    self._stack.add(copy, self._title_for(record), partial(self._form.fill, copy, at))
                else:
                    placement, rows = self._form.fill(copy, at, None)
                    for row in rows:
                        copy.add(row, placement)
            copy.finish = self._stack.finisher() if self._is_stacked else None
            yield copy

    def _title_for(self, record: Row) -> str:
        if not self._title and isinstance(self._form, Strips):
            return self._form.title
        values = self._records.values(record, "zh" if has_chinese(self._title) else "en")
        return PLACEHOLDER.sub(lambda found: values(found["name"]), self._title)

    def _notes(self) -> list[Note]:
        total = len(self._records.rows)
        if self._as_strips:
            en, zh = "Made {total:strip}, which print on {pages:page}.", "已生成 {total:,} 条，打印共 {pages:,} 页。"
            return [note("strips", en, zh, total=total, pages=self._stack.pages), *self._stack.notes()]
        if self._is_stacked:
            en, zh = "Filled {total:form}, each on a page of its own.", "已填写 {total:,} 份，每份另起一页。"
        else:
            en, zh = "Filled {total:form}.", "已填写 {total:,} 份。"
        return [note("forms", en, zh, total=total), *self._stack.notes()]
