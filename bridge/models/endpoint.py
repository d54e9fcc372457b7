"""One model at one address, and what its refusals mean in a user's words."""

import ssl
from dataclasses import dataclass, field
from typing import Any

import httpx2
import openai

from bridge.errors import DeskhandError
from bridge.models import errors
from bridge.models.stream import Rejection
from bridge.settings.presets import PLACEHOLDER

_TOO_LARGE = (
    *("context_length", "context length", "context size", "context_size", "context window", "too many tokens"),
    *("reduce the length", "prompt is too long", "input length", "exceeds the maximum number of tokens"),
    *("maximum model length", "model token limit", "token length too long", "prompt exceeds max length", "prompt 超长"),
)
_NO_CREDIT = (
    *("insufficient_quota", "insufficient balance", "arrearage", "in arrears", "exceeded_current_quota_error"),
    *("credit balance is too low", "insufficient_user_quota", "free allocated quota", "余额不足", "欠费"),
)
# DashScope words its limit of tokens a minute as OpenAI words an empty account, but for these.
_TOKENS_A_MINUTE = ("#token-limit", "allocated quota exceeded")
_MODERATED = ("content_filter", "data_inspection_failed", "datainspectionfailed", "content exists risk", '"1301"')

# The package would fill these in from variables that are meant for OpenAI alone.
_NOT_FROM_THE_ENVIRONMENT: dict[str, Any] = {"OpenAI-Organization": openai.omit, "OpenAI-Project": openai.omit}


@dataclass(frozen=True)
class Endpoint:
    url: httpx2.URL
    model: str
    http: httpx2.Client
    key: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        if not all("!" <= char <= "~" for char in self.key):
            raise errors.MalformedKey
        if self.url.host.startswith(f"{PLACEHOLDER.lower()}."):  # Anybody may own that name, and would get the key.
            raise errors.UnfinishedUrl(placeholder=PLACEHOLDER)

    @property
    def host(self) -> str:
        return self.url.netloc.decode()

    @property
    def origin(self) -> str:
        return f"{self.host} {self.model}"

    def client(self, *, add_v1: bool = False) -> openai.OpenAI:
        return openai.OpenAI(
            base_url=self.url.copy_with(path=self.url.path.rstrip("/") + ("/v1" if add_v1 else ""), query=None),
            default_query=dict(self.url.params),
            api_key=self.key or "none",
            default_headers=_NOT_FROM_THE_ENVIRONMENT,
            http_client=self.http,
            timeout=self.http.timeout,
            max_retries=0,  # The package would sleep unseen, and Stop could not wake it.
        )

    def may_lack_v1(self, rejection: Rejection) -> bool:
        return isinstance(self.explain(rejection), errors.NotAnApi) and not self.url.path.endswith("/v1")

    def explain(self, rejection: Rejection) -> DeskhandError:
        status, mentions = rejection.status, rejection.mentions
        said = rejection.said.replace(self.key, "•••") if len(self.key) > 5 else rejection.said
        facts = {"host": self.host, "model": self.model, "said": f"“{said[:400]}”" if said else f"HTTP {status}."}
        if mentions(*_TOKENS_A_MINUTE) and not mentions("free allocated quota"):
            return errors.RateLimited(**facts)
        if status == 402 or mentions(*_NO_CREDIT):
            return errors.OutOfCredit(**facts)
        if mentions(*_MODERATED):
            return errors.ContentRefused(**facts)
        if status == 401 or (status == 400 and mentions("api key", "api_key")):
            return errors.KeyRejected(**facts)
        if status == 407:
            return errors.BadProxy()
        if status == 403:
            return errors.AccessRefused(**facts)
        if status == 429 and not mentions("request too large"):
            return errors.RateLimited(**facts)
        if status in (413, 429) or mentions(*_TOO_LARGE):
            return errors.RequestTooLarge()
        if mentions("only supported in v1/responses"):
            return errors.ResponsesOnly(**facts)
        if mentions("does not support tools", "enable-auto-tool-choice", "support tool use"):
            return errors.NoToolCalls(**facts)
        if mentions("deploymentnotfound"):
            return errors.UnknownDeployment(**facts)
        names_model = mentions("model", "deployment", "模型") and not rejection.is_web_page and not mentions("/models")
        if names_model and (status == 404 or mentions("not exist", "model_not_found", "invalid model", "不存在")):
            return errors.UnknownModel(**facts)
        if status in (404, 405) or (status == 200 and (rejection.is_web_page or mentions("unexpected endpoint"))):
            return errors.NotAnApi(url=self.url.copy_with(userinfo=b"", query=None))
        return errors.ProviderFailed(**facts)

    def explain_connection_error(self, error: openai.APIConnectionError) -> DeskhandError:
        """openai calls all of these "Connection error". The real reason is further down the chain of causes."""
        cause: BaseException = error
        while deeper := cause.__cause__ or cause.__context__:
            cause = deeper
            if isinstance(cause, DeskhandError):
                return cause
            if isinstance(cause, ssl.SSLCertVerificationError):
                return errors.UntrustedCertificate(host=self.host)
            if isinstance(cause, ssl.SSLError) and cause.reason == "WRONG_VERSION_NUMBER":
                return errors.NotEncrypted(host=self.host)
            if isinstance(cause, httpx2.ProxyError):
                return errors.BadProxy()
        return errors.Unreachable(host=self.host, reason=getattr(cause, "strerror", None) or cause)
