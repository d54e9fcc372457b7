"""What a document is made from: the model's Markdown, a Markdown file or a Word file."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self

from bridge.job import Job
from bridge.mail_merge import errors
from bridge.ooxml.pictures import Picture
from bridge.word import limits
from bridge.word.templates.template import Template
from bridge.word.writing.from_markdown import compose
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
    def files(self) -> list[Place]:
        return [*filter(None, [self.file]), *self.pictures]

    def document(self, job: Job, sample: Callable[[str], str] = str) -> bytes:
        return compose(self.text, self._picture, job, sample)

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
    def files(self) -> list[Place]:
        return [self.file]


Source = MarkdownSource | WordSource


def source_of(markdown: str | None, template: str | None, workspace: Workspace) -> Source:
    if markdown and not template:
        return MarkdownSource(markdown, workspace)
    if markdown or not template:
        raise errors.NeedsOneSource
    if is_secret(str(file := workspace.file(template))):
        raise errors.SecretTemplate(name=file)
    is_markdown = file.path.suffix.lower() in _MARKDOWN_FILES
    return MarkdownSource.of_file(file) if is_markdown else WordSource(file, Template.of_file(file))
