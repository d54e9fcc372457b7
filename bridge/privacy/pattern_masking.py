"""Private mode for one request that no file is behind, and of which nothing is kept."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from bridge.models.errors import NotMasked
from bridge.models.masking import Update
from bridge.models.prompt import Json, Prompt
from bridge.privacy.text.masker import Masker
from bridge.privacy.text.tokens import Tokens
from bridge.protocol.entries import Reply, ToolRun

_EXPLANATION = (
    "\nPersonal data reaches you as tokens such as [PHONE#0]. Copy one exactly, and readers get the real value."
)


class PatternMasking:
    """With no table to learn names from, it masks what has a telling form: phones, id numbers, a name after a title."""

    def __init__(self) -> None:
        self._masker = Masker(Tokens([]))

    def review(self, questions: Mapping[str, str]) -> None:
        raise NotMasked  # It has nobody to ask.

    def mask_prompt(self, prompt: Prompt) -> Prompt:
        said = (message for message in prompt.history if not isinstance(message, ToolRun))
        history = [message.but(text=self._masker.text(message.text)) for message in said]
        return replace(prompt, system=prompt.system + _EXPLANATION, history=history, images={})

    def unmask_reply(self, prompt: Prompt, updates: Iterable[Update]) -> Iterator[Update]:
        replies = (update for update in updates if isinstance(update, Reply))
        return (reply.but(text=self._masker.tokens.restored(reply.text)) for reply in replies)

    def record(self, host: str, body: Json) -> None:
        pass
