"""The tables at the head of an RTF file, which the text refers to by number: fonts, colours, styles, authors, lists."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress

from bridge.encoding import detect_encoding
from bridge.old_formats.builder import DEPTHS, Level, WordBuilder
from bridge.old_formats.rtf.tokens import Group, Word
from bridge.old_formats.values import NUMBER_STYLES, heading_level
from bridge.ooxml.symbols import bullet

_CODE_PAGES = {128: 932, 129: 949, 130: 1361, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258, 177: 1255}
_CODE_PAGES |= {178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250, 0: 1252}
_SYMBOL_CHARSET = 2


class Header:
    def __init__(self, root: Group, builder: WordBuilder) -> None:
        self.default_font = root.words.get("deff", 0)
        self._encoding = _encoding_of(root)
        self._encodings: dict[int, str] = {}
        self.fonts: dict[int, str] = {}
        tables = {each.name: each for each in reversed(root) if isinstance(each, Group)}
        for font in _entries(tables.get("fonttbl", Group())):
            self._add_font(font)
        self.colors = [_color(each.words) for each in _entries(tables.get("colortbl", Group()))]
        self.authors = [self.name_in(each) for each in _entries(tables.get("revtbl", Group()))]
        self.headings = {
            style.words["s"]: level
            for style in _entries(tables.get("stylesheet", Group()))
            if "s" in style.words and (level := heading_level(self.name_in(style)))
        }
        self.lists = dict(self._lists(tables, builder))

    def decoded(self, data: bytes, font: int, east_asian_font: int | None = -1) -> str:
        """A Western font may hold the bytes of the file's own encoding, or of the East Asian font beside it.

        With None for that, it is known not to."""
        own = self._encodings.get(font, self._encoding)
        if own == "cp1252" and east_asian_font is not None and not data.isascii() and not _is_western(data):
            for other in (self._encodings.get(east_asian_font, own), self._encoding):
                with suppress(UnicodeDecodeError):
                    if other != own:
                        return data.decode(other)
        return data.decode(own, "replace")

    def text_in(self, group: Group, font: int = -1) -> str:
        """Of a group that holds only a name or the like."""
        text, skipped, fallback = "", 0, 1
        for each in group:
            match each:
                case bytes():
                    text, skipped = text + self.decoded(each[skipped:], font), 0
                case Word("u", int(code)):
                    text, skipped = text + chr(code % 0x10000), fallback
                case Word("uc", int(count)):
                    fallback = count
                case Word("f", int(number)):
                    font = number
                case Group() if not each.is_optional:
                    text += self.text_in(each, font)
        return text

    def name_in(self, group: Group) -> str:
        return self.text_in(group).strip("; ")

    def label_in(self, group: Group) -> str:
        """What a list's item showed when it was saved."""
        label = self.text_in(group).strip()
        return (
            bullet(label.replace("·", "•"), self.fonts.get(group.words.get("f", -1), "")) if len(label) == 1 else label
        )

    def _add_font(self, font: Group) -> None:
        number, charset = font.words.get("f", 0), font.words.get("fcharset", -1)
        if charset == _SYMBOL_CHARSET:
            self._encodings[number] = "latin-1"
        elif page := _CODE_PAGES.get(charset) or font.words.get("cpg"):
            self._encodings[number] = _codec(page)
        self.fonts[number] = self.name_in(font)

    def _lists(self, tables: dict[str, Group], builder: WordBuilder) -> Iterator[tuple[int, str]]:
        defined = {
            each.words.get("listid"): builder.new_list([self._level(level) for level in each.groups("listlevel")])
            for each in tables.get("listtable", Group()).groups("list")
        }
        for use in tables.get("listoverridetable", Group()).groups("listoverride"):
            levels = zip(DEPTHS, (each.words for each in use.groups("lfolevel")), strict=False)
            starts = {at: words.get("levelstartat", 1) for at, words in levels if "listoverridestartat" in words}
            if list_id := defined.get(use.words.get("listid")):
                yield use.words.get("ls", 0), builder.restarted(list_id, starts)

    def _level(self, level: Group) -> Level:
        words = level.words
        # It begins with its length, and has the depth of each number in that number's place.
        stored = "".join(self.text_in(each, words.get("f", -1)) for each in level.groups("leveltext"))
        if (style := NUMBER_STYLES.get(words.get("levelnfc", 0), "decimal")) == "bullet":
            return Level(text=bullet(stored[1:2], self.fonts.get(words.get("f", -1), "")))
        text = re.sub("[\0-\x08]", lambda depth: f"%{ord(depth[0]) + 1}", stored[1:].removesuffix(";"))
        return Level(style, text, words.get("levelstartat", 1))


def _entries(table: Group) -> Iterator[Group]:
    """Each is a group, or ends at a semicolon."""
    entry = Group()
    for each in table[1 + table.is_optional :]:
        if isinstance(each, Group) and not entry:
            yield each
        elif isinstance(each, bytes):
            *ended, rest = each.split(b";")
            for piece in ended:
                yield Group([*entry, piece])
                entry = Group()
            entry += [rest] if rest.strip() else []
        else:
            entry.append(each)


def _color(words: dict[str, int]) -> str:
    return bytes(words.get(name, 0) % 256 for name in ("red", "green", "blue")).hex().upper() if words else ""


def _encoding_of(root: Group) -> str:
    if page := root.words.get("ansicpg"):
        return _codec(page)
    return "cp1252" if _is_western(root.data) else detect_encoding(root.data) or "cp1252"


def _codec(page: int) -> str:
    try:
        return codecs.lookup("gb18030" if page == 936 else f"cp{page}").name
    except LookupError:
        return "cp1252"


def _is_western(data: bytes) -> bool:
    """Accents and quotation marks mostly stand alone, and each Chinese character is a pair of bytes."""
    unpaired = re.sub(rb"[\xa1-\xfe][\xa1-\xfe]", b"", data)
    return 2 * sum(byte > 0x7F for byte in unpaired) >= len(data) - len(unpaired)
