"""One question, sales by region, put to Deskhand and to the libraries that a programmer would reach for."""

import json
import os
import shutil
from pathlib import Path

from tests.bench.memory import peak_mib
from tests.bench.timing import medians, seconds_for
from tests.support.desk import Desk
from tests.support.sales import save_csv, save_xlsx

RUNS = 5
SHEET_ROWS, TEXT_ROWS = 200_000, 1_330_000
QUESTION = "SELECT region, sum(amount) FROM '{}' GROUP BY region"
NEXT_QUESTION = "SELECT month(date), sum(quantity) FROM '{}' GROUP BY ALL"


def measure(workspace, _server):
    desk = Desk(workspace, None)
    yield from _workbook(desk)
    yield from _text_file(desk)
    yield from _many_files(desk)
    desk.close()


def _workbook(desk):
    import pandas
    import polars
    from python_calamine import CalamineWorkbook

    save_xlsx(path := desk.root / "sales.xlsx", SHEET_ROWS)
    save_xlsx(desk.root / "tenth.xlsx", SHEET_ROWS // 10)
    first, again, tenth, calamine, by_polars, by_pandas, cold_first, cold_again = medians(
        RUNS,
        lambda: _first(desk, path.name),
        lambda: _ask(desk, NEXT_QUESTION.format(path.name)),
        lambda: _first(desk, "tenth.xlsx"),
        lambda: CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python(),
        lambda: polars.read_excel(path).group_by("region").agg(polars.sum("amount")),
        lambda: pandas.read_excel(path, engine="openpyxl").groupby("region").amount.sum(),
        lambda: _first(desk, path.name, _ask_a_new_process),
        lambda: _ask_a_new_process(desk, NEXT_QUESTION.format(path.name)),
    )
    yield f"xlsx, first question: {first:.2f} s, {_peak(desk, path.name):.0f} MiB"
    yield from _beside(first, {"calamine's read": calamine, "polars": by_polars, "pandas with openpyxl": by_pandas})
    yield from _beside(first, {"a tenth of the rows": tenth})
    yield f"next question: {again:.2f} s, {again / first:.3f}x the first"
    yield f"in a new process: {cold_again:.2f} s, {cold_again / cold_first:.3f}x the {cold_first:.2f} s of a first one"


def _text_file(desk):
    import duckdb
    import pandas
    import polars

    save_csv(path := desk.root / "sales.csv", TEXT_ROWS)
    save_csv(desk.root / "tenth.csv", TEXT_ROWS // 10)
    (desk.root / "messy.csv").write_bytes(path.read_text().replace(",0.", ",¥0.").encode("gb18030"))
    first, again, tenth, *others = medians(
        RUNS,
        lambda: _first(desk, path.name),
        lambda: _ask(desk, NEXT_QUESTION.format(path.name)),
        lambda: _first(desk, "tenth.csv"),
        lambda: duckdb.connect().execute(f"CREATE TABLE t AS FROM '{path}'; {QUESTION.format('t')}").fetchall(),
        lambda: duckdb.connect().execute(QUESTION.format(path)).fetchall(),
        lambda: polars.read_csv(path).group_by("region").agg(polars.sum("amount")),
        lambda: pandas.read_csv(path).groupby("region").amount.sum(),
    )
    yield f"CSV of {path.stat().st_size / 1e6:.0f} MB, first question: {first:.2f} s, {_peak(desk, path.name):.0f} MiB"
    yield from _beside(
        first, dict(zip(("DuckDB's load and query", "its query", "polars", "pandas"), others, strict=True))
    )
    yield from _beside(first, {"a tenth of the rows": tenth})
    yield f"next question: {again:.2f} s"
    yield f"read_excel: {peak_mib(desk.root, 'tool', 'read_excel', json.dumps({'path': path.name})):.0f} MiB"
    yield f"in GB18030, with a currency sign in each row: {seconds_for(lambda: _first(desk, 'messy.csv')):.2f} s"


def _many_files(desk):
    for folder, files in {"few": 100, "many": 1000}.items():
        (desk.root / folder).mkdir()
        for number in range(files):
            save_xlsx(desk.root / folder / f"{number}.xlsx", 50, seed=number)
    few, many = (seconds_for(lambda name=name: _first(desk, f"{name}/*.xlsx")) for name in ("few", "many"))
    yield f"1,000 workbooks of 50 rows: {many:.2f} s, {many / few:.1f}x the {few:.2f} s of 100"


def _ask(desk, sql):
    assert desk.tool("query_tables", sql=sql)["total_rows"]


def _ask_a_new_process(desk, sql):
    desk.process("tool", "query_tables", json.dumps({"sql": sql})).check_returncode()


def _forget():
    shutil.rmtree(Path(os.environ["DESKHAND_HOME"], "cache"), ignore_errors=True)


def _first(desk, name, ask=_ask):
    _forget()
    ask(desk, QUESTION.format(name))


def _peak(desk, name):
    _forget()
    return peak_mib(desk.root, "tool", "query_tables", json.dumps({"sql": QUESTION.format(name)}))


def _beside(ours, baselines):
    return (f"  {ours / theirs:.2f}x the {theirs:.2f} s of {name}" for name, theirs in baselines.items())
