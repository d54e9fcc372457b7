"""A sheet's fills, fonts, borders, sizes and merges, each named once with the ranges that have it."""

from collections import defaultdict
from collections.abc import Callable
from itertools import groupby

from bridge.cells.address import Area, address
from bridge.cells.colours import BLACK, WHITE, shade_of
from bridge.tables.appearance.model import Appearance, Look
from bridge.tables.describing.grid import Facts, given
from bridge.tables.describing.ranges import Strip, columns_named, grouped, merges_named, rectangles, rows_named, some_of
from bridge.tables.sheet import Sheet

_MOST_KINDS = 20
_MOST_COLUMNS = 300  # Some files style every cell out to the sheet's edge.


def area_described(appearance: Appearance, asked: Area) -> Area | None:
    """As far down and across as the sheet has values, fills or borders."""
    bottom, _ = appearance.corner_of(lambda look: look.fill or look.borders)
    right = min(max(appearance.runs, default=1), asked.left + _MOST_COLUMNS - 1)
    if not asked.is_open and asked.width <= _MOST_COLUMNS and asked.height <= 1000:
        return asked  # Empty cells have formats too, from their rows and columns.
    return asked.within(Area(1, 1, max(bottom, appearance.last_row, 1), right))


def formats_of(sheet: Sheet, appearance: Appearance, area: Area) -> Facts:
    strips: dict[int, list[tuple[Look, int, int]]] = {}
    for column in range(area.left, area.right + 1):
        styles, row = appearance.styles_in(column, area.bottom)[area.top :], area.top
        for style, same in groupby(styles):
            height = len(list(same))
            strips.setdefault(column, []).append((appearance.look(style), row, row + height - 1))
            row += height
    usual = appearance.look(0)
    rows, columns = range(area.top, area.bottom + 1), range(area.left, area.right + 1)
    widths = ((column, round(width, 1)) for span, width in appearance.widths for column in columns if column in span)
    return given(
        fills=_by_range(strips, lambda look: colour_named(look.fill) if look.fill != WHITE else ""),
        usual_font=font_named(usual, Look()),
        fonts=_by_range(strips, lambda look: font_named(look, usual)),
        number_formats=_by_range(strips, lambda look: look.number_format),
        borders=_by_range(strips, borders_named),
        alignment=_by_range(strips, lambda look: " ".join(look.alignment)),
        merges=merges_named(sheet.merges, area),
        widths=grouped(widths, columns_named),
        heights=grouped((each for each in appearance.heights.items() if each[0] in rows), rows_named),
        hidden_rows=rows_named(appearance.hidden_rows),
        hidden_columns=columns_named(sheet.hidden_columns),
        grouped_rows=rows_named(sheet.structure.outline),
        frozen_at=address(*appearance.unfrozen) if appearance.unfrozen != (1, 1) else None,
    )


def colour_named(rgb: str) -> str:
    return f"{shade_of(rgb)} {rgb}" if rgb else ""


def font_named(look: Look, usual: Look) -> str:
    """What sets it apart from the usual font."""
    name, size = look.font if look.font != usual.font else "", look.size if look.size != usual.size else 0
    colour = look.colour if (look.colour or BLACK) != (usual.colour or BLACK) else ""
    return " ".join(filter(None, (name, f"{size:g}pt" if size else "", *look.emphasis, colour_named(colour))))


def borders_named(look: Look) -> str:
    sides: dict[str, list[str]] = defaultdict(list)
    for side, line in look.borders:
        sides[line].append(side)
    return ", ".join(line if len(each) == 4 else " ".join([line, *each]) for line, each in sides.items())


def _by_range(strips: dict[int, list[tuple[Look, int, int]]], name: Callable[[Look], str]) -> dict[str, str]:
    """By what `name` calls a look, the ranges that have it. Those with the most cells come first."""
    names: dict[int, str] = {}  # Looks are few and shared, and slow to hash.
    found: dict[str, list[Strip]] = defaultdict(list)
    for column, runs in strips.items():
        for look, *_ in runs:
            if id(look) not in names:
                names[id(look)] = name(look)
        for called, same in groupby(runs, lambda run: names[id(run[0])]):
            if called and (joined := list(same)):
                found[called].append((column, joined[0][1], joined[-1][2]))
    ranked = sorted(found, key=lambda called: -sum(bottom - top + 1 for _, top, bottom in found[called]))
    told = {called: some_of(rectangles(found[called])) for called in ranked[:_MOST_KINDS]}
    others = [strip for called in ranked[_MOST_KINDS:] for strip in found[called]]
    return told | ({f"{len(ranked) - _MOST_KINDS:,} others": some_of(rectangles(others))} if others else {})
