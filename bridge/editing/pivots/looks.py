"""How a new pivot table's cells look. Excel draws its own style over them, which these colours match."""

from collections.abc import Sequence
from functools import cache

from bridge.editing.pivots.layout import Layout, Role
from bridge.editing.pivots.placing import StyleAt
from bridge.workbook.finish import RULE
from bridge.workbook.styles import Format, Styles

RULED = Format().ruled(RULE)

_BAND, _LIGHT_BAND = "FFDDE6F3", "FFF2F5FA"


def heading_style(styles: Styles) -> int:
    return styles.changed(styles.changed(0, RULED), Format(bold=True, fill=_BAND, vertical_align="center"))


def styles_of(layout: Layout, styles: Styles, number_styles: Sequence[int]) -> StyleAt:
    """`number_styles` has one for each measure, with its number format and nothing else."""
    rows, columns = layout.roles()

    @cache
    def style(row: Role, column: Role) -> int:
        is_label = column.kind == "labels"
        if row.kind == "header":
            return styles.changed(heading_style(styles), Format(align="left" if is_label else "right"))
        plain = styles.changed(0, Format(align="left")) if is_label else number_styles[column.measure]
        fill = {"grand": _BAND, "default": _LIGHT_BAND}.get(row.kind)
        is_total = fill or column.kind in ("default", "grand")
        return styles.changed(
            styles.changed(plain, RULED), Format(bold=True if is_total else None, fill=fill, vertical_align="center")
        )

    return lambda row, column: style(rows[row], columns[column])
