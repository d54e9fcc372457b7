"""Asking a server of the user's own how large a context it runs a model with, which is often far below the model's."""

from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatch
from typing import Any

import httpx2

from bridge.job import Job
from bridge.language import Text
from bridge.models.endpoint import Endpoint
from bridge.settings.policy import ProviderNotAllowed
from bridge.settings.presets import PLACEHOLDER, presets
from bridge.stoppable import stoppable

_CRAMPED_TOKENS = 8000  # Below this, the tools' descriptions leave little room for the work.
_ANSWER_SECONDS = 10
_IN_OLLAMA = Text(
    "In Ollama's settings, raise the context length to 32k or more, or start it with OLLAMA_CONTEXT_LENGTH=32768.",
    "请在 Ollama 的设置中把上下文长度（Context length）调到 32k 或以上，或以 OLLAMA_CONTEXT_LENGTH=32768 启动它。",
)
_IN_LM_STUDIO = Text(
    "In LM Studio, load the model again with a context length of 32768 or more.",
    "请在 LM Studio 中以 32768 或更大的上下文长度重新加载该模型。",
)
_AT_THE_SERVER = Text(
    "Have its server started with a larger one: --max-model-len in vLLM, --ctx-size in llama.cpp.",
    "请以更大的上下文启动其服务：vLLM 用 --max-model-len，llama.cpp 用 --ctx-size。",
)


@dataclass(frozen=True)
class ContextSize:
    tokens: int
    advice: Text  # How to raise it.

    @property
    def is_cramped(self) -> bool:
        return self.tokens < _CRAMPED_TOKENS

    def warning(self, model: str) -> Text:
        return Text(
            f"{model} runs with a context of only {self.tokens} tokens, so it gets fewer tools, and sees little of "
            f"this chat and your files at a time. {self.advice.en}",
            f"{model} 当前的上下文长度只有 {self.tokens} 个 token，因此可用的工具较少，"
            f"每次也只能看到对话和文件的一小部分。{self.advice.zh}",
        )


class _WrongKindOfServer(Exception):
    """It does not answer as the kind of server that it was taken for."""


class SizeFinder:
    """Tries each kind of server in turn, and remembers those ruled out. No data of the user's is sent."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        kinds = [self._in_ollama, self._in_lm_studio, self._in_model_list]
        self._kinds: list[Callable[[], ContextSize | None]] = [] if _is_hosted(endpoint.url.host) else kinds

    def find(self, job: Job) -> ContextSize | None:
        return next(stoppable(self._sizes(), job), None) if self._kinds else None

    def _sizes(self) -> Generator[ContextSize | None, None, None]:
        with suppress(httpx2.HTTPError):  # The chat's own request will meet the same fault, and explain it.
            for kind in self._kinds:
                try:
                    yield kind()
                    return
                except (_WrongKindOfServer, ProviderNotAllowed):
                    self._kinds = [other for other in self._kinds if other != kind]

    def _in_ollama(self) -> ContextSize | None:
        """Only a loaded model has a size. Another program may have loaded it with one that a chat would not get."""
        self._listed("/api/ps", "models")
        self._send("/api/generate", {"model": self._endpoint.model})  # With no prompt, this only loads it.
        name = self._endpoint.model.casefold()
        loaded = self._listed("/api/ps", "models")
        entry = next((each for each in loaded if str(each.get("name")).casefold() in (name, f"{name}:latest")), {})
        return _size(entry.get("context_length"), _IN_OLLAMA)

    def _in_lm_studio(self) -> ContextSize | None:
        if self._entry_in("/api/v0/models").get("state") == "not-loaded":  # Any request loads it.
            greeting = {"model": self._endpoint.model, "messages": [{"role": "user", "content": "Hi"}], "max_tokens": 1}
            self._send("/v1/chat/completions", greeting)
        return _size(self._entry_in("/api/v0/models").get("loaded_context_length"), _IN_LM_STUDIO)

    def _in_model_list(self) -> ContextSize:
        match self._entry_in("/v1/models"):
            case {"max_model_len": tokens} | {"meta": {"n_ctx": tokens}} if size := _size(tokens, _AT_THE_SERVER):
                return size
        raise _WrongKindOfServer

    def _entry_in(self, path: str) -> dict[str, Any]:
        return next((each for each in self._listed(path, "data") if each.get("id") == self._endpoint.model), {})

    def _listed(self, path: str, name: str) -> list[dict[str, Any]]:
        response = self._send(path)
        if response.is_server_error:  # As from a proxy while the server starts, which rules nothing out.
            response.raise_for_status()
        try:
            return [dict(each) for each in response.json()[name]]
        except (ValueError, KeyError, TypeError):
            raise _WrongKindOfServer from None

    def _send(self, path: str, body: object = None) -> httpx2.Response:
        url, key, http = self._endpoint.url, self._endpoint.key, self._endpoint.http
        return http.request(
            "POST" if body else "GET",
            url.copy_with(path=url.path.rstrip("/").removesuffix("/v1") + path),
            json=body,
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=http.timeout if body else _ANSWER_SECONDS,  # Loading a model may take minutes.
        )


def _is_hosted(host: str) -> bool:
    hosted = [httpx2.URL(preset.base_url).host for preset in presets() if preset.base_url.startswith("https:")]
    return any(fnmatch(host, name.replace(PLACEHOLDER.lower(), "*")) for name in hosted)


def _size(tokens: object, advice: Text) -> ContextSize | None:
    return ContextSize(tokens, advice) if isinstance(tokens, int) and tokens > 0 else None
