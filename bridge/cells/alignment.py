"""Whether a column of texts keeps to the right, as figures do."""

import re
from collections.abc import Sequence

from bridge.cells.numerals import read_numeral

_NO_VALUE = re.compile(r"(?i)[-–—/]*|n/?a")
_LONG_ID = re.compile(r"\d{11,}")


def holds_figures(texts: Sequence[str], *, is_first: bool) -> bool:
    """Whole numbers in the first column are labels, such as years."""
    values = [text for text in texts if not _NO_VALUE.fullmatch(text)]
    figures = [text for text in values if read_numeral(text.replace("￥", "¥")) and not _LONG_ID.fullmatch(text)]
    return 2 * len(figures) > len(values) and not (is_first and all(map(str.isdigit, figures)))
