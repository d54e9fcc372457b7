"""Stamp a PDF, add photos of receipts as pages, and number them. It is right when it can be printed and handed in."""

from PIL import Image, ImageDraw

from tests.support import pdfs
from tests.support.documents import drawn, saved
from tests.support.jobs import OfficeJob
from tests.support.model_server import calls, says

RECEIPTS = {1: (0, 0, 200), 2: (0, 150, 0), 10: (0, 150, 150)}


def photo(colour):
    """Stored on its side, as a phone does. Upright, it has a band of this colour along its top."""
    paper = Image.new("RGB", (600, 900), "ivory")
    ImageDraw.Draw(paper).rectangle((0, 0, 600, 150), fill=colour)
    (exif := Image.Exif())[0x0112] = 6
    return saved(paper.rotate(90, expand=True), "JPEG", exif=exif)


class ExpenseClaim(OfficeJob):
    request = (
        "请在 报销单.pdf 的“财务盖章”处盖上 财务章.png，把 票据 文件夹里的照片按顺序各加一页到后面，"
        "再给所有页加上“第 1 页 共 4 页”这样的页码，另存为 报销材料.pdf。"
    )

    def prepare(self, desk):
        self.claim = drawn([(250, 760, "差旅费报销单"), (72, 700, "合计：1,286.50 元"), (380, 300, "财务盖章：")])
        desk.write({"报销单.pdf": self.claim, "财务章.png": pdfs.seal()})
        desk.write({f"票据/IMG_{number}.jpg": photo(colour) for number, colour in RECEIPTS.items()})

    def script(self):
        steps = [
            {"action": "stamp", "image": "财务章.png", "over": "财务盖章"},
            {"action": "add_pages", "files": ["票据"]},
            {"action": "number_pages", "format": "第 {page} 页 共 {pages} 页"},
        ]
        return [calls("edit_document", path="报销单.pdf", steps=steps, save_as="报销材料.pdf"), says("已完成。")]

    def check(self, desk, answer):
        path = desk.root / "报销材料.pdf"
        texts = [text.replace(" ", "") for text in pdfs.texts_of(path)]
        assert [text[-6:] for text in texts] == [f"第{number}页共4页" for number in (1, 2, 3, 4)]
        assert "1,286.50" in texts[0]
        left, top, right, bottom = pdfs.bounds_of(pdfs.red_in(pdfs.pixels_of(path)))
        assert left < 400 < right
        assert top < 540 < bottom
        for number, colour in enumerate(RECEIPTS.values(), 2):
            pixels = pdfs.pixels_of(path, number)
            assert pixels.shape[:2] == (842, 596)
            assert pdfs.bounds_of(abs(pixels[:780] - colour).max(axis=2) < 20)[3] < 200
        assert (desk.root / "报销单.pdf").read_bytes() == self.claim


def test_a_claim_is_stamped_and_gets_its_receipts_as_numbered_pages(desk, model):
    ExpenseClaim().attempt(desk, model)
