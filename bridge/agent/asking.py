"""The model as a tool may use it: for single questions, apart from the chat."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from bridge.agent import errors
from bridge.audit import AuditLog
from bridge.job import Job
from bridge.models.prompt import Prompt
from bridge.protocol.entries import Reply, UserMessage

if TYPE_CHECKING:
    from bridge.models.chat_model import ChatModel

ModelSource = Callable[[], "ChatModel"]


def no_model() -> "ChatModel":
    raise errors.NoModelHere


class Asker:
    def __init__(self, source: ModelSource, audit: AuditLog, call_id: str) -> None:
        self._source, self._audit, self._call_id = source, audit, call_id

    @cached_property
    def model(self) -> "ChatModel":
        return self._source()

    def ask(self, instructions: str, question: str, file: str, pictures: Mapping[str, str], job: Job) -> str:
        """Ask the model about one file. If it has pictures that the model can't see, the question fails."""
        message = UserMessage(text=question, attachments=list(pictures) or [file])
        prompt = Prompt(instructions, [message], images=pictures, needs_images=bool(pictures))
        return self._answer(prompt, [file], job)

    def draft(self, instructions: str, material: str, job: Job) -> str:
        return self._answer(Prompt(instructions, [UserMessage(text=material)]), [], job)

    def _answer(self, prompt: Prompt, files: Sequence[str], job: Job) -> str:
        record_request(self._audit, self.model, files, [], [], call=self._call_id)
        return "".join(update.text for update in self.model.reply(prompt, job) if isinstance(update, Reply))


def record_request(
    audit: AuditLog,
    model: "ChatModel",
    files: Sequence[str],
    attached: Sequence[str],
    results_of: Sequence[str],
    **more: str,
) -> None:
    audit.record(
        "sent",
        provider=model.endpoint.host,
        model=model.endpoint.model,
        files=sorted(set(files)),
        attached=sorted(set(attached)),
        masked=model.needs_masking,
        results_of=results_of,
        **more,
    )
