"""What is the same on every web engine: the one page that the window may show, and its right-click menu."""

import re
import unicodedata
from pathlib import Path, PurePath, PureWindowsPath
from urllib.parse import unquote, urlsplit

from bridge.language import Text

PAGE = Path(__file__).resolve().parents[1] / "web" / "index.html"

# By the names that WebView2 and macOS give these commands.
EDITING_MENU = {
    "cut": Text("Cut", "剪切"),
    "copy": Text("Copy", "复制"),
    "paste": Text("Paste", "粘贴"),
    "selectAll": Text("Select all", "全选"),
}


def is_url_of(page: PurePath, url: str) -> bool:
    """Whether `url` is the app's own page. Any other that the window went to would get the whole JS API.

    Engines escape, compose and capitalise one URL differently, so paths are compared. The disk is not asked, since
    looking at a path on another host would already connect to it.
    """
    try:
        scheme, host, path, _, _ = urlsplit(url)
    except ValueError:
        return False
    path = unquote(path if host in ("", "localhost") else f"//{host}{path}")
    if isinstance(page, PureWindowsPath):
        path = re.sub(r"^/(?=[A-Za-z]:)|^/+(?=//)", "", path)  # From /C:/folder, and from ///server/share.
    wanted, given = (type(page)(unicodedata.normalize("NFC", spelling)) for spelling in (str(page), path))
    return scheme == "file" and given == wanted
