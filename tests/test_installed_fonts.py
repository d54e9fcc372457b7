from pathlib import Path

from bridge import installed_fonts
from bridge.installed_fonts import english_name, installed_font
from tests.support.fonts import font, install_only


def place_of(family, **looks):
    found = installed_font(family, **looks)
    return found and (found.file.name, found.index)


def test_a_font_is_found_by_its_name_in_any_language_and_by_its_weight(tmp_path, monkeypatch):
    files = {
        "MSYH.TTC": [font("Microsoft YaHei", "微软雅黑"), font("Microsoft YaHei UI")],
        "MSYHBD.TTC": [font("Microsoft YaHei UI", style="Bold"), font("Microsoft YaHei", "微软雅黑", "Bold")],
        "宋体.ttf": [font("SimSun", "宋体"), font("NSimSun", "新宋体")],
        "Carlito-Italic.ttf": [font("Carlito", style="Italic")],
        "Carlito-Regular.ttf": [font("Carlito")],
    }
    install_only(files, tmp_path, monkeypatch)
    (tmp_path / "Damaged.ttf").write_bytes(b"ttcf")
    assert (place_of("微软雅黑"), place_of("microsoft yahei", is_bold=True)) == (("MSYH.TTC", 0), ("MSYHBD.TTC", 1))
    assert (place_of("新宋体", is_bold=True), place_of("Calibri")) == (("宋体.ttf", 1), ("Carlito-Regular.ttf", 0))
    assert place_of("楷体") is None
    assert list(map(english_name, ["宋体", "Calibri", "楷体"])) == ["SimSun", "Calibri", "楷体"]


def test_on_windows_the_users_own_fonts_are_looked_at_too(monkeypatch):
    with monkeypatch.context() as windows:
        windows.setattr("sys.platform", "win32")
        windows.setenv("WINDIR", "D:/Windows")
        folders = installed_fonts._folders()
    assert folders[:2] == [Path("D:/Windows/Fonts"), Path.home() / "AppData/Local/Microsoft/Windows/Fonts"]
