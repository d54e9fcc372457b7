"""Putting texts in the order that a reader expects."""

import json
from collections.abc import Sequence

from bridge.queries.engine import connect

_IN_ORDER = """
    SELECT place - 1 FROM unnest(from_json(?, '["VARCHAR"]')) WITH ORDINALITY AS texts(text, place)
    ORDER BY text COLLATE zh, place
"""


def alphabetical(texts: Sequence[str]) -> list[int]:
    """Their indexes, with Chinese by pinyin, and Latin letters as in a dictionary."""
    with connect() as database:
        return [index for (index,) in database.execute(_IN_ORDER, [json.dumps(texts)]).fetchall()]
