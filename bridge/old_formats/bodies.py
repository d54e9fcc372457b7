"""The passages of HTML or RTF that is no file of its own, such as a mail's body."""

from bridge.job import Job
from bridge.old_formats.builder import WordBuilder
from bridge.old_formats.errors import explaining
from bridge.old_formats.html.reading import html_blocks
from bridge.old_formats.rtf.reading import build_from_rtf
from bridge.passages.document import Passage
from bridge.word.reading import read_word


def html_passages(text: str, name: str, job: Job) -> list[Passage]:
    """`name` is that of its file, for errors."""
    builder = WordBuilder(job)
    with explaining(name):
        return read_word(builder.finish(html_blocks(text, builder)), job).passages


def rtf_passages(content: bytes, name: str, job: Job) -> list[Passage]:
    """Also of the HTML that Outlook wraps in RTF."""
    with explaining(name):
        return read_word(build_from_rtf(content, WordBuilder(job), job), job).passages
