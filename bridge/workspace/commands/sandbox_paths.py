"""What a confined command may touch, whichever sandbox holds it."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class SandboxPaths:
    """A workspace, and the folders to keep from a command even where they lie in it or in a system folder."""

    root: Path
    private: tuple[Path, ...] = ()

    @property
    def hidden_inside(self) -> list[Path]:
        return outermost([folder for folder in self.private if self.root in folder.parents])

    @property
    def hidden_outside(self) -> list[Path]:
        return [folder for folder in self.private if not folder.is_relative_to(self.root)]

    @property
    def pinned(self) -> list[Path]:
        """The folders above hidden ones, deepest first. Renaming one would expose those to the next command."""
        above = {parent for folder in self.hidden_inside for parent in folder.parents if self.root in parent.parents}
        return sorted(above, reverse=True)


def outermost(folders: list[Path]) -> list[Path]:
    return [folder for folder in folders if set(folders).isdisjoint(folder.parents)]
