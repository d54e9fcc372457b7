import re

import pytest

from tests.support.sheets import text_of


@pytest.fixture
def query(desk):
    """The result of a query that must succeed."""

    def run(sql, **options):
        result = desk.tool("query_tables", sql=sql, **options)
        assert result["ok"], result
        return result

    return run


@pytest.fixture
def refusal(desk):
    """The code and the message of a query that must fail."""

    def run(sql, **options):
        error = desk.tool("query_tables", sql=sql, **options)["error"]
        return error["code"], error["message"]

    return run


@pytest.fixture
def table(desk):
    """Saves a workbook's bytes or a CSV file's lines, and gives the name for FROM."""

    def save(content, stem="t"):
        name = f"{stem}.xlsx" if isinstance(content, bytes) else f"{stem}.csv"
        desk.write({name: content if isinstance(content, bytes) else text_of(content)})
        return name

    return save


@pytest.fixture
def value(query):
    """The one cell of a query's result."""

    def run(sql):
        [[cell]] = query(sql)["rows"]
        return cell

    return run


@pytest.fixture
def ways_out(refusal, query):
    """For a query that must be refused over a doubt: its message, and its rows under each option that this names."""

    def run(sql, name, **options):
        code, message = refusal(sql.format(name), **options)
        assert code == "invalid"
        offered = re.findall(rf"'{re.escape(name)}[?&]([^']+)'", message)
        mark = "&" if "?" in name else "?"
        return message, {each: query(sql.format(f"{name}{mark}{each}"), **options)["rows"] for each in offered}

    return run
