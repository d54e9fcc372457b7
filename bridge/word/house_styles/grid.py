"""How a page is shared between several records."""

from bisect import bisect
from dataclasses import dataclass
from typing import Self

from bridge.word.house_styles.parts import Page

PADDING = 170  # Between a record and the lines that it is cut along, in twentieths of a point.
_MORE_COLUMNS_FROM = (4, 15, 32, 50)


@dataclass(frozen=True)
class Grid:
    columns: int
    rows: int

    @classmethod
    def of(cls, per_page: int, *, has_table: bool) -> Self:
        """As on sheets of labels: 2 by 5, 3 by 7, 4 by 10. A record with a table needs the whole width."""
        widest = 1 if has_table else 1 + bisect(_MORE_COLUMNS_FROM, per_page)
        columns = next(each for each in range(widest, 0, -1) if per_page % each == 0)
        return cls(columns, per_page // columns)

    def share_of(self, page: Page) -> Page:
        if self.columns == self.rows == 1:
            return page
        return Page(page.text_width // self.columns - 2 * PADDING, page.text_height // self.rows)
