"""From settings to a model that is ready to answer. The heavy packages load at first use, after the window is up."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from bridge.job import Job
from bridge.language import Text
from bridge.models import errors
from bridge.models.local.catalogue import CONTEXT_TOKENS, named
from bridge.models.local.library import Library
from bridge.settings.store import SettingsStore
from bridge.settings.values import Settings

if TYPE_CHECKING:
    from bridge.models.chat_model import ChatModel
    from bridge.models.endpoint import Endpoint
    from bridge.models.local.hub import DownloadSource
    from bridge.models.local.runtime import Runtime
    from bridge.models.speech.library import SpeechLibrary


class Models:
    def __init__(self, settings: SettingsStore, data_folder: Path) -> None:
        self.library = Library(data_folder / "models")
        self._settings, self._data_folder = settings, data_folder
        self._remote: dict[str, tuple[tuple[Settings, str], ChatModel]] = {}

    def current(self) -> "ChatModel":
        return self._cached("app", self._settings.current, self._settings.api_key)

    def for_a_role(self, name: str) -> "ChatModel":
        store, own = self._settings, self._settings.current
        settings = own.but(**{"base_url": self._address_of(name), "model": name, **store.locked})
        return self._cached(f"role with {name}", settings, store.api_key)

    def for_the_bot(self) -> "ChatModel":
        store, own = self._settings, self._settings.current
        if not (own.bot_base_url or own.bot_model):
            return self.current()
        base_url = own.bot_base_url or self._address_of(own.bot_model)
        settings = own.but(**{"base_url": base_url, "model": own.bot_model, **store.locked})
        # API_KEY is for the app's provider alone.
        shared = store.api_key if base_url == own.base_url else store.keys.get
        return self._cached("bot", settings, lambda url: store.bot_secret("bot_api_key") or shared(url))

    def _address_of(self, name: str) -> str:
        """The base URL for a model that is given by name alone: none if it is local, or else the app's provider's."""
        is_local = named(name) or name in self.library.installed() or name.endswith(".gguf")
        return "" if is_local else self._settings.current.base_url

    def _cached(self, user: str, settings: Settings, key_for: Callable[[str], str]) -> "ChatModel":
        """A provider's model is reused between turns, so that it keeps what it has learned about the provider."""
        if not settings.base_url:
            return self.model_for(settings, "")
        wanted = settings, key_for(settings.base_url)
        if user not in self._remote or self._remote[user][0] != wanted:
            model = self.model_for(*wanted)
            model.needs_masking = settings.private_mode  # The local model needs none: what it is told stays on this PC.
            self._remote[user] = wanted, model
        return self._remote[user][1]

    def model_for(self, settings: Settings, key: str) -> "ChatModel":
        from bridge.models.chat_model import ChatModel

        if not settings.base_url:
            return ChatModel(self._local(settings.model), settings.temperature, CONTEXT_TOKENS, is_basic=True)
        endpoint = self.provider(settings, key)
        if not settings.model:
            raise errors.NoModelChosen(host=endpoint.host)
        return ChatModel(endpoint, settings.temperature, settings.context_tokens, is_basic=False)

    def provider(self, settings: Settings, key: str) -> "Endpoint":
        endpoint, policy = endpoint_of(settings, key), self._settings.policy
        policy.check_provider(str(endpoint.url))
        # A redirect must not lead out of the policy.
        endpoint.http.event_hooks["request"].append(lambda request: policy.check_provider(str(request.url)))
        return endpoint

    def needs_download(self) -> bool:
        settings = self._settings.current
        return not settings.base_url and self.library.find(settings.model) is None

    def download(self, name: str, job: Job, say: Callable[[Text], None]) -> Path:
        if name.lower().startswith("whisper"):
            chosen = self._settings.current.speech_model
            return self.download_speech(chosen if name.lower() == "whisper" else name, job, say)
        with self._download_source() as source:
            return self.library.get(name, source, job, say)

    @cached_property
    def speech(self) -> "SpeechLibrary":
        from bridge.models.speech.library import SpeechLibrary

        return SpeechLibrary(self._data_folder)

    def download_speech(self, name: str, job: Job, say: Callable[[Text], None]) -> Path:
        from bridge.models.speech.errors import VoiceForbidden

        if not self._settings.policy.allows_extensions:
            raise VoiceForbidden
        with self._download_source() as source:
            return self.speech.get(name, source, job, say)

    @contextmanager
    def _download_source(self) -> Iterator["DownloadSource"]:
        from bridge.models.local.hub import DownloadSource
        from bridge.models.network import http_client

        with http_client(self._settings.current) as client:
            # At the first request, since a model that is already on this PC needs none.
            client.event_hooks["request"].append(lambda request: self._settings.policy.check_download())
            yield DownloadSource(client, self._settings.current.hf_endpoint)

    def close(self) -> None:
        if "_runtime" in vars(self):
            self._runtime.close()

    @cached_property
    def _runtime(self) -> "Runtime":
        from bridge.models.local.runtime import Runtime

        return Runtime(self._data_folder / "local-model.log")

    def _local(self, name: str) -> "Endpoint":
        import httpx2

        from bridge.models.endpoint import Endpoint

        file = self.library.find(name)
        if file is None:
            raise errors.NotDownloaded
        client = httpx2.Client(transport=self._runtime.transport(file), timeout=None, trust_env=False)
        return Endpoint(httpx2.URL("http://offline-model/v1"), file.stem, client)


def endpoint_of(settings: Settings, key: str) -> "Endpoint":
    """The endpoint in the settings. `Models.provider` also checks it against the policy."""
    from bridge.models.endpoint import Endpoint
    from bridge.models.network import http_client, parse_base_url

    url = parse_base_url(settings.base_url)
    return Endpoint(url, settings.model, http_client(settings, url.host), key.strip())
