"""The available roles: Deskhand's own, and the user's, which override one of the same name."""

import re
from fnmatch import fnmatchcase
from pathlib import Path

from bridge.encoding import detect_encoding
from bridge.errors import explain
from bridge.extensions.roles import errors
from bridge.language import Text
from bridge.protocol.extensions import Role

_SHIPPED = Path(__file__).parents[1] / "shipped" / "roles"
MOST_BYTES = 100_000
_KEYS = ("name", "name_zh", "description", "description_zh", "tools", "model", "read_only")
_HEAD = re.compile(r"\s*-{3,}[ \t]*\n(.*?)^-{3,}[ \t]*$(.*)", re.DOTALL | re.MULTILINE)
# Not YAML, which would refuse a colon in a description, and one typed on a Chinese keyboard.
_KEY = re.compile(rf"(?im)^(?:[ \t-]*({'|'.join(_KEYS).replace('_', '[_ -]')})|(\w[\w -]*?))[ \t]*[:：=]")
_WRAPPING = re.compile(r"""^[>|]-? |^(["'])(.*)\1$""")
_YES, _NO = ("true", "yes", "是"), ("false", "no", "否")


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


def read_role(file: Path) -> Role:
    """Read a role's file: a few `key: value` lines between two lines of ---, and then its instructions in Markdown."""

    def fault(en: str, zh: str) -> errors.BadRole:
        return errors.BadRole(file=file.name, reason=Text(en, zh))

    if file.stat().st_size > MOST_BYTES or not (encoding := detect_encoding(file.read_bytes())):
        raise fault("it is not text of at most 100 kB", "它不是 100 kB 以内的文本")
    if not (parts := _HEAD.match(file.read_text(encoding, errors="replace").lstrip("\ufeff"))):
        raise fault(
            "it must begin with its description between two lines of ---", "开头应是两行 --- 之间的 description"
        )
    head, instructions = _fields_in(parts[1]), parts[2].strip()
    if unknown := next((key for key in head if key not in _KEYS), None):  # A misspelt `tools` would allow them all.
        raise fault(f"{unknown} is none of {', '.join(_KEYS)}", f"{unknown} 不是 {'、'.join(_KEYS)} 之一")
    if any(f"{key}:" in head.get("description", "") for key in ("tools", "read_only")):
        raise fault("each key needs a line of its own", "每个键都要单独占一行")
    if not (head.get("description") and instructions):
        raise fault("it needs a description and instructions", "缺少 description 或正文中的指令")
    if (read_only := head.get("read_only", "no").lower()) not in (*_YES, *_NO):
        raise fault("read_only must be true or false", "read_only 只能是 true 或 false")
    title = head.get("name") or file.stem
    return Role(
        name=file.stem.casefold(),
        title=Text(title, head.get("name_zh") or title),
        description=Text(head["description"], head.get("description_zh") or head["description"]),
        tools=re.findall(r"[\w*][\w*-]*", head["tools"].partition("#")[0]) if "tools" in head else None,
        model=head.get("model", ""),
        is_read_only=read_only in _YES,
        instructions=instructions,
    )


def may_use(role: Role, tool: str) -> bool:
    return role.tools is None or any(fnmatchcase(tool.lower(), pattern.lower()) for pattern in role.tools)


def _fields_in(head: str) -> dict[str, str]:
    _, *pieces = _KEY.split(re.sub(r"(?m)(^|\s)#(\s.*|$)|^#.*", "", head))
    return {
        re.sub("[ -]", "_", (known or other).lower()): _WRAPPING.sub(r"\2", " ".join(value.split()))
        for known, other, value in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True)
    }
