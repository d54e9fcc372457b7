"""Insertions and deletions, briefly."""

from bridge.formulas.shift import Shift


def block(sheet, axis, start, count):
    """Inserts `count` lines at `start`, or deletes them if it is negative."""
    if count > 0:
        return Shift.inserting(sheet, axis, {start: count})
    return Shift.deleting(sheet, axis, range(start, start - count))
