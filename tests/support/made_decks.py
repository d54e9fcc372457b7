"""Looking at a deck that was written: by python-pptx, and as LibreOffice draws it."""

import io
from collections import Counter
from itertools import accumulate, combinations
from zipfile import ZipFile

import pypdfium2
from pptx import Presentation

from tests.support.libreoffice import converted
from tests.support.zip_parts import parts_of

_POINT = 12_700
_SLACK = 2 * _POINT


def slides_in(file):
    return list(Presentation(file).slides)


def titles_of(slides):
    return [slide.shapes.title.text if slide.shapes.title is not None else None for slide in slides]


def texts_of(slide):
    """Without its title and number."""
    shapes = (each for each in slide.shapes if each.has_text_frame and each != slide.shapes.title)
    return [each.text_frame.text for each in shapes if each.text_frame.text and not each.element.xpath(".//a:fld")]


def tables_of(*slides):
    frames = (shape for slide in slides for shape in slide.shapes if getattr(shape, "has_table", False))
    return [[[cell.text for cell in row.cells] for row in frame.table.rows] for frame in frames]


def charts_of(*slides):
    """Each as {series: {label: value}}."""
    plots = (shape.chart.plots[0] for slide in slides for shape in slide.shapes if getattr(shape, "has_chart", False))
    return [{one.name: dict(zip(plot.categories, one.values, strict=True)) for one in plot.series} for plot in plots]


def assert_tidy(file):
    """No placeholder is empty, nothing leaves its slide, and no content covers other content."""
    deck = Presentation(file)
    for slide in deck.slides:
        ids = slide.element.xpath(".//p:cNvPr/@id")
        assert len(ids) == len(set(ids))
        assert all(each.text_frame.text for each in slide.placeholders if each.has_text_frame)
        content = [each for each in slide.shapes if not each.has_text_frame or each.text_frame.text]
        boxes = [(each.left, each.top, each.left + each.width, each.top + each.height) for each in content]
        assert all(min(box) >= 0 and box[2] <= deck.slide_width and box[3] <= deck.slide_height for box in boxes)
        for a, b in combinations(boxes, 2):
            assert min(min(a[2], b[2]) - max(a[0], b[0]), min(a[3], b[3]) - max(a[1], b[1])) < _SLACK


def overflows(files, folder):
    """The texts of which LibreOffice draws a letter outside their own shape or cell, when it may shrink nothing."""
    folder.mkdir()
    for file in files:
        with ZipFile(saved := io.BytesIO(), "w") as copy:
            for name, content in parts_of(file).items():
                copy.writestr(name, content.replace(b"a:normAutofit/", b"a:noAutofit/"))
        (folder / file.name).write_bytes(saved.getvalue())
    found = []
    for file, pdf in zip(files, converted([folder / file.name for file in files], "pdf", folder), strict=True):
        with pypdfium2.PdfDocument(pdf) as pages:
            for number, (slide, page) in enumerate(zip(slides_in(file), pages, strict=True), 1):
                letters = list(_letters(page))
                for text, (left, top, width, height) in _boxes(slide):
                    inside = Counter(
                        letter
                        for letter, box in letters
                        if left - _SLACK <= box[0] and box[2] <= left + width + _SLACK
                        if top - _SLACK <= box[1] and box[3] <= top + height + _SLACK
                    )
                    if Counter(filter(str.isalnum, text.lower())) - inside:
                        found.append((file.name, number, text[:30]))
    return found


def _letters(page):
    text, height = page.get_textpage(), page.get_height()
    for at in range(text.count_chars()):
        left, bottom, right, top = text.get_charbox(at)
        box = [length * _POINT for length in (left, height - top, right, height - bottom)]
        yield chr(pypdfium2.raw.FPDFText_GetUnicode(text, at)).lower(), box


def _boxes(slide):
    for shape in slide.shapes:
        if shape.has_text_frame and not shape.element.xpath(".//a:fld"):
            yield shape.text_frame.text, (shape.left, shape.top, shape.width, shape.height)
        elif getattr(shape, "has_table", False):
            rows, widths = list(shape.table.rows), [column.width for column in shape.table.columns]
            for row, top in zip(rows, accumulate((row.height for row in rows), initial=shape.top), strict=False):
                for cell, left, width in zip(row.cells, accumulate(widths, initial=shape.left), widths, strict=False):
                    yield cell.text, (left, top, width, row.height)
