"""The engine's complaint, with what a model needs to get the query right next time."""

import difflib
import re
from collections.abc import Iterator, Sequence

import duckdb

from bridge.language import some
from bridge.notes import Phrase, Quote, joined, phrase
from bridge.queries.outline import columns_sentence
from bridge.queries.sources.view import View
from bridge.queries.sql import identifier

_UNKNOWN_COLUMN = re.compile(r'(?:Referenced column|column named|Column) "(.+?)"(?: not found| does not exist|$)', re.M)
_QUOTED_CELL = re.compile(
    r"""(?:(?<=string ['"])|(?<=value ['"])|(?<=: ['"]))(.{1,500}?)(?=['"](?:[\s,.]|$))""", re.DOTALL
)
_ADVICE = {
    r"Division by zero": "Write x / nullif(y, 0) to get NULL for such rows.",
    r"sum\(INTERVAL": "Add durations as to_seconds(sum(epoch(x))).",
    r"-\(TIME, TIME": "Subtract times as date_diff('minute', earlier, later).",
    r"(?:sum|avg)\(VARCHAR": "That column is text. read_excel's notes say why; a wrong header_row is one cause.",
    r"[-+]\(DATE, BIGINT": "Add days as day + n::INTEGER.",
    r"(?:year|month|day|quarter|strftime)\(BIGINT": "If dates became numbers, write DATE '1899-12-30' + n::INTEGER.",
    r"Could not convert string|Cannot compare values": "To match text with numbers, cast both to VARCHAR.",
    r"Overflow|Needed scale": "Round the factors first, or cast one to DOUBLE.",
    r"is a Macro Function": "Write median(x) or quantile_cont(x, share), with CASE in place of FILTER.",
}


def explained(error: duckdb.Error, views: Sequence[View]) -> Phrase:
    cause = re.split(r"\n\s*(?:Candidate|LINE \d)| Use TRY\(", str(error))[0].strip().rstrip("!.")
    cause = re.sub(r"\n.*\n *\^\n", " ", cause)  # The cell once more, with no quotes to tell it by.
    advice = [phrase(text, text) for pattern, text in _ADVICE.items() if re.search(pattern, cause)]
    columns = [columns_sentence(view.name, view.columns) for view in views]
    is_about_the_query = isinstance(error, duckdb.BinderException | duckdb.ParserException | duckdb.CatalogException)
    told = f"{cause}." if is_about_the_query else _with_its_cells(f"{cause}.")
    return joined([told, *advice, *_nearest(cause, views), *columns, *_other_sheets(views)], zh=" ")


def _with_its_cells(cause: str) -> Phrase:
    """The engine quotes the cell that it stumbled on, perhaps after the query has changed it."""
    parts = enumerate(_QUOTED_CELL.split(cause))
    return joined((Quote(part, "derived" if at % 2 else "text") for at, part in parts), "")


def _other_sheets(views: Sequence[View]) -> Iterator[str | Phrase]:
    for part in (view.parts[0] for view in views):
        if part.reference.sheet is None and (
            others := [each for each in part.table.notes if each.kind == "other_tables"]
        ):
            yield others[0].wording
        elif part.reference.sheet is None and part.table.sheets[1:]:
            yield f"That is the sheet {part}; its workbook has {some(part.table.sheets, 30).en}."


def _nearest(cause: str, views: Sequence[View]) -> Iterator[str]:
    if unknown := _UNKNOWN_COLUMN.search(cause):
        wanted, names = unknown[1].casefold(), {name.casefold(): name for view in views for name in view.columns}
        # 金额 is near to 金额(元) by any reader's measure, though not by difflib's.
        close = difflib.get_close_matches(wanted, names, n=1, cutoff=0.5) or [name for name in names if wanted in name]
        yield from (f"Did you mean {identifier(names[name])}?" for name in close[:1])
