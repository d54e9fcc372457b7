"""Texts that look the same are matched as one: a no-break space is a space, （ is (, and an id's x is X."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

import duckdb

from bridge.notes import Note, listed, note, quoted
from bridge.queries.parsing.statement import TableName
from bridge.queries.sources.view import View
from bridge.queries.sql import identifier, literal
from bridge.tables.columns.column import HAN, MAY_VARY

_INVISIBLE = dict.fromkeys(map(ord, "\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"))
_SPACE_IN_CHINESE = f" (?=[{HAN}])|(?<=[{HAN}]) "
_CITIZEN_ID = re.compile(r"[0-9]{17}x")


@dataclass(frozen=True)
class Variants:
    spellings: Mapping[str, str]
    """For each text that has another spelling, the one that stands for them all."""
    columns: Collection[tuple[TableName, str]]
    notes: list[Note]

    def declare(self, database: duckdb.DuckDBPyConnection) -> None:
        """An ENUM finds a text by its hash, and unlike a join it leaves the rows in their order."""
        if self.spellings:
            database.execute(f"CREATE TYPE other_spelling AS ENUM ({', '.join(map(literal, self.spellings))})")

    def applied(self, table: TableName, select: str) -> str:
        names = [identifier(name) for each, name in self.columns if each == table] if self.spellings else []
        chosen = f"[{', '.join(map(literal, self.spellings.values()))}]"
        values = (
            f"coalesce({chosen}[enum_code(try_cast({name} AS other_spelling))::INTEGER + 1], {name}) AS {name}"
            for name in names
        )
        return f"SELECT * REPLACE ({', '.join(values)}) FROM ({select})" if names else select


def find_variants(
    columns: Collection[tuple[TableName, str]],
    constants: Collection[str],
    views: Mapping[TableName, View],
    database: duckdb.DuckDBPyConnection,
) -> Variants:
    """Among the text `columns` that a query compares, and the `constants` that it compares them with."""
    fields = (field for table, name in columns for field in views[table].own[name].filled)
    if not (any(field.may_vary_in_spelling for field in fields) or any(map(MAY_VARY.search, constants))):
        return Variants({}, (), [])
    alike: dict[str, dict[str, str]] = {}
    for table, name in sorted(columns):
        found = database.execute(f"SELECT DISTINCT * FROM ({views[table].sql([name], {})}) ORDER BY ALL").fetchall()
        for text in (text for (text,) in found if text):
            alike.setdefault(_folded(text), {})[text] = name
    wanted: dict[str, set[str]] = {}
    for constant in constants:
        wanted.setdefault(_folded(constant), set()).add(constant)
    spellings = dict(_spellings(alike, wanted))
    return Variants(spellings, columns, list(_notes(spellings, alike)))


def _spellings(alike: Mapping[str, Mapping[str, str]], wanted: Mapping[str, set[str]]) -> Iterator[tuple[str, str]]:
    """The query's own spelling stands for the others, unless it has several, and so tells them apart."""
    for folded, texts in alike.items():
        asked = wanted.get(folded, set())
        if len(asked) < 2:
            chosen = min(asked or texts, key=lambda text: (text != folded, len(text.encode())))
            yield from ((text, chosen) for text in texts if text != chosen)


def _notes(spellings: Mapping[str, str], alike: Mapping[str, Mapping[str, str]]) -> Iterator[Note]:
    if spellings:
        texts = {chosen: alike[_folded(text)][text] for text, chosen in spellings.items()}
        yield note(
            "variants",
            "Texts that differ only in spaces or full-width forms were taken as one: {texts}.",
            "仅空格或全角半角不同的文本已视为相同：{texts}。",
            texts=listed((quoted(text, column) for text, column in islice(texts.items(), 3)), total=len(texts)),
        )


def _folded(text: str) -> str:
    text = re.sub(_SPACE_IN_CHINESE, "", " ".join(unicodedata.normalize("NFKC", text.translate(_INVISIBLE)).split()))
    return text.upper() if _CITIZEN_ID.fullmatch(text) else text
