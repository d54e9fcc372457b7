"""How a passage is spelled: on one line, with a table's row as in Markdown."""

import re
from collections.abc import Iterable

from bridge.language import Language

CJK = "\u2e80-\u9fff\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef\U00020000-\U0003ffff"
UNSURE = "[?]"  # Follows a figure that was read from a picture, and may be misread.
FIGURE = re.compile(r"[A-Za-z]*\d(?:[A-Za-z\d]|[-.,:/'](?=\d))*%?")
UNSURE_FIGURE = re.compile(rf"(?<![\dA-Za-z])(?:[\dA-Za-z]|[-.,:/'](?=[\dA-Za-z])){{0,60}}[%)]?{re.escape(UNSURE)}")
CONTINUED = re.compile(
    r"(?i)续[上前]?表|[接续承][上前下][页表]|转下页|[(（]\s*续\s*\w?\s*[)）]|[-–— ]续$"
    r"|\bcont(?:inued|['’]?d)\b|\bcont\."
)
_DIVIDER = " | "
_LONGEST_LABEL = 40
_LAST_WORD = re.compile(r"\b([^\W\d_]+)-$")
_PAGE_NUMBER = re.compile(
    r"(?i)第 ?\d+ ?页|共 ?\d+ ?页|\bpage \d+(?: ?(?:of|/) ?\d+)?|^[-–— ]*\d{1,4}(?: ?(?:of|/) ?\d+)?[-–— ]*$"
)
_NO_SPACE = re.compile(rf"[{CJK}].|.[{CJK}]|-\w")
_HAN, _LATIN_WORD = re.compile("[\u3400-\u9fff]"), re.compile("[A-Za-z]+")


def row_of(cells: Iterable[str]) -> str:
    """As in Markdown. A row of empty cells is empty."""
    texts = [one_line(cell).replace("|", "\\|") for cell in cells]
    return f"| {_DIVIDER.join(texts)} |" if any(texts) else ""


def cells_of(text: str) -> list[str]:
    """Empty, if it is no row."""
    return text[2:-2].split(_DIVIDER) if text.startswith("| ") and text.endswith(" |") else []


def continued(cell: str) -> str:
    """What a merged cell shows in its later rows. A repeated amount would be counted twice."""
    return cell if len(cell) <= _LONGEST_LABEL and not re.search(r"\d", cell) else "↑"


def run_on(text: str, more: str) -> str:
    """Two lines as one. Chinese breaks anywhere, with no space."""
    return text + ("" if _NO_SPACE.match(text[-1:] + more[:1]) else " ") + more


def without_page_number(text: str) -> str:
    return _PAGE_NUMBER.sub("", text).strip(" ,，/")


def one_line(text: str) -> str:
    """A row keeps the two spaces of each empty cell."""
    return text if cells_of(text) and text.isprintable() else " ".join(text.split())


def hyphenated_ends(lines: Iterable[str]) -> list[str]:
    return sorted({found[1] for line in lines if line.endswith("-") and (found := _LAST_WORD.search(line))})


def language_of(text: str) -> Language:
    """An English letter may name a Chinese firm."""
    return "zh" if len(_HAN.findall(text)) > len(_LATIN_WORD.findall(text)) else "en"


def shortened(words: str, longest: int) -> str:
    return words if len(words) <= longest else f"{words[:longest]}…"


def with_unsure_figures(text: str) -> str:
    return FIGURE.sub(rf"\g<0>{UNSURE}", text.replace(UNSURE, ""))
