"""DuckDB, shut off from every file but the tables that it is handed, and held to limits of time and memory."""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import duckdb

from bridge.job import Job
from bridge.language import size
from bridge.queries import errors
from bridge.queries.sql import literal

MAX_SECONDS = 120
MAX_MEMORY_BYTES = 2 * 10**9

_WATCH_SECONDS = 0.05
_SPREADSHEET_ARITHMETIC = """
    SET GLOBAL ieee_floating_point_ops = false; -- Or x / 0 is infinity.
    -- A quotient is a float, in which 1.005 is a little less and would round down.
    CREATE MACRO as_shown(x) AS CASE
        WHEN typeof(x) = 'DOUBLE' THEN printf('%.15g', x::DOUBLE)::DECIMAL(32, 14) ELSE x::DECIMAL(32, 14) END;
    CREATE MACRO round(x) AS system.main.round(as_shown(x)), (x, places) AS system.main.round(as_shown(x), places);
    -- DuckDB cuts these to the decimals of their input, so that halfway from 1.01 to 1.02 is 1.01.
    CREATE MACRO median(x) AS system.main.median(x * 1.0);
    CREATE MACRO quantile_cont(x, share) AS system.main.quantile_cont(x * 1.000000, share);
"""


def connect() -> duckdb.DuckDBPyConnection:
    """A database in memory that has not yet been confined, so it must run no one else's SQL."""
    return duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "allow_community_extensions": False,
            "python_enable_replacements": False,
            "memory_limit": f"{MAX_MEMORY_BYTES}B",
            "temp_directory": "",
        }
    )


def parser() -> duckdb.DuckDBPyConnection:
    """For parsing SQL, never for running it. All parsers share one database, since starting one takes 10 ms."""
    return _database_for_parsing().cursor()


@cache
def _database_for_parsing() -> duckdb.DuckDBPyConnection:
    database = connect()
    database.execute("SET threads = 1")  # So that no thread of its own outlives the work.
    return database


def confine(database: duckdb.DuckDBPyConnection, files: Iterable[Path]) -> None:
    """There is no way back from this."""
    database.execute(_SPREADSHEET_ARITHMETIC)
    database.execute("SET disabled_optimizers = 'type_pushdown'")  # It hands a TRY_CAST to the scan, which then fails.
    database.execute(f"SET allowed_paths = [{', '.join(map(literal, files))}]")
    database.execute("SET enable_external_access = false; SET lock_configuration = true")


@contextmanager
def limited(database: duckdb.DuckDBPyConnection, job: Job) -> Iterator[None]:
    """What the database runs within the block ends on Stop, or at a limit."""
    finished, deadline = threading.Event(), time.monotonic() + MAX_SECONDS

    def watch() -> None:
        while not finished.wait(_WATCH_SECONDS):
            if job.stop.is_set() or time.monotonic() > deadline:
                database.interrupt()

    watcher = threading.Thread(target=watch, daemon=True, name="query limits")
    watcher.start()
    try:
        yield
    except duckdb.InterruptException:
        job.check()
        raise errors.TookTooLong(seconds=MAX_SECONDS) from None
    except duckdb.OutOfMemoryException:
        raise errors.NeedsTooMuchMemory(limit=size(MAX_MEMORY_BYTES)) from None
    except duckdb.PermissionException:
        raise errors.ReachesOutside from None
    finally:
        finished.set()
        watcher.join()
