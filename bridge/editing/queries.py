"""A query's result on its way into cells."""

from typing import TYPE_CHECKING

from bridge.editing import errors
from bridge.editing.edits import Edits
from bridge.job import Job
from bridge.workbook.grid import Grid
from bridge.workbook.looks import measure
from bridge.workspace.folder import Workspace

if TYPE_CHECKING:
    from bridge.queries.answer import Answer


def grid_of(sql: str | None, at: str | None, workspace: Workspace, job: Job) -> tuple["Answer | None", Grid | None]:
    if not sql:
        if at:
            raise errors.NowhereToPut
        return None, None

    from bridge.queries.answer import ask

    answer = ask(sql, workspace, job, "cells")
    Edits().check_room(answer.rows.total * len(answer.columns))
    rows = list(answer.as_found())
    return answer, Grid(answer.columns, rows, looks=measure(answer.columns, rows, answer.percent_columns))
