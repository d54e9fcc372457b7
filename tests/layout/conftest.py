import pytest

from bridge.job import Job
from bridge.pdf.reading import read_pdf


@pytest.fixture
def document(tmp_path):
    def read(content):
        (path := tmp_path / "a.pdf").write_bytes(content)
        return read_pdf(path, Job())

    return read
