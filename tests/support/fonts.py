"""A PC with just the fonts that a test names."""

from functools import cache

from fontTools.fontBuilder import FontBuilder
from fontTools.ttLib import TTCollection

from bridge import installed_fonts


def font(family, in_chinese=None, style="Regular"):
    """It has names, and no letters."""
    builder = FontBuilder(1000)
    builder.setupGlyphOrder([".notdef"])
    families = {"en": family, "zh": in_chinese} if in_chinese else family
    builder.setupNameTable({"familyName": families, "styleName": style}, mac=False)
    return builder.font


def install_only(files, folder, monkeypatch):
    """A file of several fonts is a collection."""
    for name, fonts in files.items():
        (collection := TTCollection()).fonts = fonts
        (collection if fonts[1:] else fonts[0]).save(folder / name)
    monkeypatch.setattr(installed_fonts, "_folders", lambda: [folder])
    monkeypatch.setattr(installed_fonts, "_by_family", cache(installed_fonts._by_family.__wrapped__))
