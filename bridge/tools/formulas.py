"""Trying a formula without saving it."""

from pathlib import Path
from typing import Annotated

from bridge.agent.tool import Plan, Result, tool
from bridge.job import Job
from bridge.language import Text
from bridge.notes import routine
from bridge.tools.results.tables import table_view
from bridge.traits import Fact, Holds
from bridge.workspace.actions import Read
from bridge.workspace.folder import Workspace

_FACTS = {"sheet": Fact.SHEET, "total_rows": Fact.FIGURES, "total_columns": Fact.FIGURES, "values": Fact.FIGURES}


@tool(Text("Try a formula", "试算公式"), purpose="look", returns=_FACTS, drop_rank=1)
def try_formula(
    workspace: Workspace,
    job: Job,
    path: Annotated[str, Holds.INPUT],
    formula: Annotated[str, "As typed in Excel 365", Holds.FORMULA],
    sheet: Annotated[str | None, Holds.SHEET] = None,
    at: Annotated[str | None, "Its cell, or a range to fill", Holds.RANGE] = None,
) -> Plan[Path]:
    """Calculate a formula in a workbook, and save nothing."""
    from bridge.editing.trial import try_out

    file = workspace.file(path)

    def report(_: Path) -> Result:
        trial = try_out(file, formula, sheet, at, job)
        facts = {"sheet": trial.sheet, "total_rows": trial.height, "total_columns": trial.width, "values": trial.values}
        facts["truncated"] = (len(trial.values), len(trial.values[0])) != (trial.height, trial.width)
        view = table_view([], trial.values, trial.height, routine(trial.notes))
        return Result(Text(f"Tried a formula in {file}", f"已在 {file} 中试算公式"), facts, view, notes=trial.notes)

    return Plan(Read(file), report)
