"""Putting the real values into a tool call's arguments."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from bridge.privacy.text.normalizing import amount_in, identity
from bridge.privacy.text.tokens import TOKEN, IssuedToken, Tokens
from bridge.queries.sql import Token, literal, tokenize
from bridge.traits import SQL, Argument, Traits

_JSON_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]*[1-9])?")


def restored_arguments(arguments: str, traits: Traits, tokens: Tokens) -> str:
    if not tokens.within(json.dumps(given := json.loads(arguments), ensure_ascii=False)):
        return arguments

    def nested(text: str) -> object:
        """A cell that left as a number is written as one."""
        token = (written := TOKEN.fullmatch(text)) and tokens.find(written)
        is_number = token and token.kind == "VALUE" and _JSON_NUMBER.fullmatch(token.value)
        return json.loads(tokens.restored(text)) if is_number else tokens.restored(text)

    def heading_or_sql(key: str) -> str:
        """A sort key may be either, and a heading has no quotes there."""
        return restored_sql(key, tokens) if re.search("['=<>]", key) else tokens.restored(key)

    def restored(argument: Argument) -> object:
        if isinstance(argument.value, str) and argument.holds in SQL:
            return restored_sql(argument.value, tokens)
        if isinstance(argument.value, list) and argument.holds in SQL:
            return with_texts(argument.value, heading_or_sql, tokens.restored)
        if isinstance(argument.value, str) and not argument.group.outer:
            return tokens.restored(argument.value)
        return with_texts(argument.value, nested, tokens.restored)

    return json.dumps(traits.arguments(given).changed(restored), ensure_ascii=False)


def restored_sql(sql: str, tokens: Tokens, instead: Callable[[IssuedToken], IssuedToken] = lambda token: token) -> str:
    """Each value is quoted as its place demands, so that no cell can become a part of the query."""

    def in_code(code: str) -> str:
        return tokens.restored(code, lambda token: _as_sql(instead(token)))

    def enclosed(part: Token) -> str:
        if part.kind == "comment":
            return tokens.restored(part.text, lambda token: re.sub(r"[\r\n*/]", " ", token.value))
        if part.text[0] in "Ee":  # In E'…', a backslash escapes what follows it.
            return tokens.restored(part.text, lambda token: re.sub(r"([\\'])", r"\1\1", instead(token).value))
        return part.with_value(tokens.restored(part.value, lambda token: instead(token).value))

    # Outside quotes, [NAME#1] is several SQL tokens, so the code between quotes and comments is restored as a whole.
    parts, done = [], 0
    for part in tokenize(sql):
        if part.is_quoted or part.kind == "comment":
            parts += [in_code(sql[done : part.start]), enclosed(part)]
            done = part.end
    return "".join([*parts, in_code(sql[done:])])


def with_texts(value: Any, change: Callable[[str], object], change_key: Callable[[str], str]) -> Any:
    match value:
        case str():
            return change(value)
        case list():
            return [with_texts(item, change, change_key) for item in value]
        case dict():
            return {change_key(key): with_texts(item, change, change_key) for key, item in value.items()}
    return value


def keys_over_marked(value: object, tokens: Tokens) -> Iterator[str]:
    """The headings under which rows, given as objects, hold the token of a marked value."""
    if not isinstance(value, list):
        return
    for row in (row for row in value if isinstance(row, dict)):
        for key, cell in row.items():
            if isinstance(cell, str) and any(token.kind == "VALUE" for token in tokens.within(cell)):
                yield tokens.restored(key)


def _as_sql(token: IssuedToken) -> str:
    if token.kind == "VALUE" and amount_in(token.value):
        number = identity(token.value, "VALUE")
        return f"({number})" if number.startswith("-") else number  # Two minus signs would begin a comment.
    return literal(token.value)
