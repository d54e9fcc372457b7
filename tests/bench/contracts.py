"""Replacing a phrase in many contracts, through the gate and the journal, against python-docx's load and save."""

import io
import random
from itertools import cycle, pairwise

import docx
from docx.shared import Pt

from tests.bench.timing import medians
from tests.support.contracts import drop_unused_styles
from tests.support.desk import Desk
from tests.support.word import a_picture, add_field, add_runs, add_table, bytes_of

FILES, RUNS = 200, 7
NAMES = ("Acme Trading Ltd", "Beta Holdings Ltd")
_SENTENCES = (
    "The Supplier shall deliver the goods to the place that the Buyer names in its order.",
    "Neither party is liable for a delay that it could not reasonably have prevented.",
    "A notice must be in writing, and takes effect on the day after it is received.",
    "乙方应按照本合同约定的时间、地点和质量标准交付货物，并提供合格证明。",
    "因不可抗力不能履行合同的，根据其影响部分或全部免除责任，但应及时通知对方。",
)


def measure(workspace, _server):
    desk = Desk(workspace, None)
    contracts = {f"{number}.docx": a_long_contract(number, NAMES[0]) for number in range(FILES)}
    for folder in ("plain", "tracked", "theirs"):
        desk.write({f"{folder}/{name}": content for name, content in contracts.items()})

    def replacing(folder):
        turns = cycle([NAMES, NAMES[::-1]])

        def replace():
            old, new = next(turns)
            steps = [{"action": "replace", "old": old, "new": new, "all": True}]
            result = desk.perform("edit_document", path=folder, steps=steps, track_changes=folder == "tracked")
            assert (result["files_saved"], result["total_changes"]) == (FILES, 5 * FILES)

        return replace

    def load_and_save():
        for name in contracts:
            docx.Document(path := str(workspace / "theirs" / name)).save(path)

    plain, tracked, theirs = medians(RUNS, replacing("plain"), replacing("tracked"), load_and_save)
    desk.close()
    yield f"a phrase in {FILES} contracts: {plain:.2f} s, {plain / theirs:.2f}x the {theirs:.2f} s of python-docx"
    yield f"the same as tracked changes: {tracked:.2f} s, {tracked / theirs:.2f}x"


def a_long_contract(seed, party, sections=15):
    """In many runs, as Word saves one. It names the party in its header, its table and every fifth section."""
    chance, document = random.Random(seed), docx.Document()
    document.sections[0].header.paragraphs[0].text = f"{party} · No. {seed:04}"
    add_field(document.sections[0].footer.paragraphs[0], "PAGE", "1")
    document.add_picture(io.BytesIO(a_picture((600, 200), "JPEG")))
    add_table(document, [["Supplier", party, ""], *([f"Item {at}", "crate", str(at * 120)] for at in range(1, 12))])
    for section in range(sections):
        document.add_heading(f"Article {section + 1}")
        for clause in range(6):
            text = " ".join(chance.choices(_SENTENCES, k=3))
            text += f" {party} bears the cost." if section % 5 == clause == 0 else ""
            cuts = [0, *sorted(chance.sample(range(1, len(text)), 5)), len(text)]
            paragraph = add_runs(document.add_paragraph(style="List Number"), *(text[a:b] for a, b in pairwise(cuts)))
            for run in paragraph.runs:
                run.font.name, run.font.size = "Times New Roman", Pt(11)
    drop_unused_styles(document)  # A real file has few, and these would hide any other cost.
    return bytes_of(document)
