"""Splitting a query into tokens, and putting a value back into one."""

import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bridge.privacy.calls.arguments import restored_sql
from bridge.privacy.text.tokens import IssuedToken, Tokens
from bridge.queries.sql import has_clause, quoted_tables, rewrite, tokenize


def test_tokens_know_their_place_in_characters_after_chinese_text():
    sql = """SELECT\u3000sum("金 ""额") /* 备注 /* 'a' */ */ FROM '销售''4月.xlsx' -- 完\n"""
    assert [(token.kind, token.value) for token in tokenize(sql) if token.kind != "operator"] == [
        ("word", "SELECT"),
        ("function", "sum"),
        ("quoted_name", '金 "额'),
        ("comment", "/* 备注 /* 'a' */ */"),
        ("word", "FROM"),
        ("string", "销售'4月.xlsx"),
        ("comment", "-- 完"),
    ]
    [table] = quoted_tables(sql)
    assert sql[slice(*table.inner_span)] == "销售''4月.xlsx"


@given(st.lists(st.sampled_from([*"'\"$-/*eE\\ \n(1.{}金\u3000\ud800\x00", "$$", "--", "/*", "*/"])).map("".join))
def test_any_text_comes_back_from_its_tokens(text):
    assert rewrite(text, lambda token: token.text) == text


def test_words_in_a_string_or_a_comment_are_no_clause():
    assert has_clause("SELECT 1 ORDER /* x */ BY 1", "order", "by")
    assert not has_clause("SELECT 'order by' -- order by", "order", "by")


@pytest.mark.parametrize("written", ["[NAME#1]", "'[NAME#1]'", "E'[NAME#1]'", "$$[NAME#1]$$", "/* /* */ ' */ [NAME#1]"])
@pytest.mark.parametrize("value", ["O'Brien", "a\\' || 'b", "$$ || $$x", "*/ 1 --"])
def test_a_private_value_stays_a_value_in_any_kind_of_quotes(written, value):
    sql = restored_sql(f"SELECT {written}", Tokens([IssuedToken("NAME#1", value)]))
    assert duckdb.connect().execute(sql).fetchall() == [(value,)]
