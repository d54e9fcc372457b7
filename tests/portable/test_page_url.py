from pathlib import PurePosixPath, PureWindowsPath

import pytest

from bridge.desktop.page import is_url_of

ON_A_DISK = PureWindowsPath(r"D:\办公 [v1]\100% #1\index.html")
ON_A_SHARE = PureWindowsPath(r"\\Files\财务\index.html")
ON_A_MAC = PurePosixPath("/Volumes/Caf\u00e9 办公/index.html")


@pytest.mark.parametrize(
    ("page", "url"),
    [
        *((page, page.as_uri()) for page in (ON_A_DISK, ON_A_SHARE, ON_A_MAC)),
        (ON_A_DISK, "file:///d:/办公 [v1]/100%25 %231/index.html"),
        (ON_A_DISK, "FILE://localhost/D:/%e5%8a%9e%e5%85%ac%20[v1]/100%25%20%231/INDEX.html#top"),
        (ON_A_SHARE, "file://files/财务/index.html"),
        (ON_A_SHARE, "file://///Files/财务/index.html"),
        (ON_A_MAC, "file:///Volumes/Cafe%CC%81%20办公/index.html"),
    ],
)
def test_the_page_is_known_however_its_url_is_spelt(page, url):
    assert is_url_of(page, url)


@pytest.mark.parametrize(
    ("page", "url"),
    [
        (ON_A_DISK, "file:///E:/办公 [v1]/100%25 %231/index.html"),
        (ON_A_DISK, "file://files/D:/办公 [v1]/100%25 %231/index.html"),
        (ON_A_DISK, f"{ON_A_DISK.as_uri()}/../other.html"),
        (ON_A_SHARE, "https://files/财务/index.html"),
        (ON_A_SHARE, "file:///Files/财务/index.html"),
        (ON_A_MAC, "file://Volumes/Caf\u00e9 办公/index.html"),
        (ON_A_MAC, f"file:///other.html#{ON_A_MAC}"),
        *((ON_A_MAC, url) for url in ("", "about:blank", "data:text/html,x", "file://[")),
    ],
)
def test_no_other_address_passes_for_it(page, url):
    assert not is_url_of(page, url)
