"""A Markdown file of the user's, changed in the encoding and with the line ends that it has."""

import difflib
from dataclasses import dataclass
from typing import Self

from bridge.assistant.errors import NoteTooLarge
from bridge.language import size
from bridge.protocol.views import TextView
from bridge.workspace import errors
from bridge.workspace.actions import InPlace, Write
from bridge.workspace.file_status import check_present
from bridge.workspace.folder import Place
from bridge.workspace.text import encoding_of

MOST_BYTES = 20 * 10**6


@dataclass(frozen=True)
class MarkdownFile:
    file: Place
    text: str = ""  # With plain line feeds.
    encoding: str = "utf-8"
    newline: str = "\n"

    @classmethod
    def at(cls, file: Place) -> Self:
        """Read the file. A missing one counts as empty."""
        if not file.exists:
            return cls(file)
        if not file.path.is_file():
            raise errors.NotAFile(path=file)
        if file.path.stat().st_size > MOST_BYTES:
            raise NoteTooLarge(path=file, limit=size(MOST_BYTES))
        check_present(file.path)
        encoding = encoding_of(file)
        try:
            text = file.path.read_bytes().decode(encoding)
        except UnicodeError:
            raise errors.WrongEncoding(path=file, encoding=encoding) from None
        return cls(file, text.replace("\r\n", "\n"), encoding, "\r\n" if "\r\n" in text else "\n")

    def followed_by(self, addition: str) -> str:
        """The text with `addition` appended: as part of a list that it continues, or else as a new paragraph."""
        text = self.text if self.text.endswith("\n") or not self.text else f"{self.text}\n"
        continues = addition.startswith("- ") and text[:-1].rpartition("\n")[2].startswith("- ")
        if not text or continues or text.endswith("\n\n"):
            return text + addition
        return f"{text}\n{addition}"

    def rewritten(self, text: str) -> Write[int]:
        try:
            data = text.replace("\r\n", "\n").replace("\n", self.newline).encode(self.encoding)
        except UnicodeEncodeError as error:
            raise errors.CannotEncode(path=self.file, encoding=self.encoding, char=error.object[error.start]) from None
        return Write(self.file, lambda target: target.write(data), TextView(text=text), scope=InPlace())


def difference(name: str, before: str, after: str) -> str:
    lines = list(difflib.unified_diff(before.splitlines(), after.splitlines(), n=0, lineterm=""))[2:]
    return "\n".join([f"@ {name}", *(line for line in lines if not line.startswith("@@"))])
