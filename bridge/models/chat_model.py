"""Getting one reply out of a model, learning on the way what its provider will not take."""

import json
import math
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass, replace

import openai

from bridge.errors import DeskhandError
from bridge.job import Job
from bridge.language import Text
from bridge.models import errors
from bridge.models.context_size import ContextSize, SizeFinder
from bridge.models.endpoint import Endpoint
from bridge.models.masking import Masker, Update
from bridge.models.prompt import Json, Prompt, Replay, estimate_tokens, pictures_in, tokens_in
from bridge.models.reply_builder import Delta, ReplyBuilder
from bridge.models.stream import Dropped, Rejection, Stream
from bridge.protocol.entries import Notice, Reply, UserMessage
from bridge.protocol.events import Status

_LONGEST_WAIT_SECONDS = 120
_WAITS = (1, 4, 15, 45)  # Where the provider names none. Together they outlast a limit that is counted by the minute.
_MOST_OF_A_CONTEXT = 0.9  # The reply needs the rest.
_LONGEST_DESCRIPTION = 1024  # Of a tool, where Azure says so.
_BUSY = (502, 503, 504, 529)
_ABOUT_IMAGES = ("image", "vision", "multimodal", "must be a string")
_CALL_HINT = "\n\nYour last tool call could not be parsed. Call one of the listed tools, with valid JSON arguments."
_NO_IMAGES = Text(
    "The model would not take the pictures, so it got only their names.", "模型不接受这些图片，因此只收到了图片的名称。"
)
_NO_REASONING = Text(
    "This model can't reason and use tools at once here, so its reasoning is turned off.",
    "此模型在这里不能同时推理和使用工具，因此已关闭其推理。",
)
_ENDED_EARLY = {
    "length": Text(
        "The reply reached the model's length limit. Ask it to go on.", "回复已达到模型的长度上限。可以让它继续。"
    ),
    "content_filter": Text("The provider's content filter ended the reply.", "回复被服务商的内容过滤中止。"),
}
_SILENT_CUT = Text(
    "The model saw only part of this chat, because its server cut it short. With Ollama, raise OLLAMA_CONTEXT_LENGTH.",
    "服务端截断了对话，模型只看到其中一部分。如果使用 Ollama，请调大 OLLAMA_CONTEXT_LENGTH。",
)


class ChatModel:
    def __init__(self, endpoint: Endpoint, temperature: float | None, context_tokens: int, *, is_basic: bool) -> None:
        self.endpoint, self.is_basic = endpoint, is_basic
        self._temperature, self._most_tokens = temperature, context_tokens
        self._size_finder = SizeFinder(endpoint)
        self.needs_masking = False
        self._masker: Masker | None = None
        self._learned = _Learned()

    @property
    def context_tokens(self) -> int:
        size = self._learned.size
        return min(size.tokens, self._most_tokens) if size else self._most_tokens

    def measure_context(self, job: Job) -> None:
        """Ask the server for its context size. Call this before each turn, since the user may have raised it."""
        if not self.is_basic:
            self._learned.size = self._size_finder.find(job)

    def too_large(self) -> errors.RequestTooLarge:
        """The error for a request that does not fit. If the server sets the limit, it says how to raise it."""
        if (size := self._learned.size) and size.tokens <= self._most_tokens:
            return errors.ContextTooSmall(model=self.endpoint.model, tokens=size.tokens, advice=size.advice)
        return errors.RequestTooLarge()

    @property
    def pictures_error(self) -> DeskhandError | None:
        """Why pictures can't be sent, if that is known without trying."""
        if self.needs_masking:
            return errors.PicturesNotMasked()
        return errors.PicturesRefused() if self.is_basic else None

    def masked_by(self, masker: Masker) -> "ChatModel":
        """The same model, for one chat in private mode."""
        masked = copy(self)
        masked._masker = masker
        return masked

    def announce(self, questions: Mapping[str, str]) -> None:
        """In private mode, have the user review many requests at once, each keyed by the file that it quotes."""
        if self._masker:
            self._masker.review(questions)

    def reply(self, prompt: Prompt, job: Job, mend: Callable[[Reply], Reply] = lambda reply: reply) -> Iterator[Update]:
        """Yield the reply's pieces as they come, and last the reply itself, which `mend` sees as it was written.

        Every request leaves through here, so nothing goes round private mode.
        """
        if prompt.needs_images and (error := self.pictures_error):
            raise error
        if self._masker:
            return self._masker.unmask_reply(prompt, self._reply(self._masker.mask_prompt(prompt), job, mend))
        if self.needs_masking:
            raise errors.NotMasked
        return self._reply(prompt, job, mend)

    def _reply(self, prompt: Prompt, job: Job, mend: Callable[[Reply], Reply]) -> Iterator[Update]:
        learned = self._learned
        # Ollama and LM Studio would drop part of the chat, and answer as if they had read it all.
        if learned.size and prompt.most_tokens() > learned.size.tokens * _MOST_OF_A_CONTEXT:
            raise self.too_large()
        refused = set(prompt.images if self.is_basic else learned.refused_images)
        attempt = _Attempt(set(learned.quirks), refused - set(prompt.images if prompt.needs_images else ()), Counter())
        while True:
            try:
                builder = yield from self._stream(prompt, attempt, job)
            except Rejection as rejection:
                yield from self._adapt(rejection, prompt, attempt, job)
                continue
            reply = builder.finish(self.endpoint.origin)
            if reply.text.strip() or reply.calls or builder.finish_reason in _ENDED_EARLY:
                break
            if not attempt.may_retry("empty", times=1):
                raise errors.EmptyReply
        # Only what led to a reply is remembered.
        learned.quirks, learned.refused_images = frozenset(attempt.quirks), frozenset(attempt.refused_images)
        yield mend(reply)
        yield from (Notice(text=text) for text in self._notices(prompt, builder, reply))

    def _stream(self, prompt: Prompt, attempt: "_Attempt", job: Job) -> Generator[Delta, None, ReplyBuilder]:
        job.check()  # Nothing leaves after Stop.
        builder, body = ReplyBuilder(), self._body(prompt, attempt)
        if self._masker:
            self._masker.record(self.endpoint.host, body)
        stream = Stream(self.endpoint.client(add_v1="v1" in attempt.quirks), body)
        try:
            for chunks in stream.batches(job):
                for chunk in chunks:
                    try:
                        builder.add(chunk)
                    except (AttributeError, KeyError, TypeError):
                        raise Rejection(200, chunk) from None
                if (delta := builder.take()).text or delta.reasoning:
                    yield delta
        except openai.APIConnectionError as error:
            raise self.endpoint.explain_connection_error(error) from None
        except Dropped:
            pass
        if builder.finish_reason == "interrupted" or not (builder.finish_reason or stream.ended_properly):
            raise errors.CutOff(host=self.endpoint.host)
        return builder

    def _body(self, prompt: Prompt, attempt: "_Attempt") -> Json:
        quirks = attempt.quirks
        system = prompt.system + (_CALL_HINT if attempt.retries["tool_use_failed"] else "")
        images = {name: url for name, url in prompt.images.items() if name not in attempt.refused_images}
        prompt = replace(prompt, system=system, images=images)
        tools: Iterable[Json] = map(_shortened, prompt.tools) if "short descriptions" in quirks else prompt.tools
        if "closed objects" in quirks:
            tools = map(_without_free_keys, tools)
        body: Json = {
            "model": self.endpoint.model,
            "messages": prompt.messages(attempt.replay_for(self.endpoint.origin)),
            "tools": list(tools) or None,
            "parallel_tool_calls": False if self.is_basic else None,  # Given the chance, it makes up more calls.
            "temperature": None if "temperature" in quirks else self._temperature,
            "stream_options": None if "stream_options" in quirks else {"include_usage": True},
            "reasoning_effort": "none" if "reasoning_effort" in quirks else None,
            "stream": True,
        }
        return {name: value for name, value in body.items() if value is not None}

    def _adapt(self, rejection: Rejection, prompt: Prompt, attempt: "_Attempt", job: Job) -> Iterator[Update]:
        """Adjust the attempt to a rejection, or wait if the provider is busy. Raises if a retry would not help."""
        error = self.endpoint.explain(rejection)
        if rejection.mentions("tool_use_failed") and attempt.may_retry("tool_use_failed", times=2):
            return
        if quirk := next((name for name in self._quirks_in(rejection) if name not in attempt.quirks), None):
            attempt.quirks.add(quirk)
            return
        is_transient = isinstance(error, errors.RateLimited) or rejection.status in _BUSY
        if not is_transient and prompt.images.keys() - attempt.refused_images and rejection.mentions(*_ABOUT_IMAGES):
            if prompt.needs_images:
                raise errors.PicturesRefused
            attempt.refused_images.update(prompt.images)
            return
        if not (is_transient and attempt.may_retry("busy", times=len(_WAITS))):
            raise error
        seconds = _seconds(rejection.retry_after, otherwise=_WAITS[attempt.retries["busy"] - 1])
        if seconds > _LONGEST_WAIT_SECONDS:
            raise error
        host, shown = self.endpoint.host, math.ceil(seconds)
        yield Status(text=Text(f"{host} is busy. Trying again in {shown} s.", f"{host} 正忙，{shown} 秒后重试。"))
        job.sleep(seconds)

    def _quirks_in(self, rejection: Rejection) -> Iterator[str]:
        if self.endpoint.may_lack_v1(rejection):
            yield "v1"
        if rejection.status not in (400, 422):
            return
        mentions = rejection.mentions
        if mentions("reasoning_content", "reasoning content") and mentions("passed back", "is missing", "must include"):
            yield "wants reasoning"
        elif mentions("thought_signature") and mentions("missing"):
            yield "signatures"
        elif mentions("additionalproperties") and mentions("unknown name"):
            yield "closed objects"
        elif mentions("function.description") and mentions("too long"):
            yield "short descriptions"
        else:
            yield from filter(mentions, ("reasoning_effort", "temperature", "stream_options", "reasoning_content"))

    def _notices(self, prompt: Prompt, builder: ReplyBuilder, reply: Reply) -> Iterator[Text]:
        if "reasoning_effort" in self._learned.quirks:
            yield _NO_REASONING
        if self._learned.refused_images.intersection(pictures_in(prompt.history[-1])):
            yield _NO_IMAGES
        if builder.finish_reason in _ENDED_EARLY and not reply.calls:
            yield _ENDED_EARLY[builder.finish_reason]
        # At a chat's start, and again whenever no earlier turn would fit.
        is_alone = sum(isinstance(message, UserMessage) for message in prompt.history) == 1
        if (size := self._learned.size) and size.is_cramped and is_alone and prompt.tools:
            yield size.warning(self.endpoint.model)
        sent = estimate_tokens(prompt.system + json.dumps(prompt.tools)) + sum(map(tokens_in, prompt.history))
        if builder.prompt_tokens and sent > 4096 and builder.prompt_tokens < sent / 2:
            yield _SILENT_CUT


@dataclass
class _Learned:
    quirks: frozenset[str] = frozenset()
    # One by one, since a refusal may be about that picture and not about all.
    refused_images: frozenset[str] = frozenset()
    size: ContextSize | None = None


@dataclass
class _Attempt:
    quirks: set[str]
    refused_images: set[str]
    retries: Counter[str]

    def replay_for(self, origin: str) -> Replay:
        replay = Replay(origin, needs_signatures="signatures" in self.quirks)
        if "wants reasoning" in self.quirks:
            return replace(replay, reasoning="always")
        return replace(replay, reasoning="never") if "reasoning_content" in self.quirks else replay

    def may_retry(self, reason: str, times: int) -> bool:
        self.retries[reason] += 1
        return self.retries[reason] <= times


def _shortened(tool: Json) -> Json:
    function = tool["function"]
    return tool | {"function": function | {"description": function["description"][:_LONGEST_DESCRIPTION]}}


def _without_free_keys(tool: Json) -> Json:
    """Drop `additionalProperties`, for a gateway that hands the schema to Gemini's older API, which refuses it."""

    def closed(schema: Json) -> Json:
        return {key: value for key, value in schema.items() if (key, value) != ("additionalProperties", True)}

    return dict(json.loads(json.dumps(tool), object_hook=closed))


def _seconds(retry_after: str | None, otherwise: float) -> float:
    try:
        return max(0, float(retry_after or otherwise))
    except ValueError:
        return otherwise
