from dataclasses import replace
from random import Random

import docx
import pytest
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT as Vertical
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Pt

from bridge.job import Job
from bridge.layout.document import document_of
from bridge.layout.geometry import Box, Fragment
from bridge.layout.page import Page
from bridge.pdf.reading import pages_of
from tests.support.libreoffice import converted, needs_libreoffice
from tests.support.statements import FORMS, RULES, statement
from tests.support.typed_pages import tables_of


def assert_is_read(document, made):
    """Whether a space stands where a Chinese cell wrapped can't be told."""
    found = [[["".join(cell.split()) for cell in row] for row in table] for table in tables_of(document)]
    assert found == [[["".join(cell.split()) for cell in row] for row in (made.header, *made.rows)]], made.look


@pytest.mark.parametrize("seed", range(len(FORMS)))
def test_a_statement_is_one_table_with_its_true_rows(document, seed):
    made = statement(seed, rows=45, form=list(FORMS)[seed], rules=RULES[seed % len(RULES)], size=10, spacing=1)
    assert made.pages > 1
    assert_is_read(document(made.pdf), made)


@pytest.mark.slow
def test_statements_of_any_look_are_read_as_their_true_rows(document):
    for seed in range(150):
        made = statement(seed, rows=Random(seed).randint(25, 75))
        assert_is_read(document(made.pdf), made)


def as_scanned(page, random):
    """Shifted and scaled, with boxes that jitter, and in order from top to bottom."""
    scale, shift = random.uniform(0.98, 1.02), random.uniform(-12, 12)

    def moved(box, jitter=0):
        left, top, right, bottom = (side * scale + random.uniform(-jitter, jitter) for side in box)
        return Box(left + shift - jitter, top - jitter, right + shift + jitter, bottom + jitter)

    lines = enumerate(sorted(page.fragments, key=lambda fragment: fragment.box.y))
    fragments = [Fragment(fragment.text, moved(fragment.box, 0.7), order) for order, fragment in lines]
    return replace(page, fragments=fragments, rules=list(map(moved, page.rules)), shading=[], is_recognized=True)


@pytest.mark.parametrize("seed", range(6))
def test_a_scanned_page_keeps_the_columns_of_the_page_before(tmp_path, seed):
    made, random = (
        statement(seed, rows=45, rules=RULES[seed], padding=0.8, spacing=1, repeats_header=False),
        Random(seed),
    )
    (path := tmp_path / "a.pdf").write_bytes(made.pdf)
    assert_is_read(document_of(as_scanned(page, random) for page in pages_of(path, Job(), [])), made)


def test_a_repeated_header_is_row_one_again_and_no_row_is_a_running_header(document):
    made = statement(1, rows=90, form="uk", repeats_header=True, repeats_account=False, has_caption=False)
    places = [passage.location for passage in document(made.pdf).passages if passage.text.startswith("| Date |")]
    assert [(place.page, place.table, place.row, place.part) for place in places] == [
        (page, 1, 1, "") for page in range(1, made.pages + 1)
    ]


@pytest.mark.slow
@needs_libreoffice
def test_words_table_styles_are_read_from_the_pdf(document, tmp_path):
    made, files = statement(3, rows=40, form="us"), []
    for style in (None, "Table Grid", "Light List", "Light Shading", "Medium Shading 1"):
        written = docx.Document()
        written.styles["Normal"].font.size = Pt(8)
        table = written.add_table(0, len(made.header), style)
        for texts in (made.header, *made.rows):
            for at, (cell, text) in enumerate(zip(table.add_row().cells, texts, strict=True)):
                cell.text, cell.vertical_alignment = text, Vertical.TOP
                cell.paragraphs[0].alignment = WD_ALIGN_PARAGRAPH.RIGHT if at > 1 else None
        written.save(file := tmp_path / f"{style}.docx")
        files.append(file)
    for printed in converted(files, "pdf", tmp_path):
        assert_is_read(document(printed.read_bytes()), made)


def test_scanned_columns_of_prose_are_read_one_after_the_other():
    texts = [f"the {side} column goes on with line {line}" for line in range(5) for side in ("left", "right")]
    boxes = [Box(left, 100 + 12 * line, left + 230, 110 + 12 * line) for line in range(5) for left in (50, 300)]
    page = Page(Box(0, 0, 595, 842), list(map(Fragment, texts, boxes, range(10))), is_recognized=True)
    assert [passage.text for passage in document_of([page]).passages] == [" ".join(texts[::2]), " ".join(texts[1::2])]
