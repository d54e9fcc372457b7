"""Text in a PDF, in a font that is made of just the characters that are used.

The shapes are gathered into one new TrueType font. So Latin and Chinese may come from different fonts of either
flavour, and a batch reads a large font once, where subsetting it would read it for each file.
"""

import hashlib
import math
import re
import unicodedata
from io import BytesIO
from string import ascii_uppercase

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from pypdf.generic import DictionaryObject, TextStringObject

from bridge.errors import Invalid
from bridge.notes import Quote
from bridge.passages.text import CJK
from bridge.pdf.writing.objects import Reference, dictionary, put, stream
from bridge.pdf.writing.shapes import UNITS_PER_EM, Face, Shape, shape_of

ASCENT, DESCENT = 0.88, 0.12  # Above and below the baseline, as shares of the size: the square of a Chinese character.
_PER_THOUSAND = 1000 / UNITS_PER_EM
# From Hebrew and Arabic to Myanmar, and Khmer and Mongolian: their letters join, or change places.
_NEEDS_SHAPING = re.compile("[\u0590-\u109f\u1780-\u18af\ufb1d-\ufdff\ufe70-\ufefc]")
_UNSEEN = re.compile("[\x00-\x08\x0e-\x1f\x7f\xad\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff]")
_WORD = re.compile(rf"(?:[^\s{CJK}]+|.)[，。、；：！？）”]*\s*")
_SYMBOLIC = 4
_MOST_IN_A_BLOCK = 100


class NoFont(Invalid):
    en = "No font on this PC has “{character}”. Use other words, or install a font that has it."
    zh = "这台电脑的字体中没有“{character}”。请换用其他文字，或安装包含该字的字体。"


class ScriptNotDrawn(Invalid):
    en = "“{character}” is of a script whose letters join or change places, which can't be written into a PDF here."
    zh = "“{character}”所属的文字需要连写或调整字序，无法在此写入 PDF。"


class Font:
    """List `reference` among the fonts of a page or an appearance, choose it with Tf, and write `show(text)`."""

    def __init__(self, face: Face) -> None:
        self._face, self._dictionary = face, DictionaryObject()
        self._codes: dict[str, int] = {}
        self.reference = Reference(self._dictionary)

    def width(self, text: str, size: float) -> float:
        return sum(self._shape(character).width for character in _characters(text)) * size / UNITS_PER_EM

    def show(self, text: str) -> str:
        """The instruction that draws one line."""
        return f"<{''.join(f'{self._code(character):04X}' for character in _characters(text))}> Tj"

    def wrapped(self, line: str, widest: float) -> list[str]:
        """In lines of about equal length, of at most `widest` times the size unless one word is longer."""
        total = self.width(line, 1)
        aim, lines = total / max(math.ceil(total / widest), 1), [""]
        for word in _WORD.findall(line):
            if lines[-1] and self.width(lines[-1] + word, 1) - self.width(word, 1) / 2 > aim:
                lines.append("")
            lines[-1] += word
        return [each.strip() for each in lines]

    def embed(self) -> None:
        """With the characters that have been shown so far."""
        shapes = [self._shape(character) for character in self._codes]
        name = self._name(shapes)
        program = _program(shapes, name)
        descriptor = dictionary(
            Type="/FontDescriptor",
            FontName=f"/{name}",
            Flags=_SYMBOLIC,
            FontBBox=[-200, -300, 1200, 1100],
            ItalicAngle=0,
            Ascent=ASCENT * 1000,
            Descent=-DESCENT * 1000,
            CapHeight=700,
            StemV=80,
            FontFile2=stream(program, Length1=len(program)),
        )
        glyphs = dictionary(
            Type="/Font",
            Subtype="/CIDFontType2",
            BaseFont=f"/{name}",
            CIDSystemInfo={
                "Registry": TextStringObject("Adobe"),
                "Ordering": TextStringObject("Identity"),
                "Supplement": 0,
            },
            FontDescriptor=Reference(descriptor),
            CIDToGIDMap="/Identity",
            W=[0, [0, *(shape.width * _PER_THOUSAND for shape in shapes)]],
        )
        put(self._dictionary, Type="/Font", Subtype="/Type0", BaseFont=f"/{name}", Encoding="/Identity-H")
        put(self._dictionary, DescendantFonts=[Reference(glyphs)], ToUnicode=stream(_to_unicode(self._codes)))

    def _code(self, character: str) -> int:
        self._shape(character)
        return self._codes.setdefault(character, len(self._codes) + 1)

    def _shape(self, character: str) -> Shape:
        if _NEEDS_SHAPING.match(character) and self._face != "blocks":
            raise ScriptNotDrawn(character=Quote(character, "derived"))
        if not (shape := shape_of(character, self._face)):
            raise NoFont(character=Quote(character, "derived"))
        return shape

    def _name(self, shapes: list[Shape]) -> str:
        """Six capitals tell one subset from another, which matters once files are merged."""
        digest = hashlib.sha256("".join([self._face, *self._codes]).encode()).digest()
        tag = "".join(ascii_uppercase[byte % 26] for byte in digest[:6])
        return f"{tag}+{re.sub('[^A-Za-z0-9-]', '', shapes[0].font_name) if shapes else 'Empty'}"


def _characters(text: str) -> str:
    return re.sub("[^\\S\u3000]", " ", _UNSEEN.sub("", unicodedata.normalize("NFC", text)))


def _program(shapes: list[Shape], name: str) -> bytes:
    """A glyph's number is its character's code."""
    glyphs, widths = {".notdef": TTGlyphPen(None).glyph()}, [0, *(shape.width for shape in shapes)]
    for code, shape in enumerate(shapes, 1):
        shape.outline.replay(pen := TTGlyphPen(None))
        glyphs[f"glyph{code}"] = pen.glyph()
    builder = FontBuilder(UNITS_PER_EM, isTTF=True)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({})
    builder.setupGlyf(glyphs)
    metrics = zip(glyphs.items(), widths, strict=True)
    builder.setupHorizontalMetrics({key: (width, getattr(glyph, "xMin", 0)) for (key, glyph), width in metrics})
    builder.setupHorizontalHeader(ascent=round(ASCENT * UNITS_PER_EM), descent=-round(DESCENT * UNITS_PER_EM))
    builder.setupNameTable({"familyName": name, "styleName": "Regular", "psName": name})
    builder.setupPost(keepGlyphNames=False)
    builder.save(file := BytesIO())
    return file.getvalue()


def _to_unicode(codes: dict[str, int]) -> bytes:
    """The map by which the text is searched and copied."""
    pairs = [f"<{code:04X}> <{character.encode('utf-16-be').hex()}>" for character, code in codes.items()]
    lines = [
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap",
        "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def",
        "/CMapName /Adobe-Identity-UCS def /CMapType 2 def",
        "1 begincodespacerange\n<0000> <FFFF>\nendcodespacerange",
    ]
    for start in range(0, len(pairs), _MOST_IN_A_BLOCK):
        block = pairs[start : start + _MOST_IN_A_BLOCK]
        lines += [f"{len(block)} beginbfchar", *block, "endbfchar"]
    return "\n".join([*lines, "endcmap CMapName currentdict /CMap defineresource pop end end"]).encode()
