"""The recipes that a user has saved: one TOML file each, in the data folder, where no model can change them."""

import re
import tomllib
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from bridge.disk import replacing
from bridge.protocol.record import faults_in
from bridge.recipes import errors
from bridge.recipes.recipe import FORMAT, Recipe, Step
from bridge.traits import TYPED_CELLS

_HEADING = (
    "A Deskhand recipe. ${name} is one of its inputs, ${today} the date, and {} an empty cell. "
    "A mark such as ${period:April} follows each run's period."
)
_FITS_BETWEEN_APOSTROPHES = re.compile(r"(?!.*''')[^\x00-\x08\x0b-\x1f\x7f]*", re.DOTALL)


class RecipeStore:
    def __init__(self, data_folder: Path) -> None:
        self.folder = data_folder / "recipes"

    def names(self) -> list[str]:
        return sorted((path.stem for path in self.folder.glob("*.toml")), key=str.casefold)

    def path(self, name: str) -> Path:
        """Names ignore letter case, as they do on Windows."""
        from pathvalidate import is_valid_filename

        if not name.strip() or not is_valid_filename(f"{name}.toml", platform="universal"):
            raise errors.BadName(name=name)
        saved = next((each for each in self.names() if each.casefold() == name.casefold()), name)
        return self.folder / f"{saved}.toml"

    def open(self, name: str) -> Recipe:
        if not (path := self.path(name)).is_file():
            raise errors.NoSuchRecipe(name=name)
        try:
            stored = tomllib.loads(path.read_text(encoding="utf-8-sig"))
            if isinstance(stored.get("format"), int) and stored["format"] > FORMAT:
                raise errors.FromNewerVersion(path=path)
            recipe = Recipe.model_validate(_with_dates_as_text(stored))
            return recipe.but(steps=[_with_empty_cells(step, {}, None) for step in recipe.steps])
        except ValidationError as error:
            raise errors.Unreadable(path=path, reason=faults_in(error)[0]) from None
        except ValueError as error:
            raise errors.Unreadable(path=path, reason=error) from None

    def save(self, name: str, recipe: Recipe) -> Path:
        if (path := self.path(name)).exists():
            raise errors.NameTaken(name=path.stem)
        self.folder.mkdir(exist_ok=True)
        with replacing(path) as file:
            file.write(_as_toml(recipe).encode())
        return path

    def delete(self, name: str) -> None:
        self.path(name).unlink(missing_ok=True)
        self.record_of(name).unlink(missing_ok=True)

    def record_of(self, name: str) -> Path:
        """Where its runs note what they made."""
        return self.folder / ".outputs" / f"{self.path(name).stem}.json"


def _with_dates_as_text(value: Any) -> Any:
    """TOML has dates, which a tool takes as text."""
    match value:
        case dict():
            return {key: _with_dates_as_text(each) for key, each in value.items()}
        case list():
            return list(map(_with_dates_as_text, value))
    return value.isoformat() if hasattr(value, "isoformat") else value


def _with_empty_cells(step: Step, old: object, new: object) -> Step:
    """With each empty cell respelled from `old` to `new`. TOML has no null, so the file has {} for one."""

    def respelled(value: Any) -> Any:
        if value == old:
            return new
        if isinstance(value, dict):
            return {key: respelled(each) for key, each in value.items()}
        return list(map(respelled, value)) if isinstance(value, list) else value

    return step.changed(lambda each: respelled(each.value) if each.holds in TYPED_CELLS and each.value else each.value)


def _as_toml(recipe: Recipe) -> str:
    import tomlkit

    def inline(value: Any) -> Any:
        match value:
            case list():
                array = tomlkit.array()
                array.extend(inline(each) for each in value)
                return array.multiline(any(isinstance(each, dict | list) for each in value))
            case dict() | None:
                table = tomlkit.inline_table()
                table.update({key: inline(each) for key, each in (value or {}).items() if each is not None})
                return table
        return value

    def argument(value: Any) -> Any:
        if (
            isinstance(value, str)
            and re.search('["\n\\\\]', value)
            and _FITS_BETWEEN_APOSTROPHES.fullmatch(value)
            and not value.startswith("\n")
        ):
            return tomlkit.string(value, literal=True, multiline=True)
        return inline(value)

    document = tomlkit.document().add(tomlkit.comment(_HEADING))
    document.update({"format": recipe.format} | recipe.model_dump(exclude={"steps"}, exclude_defaults=True))
    steps = tomlkit.aot()
    for step in recipe.steps:
        arguments = _with_empty_cells(step, None, {}).arguments
        given = {name: argument(value) for name, value in arguments.items() if value not in (None, {})}
        steps.append({"tool": step.tool} | given)
    return tomlkit.dumps(document.add("steps", steps))
