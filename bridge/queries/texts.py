"""Rows that no query made, kept in the form that the screen pages through."""

import glob
import json
from collections.abc import Sequence
from pathlib import Path

from bridge.disk import scratch_name
from bridge.queries.engine import connect
from bridge.queries.rows import Rows
from bridge.queries.sql import literal


def keep_texts(rows: Sequence[Sequence[str]], parquet: Path) -> None:
    """By way of a file, since the engine takes in Python's values far more slowly."""
    staged, names = parquet.with_name(scratch_name()), [f"text_{at}" for at in range(len(rows[0]))]
    columns = ", ".join(f"{name}: 'VARCHAR'" for name in names)
    options = f"columns = {{{columns}}}, format = 'newline_delimited', hive_partitioning = false"
    try:
        with staged.open("w", encoding="utf-8", errors="replace") as file:
            file.writelines(json.dumps(dict(zip(names, row, strict=True)), ensure_ascii=False) + "\n" for row in rows)
        with connect() as database:
            Rows(database, f"read_json({literal(glob.escape(str(staged)))}, {options})").save(parquet)
    finally:
        staged.unlink(missing_ok=True)
