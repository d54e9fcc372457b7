"""New results for the formulas that an edit affects. What can't be trusted is left not yet calculated."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice

from bridge.calculation.engine import calculate
from bridge.cells.region import Position, Region
from bridge.cells.values import NOT_CALCULATED, Cell, Fault
from bridge.language import Text
from bridge.notes import Note, note
from bridge.workbook.workbook import Workbook

MOST_CELLS = 500_000
_UNSUPPORTED = Text(
    "they, or formulas that they rest on, use something that Deskhand does not calculate",
    "它们或其引用的公式用到了 Deskhand 不能计算的功能",
)
_UNFAITHFUL = Text(
    "Deskhand's engine did not reproduce the results stored in this workbook",
    "Deskhand 算出的结果与工作簿中原有的不一致",
)
_TOO_MANY = Text(f"they rest on over {MOST_CELLS:,} cells", f"它们引用的单元格超过 {MOST_CELLS:,} 个")


class _GiveUp(Exception):
    """With the reason why no result is to be trusted."""


@dataclass
class Recalculation:
    affected: Region
    results: dict[Position, Cell] = field(default_factory=dict)
    reason: Text = _UNSUPPORTED
    """Why the others have none."""

    def notes(self) -> list[Note]:
        done, left = len(self.results), len(self.affected) - len(self.results)
        notes = (
            [note("calculated", "Calculated {done:formula}.", "已计算 {done:,} 个公式。", done=done)] if done else []
        )
        if left:
            en = (
                "Not yet calculated: {left:formula}, because {reason}. "
                "They get their results when the file is opened and saved in Excel or WPS."
            )
            zh = "有 {left:,} 个公式尚未计算，因为{reason}。用 Excel 或 WPS 打开并保存后即有结果。"
            notes.append(note("not_calculated", en, zh, left=left, reason=self.reason))
        return notes


def recalculate(before: Workbook, after: Workbook, changed: Region) -> Recalculation:
    web = after.web
    affected = web.affected_by(changed)
    hopeful = affected - web.affected_by(web.untrusted(affected))
    if not hopeful:
        return Recalculation(affected)
    try:
        earlier = before.web.affected_by(changed) - changed
        _reproduce(before, earlier - before.web.untrusted(earlier), Region())
        results, doubted = _reproduce(after, hopeful, affected)
    except _GiveUp as reason:
        return Recalculation(affected, reason=reason.args[0])
    return Recalculation(affected, {spot: results[spot] for spot in hopeful - doubted})


def _reproduce(book: Workbook, cells: Region, outdated: Region) -> tuple[dict[Position, Cell], Region]:
    """Calculate these formulas and those that they rest on. All but the `outdated` must give what they have stored.

    Also gives the cells whose results are in doubt."""
    if len(cells) > MOST_CELLS:
        raise _GiveUp(_TOO_MANY)
    formulas, read = book.web.inputs_of(cells)
    stored = dict(islice(book.read(read, as_stored=True), MOST_CELLS + 1))
    if len(stored) > MOST_CELLS:
        raise _GiveUp(_TOO_MANY)
    unusable = [spot for spot, value in stored.items() if not _is_usable(value)]
    values = {spot: stored[spot] for spot in stored.keys() - unusable}
    results = calculate(book.web, formulas, values, book.job)
    failed = (formulas - Region(results)) | book.web.misled_by_gaps(formulas, stored)
    doubted = book.web.affected_by(failed | (Region(unusable) - formulas))
    if not all(_agrees(results[spot], stored, spot) for spot in formulas - outdated - doubted):
        raise _GiveUp(_UNFAITHFUL)
    return results, doubted


def _is_usable(value: Cell) -> bool:
    """A text such as <>paid may be a criterion, of a kind that the engine gets wrong."""
    if isinstance(value, str):
        return not value.startswith("<>")
    return isinstance(value, (float, bool)) or (isinstance(value, Fault) and value != NOT_CALCULATED)


def _agrees(result: Cell, stored: Mapping[Position, Cell], spot: Position) -> bool:
    """A formula that was never calculated can't disagree."""
    value = stored.get(spot, NOT_CALCULATED)
    if isinstance(result, float) and isinstance(value, float):
        return math.isclose(result, value, rel_tol=1e-12, abs_tol=1e-9)
    return value in (NOT_CALCULATED, result)
