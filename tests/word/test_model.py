"""The one model of a Word file that reading and filling share."""

import io
from contextlib import contextmanager

from bridge.job import Job
from bridge.ooxml.editable import EditablePackage
from bridge.ooxml.package import open_package
from bridge.word.file import WordFile
from bridge.word.paragraphs import EditableText
from bridge.word.reading import read_word
from tests.support.documents import run, word
from tests.support.zip_parts import parts_of


@contextmanager
def editable(data):
    with open_package(io.BytesIO(data), "a.docx") as source:
        yield WordFile(EditablePackage(source), source.main_part)


def test_a_segment_says_whether_it_is_shown():
    prompt = f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{run('c')}</w:sdtContent></w:sdt>"
    begin, separate, end = (f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end"))
    content = f"{run('a', '<w:vanish/>')}<w:moveFrom>{run('b')}</w:moveFrom>{prompt}"
    with editable(word(f"<w:p>{content}{begin}{run('d')}{separate}{run('e')}{end}</w:p>")) as file:
        [paragraph] = file.body.blocks()
        found = {segment.text: segment.visibility for segment in paragraph.segments() if segment.text}
    assert found == {"a": "hidden", "b": "deleted", "c": "prompt", "d": "instruction", "e": "shown"}


def test_a_stretch_of_text_is_isolated_within_the_runs_that_hold_it():
    with editable(word(f"<w:p>{run('Pay with')}{run('in 30 days', '<w:b/>')}</w:p>")) as file:
        [paragraph] = file.body.blocks()
        text = EditableText(paragraph.segments())
        assert [element.text for element in text.isolate(4, 13)] == ["with", "in 30"]
        assert [element.text for element in text.isolate(11, len(text.text))] == ["30", " days"]
        assert [(segment.text, bool(segment.run.setting("b"))) for segment in paragraph.segments()] == [
            *(("Pay ", False), ("with", False), ("in ", True), ("30", True), (" days", True))
        ]


def test_reading_changes_no_part():
    original = word(f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('Joined ')}</w:p>", "up")
    with editable(original) as file:
        assert [passage.text for passage in read_word(file, Job()).passages] == ["Joined up"]
        file.package.save(saved := io.BytesIO())
    assert parts_of(saved.getvalue()) == parts_of(original)
