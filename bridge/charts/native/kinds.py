"""The kinds of native chart, by the names that Office gives them."""

from bridge.charts.native.plot import Form
from bridge.protocol.charts import ChartKind

KINDS: dict[str, tuple[ChartKind, Form]] = {
    "column": ("bar", Form(has_even_steps=True)),
    "bar": ("bar", Form(has_even_steps=True, is_horizontal=True)),
    "line": ("line", Form()),
    "area": ("line", Form(is_filled=True)),
    "pie": ("pie", Form()),
    "doughnut": ("pie", Form(has_hole=True)),
    "scatter": ("scatter", Form()),
    "combo": ("bar", Form(has_even_steps=True, ends_with_a_line=True)),
}
