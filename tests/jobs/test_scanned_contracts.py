"""Find a clause in scanned contracts and old .doc files, offline. It is right when file and page are quoted."""

import re
import shutil
import tempfile
from pathlib import Path

from tests.support import scans
from tests.support.documents import word
from tests.support.jobs import OfficeJob, results_in
from tests.support.libreoffice import converted, needs_libreoffice
from tests.support.model_server import calls, says

pytestmark = needs_libreoffice

SCAN, OLD = "合同/远航物流 运输合同.pdf", "合同/青禾设计 服务合同.doc"
OPENING = ["第一条 甲方委托乙方提供服务，期限为一年。", "第二条 服务费每季度结算一次，每次18,600.00元。"]
CLAUSE = "第三条 因不可抗力不能履行合同的，应当在七日内通知对方。"
CLOSING = "第四条 本合同一式两份，自双方盖章之日起生效。"


def scan(*lines, seed, stamps=()):
    return scans.scanned(scans.text(*lines), scans.Scanner(dpi=150, noise=6, tilt=seed - 2, stamps=stamps, seed=seed))


class ScannedContracts(OfficeJob):
    request = (
        "合同文件夹里，哪几份合同有不可抗力条款？扫描件也要查，不用问我。请写明文件名，扫描件要写页码，用阿拉伯数字。"
    )

    def prepare(self, desk):
        (desk.root / "合同").mkdir()
        scans.save_as_pdf(desk.root / SCAN, scan("运输合同", *OPENING, seed=1), scan(CLAUSE, CLOSING, seed=3))
        scan("保洁合同", *OPENING, CLOSING, seed=4, stamps=(scans.RED,)).save(desk.root / "合同/保洁合同.jpg")
        with tempfile.TemporaryDirectory() as folder:
            (modern := Path(folder, "a.docx")).write_bytes(word("服务合同", *OPENING, CLAUSE, CLOSING))
            converted([modern], "doc", Path(folder))
            shutil.copy(modern.with_suffix(".doc"), desk.root / OLD)

    def script(self):
        return [
            calls("search_files", text="不可抗力"),
            calls("search_files", text="不可抗力", read_scans=True),
            says(f"有两份：{SCAN} 第 2 页，{OLD} 第三条。"),
        ]

    def check(self, desk, answer):
        plain = re.sub(r"[\s*]", "", answer)
        assert ("运输合同" in plain, "服务合同" in plain) == (True, True)
        assert re.search(r"(?i)第2页|page2|p\.?2|页码[:：|]2", plain)


def test_a_clause_is_found_in_a_scan_and_in_an_old_word_file(desk, model):
    ScannedContracts().attempt(desk, model)
    first, second = results_in(desk)
    assert ([one["path"] for one in first["matches"]], len(first["unreadable"])) == ([OLD], 2)
    assert "2 files, 3 pages" in first["notes"][-1]
    found = {one["path"]: (one["place"], one.get("ocr")) for one in second["matches"]}
    assert (found.keys(), found[SCAN], second["unreadable"]) == ({SCAN, OLD}, ("page 2", True), [])
    assert "image_url" not in str(model.requests)
