"""Fixtures that read and write documents through the tools."""

import pytest

from tests.support.word import opened


@pytest.fixture
def write(desk):
    """Write out.docx, and open it."""

    def run(**arguments):
        result = desk.tool("write_document", path="out.docx", **arguments)
        assert result["ok"], result
        return opened(desk.root / "out.docx")

    return run


@pytest.fixture
def refusal(desk):
    """The message of a call that must fail, and leave the workspace as it was."""

    def run(path="out.docx", **arguments):
        before = desk.tree()
        result = desk.tool("write_document", path=path, approve="allow", **arguments)
        assert (result["ok"], desk.tree()) == (False, before)
        return result["error"]["message"]

    return run


@pytest.fixture
def read(desk):
    """The lines that read_file gives of a file with these contents."""

    def lines(name, content, **options):
        desk.write({name: content})
        result = desk.tool("read_file", path=name, **options)
        assert result["ok"], result
        return result["text"].splitlines()

    return lines
