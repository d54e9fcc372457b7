"""An index of plugins: Deskhand's own, and the one that the settings name."""

import json
from pathlib import Path
from typing import Literal

from pydantic import ConfigDict, Field, ValidationError

from bridge.extensions.plugins import errors
from bridge.extensions.plugins.fetching import fetch, is_address, locate_in_index
from bridge.job import Job
from bridge.language import Text
from bridge.protocol.extensions import Listing
from bridge.protocol.record import Record, faults_in
from bridge.settings.values import Settings

BUILT_IN = Path(__file__).parents[1] / "shipped" / "index.json"


class _Entry(Record):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)

    name: str = Field(pattern=r"^\w[\w.-]{0,63}$")
    file: str = Field(min_length=1)
    sha256: str = Field(pattern=r"^[0-9A-Fa-f]{64}$")
    version: str = ""
    title: Text | str = ""
    description: Text | str = ""


class _Index(Record):
    format: Literal[1] = 1
    plugins: list[_Entry]


def listings_at(place: str, settings: Settings, job: Job) -> list[Listing]:
    place = place.strip().strip('"')  # Windows' "Copy as path" adds quotes.
    if place.endswith("/") if is_address(place) else Path(place).is_dir():
        place += "index.json" if is_address(place) else "/index.json"
    try:
        index = _Index.model_validate(json.loads(fetch(place, settings, job)))
    except ValidationError as error:
        raise errors.BadIndex(place=place, reason=faults_in(error)[0]) from None
    except (ValueError, RecursionError) as error:
        raise errors.BadIndex(place=place, reason=Text(f"it is not JSON ({error})", f"不是 JSON（{error}）")) from None
    return [
        Listing(
            name=entry.name,
            title=_text(entry.title or entry.name),
            description=_text(entry.description),
            version=entry.version,
            location=locate_in_index(place, entry.file),
            sha256=entry.sha256.lower(),
            is_in_a_catalogue=True,
        )
        for entry in index.plugins
    ]


def _text(words: Text | str) -> Text:
    return words if isinstance(words, Text) else Text(words, words)
