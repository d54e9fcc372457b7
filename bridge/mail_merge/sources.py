"""What a document is made from: the model's Markdown, a Markdown file or a Word file."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from bridge.job import Job
from bridge.mail_merge import errors
from bridge.ooxml.pictures import Picture
from bridge.word import limits
from bridge.word.house_styles.choice import style_named
from bridge.word.house_styles.names import is_shipped, is_word_file
from bridge.word.templates.template import Template
from bridge.word.writing.from_markdown import compose
from bridge.word.writing.page_marks import language_of_words
from bridge.workspace.errors import WrongEncoding
from bridge.workspace.file_status import check_present
from bridge.workspace.folder import Place, Workspace
from bridge.workspace.kinds import is_secret
from bridge.workspace.text import encoding_of

_MARKDOWN_FILES = (".md", ".markdown", ".txt")
_MOST_BYTES_A_CHARACTER = 4


@dataclass
class MarkdownSource:
    text: str
    workspace: Workspace
    file: Place | None = None
    style: str | None = None
    pictures: dict[Place, Picture] = field(default_factory=dict)

    @classmethod
    def of_file(cls, file: Place) -> Self:
        check_present(file.path)
        limits.MARKDOWN.check(file.path.stat().st_size / _MOST_BYTES_A_CHARACTER)
        try:
            return cls(file.path.read_text(encoding := encoding_of(file)).removeprefix("\ufeff"), file.workspace, file)
        except UnicodeError:
            raise WrongEncoding(path=file, encoding=encoding) from None

    @property
    def look(self) -> Place | None:
        """The file that its style is taken from."""
        return _readable(self.style, self.workspace) if self.style and is_word_file(self.style) else None

    @property
    def files(self) -> list[Place]:
        return [*filter(None, [self.file, self.look]), *self.pictures]

    def document(self, job: Job, sample: Callable[[str], str] | None = None, per_page: int = 1) -> bytes:
        """With a `sample` it is a template, whose pages differ from copy to copy."""
        style = style_named(self.style, language_of_words(self.text), self._style_path, job)
        return compose(self.text, self._picture, job, sample or str, style, per_page, has_fixed_pages=not sample)

    def _style_path(self, name: str) -> Path:
        check_present(path := _readable(name, self.workspace).path)
        return path

    def _picture(self, name: str) -> Picture:
        place = self.workspace.file(name)
        if place not in self.pictures:
            self.pictures[place] = Picture.load(place.path)
        return self.pictures[place]


@dataclass(frozen=True)
class WordSource:
    file: Place
    template: Template

    @property
    def look(self) -> Place:
        return self.file

    @property
    def files(self) -> list[Place]:
        return [self.file]


Source = MarkdownSource | WordSource


def source_of(markdown: str | None, template: str | None, style: str | None, workspace: Workspace) -> Source:
    """Beside Markdown, a template with nothing to fill in is there for its look."""
    if not template:
        if not markdown:
            raise errors.NeedsOneSource
        return MarkdownSource(markdown, workspace, style=style)
    if markdown and not style and is_shipped(template):
        return MarkdownSource(markdown, workspace, style=template)
    file = _readable(template, workspace)
    if file.path.suffix.lower() in _MARKDOWN_FILES:
        if markdown:
            raise errors.NeedsOneSource
        return replace(MarkdownSource.of_file(file), style=style)
    source = WordSource(file, Template.of_file(file))
    if markdown and not source.template.placeholders() and style in (None, template):
        return MarkdownSource(markdown, workspace, style=template)
    if markdown:
        raise errors.NeedsOneSource
    if style:
        raise errors.TemplateHasItsLook
    return source


def _readable(name: str, workspace: Workspace) -> Place:
    if is_secret(str(file := workspace.file(name))):
        raise errors.SecretTemplate(name=file)
    return file
