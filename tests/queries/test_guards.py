import os
import threading
import time

import pytest

from bridge.job import Job, Stopped
from bridge.queries import engine
from bridge.queries.sources import cache, reference
from tests.support.systems import needs_links
from tests.support.workbooks import workbook_of

ENDLESS = "SELECT sum(a.range * b.range) FROM range(10000000) a, range(10000000) b"


@pytest.fixture(autouse=True)
def table(desk):
    desk.write({"a.csv": "region,金额(元),amount\nN,1,2.5\nS,0,4\n"})


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM 'a.csv'",
        "SELECT 1; SELECT 2",
        "COPY (SELECT 1) TO 'out.csv'",
        "ATTACH 'x.db'",
        "SET enable_external_access = true",
        "PRAGMA version",
        "CREATE TABLE t AS PIVOT 'a.csv' ON region",
        "WITH gone AS (DELETE FROM 'a.csv' RETURNING *) FROM gone",
        "",
    ],
)
def test_only_one_select_is_run(desk, refusal, sql):
    before = desk.tree()
    assert refusal(sql) == (
        "refused",
        "A query must be one SELECT, which only reads. To keep its result, give save_as.",
    )
    assert desk.tree() == before


@pytest.mark.parametrize(
    "sql",
    [
        "FROM read_csv('{file}')",
        "FROM read_text('{file}')",
        "FROM glob('{file}')",
        "FROM '{file}'",
        "FROM '../outside.csv'",
        "FROM '../*.csv'",
        pytest.param("FROM 'link.csv'", marks=needs_links),
        # These pass the parser unseen, so it is the engine that refuses.
        "PIVOT read_csv('{file}') ON hidden",
        "PIVOT (FROM 'a.csv', '{file}') ON hidden",
    ],
)
def test_no_file_outside_the_workspace_is_reached(desk, refusal, sql):
    outside = desk.root.parent / "outside.csv"
    outside.write_text("hidden\nsesame\n")
    (desk.root / "link.csv").symlink_to(outside)
    code, message = refusal(sql.format(file=outside))
    assert code == "refused"
    assert "sesame" not in message


def test_a_secret_file_is_not_queried(desk, refusal):
    desk.write({"credentials.csv": "key\nsesame\n"})
    assert refusal("SELECT nothing FROM '*.csv'")[0] == "refused"


@pytest.mark.parametrize(
    ("sql", "words"),
    [
        ("SELECT amont FROM 'a.csv'", 'Did you mean "amount"?'),
        ("SELECT t.regoin FROM 'a.csv' t", 'Did you mean "region"?'),
        ("SELECT 金额 FROM 'a.csv'", 'Did you mean "金额(元)"?'),
        ("SELECT sum(region) FROM 'a.csv'", "That column is text"),
        ("""SELECT amount / "金额(元)" FROM 'a.csv'""", "nullif(y, 0)"),
    ],
)
def test_an_error_gives_advice_and_the_real_columns(refusal, sql, words):
    code, message = refusal(sql)
    assert code == "invalid"
    assert words in message
    assert message.endswith('"region" (text), "金额(元)" (number), "amount" (number).')


def test_a_query_ends_at_the_time_limit(refusal, monkeypatch):
    monkeypatch.setattr(engine, "MAX_SECONDS", 0.2)
    assert "limit of 0.2 seconds" in refusal(ENDLESS)[1]


def test_a_query_ends_at_the_memory_limit(refusal, monkeypatch):
    monkeypatch.setattr(engine, "MAX_MEMORY_BYTES", 50 * 10**6)
    assert "limit of 50 MB of memory" in refusal("FROM range(100000) a, range(100000) b")[1]


def test_stop_ends_a_query(desk):
    job = Job()
    threading.Timer(0.5, job.stop.set).start()
    with pytest.raises(Stopped):
        desk.tool("query_tables", job=job, sql=ENDLESS)


def test_a_long_load_shows_progress_and_can_be_stopped(desk, query):
    desk.write({"long.csv": "n,word\n" + "12345,some words here\n" * 300_000})
    seen = []
    job = Job(on_progress=lambda label, done, total: seen.append((label.en, done < total)) or job.stop.set())
    with pytest.raises(Stopped):
        desk.tool("query_tables", job=job, sql="FROM 'long.csv'")
    assert seen == [("Reading long.csv", True)]
    assert not list(desk.home.glob("cache/tables/*"))
    assert query("SELECT count(*) FROM 'long.csv'")["rows"] == [[300_000]]


def test_a_file_past_the_limit_is_refused_unread(desk, refusal):
    with (desk.root / "huge.csv").open("wb") as file:
        file.truncate(reference.MAX_FILE_BYTES + 10**8)
    assert refusal("FROM 'huge.csv'") == (
        "refused",
        "huge.csv is 4.1 GB, and a query reads files of up to 4.0 GB. Split it, or export a shorter period.",
    )


def test_a_damaged_file_is_named_even_among_many(desk, refusal):
    desk.write({"x/a.xlsx": workbook_of([["n"], [1]]), "x/b.xlsx": workbook_of([["n"], [1]])[:900]})
    assert "b.xlsx is damaged" in refusal("FROM 'x/*.xlsx'")[1]


def test_an_unchanged_file_is_not_read_again_and_a_changed_one_is(desk):
    def ask():
        reports = []
        job = Job(on_progress=lambda *report: reports.append(report))
        return desk.tool("query_tables", job=job, sql="SELECT sum(n) FROM 'n.xlsx'")["rows"], bool(reports)

    desk.write({"n.xlsx": workbook_of([["n"], [1]])})
    assert [ask(), ask()] == [([[1]], True), ([[1]], False)]
    desk.write({"n.xlsx": workbook_of([["n"], [2]])})
    assert ask() == ([[2]], True)
    for label in desk.home.glob("cache/tables/*.json"):
        label.write_text("{")
    assert ask() == ([[2]], True)


def test_copies_that_go_unused_are_dropped(desk, query):
    query("FROM 'a.csv'")
    old = list(desk.home.glob("cache/tables/*"))
    for path in old:
        os.utime(path, (0, time.time() - cache.KEPT_SECONDS - 1))
    query("SELECT 1")
    assert old
    assert not list(desk.home.glob("cache/tables/*"))
