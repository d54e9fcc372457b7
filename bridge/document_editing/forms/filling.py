"""Filling in a form with a step's values, or else with the columns of the call's query."""

from collections.abc import Mapping

from bridge.document_editing.edit import Edit
from bridge.document_editing.forms import errors
from bridge.document_editing.forms.form import Column, Form
from bridge.document_editing.forms.values import values_in
from bridge.notes import listed, note, quoted

_MOST_COLUMNS_NAMED = 30


def fill_form(form: Form, given: Mapping[str, object] | None, edit: Edit) -> None:
    given = given or {column: f"{{{{{column}}}}}" for column in _columns_for(form, edit)}
    form.fill(values_in(given, edit.filled, edit.language))


def _columns_for(form: Form, edit: Edit) -> list[str]:
    """A roster has more columns than a form asks for. Its 职务 is not that of a table of earlier jobs, so the form's
    tables are filled only if they are what the query mostly matches, as on a reply slip."""
    if not edit.columns:
        raise errors.NoValues
    matches = {column: blanks for column in edit.columns if (blanks := form.named(column))}
    of_tables = {
        column
        for column, blanks in matches.items()
        if all(isinstance(blank, Column) and blank.is_of_many_records for blank in blanks)
    }
    used = [column for column in matches if column not in of_tables or 2 * len(of_tables) > len(matches)]
    if not used:
        raise errors.NoColumnIsALabel(labels=form.listed_labels())
    if unused := [quoted(column) for column in edit.columns if column not in used]:
        en = "These columns have no blank of their own in the form, and were left out: {columns}."
        zh = "以下各列在表单中没有专属的填写位置，未填入：{columns}。"
        edit.note(note("unused_columns", en, zh, columns=listed(unused, _MOST_COLUMNS_NAMED)))
    return used
