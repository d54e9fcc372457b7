import pytest
from PIL import Image
from pypdf.constants import UserAccessPermissions as May
from pypdf.generic import TextStringObject

from bridge.job import Job, Stopped
from bridge.pdf.writing.objects import dictionary, put, stream
from bridge.protocol.events import Done
from tests.support import pdfs
from tests.support.documents import drawn, saved, word
from tests.support.model_server import calls
from tests.support.pdfs import altered, bookmarks_of, everything_in, handbook, lettered, links_of, texts_of, values_of
from tests.support.recipes import run, save_from_turn, write_recipe


def test_pdfs_are_merged_in_the_order_of_their_numbers_and_split_by_ranges(desk):
    desk.write({f"发票/{number}.PDF": lettered(f"Invoice {number}") for number in (10, 2, 1)} | {"发票/._1.pdf": ""})
    merged = desk.tool("merge_pdfs", files=["发票"], save_as="out/all.pdf")["output"]
    assert merged == {"path": "out/all.pdf", "pages": 3, "merged": ["发票/1.PDF", "发票/2.PDF", "发票/10.PDF"]}
    assert texts_of(desk.root / "out/all.pdf") == ["Invoice 1", "Invoice 2", "Invoice 10"]
    split = desk.tool("split_pdf", file="out/all.pdf", folder="parts", parts=["3，1", "2-", "1,1"])["output"]
    assert split == {"count": 3, "files": [f"parts/all_{number}.pdf" for number in (1, 2, 3)]}
    parts = [texts_of(desk.root / file) for file in split["files"]]
    assert parts == [["Invoice 10", "Invoice 1"], ["Invoice 2", "Invoice 10"], ["Invoice 1", "Invoice 1"]]
    desk.undo()
    assert not (desk.root / "parts").exists()


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("merge_pdfs", {"files": ["a.pdf", "bad.pdf"], "save_as": "b.pdf"}, "bad.pdf is damaged"),
        ("merge_pdfs", {"files": ["a.pdf", "locked.pdf"], "save_as": "b.pdf"}, "locked.pdf is protected by a password"),
        ("merge_pdfs", {"files": ["print.pdf"], "save_as": "b.pdf"}, "permissions forbid"),
        ("merge_pdfs", {"files": ["a.pdf"], "save_as": "b.docx"}, "must end in .pdf"),
        ("merge_pdfs", {"files": [], "save_as": "b.pdf"}, "There is no PDF"),
        ("split_pdf", {"file": "a.docx", "folder": "more"}, "with convert_file"),
        ("split_pdf", {"file": "a.pdf", "folder": "more", "parts": ["1", "2-9"]}, "between 1 and 2"),
    ],
)
def test_a_wrong_call_names_its_cause_and_writes_nothing(desk, name, arguments, cause):
    content = lettered("a", "b")
    desk.write({"a.pdf": content, "bad.pdf": "no", "locked.pdf": pdfs.protected(content, "secret")})
    desk.write({"print.pdf": pdfs.protected(content, permissions=May.PRINT), "a.docx": "PK"})
    before = desk.tree()
    assert cause in desk.tool(name, approve="allow", **arguments)["error"]["message"]
    assert desk.tree() == before


def test_a_file_of_the_users_is_replaced_only_if_they_allow_it_and_is_not_merged_into_itself(desk):
    desk.write({"a.pdf": lettered("a"), "all.pdf": lettered("mine")})
    assert desk.tool("merge_pdfs", files=["*.pdf"], save_as="all.pdf")["error"]["code"] == "denied"
    assert texts_of(desk.root / "all.pdf") == ["mine"]
    desk.tool("merge_pdfs", files=["."], save_as="all.pdf", approve="allow")
    assert texts_of(desk.root / "all.pdf") == ["a"]


def test_merged_files_keep_their_own_bookmarks_links_values_and_attachments(desk):
    desk.write({"甲.pdf": handbook("A-"), "乙.pdf": handbook("B-")})
    result = desk.tool("merge_pdfs", files=["甲.pdf", "乙.pdf"], save_as="all.pdf")
    path = desk.root / "all.pdf"
    assert bookmarks_of(path)[:2] == [(0, "甲", 1), (1, "A-alpha heading", 1)]
    assert bookmarks_of(path)[4:7] == [(0, "乙", 4), (1, "B-alpha heading", 4), (1, "B-beta heading", 5)]
    assert links_of(path) == {1: 2, 2: 3, 3: 1, 4: 5, 5: 6, 6: 4}
    assert (values_of(path)["beta"], values_of(path)["beta_2"]) == ("A-beta value", "B-beta value")
    assert dict(pdfs.reader(path).attachments) == {"data.xml": [b"<A-data/>"], "data_2.xml": [b"<B-data/>"]}
    assert "乙.pdf got a number" in result["notes"][0]


def test_a_part_holds_nothing_of_the_other_pages(desk):
    desk.write({"a.pdf": handbook()})
    desk.tool("split_pdf", file="a.pdf", folder="parts", parts=["2-3"])
    path = desk.root / "parts/a_1.pdf"
    assert "alpha" not in everything_in(path)
    assert len(pdfs.images_in(path)) == 2
    assert bookmarks_of(path) == [(0, "beta heading", 1), (0, "gamma heading", 2)]
    assert links_of(path) == {1: 2}
    assert values_of(path) == {"beta": "beta value", "gamma": "gamma value"}


def test_a_signed_invoice_is_merged_with_its_seal_and_a_warning(desk):
    desk.write({"a.pdf": (original := pdfs.signed(lettered("Invoice")))})
    result = desk.tool("merge_pdfs", files=["a.pdf", "a.pdf"], save_as="all.pdf")
    assert "no valid digital signature" in result["warnings"][0]
    assert pdfs.bounds_of(pdfs.red_in(pdfs.pixels_of(desk.root / "all.pdf", 2))) == pytest.approx(
        (400, 642, 500, 742), abs=1
    )
    assert "SIGNATURE" not in everything_in(desk.root / "all.pdf")
    assert (desk.root / "a.pdf").read_bytes() == original


def test_a_download_with_lines_before_its_header_or_without_its_last_ones_is_merged(desk):
    content = lettered("a")
    desk.write(
        {"1.pdf": b"Content-Type: application/pdf\r\n" + content, "2.pdf": content[: content.rindex(b"startxref")]}
    )
    desk.tool("merge_pdfs", files=["1.pdf", "2.pdf"], save_as="all.pdf")
    assert texts_of(desk.root / "all.pdf") == ["a", "a"]


def test_a_field_that_spans_pages_brings_no_other_page_into_a_part(desk):
    def page(number):
        def draw(canvas):
            canvas.drawString(72, 700, f"Page {number}")
            canvas.acroForm.radio(name="choice", value=f"option{number}", selected=number == 1)

        return draw

    desk.write({"a.pdf": drawn(page(1), page(2))})
    desk.tool("split_pdf", file="a.pdf", folder=".")
    assert values_of(desk.root / "a_1.pdf") == {"choice": "/option1"}
    assert "option2" not in everything_in(desk.root / "a_1.pdf")
    desk.tool("merge_pdfs", files=["a.pdf", "a.pdf"], save_as="all.pdf")
    assert list(values_of(desk.root / "all.pdf")) == ["choice", "choice_2"]


def test_a_hidden_layer_stays_hidden(desk):
    def add_layer(pdf):
        layer = pdf._add_object(dictionary(Type="/OCG", Name=TextStringObject("Draft")))
        put(pdf.root_object, OCProperties={"OCGs": [layer], "D": {"OFF": [layer]}})
        put(pdf.pages[0], Contents=pdf._add_object(stream(b"/OC /L BDC 1 0 0 rg 0 0 99 99 re f EMC")))
        put(pdf.pages[0], Resources={"Properties": {"L": layer}})

    desk.write({"a.pdf": lettered("a"), "b.pdf": altered(lettered("b"), add_layer)})
    desk.tool("merge_pdfs", files=["a.pdf", "b.pdf"], save_as="all.pdf")
    assert not pdfs.red_in(pdfs.pixels_of(desk.root / "all.pdf", 2)).any()


def test_a_folder_stands_for_its_pdfs_and_a_pattern_for_pictures_too(desk):
    desk.write({"in/1.pdf": lettered("a"), "in/2.jpg": saved(Image.new("RGB", (400, 300)), "JPEG")})
    result = desk.tool("merge_pdfs", files=["in"], save_as="a.pdf")
    assert result["pages"] == 1
    assert "Not included: in/2.jpg" in result["warnings"][0]
    assert desk.tool("merge_pdfs", files=["in/*"], save_as="b.pdf")["warnings"] == []
    assert pdfs.pixels_of(desk.root / "b.pdf", 2).shape[:2] == (596, 842)


def test_a_folder_without_pdfs_is_passed_over_and_a_pdf_is_taken_under_any_name(desk):
    desk.write({f"jan/{name}.pdf": lettered(name) for name in ("scan1", "scan (2)", "scan", "scan-a")})
    desk.write({"feb/photo.jpg": saved(Image.new("RGB", (4, 3)), "JPEG"), "mar/.keep": "", "old.bak": lettered("old")})
    result = desk.tool("merge_pdfs", files=["jan", "feb", "mar", "old.bak"], save_as="2025.Q1")
    assert texts_of(desk.root / "2025.Q1") == ["scan", "scan (2)", "scan-a", "scan1", "old"]
    assert "Not included: feb/photo.jpg, mar" in result["warnings"][0]
    assert desk.tool("merge_pdfs", files=["feb"], save_as="photos.pdf")["pages"] == 1


@pytest.mark.slow
def test_a_word_file_is_converted_on_its_way_in(desk):
    desk.write({"封面.docx": word("投标文件"), "a.pdf": lettered("a")})
    desk.tool("merge_pdfs", files=["封面.docx", "a.pdf"], save_as="all.pdf")
    assert texts_of(desk.root / "all.pdf") == ["投标文件", "a"]


def test_a_stopped_split_leaves_no_part(desk):
    desk.write({"a.pdf": lettered(*"abcd")})
    job = Job(lambda _, done, total: job.stop.set() if done >= total / 2 else None)
    with pytest.raises(Stopped):
        desk.tool("split_pdf", file="a.pdf", folder="parts", job=job)
    assert not (desk.root / "parts").exists()


def test_a_recipe_from_the_time_of_the_plugin_runs(desk):
    desk.write({"in/1.pdf": lettered("a"), "in/2.pdf": lettered("b")})
    write_recipe(
        desk,
        """
        [[steps]]
        tool = "merge_pdfs"
        files = ["in"]
        save_as = "all.pdf"
        [[steps]]
        tool = "split_pdf"
        file = "all.pdf"
        folder = "parts"
        parts = ["2"]
        """,
    )
    assert isinstance(run(desk), Done)
    assert texts_of(desk.root / "parts/all_1.pdf") == ["b"]


def test_merging_and_stamping_are_saved_as_a_recipe_that_takes_in_new_files(desk, model):
    desk.write({"in/1.pdf": lettered("a"), "seal.png": pdfs.seal()})
    steps = [{"action": "stamp", "image": "seal.png"}, {"action": "number_pages", "format": "{page}/{pages}"}]
    merging = calls("merge_pdfs", files=["in"], save_as="all.pdf")
    save_from_turn(desk, model, merging, calls("edit_document", path="all.pdf", steps=steps))
    desk.write({"in/2.pdf": lettered("b")})
    assert isinstance(run(desk, approve="allow"), Done)
    assert texts_of(desk.root / "all.pdf") == ["a 1/2", "b 2/2"]
