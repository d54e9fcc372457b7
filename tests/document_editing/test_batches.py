import pytest

from bridge.job import Job, Stopped
from tests.support.documents import word
from tests.support.tracked import inserted, paragraph, redline

RENAME = {"action": "replace", "old": "Acme", "new": "Beta"}


def test_each_file_gets_its_own_edit_and_those_that_cannot_are_named(desk):
    desk.write({f"in/{number}.docx": word(f"Acme {number}") for number in range(3)})
    desk.write({"in/other.docx": word("Gamma"), "in/older.doc": b"Acme", "in/notes.txt": "Acme"})
    result = desk.perform("edit_document", path="in", steps=[RENAME])
    assert [redline(desk.root / f"in/{number}.docx") for number in range(3)] == [["Beta 0"], ["Beta 1"], ["Beta 2"]]
    [warning] = result["warnings"]
    assert warning.startswith("2 files could not be changed. in/older.doc is not a .docx")
    assert "in/other.docx: Step 1 (replace): “Acme” is not in the document." in warning


def test_a_file_with_nothing_to_change_is_not_written(desk):
    desk.write({"a.docx": (clean := word("Clean")), "b.docx": word(paragraph(inserted("New")))})
    assert desk.perform("edit_document", path="*.docx", steps=[{"action": "accept_changes"}])["path"] == "b.docx"
    assert (desk.root / "a.docx").read_bytes() == clean


def test_progress_is_reported_and_stop_leaves_every_file_as_it_was(desk):
    desk.write(dict.fromkeys((f"{number}.docx" for number in range(10)), word("Acme")))
    before, shares = desk.tree(), []

    def stop_at_the_third(_label, done, total):
        shares.append(done / total)
        if len(shares) == 3:
            job.stop.set()

    job = Job(stop_at_the_third)
    with pytest.raises(Stopped):
        desk.tool("edit_document", job=job, path="*.docx", steps=[RENAME])
    assert (shares, desk.tree()) == ([0, 0.1, 0.2], before)
