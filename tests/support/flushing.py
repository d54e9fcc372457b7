"""Not waiting for the disk. Only a power cut could tell: a process that is killed leaves the same files either way."""

import os
import sqlite3

from bridge import database

_connect = database._connect


def skip_flushes(monkeypatch):
    monkeypatch.setattr(os, "fsync", fsync)
    monkeypatch.setattr(database, "_connect", _connect_without_flushing)


def fsync(descriptor):
    os.fstat(descriptor)  # A closed file still fails.


def _connect_without_flushing(path):
    connection = _connect(path)
    connection.execute("PRAGMA synchronous = OFF")
    connection.set_authorizer(_ignore_synchronous)
    return connection


def _ignore_synchronous(action, name, *_):
    return sqlite3.SQLITE_IGNORE if (action, name) == (sqlite3.SQLITE_PRAGMA, "synchronous") else sqlite3.SQLITE_OK
