"""mcp.json, in the form that other MCP clients use."""

import json
from collections.abc import Collection
from pathlib import Path

from pydantic import ConfigDict, Field, ValidationError

from bridge.disk import replacing
from bridge.extensions.mcp import errors
from bridge.language import Text, some
from bridge.models.prompt import Json
from bridge.protocol.record import Record

_PASTED = Text("That", "这段内容")


class Launch(Record):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    command: str = Field(min_length=1)
    args: list[str] = Field(default_factory=list)
    env: dict[str, str] = Field(default_factory=dict)
    cwd: str = ""


class ServerFile:
    """The file mcp.json. Keys that Deskhand does not know are written back unchanged."""

    def __init__(self, data_folder: Path) -> None:
        self.path = data_folder / "mcp.json"

    def entries(self) -> dict[str, Json]:
        return _servers_in(self._document())

    def add(self, pasted: str, replace: Collection[str] = ()) -> None:
        """Add the pasted servers. `replace` names those that the user has agreed to overwrite."""
        if taken := [name for name in self.replaced_by(pasted) if name not in replace]:
            raise errors.NameTaken(names=some(taken))
        self._save(_pasted_servers(pasted))

    def replaced_by(self, pasted: str) -> dict[str, list[str]]:
        """The servers that pasting would overwrite, each with the variables whose values would be lost."""
        entries, replaced = self.entries(), dict[str, list[str]]()
        for name, new in _pasted_servers(pasted).items():
            if (old := entries.get(name, new)) != new:
                variables = old["env"] if isinstance(old.get("env"), dict) else {}
                replaced[name] = [key for key, value in variables.items() if new.get("env", {}).get(key) != value]
        return replaced

    def switch(self, name: str, *, is_on: bool) -> None:
        self._save({found: entry | {"disabled": not is_on} for found, entry in self.entries().items() if found == name})

    def remove(self, name: str) -> None:
        self._save({name: None})

    def _document(self) -> Json:
        return _parsed(self.path.read_bytes(), Text(str(self.path), f"{self.path} ")) if self.path.exists() else {}

    def _save(self, changes: dict[str, Json] | dict[str, None]) -> None:
        document = self._document() or {"mcpServers": {}}
        servers = _servers_section(document)
        for name, entry in changes.items():
            if entry is None:
                servers.pop(name, None)
            else:
                servers[name] = entry
        with replacing(self.path, private=True) as file:  # Its variables often hold keys.
            file.write(json.dumps(document, indent=2, ensure_ascii=False).encode())


def launch_of(name: str, entry: Json) -> Launch:
    if "command" not in entry and entry.keys() & {"url", "serverUrl", "baseUrl"}:
        raise errors.NotLocal(name=name)
    try:
        return Launch.model_validate(entry)
    except ValidationError as error:
        fault = error.errors()[0]
        raise errors.BadEntry(name=name, reason=f"{fault['loc'][0]}: {fault['msg']}") from None


def _pasted_servers(pasted: str) -> dict[str, Json]:
    """A server's instructions often show its entry alone, without the braces around it."""
    text = pasted.strip().removesuffix(",")
    if not (added := _servers_in(_parsed(f"{{{text}}}" if text.startswith('"') else text, _PASTED))):
        raise errors.NoServers(where=_PASTED)
    for name, entry in added.items():
        launch_of(name, entry)
    return added


def _parsed(text: str | bytes, where: Text) -> Json:
    try:
        document = json.loads(text) if text.strip() else {}
    except UnicodeError:
        raise errors.NotUtf8(where=where) from None
    except (ValueError, RecursionError) as error:
        raise errors.NotJson(where=where, reason=error) from None
    if not (isinstance(document, dict) and isinstance(_servers_section(document), dict)):
        raise errors.NoServers(where=where)
    return document


def _servers_section(document: Json) -> Json:
    return next((document[key] for key in ("mcpServers", "servers") if key in document), document)


def _servers_in(document: Json) -> dict[str, Json]:
    return {name: entry for name, entry in _servers_section(document).items() if isinstance(entry, dict)}
