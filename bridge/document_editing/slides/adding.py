"""Adding slides from Markdown."""

from collections.abc import Sequence
from dataclasses import replace

from bridge.document_editing.slides.arranging import place_new
from bridge.document_editing.slides.edit import SlidesEdit
from bridge.document_editing.slides.markdown_sources import UNNAMED, MarkdownSources
from bridge.notes import note
from bridge.render.structure import Spans
from bridge.slides.writing.from_markdown import add_slides


class _SourcesOfTheCall(MarkdownSources):
    """For a step that has no query of its own, whose {{column}} are then those of the call's."""

    def __init__(self, edit: SlidesEdit) -> None:
        super().__init__(edit.inputs, {}, edit.language)
        self._edit = edit

    def filled(self, spans: Spans) -> Spans:
        return [replace(span, text=self._edit.filled(span.text)) for span in spans]

    def rows(self, cells: Sequence[Spans]) -> Sequence[Sequence[Spans]]:
        return [list(map(self.filled, cells))]


def add(edit: SlidesEdit, markdown: str, after: int | None, sql: str | None) -> None:
    sources = MarkdownSources(edit.inputs, {UNNAMED: sql}, edit.language) if sql else _SourcesOfTheCall(edit)
    has_cover = after != 0 and bool(edit.deck.slides)
    added = add_slides(edit.presentation, markdown, sources, edit.job, is_new=False, has_cover=has_cover)
    place_new(edit, added.slides, after)
    for told in dict.fromkeys([*sources.notes(), *added.notes]):
        edit.note(told)
    if added.continued:
        en = "What did not fit continues on {slides:slide} more."
        edit.note(note("continued", en, "放不下的内容接续在另外 {slides} 张幻灯片上。", slides=len(added.continued)))
