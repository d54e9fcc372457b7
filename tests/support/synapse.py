"""A real Synapse on loopback, installed once in an environment of its own."""

import json
import secrets
import subprocess
import sys
from contextlib import suppress
from urllib.parse import quote

import httpx2
import platformdirs

from tests.support.model_server import dead_address
from tests.support.waiting import eventually

VERSION = "1.163.2"
NAME = "office.test"
_UNLIMITED = {"per_second": 1000, "burst_count": 1000}


def _python():
    folder = platformdirs.user_cache_path("deskhand-test-synapse") / VERSION
    if not (folder / "installed").exists():
        subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
        subprocess.run([folder / "bin/python", "-m", "pip", "install", "-q", f"matrix-synapse=={VERSION}"], check=True)
        (folder / "installed").touch()
    return folder / "bin/python"


class Synapse:
    def __init__(self, folder):
        address = dead_address()
        self.url, self._folder = f"http://{address}", folder
        self._command = [_python(), "-m", "synapse.app.homeserver", "-c", "homeserver.yaml"]
        listener = {"port": int(address.partition(":")[2]), "bind_addresses": ["127.0.0.1"], "type": "http"}
        settings = {
            "server_name": NAME,
            "listeners": [listener | {"resources": [{"names": ["client"]}]}],
            "database": {"name": "sqlite3", "args": {"database": "homeserver.db"}},
            "signing_key_path": "signing.key",
            "macaroon_secret_key": secrets.token_hex(16),
            "report_stats": False,
            "trusted_key_servers": [],
            "federation_domain_whitelist": [],
            "enable_registration": True,
            "enable_registration_without_verification": True,
            "bcrypt_rounds": 4,
            **dict.fromkeys(("rc_message", "rc_registration", "rc_room_creation"), _UNLIMITED),
            "rc_login": dict.fromkeys(("address", "account", "failed_attempts"), _UNLIMITED),
            "rc_joins": {"local": _UNLIMITED},
            "rc_invites": dict.fromkeys(("per_room", "per_user", "per_issuer"), _UNLIMITED),
        }
        (folder / "homeserver.yaml").write_text(json.dumps(settings))
        subprocess.run([*self._command, "--generate-keys"], cwd=folder, check=True)

    def start(self):
        with (self._folder / "log.txt").open("ab") as log:
            self._process = subprocess.Popen(self._command, cwd=self._folder, stdout=log, stderr=log)
        assert eventually(self._is_up, 120), (self._folder / "log.txt").read_text()[-2000:]

    def stop(self):
        self._process.terminate()
        self._process.wait(60)

    def _is_up(self):
        with suppress(httpx2.HTTPError):
            return httpx2.get(f"{self.url}/health", trust_env=False).is_success


class Account:
    def __init__(self, synapse, name):
        self.name, self.password = f"{name}-{secrets.token_hex(2)}", secrets.token_hex(8)
        self._url, self.token = f"{synapse.url}/_matrix/client/v3", None
        made = self.ask("POST", "/register", username=self.name, password=self.password, auth={"type": "m.login.dummy"})
        self.id, self.token = made["user_id"], made["access_token"]

    def ask(self, method, path, **body):
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        options = {"headers": headers, "trust_env": False, "timeout": 60, "json": None if method == "GET" else body}
        return httpx2.request(method, self._url + path, **options).raise_for_status().json()

    def open_room(self, *members, invited):
        room = self.ask("POST", "/createRoom", invite=[one.id for one in (*members, invited)])["room_id"]
        for member in members:
            member.ask("POST", f"/join/{quote(room)}")
        return room

    def say(self, room, body, kind="m.room.message", **more):
        path = f"/rooms/{quote(room)}/send/{kind}/{secrets.token_hex(8)}"
        return self.ask("PUT", path, **{"msgtype": "m.text", "body": body, **more})["event_id"]

    def sees_in(self, room, account):
        return account.id in self.ask("GET", f"/rooms/{quote(room)}/joined_members")["joined"]

    def heard_from(self, account, room):
        events = self.ask("GET", f"/rooms/{quote(room)}/messages?dir=b&limit=1000")["chunk"][::-1]
        return [one["content"] for one in events if (one["sender"], one["type"]) == (account.id, "m.room.message")]
