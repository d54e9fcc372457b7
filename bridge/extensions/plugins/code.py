"""A plugin's code on disk: finding it, showing it, and telling whether it is still the same."""

import hashlib
import sys
import traceback
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib import metadata, util
from pathlib import Path
from types import ModuleType

GROUP = "deskhand.plugins"
_MOST_SHOWN = 300_000


@dataclass(frozen=True)
class PluginCode:
    name: str
    path: Path  # One .py file, a folder of packages as pip lays them out, or a package that pip installed.
    entry_points: tuple[str, ...] = ()

    @classmethod
    def at(cls, path: Path) -> "PluginCode | None":
        if path.is_file():
            return cls(path.stem, path) if path.suffix.lower() == ".py" else None
        packages = metadata.distributions(path=[str(path)])
        points = tuple(point.value for package in packages for point in package.entry_points.select(group=GROUP))
        return cls(path.name, path, points) if points else None

    @classmethod
    def in_this_python(cls) -> Iterator["PluginCode"]:
        for point in metadata.entry_points(group=GROUP):
            if (spec := util.find_spec(point.module.partition(".")[0])) and spec.origin:
                origin = Path(spec.origin)
                yield cls(point.name, origin.parent if spec.submodule_search_locations else origin, (point.value,))

    def digest(self) -> str:
        """A hash of all its files. For a single file, that file's SHA-256."""
        if self.path.is_file():
            return _sha256(self.path.read_bytes())
        return _sha256(ascii([(name, _sha256(file.read_bytes())) for name, file in self._files()]).encode())

    def source(self) -> str:
        if self.path.is_file():
            return _shortened([_text_of(self.path)])
        texts = {name: _text_of(file) if name.endswith(".py") else "" for name, file in self._files()}
        return _shortened(f"# ── {name} ──\n{text}" for name, text in texts.items())

    def load(self) -> Iterator[object]:
        """Run it in this process, and yield all that it defines."""
        if not self.entry_points:
            module = sys.modules[f"deskhand_plugin_{self.name}"] = ModuleType(f"deskhand_plugin_{self.name}")
            module.__file__ = str(self.path)
            exec(compile(self.path.read_bytes(), self.path, "exec"), vars(module))  # Never a stale compiled copy.
            yield from list(vars(module).values())
        elif any(self.path.glob("*.dist-info")) and str(self.path) not in sys.path:
            sys.path.append(str(self.path))
        for value in self.entry_points:
            found = metadata.EntryPoint(self.name, value, GROUP).load()
            yield from list(vars(found).values()) if isinstance(found, ModuleType) else [found]

    def reason_for(self, error: BaseException) -> str:
        """Describe an exception, with the last line of the plugin's own code in its traceback."""
        places = [(Path(frame.filename), frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        own = [f" ({file.name}, line {line})" for file, line in places if file.is_relative_to(self.path)]
        return f"{type(error).__name__}: {error}"[:1000] + "".join(own[-1:])

    def _files(self) -> list[tuple[str, Path]]:
        files = (path for path in self.path.rglob("*") if path.is_file() and path.parent.name != "__pycache__")
        return sorted((file.relative_to(self.path).as_posix(), file) for file in files)


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _text_of(file: Path) -> str:
    return file.read_text(encoding="utf-8-sig", errors="replace")


def _shortened(parts: Iterable[str]) -> str:
    text = "\n".join(parts)
    return text if len(text) <= _MOST_SHOWN else f"{text[:_MOST_SHOWN]}\n… +{len(text) - _MOST_SHOWN:,}"
