import docx
import pytest
from docx.oxml.ns import qn

from tests.support.documents import run, word
from tests.support.tracked import deleted, edited, inserted, mark, paragraph, redline, refusal, root_of
from tests.support.word import add_text_box
from tests.support.zip_parts import parts_of

ACCEPT, REJECT = {"action": "accept_changes"}, {"action": "reject_changes"}
CENTRED, ITEM = '<w:jc w:val="center"/>', '<w:ilvl w:val="0"/><w:numId w:val="1"/>'


def end(name):
    return f"<w:rPr>{mark(name)}</w:rPr>"


def table(*rows, properties=""):
    return f'<w:tbl><w:tblPr>{properties}</w:tblPr><w:tblGrid><w:gridCol w:w="900"/></w:tblGrid>{"".join(rows)}</w:tbl>'


def row(*cells, properties=""):
    return f"<w:tr><w:trPr>{properties}</w:trPr>{''.join(cells)}</w:tr>"


def cell(content, properties=""):
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{paragraph(content)}</w:tc>"


def moved(name):
    start = f'<w:{name}RangeStart w:id="{len(name)}" w:author="Lee" w:date="2025-03-04T09:30:00Z" w:name="move1"/>'
    return start + mark(name, run("M")) + f'<w:{name}RangeEnd w:id="{len(name)}"/>'


# The blocks, their one change's kind, and the paragraphs after accepting and after rejecting it.
TEXTS = {
    "words": ([paragraph("a", deleted("b"), inserted("c"))], "replaced", ["ac"], ["ab"]),
    "a new paragraph": ([paragraph(inserted("a"), properties=end("ins")), "b"], "inserted", ["a", "b"], ["b"]),
    "a new last paragraph": (["a", paragraph(inserted("b"), properties=end("ins"))], "inserted", ["a", "b"], ["a"]),
    "a join": ([paragraph("a", properties=end("del")), "b"], "deleted", ["ab"], ["a", "b"]),
    "a move": ([paragraph(moved("moveFrom"), "a"), paragraph("b", moved("moveTo"))], "moved", ["a", "bM"], ["Ma", "b"]),
    "a row": (
        [table(row(cell("a")), row(cell(inserted("b")), cell(inserted("c")), properties=mark("ins")))],
        "inserted",
        ["a", "b", "c"],
        ["a"],
    ),
    "a whole table": ([table(row(cell(deleted("a")), properties=mark("del"))), "b"], "deleted", ["b"], ["a", "b"]),
    "a cell": ([table(row(cell("a"), cell(deleted("b"), mark("cellDel"))))], "deleted", ["a"], ["a", "b"]),
}
# The block, and the element that accepting keeps and rejecting takes away.
FORMATS = {
    "b": paragraph(run("a", "<w:b/>" + mark("rPrChange", "<w:rPr><w:i/></w:rPr>"))),
    "jc": paragraph("a", properties=CENTRED + mark("pPrChange", "<w:pPr/>")),
    "numPr": paragraph("a", properties=f"<w:numPr>{ITEM}{mark('ins')}</w:numPr>"),
    "titlePg": paragraph("a", properties=f"<w:sectPr><w:titlePg/>{mark('sectPrChange', '<w:sectPr/>')}</w:sectPr>"),
    "bidiVisual": table(row(cell("a")), properties="<w:bidiVisual/>" + mark("tblPrChange", "<w:tblPr/>")),
    "cantSplit": table(row(cell("a"), properties="<w:cantSplit/>" + mark("trPrChange", "<w:trPr/>"))),
    "noWrap": table(row(cell("a", "<w:noWrap/>" + mark("tcPrChange", "<w:tcPr/>")))),
    "vMerge": table(row(cell("a", mark("cellMerge", vMerge="rest")))),
}
TWO_AUTHORS = word(
    "# Terms",
    paragraph("Pay in ", deleted("30"), inserted("60"), " days", inserted(" or so", "Kim"), "."),
    paragraph("No ", deleted("late ", "Kim"), "fee."),
)


def resolved(desk, content, step):
    path = edited(desk, content, step)
    assert b"w:author" not in parts_of(path)["word/document.xml"]
    return path


def listed(desk, content=None):
    desk.write({"a.docx": content} if content else {})
    return desk.perform("list_revisions", path="a.docx")


@pytest.mark.parametrize("case", TEXTS)
def test_a_change_of_text_is_listed_once_and_can_go_either_way(desk, case):
    blocks, kind, accepted, rejected = TEXTS[case]
    content = word(*blocks)
    assert [change["kind"] for change in listed(desk, content)["changes"]] == [kind]
    assert redline(resolved(desk, content, ACCEPT)) == accepted
    assert redline(resolved(desk, content, REJECT | {"numbers": 1})) == rejected


def test_every_kind_of_format_can_go_either_way(desk):
    content = word(*(each for block in FORMATS.values() for each in (block, "-")))
    assert [(each["kind"], each["on"]) for each in listed(desk, content)["changes"]] == [("formatted", "a")] * len(
        FORMATS
    )

    def found(step):
        root = root_of(resolved(desk, content, step))
        return {name for name in (*FORMATS, "i") if root.find(f".//{qn(f'w:{name}')}") is not None}

    assert (found(ACCEPT), found(REJECT)) == (set(FORMATS), {"i"})


def test_the_list_says_who_changed_what_and_where(desk):
    first, *others = listed(desk, TWO_AUTHORS)["changes"]
    assert first == {
        "number": 1,
        "kind": "replaced",
        "author": "Lee",
        "date": "2025-03-04 09:30",
        "place": "under “Terms”, paragraph 2",
        "before": "30",
        "after": "60",
        "on": "Pay in 60 days or so.",
    }
    assert [(each["author"], each["kind"]) for each in others] == [("Kim", "inserted"), ("Kim", "deleted")]
    assert "list_revisions" in str(desk.perform("read_file", path="a.docx")["notes"])


def test_changes_are_chosen_by_author_passage_or_the_numbers_that_were_listed(desk):
    def after(*steps, **arguments):
        return redline(edited(desk, TWO_AUTHORS, *steps, **arguments))[1:]

    assert after(REJECT | {"author": "kim"}) == ["Pay in [-30-]{+60+} days.", "No late fee."]
    assert after(ACCEPT | {"on": "in 60 days"}, REJECT | {"on": "late"}) == [
        "Pay in 60 days{+ or so+}.",
        "No late fee.",
    ]
    cut = {"action": "replace", "old": "or so", "new": "or more so"}
    steps = [cut, ACCEPT | {"numbers": [1]}, REJECT | {"numbers": [2]}]
    assert after(*steps, track_changes=True) == ["Pay in 60 days{+more +}.", "No [-late -]fee."]
    assert "The authors are: “Lee”, “Kim”" in refusal(desk, TWO_AUTHORS, ACCEPT | {"author": "Wu"})
    assert "no change 4" in refusal(desk, TWO_AUTHORS, ACCEPT | {"numbers": [4]})
    assert "No tracked change fits" in refusal(desk, TWO_AUTHORS, ACCEPT | {"on": "Terms"})


def test_comments_and_replies_form_threads(desk):
    def comment(document):
        document.add_comment(document.paragraphs[0].runs, "Too short?", author="Lee")

    steps = [
        {"action": "comment", "reply_to": 1, "text": "No."},
        {"action": "comment", "reply_to": 2, "text": "Really.\nI checked."},
        {"action": "replace", "old": "5%", "new": "3%", "comment": "As agreed"},
    ]
    path = edited(desk, word("Ten days", "A fee of 5% a year", change=comment), *steps, track_changes=True)
    assert redline(path) == ["«««Ten days»»»", "A fee of «[-5-]{+3+}%» a year"]
    assert [
        (each["author"], each["text"], each.get("reply_to"), each.get("on")) for each in listed(desk)["comments"]
    ] == [
        ("Lee", "Too short?", None, "Ten days"),
        ("Deskhand", "No.", 1, None),
        ("Deskhand", "Really. I checked.", 1, None),
        ("Deskhand", "As agreed", None, "3%"),
    ]
    assert len(docx.Document(path).comments) == 4


def test_a_comment_goes_only_where_word_shows_one(desk):
    def dress(document):
        document.sections[0].header.paragraphs[0].text = "Draft"
        add_text_box(document.paragraphs[0], "Boxed words")

    content = word("Body", change=dress)
    assert "headers and footers" in refusal(desk, content, {"action": "comment", "on": "Draft", "text": "?"})
    path = edited(desk, content, {"action": "comment", "on": "Boxed", "text": "?"})
    assert redline(path) == ["Body«»", "Boxed words", "Boxed words"]


def test_comments_are_removed_by_their_listed_numbers_or_all_at_once(desk):
    def comment(document):
        for each in document.paragraphs:
            document.add_comment(each.runs, f"On {each.text}", author="Lee")

    def remove(which):
        return {"action": "comment", "remove": which}

    def reply(number):
        return {"action": "comment", "reply_to": number, "text": f"To {number}"}

    path = edited(desk, word("a", "b", change=comment), reply(1), remove(1), reply(2))
    assert redline(path) == ["a", "««b»»"]
    assert [(each["text"], each.get("reply_to")) for each in listed(desk)["comments"]] == [("On b", None), ("To 2", 1)]
    path = edited(desk, path.read_bytes(), ACCEPT | {"all": True}, remove(True))
    assert redline(path) == ["a", "b"]
    assert not [name for name, data in parts_of(path).items() if "comment" in name or b"/comments" in data]
    assert len(root_of(path).findall(f".//{qn('w:r')}")) == 2


@pytest.mark.parametrize(
    ("step", "name", "in_second_row", "widths", "spans"),
    [
        (ACCEPT, "cellDel", True, ["1000", "3000"], []),
        (REJECT, "cellIns", True, ["1000", "3000"], []),
        (ACCEPT, "cellDel", False, ["1000", "2000", "1000", "2000"], ["gridAfter 1", "gridSpan 2", "gridSpan 2"]),
    ],
)
def test_the_grid_follows_the_cells_that_go(desk, step, name, in_second_row, widths, spans):
    rows = [
        row(cell("a"), cell("b", mark(name) if is_marked else ""), cell("c")) for is_marked in (True, in_second_row)
    ]
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in (1000, 2000, 3000))
    root = root_of(edited(desk, word(table(*rows).replace('<w:gridCol w:w="900"/>', grid), "End"), step))
    assert [each.get(qn("w:w")) for each in root.iter(qn("w:gridCol"))] == widths
    counts = root.iter(qn("w:gridAfter"), qn("w:gridSpan"))
    assert [f"{each.tag.partition('}')[2]} {each.get(qn('w:val'))}" for each in counts] == spans


def test_reviewing_a_document_that_tracks_itself_does_not_claim_to_be_tracked(desk):
    def track(document):
        document.settings.element.append(document.settings.element.makeelement(qn("w:trackRevisions")))

    desk.write({"a.docx": word(paragraph(inserted("a")), change=track)})
    notes = desk.perform("edit_document", path="a.docx", steps=[ACCEPT])["notes"]
    assert notes == ["Accepted 1 tracked change. Still open: 0."]
