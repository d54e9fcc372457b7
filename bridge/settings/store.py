"""The settings in force. From the strongest: the policy, flags, the environment, `.env`, and what was saved."""

import os
from collections.abc import Mapping
from pathlib import Path

from bridge.language import Language, Text
from bridge.program import IS_PORTABLE, PROGRAM_FOLDER
from bridge.settings import policy
from bridge.settings.encrypted_keys import EncryptedKeys
from bridge.settings.folders import read_env_file
from bridge.settings.keys import Keys
from bridge.settings.saved import SavedSettings
from bridge.settings.values import FROM_ENVIRONMENT, BotSecret, Settings, validated


class SettingsStore:
    def __init__(self, folder: Path, flags: Mapping[str, str]) -> None:
        self.policy = policy.Policy()
        self.saved = SavedSettings(folder)
        self.keys = (EncryptedKeys if IS_PORTABLE else Keys)(folder)
        self.sources: dict[str, Text] = {}
        self._overrides: dict[str, str] = {}
        for place in (folder, PROGRAM_FOLDER):
            self._override(read_env_file(place), Text(str(place / ".env"), f" {place / '.env'} "))
        self._override(os.environ, Text("the environment", "环境变量"))
        self._override({name.upper(): value for name, value in flags.items()}, Text("the command line", "命令行"))
        self.locked = self.policy.locked_settings()
        self.sources |= dict.fromkeys(self.locked, policy.SOURCE)
        self.current = self.trying({})

    @property
    def language(self) -> Language:
        return self.current.effective_language

    def trying(self, changes: Mapping[str, object]) -> Settings:
        """What would be in force if `changes` were saved."""
        return validated({**self.saved.values, **changes, **self._overrides, **self.locked}, self.sources)

    def save(self, changes: Mapping[str, object]) -> None:
        chosen = validated(changes, {}).model_dump(include=changes.keys() - self.sources.keys())
        self.saved.update(chosen)
        self.current = self.trying({})

    def api_key(self, base_url: str) -> str:
        return self._overrides.get("api_key") or self.keys.get(base_url)

    def bot_secret(self, name: BotSecret) -> str:
        return self._overrides.get(name) or self.keys.get(self._address_for(name), name)

    def set_bot_secret(self, name: BotSecret, secret: str) -> None:
        self.keys.set(self._address_for(name), secret, name)

    def _address_for(self, name: BotSecret) -> str:
        now = self.current
        return {"bot_api_key": now.bot_base_url, "matrix_secret": now.matrix_url}.get(name, now.wps_url)

    def _override(self, variables: Mapping[str, str], source: Text) -> None:
        for name in FROM_ENVIRONMENT:
            if value := variables.get(name.upper(), "").strip():
                self._overrides[name] = value
                self.sources[name] = source
