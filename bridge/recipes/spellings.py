"""A recipe's queries, with their columns spelled as this run's files spell them: 金 额 for 金额."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from typing import Any

from bridge.language import some
from bridge.queries.parsing.statement import tables_in
from bridge.queries.sql import Token, identifier, rewrite
from bridge.recipes import errors
from bridge.recipes.recipe import Step
from bridge.recipes.tables import Spellings, is_among
from bridge.tools.registry import traits_of
from bridge.traits import Argument, Fact, Holds

_STRAYS = "_text"


def respelled(steps: list[Step], by_table: Mapping[str, Spellings]) -> list[Step]:
    """What a query saves has the new spellings too, so the steps that read it follow."""
    if all(old == new for table in by_table.values() for old, new in table.items()):
        return steps
    saved: dict[str, Spellings] = {}

    def in_a_query(step: Step, argument: Argument) -> Any:
        if argument.holds is not Holds.QUERY or not argument.value:
            return argument.value
        tables = tables_in(argument.value)
        read = [by_table[table] for table in tables if table in by_table]
        read += [each for name, each in saved.items() if any(is_among(table, [name]) for table in tables)]
        sql, used = _respelled(argument.value, read)
        if traits_of(step.tool).gives(Fact.ROWS):
            saved.update(dict.fromkeys(step.outputs, used))
        return sql

    return [step.changed(partial(in_a_query, step)) for step in steps]


def _respelled(sql: str, tables: list[Spellings]) -> tuple[str, Spellings]:
    """With the spellings on which its tables agree."""
    choices: dict[str, dict[str, str]] = defaultdict(dict)
    for old, new in (pair for table in tables for pair in table.items()):
        for suffix in ("", _STRAYS):
            choices[_folded(old + suffix)][_folded(new + suffix)] = new + suffix

    def spelled(token: Token) -> str:
        if not token.is_name:
            return token.text
        word = _folded(token.value)
        if len(names := choices.get(word, {})) > 1:
            raise errors.SpelledTwoWays(names=some(f"“{name}”" for name in names.values()))
        return identifier(*names.values()) if names and word not in names else token.text

    agreed = {old: new for table in tables for old, new in table.items() if len(choices[_folded(old)]) == 1}
    return rewrite(sql, spelled), agreed


def _folded(name: str) -> str:
    """SQL ignores the case of ASCII letters only."""
    return name.encode().lower().decode()
