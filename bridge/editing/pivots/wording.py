"""The words that Excel puts in a pivot table, in English and in Chinese."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bridge.cells.dates import MONTH_NAMES
from bridge.language import has_chinese


@dataclass(frozen=True)
class Wording:
    """Each text with {} is a template."""

    table: str
    copy_sheet: str
    values: str
    everything: str
    several: str
    blank: str
    subtotal: str
    grand_total: str
    grand_total_of: str
    functions: Mapping[str, str]
    """A value's caption, by its function as a file names it."""
    periods: Mapping[str, str]
    """The name of the field that groups dates, by its period as a file names it."""
    year: str
    quarters: Sequence[str]
    months: Sequence[str]
    day: str


ENGLISH = Wording(
    table="PivotTable{}",
    copy_sheet="Pivot data",
    values="Values",
    everything="(All)",
    several="(Multiple Items)",
    blank="(blank)",
    subtotal="{} Total",
    grand_total="Grand Total",
    grand_total_of="Total {}",
    functions={name: f"{name.title()} of {{}}" for name in ("sum", "count", "average", "min", "max")},
    periods={name: name.title() for name in ("years", "quarters", "months", "days")},
    year="{}",
    quarters=[f"Qtr{number}" for number in range(1, 5)],
    months=[name[:3] for name in MONTH_NAMES],
    day="{day}-{month}",
)
CHINESE = Wording(
    table="数据透视表{}",
    copy_sheet="透视数据",
    values="值",
    everything="(全部)",
    several="(多项)",
    blank="(空白)",
    subtotal="{} 汇总",
    grand_total="总计",
    grand_total_of="{}汇总",
    functions={
        "sum": "求和项:{}",
        "count": "计数项:{}",
        "average": "平均值项:{}",
        "min": "最小值项:{}",
        "max": "最大值项:{}",
    },
    periods={"years": "年", "quarters": "季度", "months": "月", "days": "日"},
    year="{}年",
    quarters=[f"第{number}季" for number in "一二三四"],
    months=[f"{number}月" for number in range(1, 13)],
    day="{month}{day}日",
)


def wording_for(*texts: str) -> Wording:
    return CHINESE if has_chinese(*texts) else ENGLISH
