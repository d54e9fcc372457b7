"""Fonts that draw something other than the letter which is stored: in Wingdings, þ is a ticked box."""

from string import ascii_letters, digits

_PRIVATE_USE = 0xF000  # Their characters may also be stored from here on.


def _table(*groups: tuple[str, str]) -> dict[int, str]:
    """From groups of stored characters, each with what is drawn for them."""
    pairs = [pair for stored, drawn in groups for pair in zip(stored, drawn, strict=True)]
    return {start + ord(stored): drawn for stored, drawn in pairs for start in (0, _PRIVATE_USE)}


_AS_THEY_ARE = digits + " !#%&()+,./:;<=>?[]_{|}"
_TABLES = {
    "Symbol": _table(
        (_AS_THEY_ARE, _AS_THEY_ARE),
        (ascii_letters, "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ"),
        ("-*^\xa2\xa3\xa5\xb0\xb1\xb2\xb3\xb4\xb7\xb8\xb9\xba\xbb\xbc\xd6\xd7\xe5", "−∗⊥′≤∞°±″≥×•÷≠≡≈…√⋅∑"),
        ("\xab\xac\xad\xae\xaf\xde\xc6\xd0\xd2\xd3\xd4\xe2\xe3\xe4", "↔←↑→↓⇒∅∠®©™®©™"),
    ),
    "Wingdings": _table(
        ("opqr\xa8x\xfd\xfe\xfb\xfc\xa1\xa4", "☐☐☐☐☐☒☒☑✗✓○◉"),
        (" lnu\x9f\xa7\xab\xd8\xdf\xe0\xe1\xe2\xe7\xe8", " ●■◆•▪★➢←→↑↓←→"),
        ("(*JKL", "☎✉☺😐☹"),
        ("\x81\x82\x83\x84\x85\x86\x87\x88\x89\x8a", "①②③④⑤⑥⑦⑧⑨⑩"),
    ),
    "Wingdings 2": _table((" \xa3*QRSTOP", " ☐☐☒☑☒☒✗✓"), ("jklmnopqrs", "①②③④⑤⑥⑦⑧⑨⑩")),
}
SYMBOL_FONTS = frozenset(_TABLES)
TICK_BOXES = tuple("□☐☑☒")


def as_drawn(text: str, font: str) -> str:
    """Character for character. One that is not known stays as it is."""
    return text.translate(_TABLES[font]) if font in _TABLES else text


def symbol(code: int, font: str) -> str:
    return _TABLES.get(font, {}).get(code % 256, "\ufffd")


def bullet(stored: str, font: str) -> str:
    """A list's bullet as a character that needs no such font. One that is not known becomes a dot."""
    if font in _TABLES:
        return _TABLES[font].get(ord(stored[:1] or "\0"), "•")
    if stored and _PRIVATE_USE <= ord(stored[0]) < _PRIVATE_USE + 256:  # Its font is most often this one.
        return bullet(stored, "Wingdings")
    return "◦" if stored == "o" else stored
