from bridge.pdf.writing.objects import dictionary, put
from tests.support.documents import drawn, pdf, prose, table
from tests.support.pdfs import altered


def test_a_line_through_words_strikes_them_out_but_an_underline_or_a_rule_does_not(read):
    clause = "The supplier may raise prices once a year, by no more than the rate of inflation. " * 2
    blocks = "Due in <strike>30</strike> 45 <u>days</u>.", f"<strike>{clause.strip()}</strike>"
    lines = read("a.pdf", pdf(*blocks, table([["Fee", prose("<strike>9.00</strike>")], ["Tax", "1.00"]], colWidths=80)))
    assert lines[1:] == ["Due in ~~30~~ 45 days.", f"~~{clause.strip()}~~", "| Fee | ~~9.00~~ |", "| Tax | 1.00 |"]


def test_a_long_rule_that_runs_through_text_strikes_nothing_out(read):
    def page(canvas):
        canvas.drawString(200, 700, "Ada Byron")
        canvas.line(100, 703, 400, 703)

    assert read("a.pdf", drawn(page))[1:] == ["Ada Byron"]


def test_a_reviewers_strike_is_read(read):
    def strike(writer):
        corners = [120, 710, 140, 710, 120, 697, 140, 697]
        mark = dictionary(Type="/Annot", Subtype="/StrikeOut", Rect=[100, 690, 200, 715], QuadPoints=corners)
        put(writer.pages[0], Annots=[writer._add_object(mark)])

    assert read("a.pdf", altered(drawn([(100, 700, "期限三十天")]), strike))[1:] == ["期限~~三十~~天"]
