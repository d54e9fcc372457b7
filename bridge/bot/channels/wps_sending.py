"""The two ways to write in a WPS 365 chat: as the app, and through a group's webhook robot."""

import re
import threading
import time
from collections import deque

from bridge.bot import errors
from bridge.bot.channels.api_client import ApiClient
from bridge.bot.channels.wps_frames import Credentials
from bridge.bot.mentions import MENTION
from bridge.job import Job
from bridge.models.prompt import Json

_ROBOT_MESSAGES, _ROBOT_SECONDS = 20, 60.0
_TOKEN_MARGIN_SECONDS = 60
_TO_MEND = re.compile(r"(?P<code>^```[^`\n]*\n(?s:.*?)^```$|`[^`\n]+`)|(?<=\S)\n(?!\n)|!+(?=\[)", re.MULTILINE)


class AppSender:
    def __init__(self, server: ApiClient, credentials: Credentials) -> None:
        self._server, self._credentials = server, credentials
        self._token, self._expiry, self._lock = "", 0.0, threading.Lock()

    def send(self, chat_id: str, text: str) -> None:
        users = list(dict.fromkeys(MENTION.findall(text)))
        content = MENTION.sub(lambda found: f'<at id="{users.index(found[1])}">{found[1]}</at>', _for_wps(text))
        mentions = [
            {"id": str(at), "type": "user", "identity": {"id": user, "type": "user"}} for at, user in enumerate(users)
        ]
        body = {
            "type": "text",
            "receiver": {"type": "chat", "receiver_id": chat_id},
            "content": {"text": {"content": content, "type": "markdown"}},
            **({"mentions": mentions} if mentions else {}),
        }
        try:
            self._create(body)
        except errors.NotAuthorized:  # A token may be withdrawn before its time.
            self._expiry = 0
            self._create(body)

    def _create(self, body: Json) -> None:
        _post(self._server, "/v7/messages/create", body, {"Authorization": f"Bearer {self._fresh_token()}"})

    def _fresh_token(self) -> str:
        with self._lock:
            if time.time() >= self._expiry:
                app = {"client_id": self._credentials.app_id, "client_secret": self._credentials.secret}
                answer = self._server.request("POST", "/oauth2/token", data={"grant_type": "client_credentials", **app})
                if not answer.get("access_token"):
                    raise errors.NotAuthorized(host=self._server.host, said=str(answer.get("msg", "–"))[:200])
                self._token = answer["access_token"]
                self._expiry = time.time() + float(answer.get("expires_in", 0)) - _TOKEN_MARGIN_SECONDS
            return self._token


class RobotSender:
    def __init__(self, webhook: ApiClient) -> None:
        self._webhook, self._sent = webhook, deque[float](maxlen=_ROBOT_MESSAGES)

    def send(self, text: str, job: Job) -> None:
        """Keep to the webhook's rate limit. Its mentions have Deskhand's form, so they need no rewriting."""
        if len(self._sent) == _ROBOT_MESSAGES:
            job.sleep(max(0, self._sent[0] + _ROBOT_SECONDS - time.monotonic()))
        try:
            _post(self._webhook, "", {"msgtype": "markdown", "markdown": {"text": _for_wps(text)}}, {})
        finally:
            self._sent.append(time.monotonic())


def _post(server: ApiClient, path: str, body: Json, headers: dict[str, str]) -> None:
    answer = server.request("POST", path, json=body, headers=headers, may_repeat=False)
    if answer.get("code"):
        raise errors.Rejected(host=server.host, status=200, said=f"{answer['code']} {answer.get('msg', '')}"[:200])


def _for_wps(markdown: str) -> str:
    """Keep line breaks, which WPS drops without two trailing spaces. Make images links, so none is fetched."""
    return _TO_MEND.sub(lambda found: found["code"] or ("  \n" if found[0] == "\n" else ""), markdown)
