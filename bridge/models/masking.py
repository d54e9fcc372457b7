"""The hook through which private mode sees every request and reply."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Protocol

from bridge.models.prompt import Json, Prompt
from bridge.models.reply_builder import Delta
from bridge.protocol.entries import Notice, Reply
from bridge.protocol.events import Status

Update = Delta | Status | Notice | Reply


class Masker(Protocol):
    def review(self, questions: Mapping[str, str]) -> None:
        """Have the user allow, all at once, the questions that quote these files. Raises if they refuse."""

    def mask_prompt(self, prompt: Prompt) -> Prompt:
        """The prompt as the provider may see it."""

    def unmask_reply(self, prompt: Prompt, updates: Iterable[Update]) -> Iterator[Update]:
        """The answer to it, as the user and the tools are to get it."""

    def record(self, host: str, body: Json) -> None:
        """Called before a request leaves. If this fails, it does not leave."""
