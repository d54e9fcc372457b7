import numpy as np
import pytest
from PIL import Image
from pypdf.constants import UserAccessPermissions as May

from bridge.job import Job
from bridge.pdf.reading import read_pdf
from bridge.pdf.writing.canvas import MM
from bridge.pdf.writing.objects import put, stream
from tests.support import pdfs
from tests.support.documents import drawn, saved, scanned
from tests.support.pdfs import altered, bounds_of, handbook, lettered, pixels_of, red_in, texts_of

AWKWARD = {
    "turned": {"Rotate": 90},
    "upside down and cropped": {"Rotate": 180, "CropBox": [100, 150, 500, 700]},
    "offset, with its corners swapped": {"Rotate": -90, "MediaBox": [400, 500, -200, -300]},
    "small": {"MediaBox": [0, 0, 420, 595]},
    "left scaled and clipped": {"Contents": b"0.1 0 0 0.1 0 0 cm q 0 0 1 1 re W n q BT 3 Tr (Q\\)(Q)) Tj"},
    "restored too often": {"Contents": b"Q 0.5 0 0 -0.5 0 0 cm Q % q\n"},
}


@pytest.fixture
def edit(desk):
    def edit(content, *steps):
        desk.write({"a.pdf": content})
        return desk.tool("edit_document", path="a.pdf", steps=list(steps))

    edit.path = desk.root / "a.pdf"
    return edit


def step(action, **fields):
    return {"action": action, **fields}


def blank(**entries):
    def change(pdf):
        contents = pdf._add_object(stream(entries.pop("Contents", b"")))
        put(pdf.pages[0], Contents=contents, **entries)

    return altered(lettered(""), change)


@pytest.mark.parametrize("name", AWKWARD)
def test_marks_land_upright_and_in_place_on_any_page(desk, edit, name):
    desk.write({"seal.png": pdfs.seal()})
    steps = step("number_pages", format="L {page}"), step("stamp", image="seal.png", position="右上角", width_mm=42)
    edit(blank(), *steps)
    usual = pixels_of(edit.path)[-45:]
    edit(blank(**AWKWARD[name]), *steps)
    pixels = pixels_of(edit.path)
    width = pixels.shape[1]
    left, top, right, bottom = bounds_of(red_in(pixels))
    assert (right - left, bottom - top) == pytest.approx((42 * MM, 42 * MM), abs=2)
    assert width - right == pytest.approx(top, abs=2)
    assert 39 <= top <= 58
    number, expected = (
        np.subtract(bounds_of(each[..., 0] < 200), [each.shape[1] / 2, 0] * 2) for each in (pixels[-45:], usual)
    )
    assert number == pytest.approx(expected, abs=1.5)


def test_pages_are_numbered_in_searchable_chinese_with_one_small_font(edit):
    edit(content := lettered("封面", "正文", "附件"), step("number_pages", pages="2-"))
    assert texts_of(edit.path) == ["封面", "正文 第 1 页 共 2 页", "附件 第 2 页 共 2 页"]
    assert sum("/FontFile2" in each for each in pdfs.objects_in(edit.path) if isinstance(each, dict)) == 1
    assert edit.path.stat().st_size < len(content) + 6000


def test_a_number_moves_out_of_the_way_of_a_footer(edit):
    result = edit(drawn([(280, 30, "Confidential")]), step("number_pages", format="{page}", start=7))
    assert result["warnings"] == []
    assert bounds_of(pixels_of(edit.path)[..., 0] < 200)[3] > 842 - 7 * MM


def test_a_watermark_shows_on_a_scan_and_leaves_it_legible(desk, edit):
    desk.write({"before.pdf": drawn(scanned)})
    edit(drawn(scanned), step("watermark", text="仅供办理签证使用 (copy)"))
    darkened = pixels_of(desk.root / "before.pdf") - pixels_of(edit.path)
    assert darkened.min() >= -1
    assert 20 < darkened.max() < 60
    left, top, right, bottom = bounds_of(darkened[..., 0] > 10)
    assert ((left + right) / 2, (top + bottom) / 2) == pytest.approx((298, 421), abs=20)
    assert texts_of(edit.path) == ["仅供办理签证使用 (copy)"]


def test_a_watermark_and_a_stamp_take_the_colours_that_are_asked_for(edit):
    edit(blank(), step("watermark", text="I", color="red", opacity="50%"), step("stamp", text="OK", colour="0000FF"))
    pixels = pixels_of(edit.path)
    assert tuple(pixels[len(pixels) // 2, pixels.shape[1] // 2][:3]) == pytest.approx((255, 128, 128), abs=2)
    assert (pixels[..., :3] == (0, 0, 255)).all(axis=2).any()


def test_a_scan_with_a_long_watermark_is_still_known_for_a_scan(edit):
    edit(
        drawn(scanned),
        step("watermark", text="For the use of Example Bank only, and not valid for any other purpose at all"),
    )
    assert read_pdf(edit.path, Job()).scans == [1]


CONTRACT = drawn([(72, 700, "本合同盖章后生效")], [(72, 200, "甲方（盖 章）"), (350, 200, "乙方（盖 章）")])


@pytest.mark.parametrize("place", [{"over": "乙方(盖章)"}, {"over": "（盖章）", "position": "right"}])
def test_a_scanned_seal_goes_over_quoted_words_at_its_true_size_and_hides_nothing(desk, edit, place):
    desk.write({"seal.png": pdfs.seal(dpi=300, paper=(215, 210, 200)), "before.pdf": CONTRACT})
    edit(CONTRACT, step("stamp", image="seal.png", **place))
    before, after = pixels_of(desk.root / "before.pdf", 2), pixels_of(edit.path, 2)
    left, top, right, bottom = bounds_of(abs(after - before).max(axis=2) > 8)
    assert right - left == pytest.approx(400 / 300 * 72, abs=3)
    assert ((left + right) / 2, (top + bottom) / 2) == pytest.approx((387, 638), abs=8)
    assert (after <= before + 1).all()
    assert not red_in(pixels_of(edit.path, 1)).any()


def test_a_seal_across_the_edges_is_whole_when_they_are_laid_side_by_side(desk, edit):
    desk.write({"seal.png": pdfs.seal()})
    edit(lettered(*"abcd"), step("stamp", image="seal.png", position="骑缝章", width_mm=40))
    ring = np.hstack([red_in(pixels_of(edit.path, number))[:, -28:] for number in (1, 2, 3, 4)])
    rows, columns = np.nonzero(ring)
    assert np.hypot(rows - 421, columns - 56).min() > 48
    assert bounds_of(ring) == pytest.approx((0, 364, 112, 478), abs=2)
    assert len(pdfs.images_in(edit.path)) == 2  # The seal and its mask.


def test_words_in_a_box_go_on_the_last_page_and_stay_text(desk):
    desk.write({"a.pdf": lettered("a", "b"), "who.csv": "name\n) Tj {page}\n"})
    steps = [step("stamp", text="已付款\n{{name}}"), step("number_pages", format="{{name}} {page}", pages=1)]
    desk.tool("edit_document", path="a.pdf", steps=steps, sql="FROM 'who.csv'")
    assert texts_of(desk.root / "a.pdf") == ["a ) Tj {page} 1", "b 已付款 ) Tj {page}"]


def test_an_edit_keeps_bookmarks_links_fields_attachments_and_properties(edit):
    edit(handbook(), step("rotate", degrees=-90, pages=[1, 2]), step("move_pages", pages="3", after=0))
    pdf = pdfs.reader(edit.path)
    assert texts_of(edit.path) == ["gamma text", "alpha text", "beta text"]
    assert [page.rotation for page in pdf.pages] == [0, 270, 270]
    assert [page for *_, page in pdfs.bookmarks_of(edit.path)] == [2, 3, 1]
    assert pdfs.links_of(edit.path) == {1: 2, 2: 3, 3: 1}
    assert pdfs.values_of(edit.path) == {name: f"{name} value" for name in ("alpha", "beta", "gamma")}
    assert (pdf.attachments["data.xml"], pdf.metadata.title) == ([b"<data/>"], "员工手册")


def test_nothing_of_a_deleted_page_stays_in_the_file(edit):
    edit(handbook(), step("delete_pages", pages=2))
    left = pdfs.everything_in(edit.path)
    assert "beta" not in left
    assert all(f"gamma {what}" in left for what in ("text", "heading", "value", "tag"))
    assert len(pdfs.images_in(edit.path)) == 2
    assert pdfs.links_of(edit.path) == {2: 1}
    assert list(pdfs.reader(edit.path).named_destinations) == ["place0", "place2"]


def test_added_pages_bring_their_bookmarks_and_keep_their_own_values(desk, edit):
    desk.write({"b.pdf": handbook("B-")})
    edit(handbook(), step("add_pages", files="b.pdf", after=1), step("delete_pages", pages="3"))
    assert texts_of(edit.path) == ["alpha text", "B-alpha text", "B-gamma text", "beta text", "gamma text"]
    assert [page for *_, page in pdfs.bookmarks_of(edit.path)] == [1, 2, 2, 3, 4, 5]
    assert pdfs.values_of(edit.path)["alpha_2"] == "B-alpha value"
    assert "B-beta" not in pdfs.everything_in(edit.path)


def test_a_photo_is_added_upright_without_where_it_was_taken_on_a_page_like_its_neighbour(desk, edit):
    photo = Image.new("RGB", (400, 300), "blue")
    photo.paste("red", (0, 0, 100, 300))
    exif = Image.Exif()
    exif[0x0112], exif[0x8825] = 6, {18: "WHEREABOUTS"}
    desk.write({"b.jpg": saved(photo, "JPEG", exif=exif, comment="WHEREABOUTS")})
    edit(blank(MediaBox=[0, 0, 600, 400], Rotate=90), step("add_pages", files=["b.jpg"]))
    pixels = pixels_of(edit.path, 2)
    assert pixels.shape[:2] == (600, 400)
    assert bounds_of(red_in(pixels)) == pytest.approx((50, 100, 350, 200), abs=2)
    assert "WHEREABOUTS" not in pdfs.everything_in(edit.path)


def test_the_pages_of_a_fax_and_a_transparent_picture_share_a_page(desk, edit):
    fax = saved(Image.new("1", (200, 300)), "TIFF", save_all=True, append_images=[Image.new("1", (200, 300))])
    clear = Image.new("RGBA", (200, 300))
    clear.paste("red", (0, 0, 200, 100))
    desk.write({"in/1.tif": fax, "in/2.png": saved(clear, "PNG")})
    edit(lettered("a"), step("add_pages", files=["in"], per_page=4))
    assert len(texts_of(edit.path)) == 2
    pixels = pixels_of(edit.path, 2)
    assert ((pixels.max(axis=2) < 50).sum(), red_in(pixels).sum()) == pytest.approx((120_000, 20_000), rel=0.03)


def test_restrictions_that_allow_the_change_stay_on_the_file(edit):
    content = pdfs.protected(lettered("a"), permissions=May.ASSEMBLE_DOC)
    assert edit(content, step("rotate", degrees=90))["ok"]
    assert pdfs.reader(edit.path).user_access_permissions == May.ASSEMBLE_DOC
    assert texts_of(edit.path) == ["a"]
    assert "permissions forbid" in edit(content, step("watermark", text="x"))["error"]["message"]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (pdfs.signed, "digitally signed"),
        (lambda content: pdfs.protected(content, "secret"), "password"),
        (lambda content: pdfs.protected(content, permissions=May.PRINT), "permissions forbid"),
        (lambda content: content[: len(content) // 2], "damaged"),
        (lambda content: altered(content, lambda pdf: put(pdf.root_object, NeedsRendering=True)), "XFA"),
    ],
)
def test_a_file_that_must_be_left_alone_is_refused(edit, spoil, cause):
    assert cause in edit(content := spoil(lettered("a")), step("rotate", degrees=90))["error"]["message"]
    assert edit.path.read_bytes() == content


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        (step("stamp", text="x", over="盖章"), "near the one meant. page 1: “本合同盖章后生效"),
        (step("stamp", text="x", over="丙方（盖章）"), "The nearest: page 2: “甲方"),
        (step("stamp"), "either image or text"),
        (step("stamp", text="x", position="somewhere"), "position"),
        (step("delete_pages", pages="1-"), "every page"),
        (step("move_pages", pages="1", after=3), "between 1 and 2"),
        (step("number_pages", format="Page"), "must hold {page}"),
        (step("watermark", text="سري"), "letters join"),
        (step("watermark", text="\U0010fffd"), "No font"),
        (step("add_pages", files=["notes.txt"]), "notes.txt is no PDF, picture"),
    ],
)
def test_a_wrong_step_says_how_to_mend_it_and_changes_nothing(desk, edit, wrong, cause):
    desk.write({"notes.txt": "x"})
    assert cause in edit(CONTRACT, step("rotate", degrees=90), wrong)["error"]["message"]
    assert edit.path.read_bytes() == CONTRACT
