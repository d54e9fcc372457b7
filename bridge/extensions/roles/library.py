"""The available roles: Deskhand's own, and the user's, which override one of the same name."""

from pathlib import Path

from bridge.errors import explain
from bridge.extensions.roles import errors
from bridge.extensions.roles.role_file import read_role
from bridge.language import Text
from bridge.protocol.extensions import Role

_SHIPPED = Path(__file__).parents[1] / "shipped" / "roles"


class RoleLibrary:
    def __init__(self, data_folder: Path) -> None:
        self.folder = data_folder / "roles"

    def all(self) -> list[Role]:
        return list(map(_read_or_describe_problem, self._files().values()))

    def named(self, name: str) -> Role:
        """Find a role by its file's name, or by its title on screen."""
        wanted, files = name.strip().casefold(), self._files()
        titled = (role.name for role in self.all() if wanted in (role.title.en.casefold(), role.title.zh.casefold()))
        if file := files.get(wanted) or files.get(next(titled, "")):
            return read_role(file)
        raise errors.NoSuchRole(name=name, names=", ".join(files))

    def _files(self) -> dict[str, Path]:
        files = (file for folder in (_SHIPPED, self.folder) for file in sorted(folder.glob("[!.]*.[mM][dD]")))
        return {file.stem.casefold(): file for file in files}


def _read_or_describe_problem(file: Path) -> Role:
    try:
        return read_role(file)
    except Exception as error:
        title = Text(file.stem, file.stem)
        return Role(name=file.stem.casefold(), title=title, description=Text("", ""), problem=explain(error).text)
