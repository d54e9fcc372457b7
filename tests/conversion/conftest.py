from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pytest

from bridge.conversion.office.converter import Converter
from bridge.conversion.office.print_copy import Selection
from bridge.job import Job
from tests.support.pdfs import texts_of


@dataclass
class Printed:
    path: Path
    pages: list[str]
    warnings: dict[str, str]
    """By kind. Which fonts are missing depends on the PC, so that is left out."""

    @property
    def text(self):
        return " ".join(self.pages)


@pytest.fixture(scope="package")
def converter():
    """Shared, so that its processes start once."""
    with closing(Converter(Job())) as shared:
        yield shared


@pytest.fixture
def printed(converter, tmp_path):
    def convert(name, content, **selection):
        (source := tmp_path / name).write_bytes(content)
        pdf = converter.pdf_of(source, Selection(**selection))
        (path := tmp_path / "out.pdf").write_bytes(pdf.content)
        warnings = {each.kind: each.text.en for each in pdf.notes if each.level == "warning"}
        warnings.pop("missing_fonts", None)
        return Printed(path, texts_of(path), warnings)

    return convert
