"""The facts that tools tell the model about the files that they wrote, or could not read."""

from collections.abc import Mapping

from bridge.language import Text
from bridge.workspace.folder import Place

_LONGEST_FOR_OFFICE = 259


def written_file(place: Place) -> dict[str, object]:
    facts: dict[str, object] = {"path": str(place)}
    if len(str(place.path)) > _LONGEST_FOR_OFFICE:
        facts["warning"] = f"The full path is over {_LONGEST_FOR_OFFICE} characters, so Office can't open it."
    return facts


def unreadable_files(reasons: Mapping[Place, Text]) -> list[dict[str, str]]:
    return [{"path": str(file), "reason": reason.en} for file, reason in reasons.items()]


def why_unreadable(reasons: Mapping[Place, Text]) -> list[Text]:
    return [Text(f"{file}: {reason.en}", f"{file}：{reason.zh}") for file, reason in reasons.items()]
