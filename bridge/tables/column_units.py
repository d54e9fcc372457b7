"""The unit of a column's numbers, from its cells, its heading, a row of units or the sheet's title."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from bridge.cells.units import Unit, follows_the_title, split_heading, unit_in_title, unit_named
from bridge.cells.values import as_text
from bridge.tables.column import Column
from bridge.tables.lines import Line
from bridge.tables.tally import Tally


@dataclass(frozen=True)
class StatedUnits:
    in_title: Unit | None = None
    under_header: Mapping[int, Unit | None] = field(default_factory=dict)

    @classmethod
    def of(cls, titles: Iterable[Line], unit_rows: Iterable[Line]) -> "StatedUnits":
        in_titles = (unit_in_title(" ".join(map(as_text, line.filled.values()))) for line in titles)
        cells = {at: as_text(cell).strip("()（）[]") for line in unit_rows for at, cell in line.filled.items()}
        # 币种：人民币 may come before 单位：万元.
        in_title = max(filter(None, in_titles), key=lambda unit: unit.power is not None, default=None)
        return cls(in_title, {at: unit_named(text) for at, text in cells.items()})

    def for_column(self, column: Column) -> Unit | None:
        if own := split_heading(column.name)[1] or unit_in_title(column.name) or self.under_header.get(column.index):
            return own
        is_titled = self.in_title and not column.is_percent and follows_the_title(column.name, self.in_title)
        return self.in_title if is_titled else None


def with_unit(column: Column, tally: Tally, stated_units: StatedUnits, wanted: Unit | None) -> Column:
    stated, written = stated_units.for_column(column), [unit for unit in tally.units if unit]
    has_bare = any(not unit or unit.power is None for unit in tally.units)
    if stated and None not in tally.units and not all(map(stated.converts_to, written)):
        stated = None  # Every cell says otherwise.
    units = [*filter(None, [stated]), *written]
    if not units:
        return column
    if len({unit.measure for unit in units} - {""}) > 1:
        return replace(column, mixes_units=True)
    measure = max(unit.measure for unit in units)
    unit = own = _own_unit(stated, tally, measure, units)
    if wanted and wanted.power is not None and wanted.converts_to(own):
        unit = wanted
    power = unit.power or 0
    stated_power = stated.power if stated else None
    bare_power = power if stated_power is None else stated_power
    powers = {each.power if each in tally.format_units else 0 for each in written if each.power is not None}
    rescales = bool((powers | ({bare_power} if has_bare else set())) - {power})
    return replace(
        column,
        unit=unit,
        unit_is_stated=stated_power is not None,
        rescales=rescales,
        bare_power=bare_power if rescales else 0,
    )


def _own_unit(stated: Unit | None, tally: Tally, measure: str, units: list[Unit]) -> Unit:
    """What is stated, or else the one that all formats show, or else the plain one."""
    if stated and stated.power is not None:
        return replace(stated, measure=measure)
    scaled = {unit for unit in units if unit.power is not None}
    if len(scaled) == 1 and scaled <= tally.format_units:
        return replace(scaled.pop(), measure=measure)
    plain = next((unit for unit in units if not unit.power), None)
    return Unit(plain.name if plain else "元" if measure in ("¥", "") else measure, measure, 0 if scaled else None)
