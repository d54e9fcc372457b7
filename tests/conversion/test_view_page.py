"""A model looks at a page, a slide or some cells."""

import numpy as np
import pytest

from bridge.conversion.office.converter import Converter
from bridge.documents import pictures
from tests.support.documents import pictures_in, word
from tests.support.model_server import calls, says
from tests.support.pdfs import lettered, red_in
from tests.support.styled_sheets import built


def test_a_page_stays_as_it_was_seen_though_its_file_is_gone(desk, model):
    desk.write({"a.pdf": lettered("A", "B")})
    model.will(calls("view_page", path="a.pdf", page=2), calls("delete_file", path="a.pdf"), says("Fine"))
    desk.turn("Look", approve="allow")
    [seen], [later] = map(pictures_in, model.requests[1:])
    assert (max(seen.size), seen.tobytes() == later.tobytes()) == (1600, True)


def test_a_picture_that_is_no_longer_kept_is_said_to_be_unseen(desk, model):
    desk.write({"a.pdf": lettered("A")})
    model.will(calls("view_page", path="a.pdf"), says("Fine"), says("I can't see it now"))
    desk.turn("Look")
    pictures._KEPT.clear()
    desk.turn("And now?")
    assert (pictures_in(model.requests[-1]), "unseen" in str(model.requests[-1])) == ([], True)


def test_no_picture_leaves_in_private_mode(desk, model, monkeypatch):
    monkeypatch.setenv("PRIVATE_MODE", "1")
    desk.write({"a.pdf": lettered("A")})
    model.will(calls("view_page", path="a.pdf"), says("I can't see it"))
    desk.turn("Look", approve="allow")
    assert ("image_url" in str(model.requests), "unseen" in model.last_tool_result()) == (False, True)


@pytest.mark.parametrize(
    ("arguments", "said"), [({"page": 3}, "It has 2."), ({"page": 0}, "from 1"), ({"range": "A1:B2"}, "no workbook")]
)
def test_a_place_that_is_not_there_is_an_error(desk, arguments, said):
    desk.write({"a.pdf": lettered("A", "B")})
    assert said in desk.tool("view_page", path="a.pdf", **arguments)["error"]["message"]


@pytest.mark.slow
def test_a_range_is_drawn_alone_with_its_chart(desk, model):
    def fill(book):
        book.add_worksheet("Other").write("A1", "x")
        sheet, chart = book.add_worksheet("My data"), book.add_chart({"type": "column"})
        sheet.write_column("A1", [3, 5])
        chart.add_series({"values": "='My data'!$A$1:$A$2", "fill": {"color": "red"}})
        sheet.insert_chart("C1", chart)

    desk.write({"a.xlsx": built(fill)})
    model.will(
        *(calls("view_page", path="a.xlsx", range=f"'My data'!{cells}") for cells in ("A1:K16", "A1:B2")), says("Fine")
    )
    desk.turn("Look")
    with_chart, without = pictures_in(model.requests[-1])
    assert (red_in(np.asarray(with_chart).astype(int)).any(), red_in(np.asarray(without).astype(int)).any()) == (
        True,
        False,
    )
    assert max(without.size) < 400


@pytest.mark.slow
def test_the_model_is_told_of_a_column_that_is_too_narrow_in_the_file(desk):
    def fill(book):
        book.add_worksheet("Pay").write_row("A1", [5, 123456789.5], book.add_format({"num_format": "#,##0.00"}))

    desk.write({"a.xlsx": built(fill)})
    [told] = desk.perform("view_page", path="a.xlsx", range="A1:B1")["notes"]
    assert told.endswith("#### in the workbook: columns Pay!B.")


@pytest.mark.slow
def test_a_file_is_laid_out_once_until_it_changes(desk, monkeypatch):
    laid_out, real = [], Converter.pdf_of
    monkeypatch.setattr(Converter, "pdf_of", lambda *arguments: laid_out.append(1) or real(*arguments))
    desk.write({"a.docx": word("A", change=lambda document: (document.add_page_break(), document.add_paragraph("B")))})
    assert [desk.perform("view_page", path="a.docx", page=page)["pages"] for page in (1, 2)] == [2, 2]
    desk.write({"a.docx": word("A")})
    assert (desk.perform("view_page", path="a.docx")["pages"], len(laid_out)) == (1, 2)
