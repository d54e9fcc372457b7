"""Words for the user, written in both languages where they are used, so that neither can go missing."""

import locale
import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Language = Literal["en", "zh"]


@dataclass(frozen=True)
class Text:
    en: str
    zh: str

    def __getitem__(self, language: Language) -> str:
        return self.zh if language == "zh" else self.en


def count(number: int, noun: str) -> str:
    """An English count, such as "1 row" or "1,036 rows"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some(names: Iterable[str], most: int = 5) -> Text:
    """The first few names, and how many more there are."""
    listed = list(names)
    en, zh = ", ".join(listed[:most]), "、".join(listed[:most])
    return (
        Text(f"{en} and {len(listed) - most:,} more", f"{zh} 等 {len(listed):,} 项") if listed[most:] else Text(en, zh)
    )


def first_few(notes: Iterable[Text], most: int) -> list[Text]:
    """The first `most` notes and a count of the rest. A single extra one is shown, since counting it saves no room."""
    shown = list(notes)
    if (rest := len(shown) - most) > 1:
        shown[most:] = [Text(f"And {rest:,} more like these.", f"另有 {rest:,} 条类似提示。")]
    return shown


def has_chinese(*texts: str) -> bool:
    return any("\u3400" <= char <= "\u9fff" for text in texts for char in text)


def size(byte_count: float) -> str:
    for unit in ("B", "kB", "MB", "GB"):
        if byte_count < 999.5 or unit == "GB":
            break
        byte_count /= 1000
    return f"{byte_count:.{1 if byte_count < 10 and unit != 'B' else 0}f} {unit}"


def well_formed(text: str) -> str:
    """Replace the lone surrogates of undecodable file names and broken streams, which JSON and SQLite refuse."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def visible(text: str) -> str:
    """Spell out the characters that could hide or reorder part of what the user is asked to approve."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() or char in "\n\t\u3000" else f"⟨U+{ord(char):04X}⟩" for char in text)


def system_language() -> Language:
    if sys.platform == "win32" and not os.environ.get("LANGUAGE"):
        import ctypes

        name = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    else:
        name = next(filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), "")
    return "zh" if name.lower().startswith("zh") else "en"
