"""Which of a table's columns a name means."""

import re
from collections.abc import Sequence

from bridge.cells.values import heading_key


def column_headed(name: str, headings: Sequence[str]) -> int | None:
    """A unit in brackets may be left off."""
    for key in (heading_key, lambda text: re.sub(r"\(.*\)$", "", heading_key(text))):
        keys = list(map(key, headings))
        if name and keys.count(key(name)) == 1:
            return keys.index(key(name))
    return None
