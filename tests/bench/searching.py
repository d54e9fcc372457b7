import json
import subprocess

import pptx

from tests.bench.timing import seconds_for
from tests.support.command_line import DESKHAND
from tests.support.desk import Desk
from tests.support.documents import pdf, repacked, saved, word
from tests.support.workbooks import workbook_of

DOCUMENTS = 1000
CLAUSE = "经办人应当如实填写申请单，报部门负责人签字后交综合管理部备查，并在每月末核对本部门的登记情况。"
ROWS = [["日期", "事项", "金额"], *([f"2025-03-{day:02}", "办公用品", f"{day * 17}.50"] for day in range(1, 11))]


def measure(workspace, _server):
    _fill(folder := workspace / "documents")
    desk = Desk(workspace, None)
    first, second = (seconds_for(desk.tool, "search_files", text=text, path=folder.name) for text in ("婚假", "产假"))
    common = seconds_for(desk.tool, "search_files", text="申请", path=folder.name)
    desk.close()
    command = [*DESKHAND, "tool", "search_files", json.dumps({"text": "产假", "path": folder.name})]
    afresh = seconds_for(subprocess.run, command, cwd=workspace, check=True, capture_output=True)
    yield f"searching {DOCUMENTS:,} documents: {first:.1f} s; for another word, {second:.2f} s, {second / first:.3f}x"
    yield f"for a word that all of them hold: {common:.2f} s, {common / first:.3f}x"
    yield f"from a new process, its start included: {afresh:.2f} s, {afresh / first:.3f}x"


def _fill(folder):
    """Of ten files, four are PDFs of three pages, four Word files, one has slides and one is a workbook."""
    clauses = [f"第{number}条 {CLAUSE}" for number in range(1, 50)]
    deck = pptx.Presentation()
    for clause in clauses[:10]:
        deck.slides.add_slide(deck.slide_layouts[5]).shapes.title.text = clause
    usual = [("pdf", pdf(*clauses, ROWS, header="管理办法"))] * 4 + [("docx", word(*clauses, ROWS))] * 4
    usual += [("pptx", saved(deck)), ("xlsx", workbook_of([*ROWS * 10, [CLAUSE]]))]
    folder.mkdir()
    for number in range(DOCUMENTS):
        suffix, content = usual[number % len(usual)]
        if number % 100 == 4:
            content = repacked(content, lambda _, xml: xml.replace("第7条", "第7条 婚假与产假"))
        (folder / f"{number:04}.{suffix}").write_bytes(content)
