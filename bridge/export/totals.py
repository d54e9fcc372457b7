"""Which columns of a result get a total."""

from collections.abc import Sequence

from bridge.export import errors
from bridge.export.destination import column_key
from bridge.language import some
from bridge.queries.answer import Answer
from bridge.queries.figures import columns_that_add_up
from bridge.queries.sql import has_clause, keywords_in

Totals = bool | Sequence[str]
"""The columns to add up, or whether to add up those that can be."""

_LABEL_OF_A_TOTAL = r"(?i)\s*(?:.*[合总總小共]\s*[计計]|汇总|(?:grand |sub-?)?totals?)\s*[:：]?"


def columns_to_total(answer: Answer, totals: Totals, split_by: str | None) -> list[int]:
    """Their places."""
    if not totals:
        return []
    keys = list(map(column_key, answer.columns))
    numbers = [at for at, kind in enumerate(answer.rows.kinds) if kind in ("number", "duration")]
    names = some((answer.columns[at] for at in numbers), 50) if numbers else "-"
    if totals is True:
        found = [at for at in columns_that_add_up(answer) if keys[at] != column_key(split_by or "")]
        if answer.rows.total and not found:
            raise errors.NothingToTotal(columns=names)
        return found
    for name in totals:
        if column_key(name) not in (keys[at] for at in numbers):
            raise errors.CannotTotal(column=name, columns=names)
    return [at for at in numbers if keys[at] in map(column_key, totals)]


def check_has_no_totals(answer: Answer) -> None:
    """A query can add totals of its own or keep its sheet's. Otherwise, a row that is called Total is a record."""
    words = keywords_in(answer.sql)
    rolls_up = not words.isdisjoint(("rollup", "cube")) or has_clause(answer.sql, "grouping", "sets")
    keeps_totals = any(source.reference.choices.totals == "keep" for source in answer.sources)
    if rolls_up or keeps_totals or ("union" in words and answer.rows.has_text_like(_LABEL_OF_A_TOTAL)):
        raise errors.HasTotalsAlready
