"""Doubts on a column that several sheets share: it has other units in some, or another heading."""

from collections.abc import Iterator

from bridge.notes import Note, listed, note, phrase
from bridge.tables.column_doubts import by_unit, convert_to, mixed_units
from bridge.tables.doubts import Doubt, take_as_is
from bridge.tables.query.sql import identifier
from bridge.tables.query.view import Part, View, ViewColumn
from bridge.tables.units import Unit
from bridge.tables.values import family


def column_doubts(view: View) -> Iterator[Doubt]:
    for column in view.own.values() if view.parts[1:] else ():
        yield from _other_units(view, column)
        yield from _other_headings(view, column)


def missing_note(view: View, column: ViewColumn) -> Note | None:
    if not (lacking := _lacking(view, column)):
        return None
    return note(
        "missing_column",
        "“{name}” is missing from {tables:table} of {total:,} ({names}), and is NULL in their rows.",
        "{total:,} 张表中有 {tables:,} 张没有“{name}”列（{names}），它们的行在此列为空。",
        name=column.name,
        tables=len(lacking),
        total=len(lacking) + len(column.fields),
        names=listed(view.parts[at] for at in lacking),
    )


def _lacking(view: View, column: ViewColumn) -> list[int]:
    return [at for at, part in enumerate(view.parts) if part.table.rows_read and at not in column.fields]


def _other_units(view: View, column: ViewColumn) -> Iterator[Doubt]:
    tables: dict[Unit | None, Part] = {}
    for at, field in column.fields.items():
        if not (field.is_empty or field.mixes_units):
            tables.setdefault(field.unit, view.parts[at])
    powers = {unit.power or 0 for unit in column.units}
    if None in tables and not view.parts[0].reference.choices.unit:
        powers.add(0)
    if len({unit.measure for unit in column.units} - {""}) > 1:
        remedies = [by_unit(column.name)]
    elif len(powers) > 1:
        names = [unit.name for unit in column.units if unit.power is not None]
        names += ["元"] if all(unit.measure in ("¥", "") for unit in column.units) else []
        remedies = convert_to(names)
    else:
        return
    nothing = phrase("no unit", "未写单位")
    units = (
        phrase("{unit} in {table}", "{table} 为{unit}", unit=unit.name if unit else nothing, table=table)
        for unit, table in tables.items()
    )
    yield mixed_units(column.name, listed(units), remedies)


def _other_headings(view: View, column: ViewColumn) -> Iterator[Doubt]:
    """The tables that lack it have one of its kind that the others lack."""
    lacking = _lacking(view, column)
    others = [
        other
        for other in (view.own.values() if lacking and column.filled else ())
        if other.filled and family(other.kind) == family(column.kind) and other.fields.keys().isdisjoint(column.fields)
    ]
    if others:
        cause = phrase(
            "{tables} has no “{name}”, but has {others}. If that is the same thing, write coalesce({both}).",
            "{tables} 没有“{name}”列，但有{others}。如果是同一列，请写 coalesce({both})。",
            tables=listed(view.parts[at] for at in lacking),
            name=column.name,
            others=listed(f"“{other.name}”" for other in others),
            both=f"{identifier(column.name)}, {identifier(others[0].name)}",
        )
        remedies = (take_as_is(column.name, "to leave those rows without it", "这些行按空值处理"),)
        yield Doubt(
            "other_heading", cause, remedies, (column.name,), unless_using=tuple(other.name for other in others)
        )
