"""What a file's name says about the care it needs."""

import fnmatch
import re
from functools import lru_cache
from pathlib import PurePath

from bridge.language import Text
from bridge.protocol.assistant import Role

WORKBOOKS = frozenset({".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".et", ".ett"})
TABLES = WORKBOOKS | {".csv", ".tsv"}
IMAGE_TYPES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp"}
MOST_IMAGE_BYTES = 20 * 10**6
READABLE_PICTURES = frozenset({*IMAGE_TYPES, ".jfif", ".bmp", ".tif", ".tiff"})
PICTURES = READABLE_PICTURES | {".heic", ".heif"}
OLD_WORD_FILES = frozenset({".doc", ".dot", ".odt", ".rtf", ".wps", ".wpt"})
OLD_SLIDE_FILES = frozenset({".ppt", ".pps", ".odp", ".dps", ".dpt"})
PRESENTATIONS = OLD_SLIDE_FILES | {".pptx", ".pptm", ".ppsx", ".potx"}
DOCUMENTS = PRESENTATIONS | OLD_WORD_FILES | {".docx", ".docm", ".dotx", ".pdf", ".ofd"}
MAIL = frozenset({".eml", ".msg"})
WORD_FILES = frozenset({".docx", ".docm", ".dotx", ".dotm"})
SLIDE_FILES = frozenset({".pptx", ".pptm", ".potx", ".ppsx"})
EDITABLE_DOCUMENTS = WORD_FILES | SLIDE_FILES | {".pdf"}
RECORDINGS = frozenset(
    {".wav", ".mp3", ".m4a", ".aac", ".flac", ".ogg", ".mp4", ".mov", ".3gp", ".amr", ".opus", ".silk", ".webm", ".wma"}
)
_WORDLESS = PICTURES | RECORDINGS | {".zip", ".7z", ".rar", ".exe", ".dll", ".psd", ".dwg"}
NOT_TEXT = WORKBOOKS | DOCUMENTS | _WORDLESS | {".msg"}

_SECRET_NAMES = (
    *(".env", ".env.*", "*.env", ".netrc", ".npmrc", ".pypirc", ".git-credentials", "credentials", "credentials.*"),
    *("secrets.*", "id_rsa*", "id_ecdsa*", "id_ed25519*", "*.pem", "*.key", "*.pfx", "*.p12", "*.ppk", "*.kdbx"),
)
_SECRET_NAME = re.compile("|".join(map(fnmatch.translate, _SECRET_NAMES)))
# What people call the lists in which they keep them, unless the name says that it is rules or help about them.
_SECRET_WORDS = re.compile(
    r"pass[-_ ]?(?:word|code|phrase)|passwd|passw[oö]rt|パスワード|(?:bitwarden|lastpass|keepass)[-_ ]?export"
    r"|(?<![a-z])(?:pwd?s?|pin[-_ ]?codes|logins|credentials|(?:api|secret|access|private|licen[cs]e)"
    r"[-_ ]?keys?|(?:recovery|backup)[-_ ]?(?:codes|keys?))(?![a-z])|密[码碼钥鑰]|口令|[秘私]钥|[账帐]密|恢复码|助记词"
)
_ABOUT_SECRETS = re.compile(
    r"polic(?:y|ies)|guide|manual|how[-_ ]?to|instructions|training"
    r"|制度|办法|规[定范则]|指[南引]|手册|教程|培训|通知|密码[学法锁]"
)
# These say that the file has a password, not that it holds any. Beside a word for accounts they may say either.
_HAS_A_PASSWORD = re.compile(
    r"pass[-_ ]?word[-_ ]*(?:protect|locked|encrypted|required)|(?<![a-z])(?:with|without|no)[-_ ]?password(?![a-z])"
    r"|(?:[带帶无無加]|(?<!所)有)密[码碼](?![本表簿])|密[码碼]保[护護]"
)
_ACCOUNTS = re.compile(r"account|login|user|wi-?fi|[账帐帳賬][号號户戶]|用[户戶]")
_SECRET_FOLDERS = frozenset({".ssh", ".gnupg", ".aws"})
_SCRIPTS = frozenset(
    {".bat", ".cmd", ".ps1", ".psm1", ".vbs", ".vbe", ".js", ".jse", ".wsf", ".hta", ".reg", ".lnk", ".url", ".scf"}
    | {".exe", ".dll", ".msi", ".scr", ".com", ".jar", ".py", ".pyw", ".sh", ".bash", ".zsh", ".command", ".desktop"}
)
_PERSONA_FILES = frozenset({"claude.md", "soul.md", "user.md", "memory.md"})
# In the assistant's folder, the first name that exists is the one in use.
ASSISTANT_FILES: dict[Role, tuple[str, ...]] = {
    "rules": ("instructions.md", "claude.md", "Claude.md", "CLAUDE.md", "AGENTS.md"),
    "persona": ("soul.md", "Soul.md", "SOUL.md"),
    "profile": ("user.md", "User.md", "USER.md", "PROFILE.md"),
    "memory": ("memory.md", "Memory.md", "MEMORY.md"),
}
DAILY_NOTES, REVOKED_MEMORIES, STATE_FILE = "memory/daily", "memory/records.md", ".assistant/state.json"
_STEERING = frozenset({*(name.lower() for names in ASSISTANT_FILES.values() for name in names), REVOKED_MEMORIES})
_CALLS_OUT = re.compile(
    r"\b(webservice|hyperlink|image|import\w+|dde|rtd)\s*\(|[=+@-]\w{1,32}\|'[^'\n]{0,999}'!", re.IGNORECASE
)


@lru_cache(maxsize=2**14)  # Each search asks it of every file.
def is_secret(name: str) -> bool:
    path = PurePath(name.lower())
    return _names_a_list(str(path)) or bool(_SECRET_NAME.match(path.name)) or not _SECRET_FOLDERS.isdisjoint(path.parts)


def _names_a_list(words: str) -> bool:
    if not _SECRET_WORDS.search(words) or _ABOUT_SECRETS.search(words):
        return False
    return bool(_ACCOUNTS.search(words) or _SECRET_WORDS.search(_HAS_A_PASSWORD.sub(" ", words)))


def is_hidden(name: str) -> bool:
    """Whether one part of a path is hidden. Office keeps a ~$ file beside each file that it has open."""
    return name.startswith((".", "~$"))


def is_table(name: str) -> bool:
    return name.lower().endswith(tuple(TABLES))


def is_document(name: str) -> bool:
    return name.lower().endswith(tuple(DOCUMENTS | MAIL))


def is_mail(name: str) -> bool:
    return name.lower().endswith(tuple(MAIL))


def holds_files(name: str) -> bool:
    """Whether a path may go on inside it, as in a folder."""
    return is_mail(name) or name.lower().endswith(".zip")


def is_picture(name: str) -> bool:
    return name.lower().endswith(tuple(PICTURES))


def reads_as_document(name: str) -> bool:
    """Whether its tables are found among its passages."""
    return is_document(name) or is_picture(name)


def is_recording(name: str) -> bool:
    return name.lower().endswith(tuple(RECORDINGS))


def may_hold_text(name: str) -> bool:
    return not name.lower().endswith(tuple(_WORDLESS))


def is_open_table(name: str) -> bool:
    """Whether it is a table that may be read without asking."""
    return is_table(name) and not is_secret(name)


def steers_the_assistant(name: str) -> bool:
    """Whether a path, relative to the assistant's folder, is loaded into its instructions or state."""
    name = name.lower().rstrip("/")
    return name in _STEERING or f"{name}/".startswith((f"{DAILY_NOTES}/", ".assistant/")) or name == "memory"


def write_warning(name: str, *, steers: bool = False) -> Text | None:
    """Why writing to this path, relative to the workspace, needs the user's approval."""
    path = PurePath(name.lower())
    if is_secret(name):
        return Text(f"{name} is a file for passwords or keys.", f"{name} 是存放密码或密钥的文件。")
    if path.suffix in _SCRIPTS or ".git" in path.parts:
        return Text(f"{name} can run as a program on this PC.", f"{name} 可以在这台电脑上作为程序运行。")
    if steers or str(path) in _PERSONA_FILES:
        return Text(f"{name} can steer an assistant in later chats.", f"{name} 可能影响助手在以后对话中的行为。")
    return None


def formula_warning(name: str, text: str) -> Text | None:
    """Excel runs formulas, those in a CSV file too, and some can carry its contents away or start a program."""
    if PurePath(name.lower()).suffix in TABLES and re.search("[=+@-]", text) and _CALLS_OUT.search(text):
        return Text(
            "It holds a formula that can reach the network or start a program when the file is opened.",
            "其中的公式在文件打开时可能访问网络或启动程序。",
        )
    return None
