"""SQL as text: quoting a value or a name, and splitting a query into tokens with DuckDB's own tokenizer.

Tokens serve where there is no syntax tree: for a PIVOT, for a query that still holds placeholders, and for changing a
part of a query while the rest stays as it was written.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

Kind = Literal["word", "function", "quoted_name", "string", "number", "operator", "comment"]
"""A word is a keyword or a name without quotes. A function is a word right before an opening bracket."""

_KINDS: dict[str, Kind] = {
    "string_const": "string",
    "numeric_const": "number",
    "operator": "operator",
    "comment": "comment",
}
_OPENING_QUOTE = re.compile(r"""[A-Za-z]?['"]|\$[^$]*\$""")
# DuckDB's parser takes these for spaces, but its tokenizer alone does not.
_WIDE_SPACES = re.compile("[\xa0\u2000-\u200f\u202f\u205f\u2060\u3000\ufeff]")


def literal(text: object) -> str:
    """DuckDB's own parameters can't stand in a view or a setting."""
    return "'" + str(text).replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


class Token(NamedTuple):
    kind: Kind
    text: str
    start: int
    """In characters."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_quoted(self) -> bool:
        return self.kind in ("string", "quoted_name")

    @property
    def is_name(self) -> bool:
        """Or a keyword, since many of those can name a column too."""
        return self.kind in ("word", "quoted_name")

    @property
    def keyword(self) -> str:
        """In lower case, or nothing if it is no bare word."""
        return self.text.lower() if self.kind in ("word", "function") else ""

    @property
    def inner_span(self) -> tuple[int, int]:
        """Where it stands in the query, without its quotes."""
        opening, inner, _ = self._parts()
        return self.start + len(opening), self.start + len(opening) + len(inner)

    @property
    def value(self) -> str:
        """Without its quotes, and with doubled ones made single. The escapes of E'…' stay as they are."""
        _, inner, closing = self._parts()
        return inner.replace(closing * 2, closing) if closing in ("'", '"') else inner

    def with_value(self, value: str) -> str:
        """Its text, with another value in the same kind of quotes."""
        opening, _, closing = self._parts()
        if closing in ("'", '"'):
            return opening + value.replace(closing, closing * 2) + closing
        return self.text if value == self.value else literal(value) if self.kind == "string" else identifier(value)

    def _parts(self) -> tuple[str, str, str]:
        found = _OPENING_QUOTE.match(self.text) if self.is_quoted else None
        if not found:
            return "", self.text, ""
        opening, rest = found[0], self.text[found.end() :]
        closing = opening if opening.startswith("$") else opening[-1]
        return (opening, rest.removesuffix(closing), closing) if rest.endswith(closing) else (opening, rest, "")


@lru_cache(maxsize=64)
def tokenize(sql: str) -> tuple[Token, ...]:
    """Any text has tokens, whether or not it is a valid query."""
    import duckdb

    # DuckDB gives only where each token starts, and counts in bytes.
    utf8 = _WIDE_SPACES.sub(" ", sql).encode(errors="replace")
    kinds = {offset: kind.name for offset, kind in duckdb.tokenize(utf8.decode())}
    tokens, start = [], 0
    for offset, next_offset in pairwise(sorted({0, *kinds, len(utf8)})):
        piece = utf8[offset:next_offset].decode()
        end = start + len(piece.rstrip(" \t\r\n\f\v"))
        if offset in kinds:
            kind = _KINDS.get(kinds[offset]) or _kind_of_name(piece, sql[end : end + 1])
            tokens.append(Token(kind, sql[start:end], start))
        start += len(piece)
    return tuple(tokens)


def code_tokens(sql: str) -> list[Token]:
    return [token for token in tokenize(sql) if token.kind != "comment"]


def keywords_in(sql: str) -> set[str]:
    """With the names of functions, and other bare words."""
    return {token.keyword for token in tokenize(sql) if token.keyword}


def has_clause(sql: str, first: str, second: str) -> bool:
    """Such as ORDER BY, given in lower case."""
    return (first, second) in pairwise(token.keyword for token in code_tokens(sql))


def quoted_tables(sql: str) -> Iterator[Token]:
    for before, token in pairwise(code_tokens(sql)):
        if token.is_quoted and before.keyword in ("from", "join", "pivot"):
            yield token


def rewrite(sql: str, change: Callable[[Token], str]) -> str:
    """With each token replaced by what `change` gives for it."""
    parts, done = [], 0
    for token in tokenize(sql):
        parts += [sql[done : token.start], change(token)]
        done = token.end
    return "".join([*parts, sql[done:]])


def without_comments(sql: str) -> str:
    return rewrite(sql, lambda token: " " if token.kind == "comment" else token.text)


def _kind_of_name(text: str, following: str) -> Kind:
    if text.startswith('"'):
        return "quoted_name"
    return "function" if following == "(" else "word"


def assignments_in(sql: str) -> dict[str, str]:
    """By column, the expressions of a list such as a = b + 1, c = upper(c). Empty if it is no such list."""
    parts, depth = [list[Token]()], 0
    sql = re.sub(r"(?i)^\s*set\s+(?!=)", "", sql)
    for token in code_tokens(sql):
        depth += (token.text in ("(", "[", "{")) - (token.text in (")", "]", "}"))
        if token.text == "," and not depth:
            parts.append([])
        else:
            parts[-1].append(token)
    if not all(len(part) > 2 and (part[0].is_name or part[0].is_quoted) and part[1].text == "=" for part in parts):
        return {}
    return {part[0].value: sql[part[2].start : part[-1].end] for part in parts}
