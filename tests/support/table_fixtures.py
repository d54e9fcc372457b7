"""Fixtures for the tests that read or write tables."""

import zipfile

import openpyxl
import pytest

from bridge.export.write import write_table
from bridge.job import Job
from bridge.tables.read import read_table
from tests.support.notes import said


@pytest.fixture
def text_file(tmp_path):
    def save(text, name="table.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.fixture
def read_csv(text_file):
    return lambda text, **options: read_table(text_file(text), Job(), **options)


@pytest.fixture
def workbook(tmp_path):
    """Saves a workbook whose first sheet, Data, holds `rows`, after `prepare` has had that sheet."""

    def save(rows, prepare=lambda sheet: None, name="book.xlsx"):
        book = openpyxl.Workbook()
        book.active.title = "Data"
        for row in rows:
            book.active.append(row)
        prepare(book.active)
        book.save(tmp_path / name)
        return tmp_path / name

    return save


@pytest.fixture
def parts():
    def unzip(path):
        with zipfile.ZipFile(path) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    return unzip


@pytest.fixture
def rewrite(parts):
    """Changes one part of a workbook, to make what other programs write and openpyxl does not."""

    def change(path, part, edit):
        contents = parts(path)
        before = contents.get(part, b"").decode()
        contents[part] = edit(before)
        assert contents[part] != before
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in contents.items():
                archive.writestr(name, content)
        return path

    return change


@pytest.fixture
def write(tmp_path):
    def save(rows, name="out.xlsx", sheet=None, existing=None):
        with (tmp_path / name).open("wb") as target:
            notes = write_table(target, rows, name=name, sheet=sheet, existing=existing)
            assert not target.closed
        return tmp_path / name, said(notes)

    return save
