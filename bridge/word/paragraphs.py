"""The text of one Word paragraph, as it would print with every tracked change accepted."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from bridge.ooxml.document_parts import children, is_on, value_of
from bridge.word.styles import Styles, style_of

SAVED_BREAK, TYPED_BREAK = "\f", "\v"  # XML can hold neither character, so no text does.
DELETED = ("del", "moveFrom")

_UNPRINTED = (*DELETED, "pPr", "rPr", "sdtPr", "rt")
_CHARACTERS = {"tab": " ", "ptab": " ", "cr": " ", "noBreakHyphen": "-", "lastRenderedPageBreak": SAVED_BREAK}
_ASIDES = ("txbxContent", "chart", "relIds", "commentReference")
_RAISED = str.maketrans("0123456789+-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻")
_MATH = {"den": "/({})", "num": "({})", "sup": "^({})", "rad": "√({})"}
_SYMBOLS = {
    "Wingdings": {0x6F: "☐", 0xA8: "☐", 0x78: "☒", 0xFD: "☒", 0xFE: "☑", 0xFB: "✗", 0xFC: "✓"},
    "Wingdings 2": {0xA3: "☐", 0x52: "☑", 0x53: "☒", 0x54: "☒", 0x4F: "✗", 0x50: "✓"},
    "Symbol": {0x2D: "−", 0xA3: "≤", 0xB3: "≥", 0xB1: "±", 0xB4: "×", 0xB0: "°", 0xB7: "•", 0x6D: "µ", 0xD6: "√"},
}


class Runs:
    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._fields: list[bool] = []  # For each open field, whether its code has given way to its result.
        self._asides: list[Element] = []
        self.footnotes: dict[tuple[str, str], int] = {}  # The number of each, by its kind and id.
        self.has_hidden_text = False

    def read(self, paragraph: Element) -> tuple[str, list[Element]]:
        """Its text, and the text boxes, charts and references to notes that hang on it."""
        self._asides, self._fields = [], [field for field in self._fields if field]
        return self._within(paragraph, style_of(paragraph)).replace("~~~~", ""), self._asides

    def _within(self, element: Element, style: str | None) -> str:
        return "".join([text for child in children(element) for text in self._texts(child, style)])

    def _texts(self, element: Element, style: str | None) -> Iterator[str]:
        match element.tag:
            case "r":
                yield self._run(element, style)
            case "t":
                yield (element.text or "") if all(self._fields) else ""
            case "br":
                yield TYPED_BREAK if element.get("type") == "page" else " "
            case "sym":
                yield _SYMBOLS.get(element.get("font", ""), {}).get(int(element.get("char", "0"), 16) % 256, "\ufffd")
            case "fldChar":
                yield self._field(element)
            case "footnoteReference" | "endnoteReference":
                self._asides.append(element)
                key = element.tag.removesuffix("Reference"), element.get("id", "")
                yield f"[^{self.footnotes.setdefault(key, len(self.footnotes) + 1)}]"
            case tag if tag in _CHARACTERS:
                yield _CHARACTERS[tag]
            case tag if tag in _ASIDES:
                self._asides.append(element)
            case tag if tag in _MATH:
                yield _MATH[tag].format(self._within(element, style))
            case tag if tag not in _UNPRINTED and not is_placeholder(element):
                yield self._within(element, style)

    def _run(self, run: Element, style: str | None) -> str:
        if is_on(self._styles.of_run(run, style, "rPr/vanish")):
            self.has_hidden_text |= run.find("t") is not None
            return "".join(map(self._field, run.iterfind("fldChar")))
        text = self._within(run, style)
        if value_of(run, "rPr/vertAlign") == "superscript" and run.find("t") is not None:
            text = text.translate(_RAISED)  # Or 10⁶ would be 106.
        is_struck = is_on(value_of(run, "rPr/strike")) or is_on(value_of(run, "rPr/dstrike"))
        return f"~~{text}~~" if is_struck and text.strip() else text

    def _field(self, mark: Element) -> str:
        """The older kind of form keeps a tick or a choice in the field's opening mark."""
        if (kind := mark.get("fldCharType")) != "begin":
            self._fields[-1:] = [True] if kind == "separate" else []
            return ""
        self._fields.append(False)
        if (box := mark.find("ffData/checkBox")) is not None:
            return "☑" if is_on(value_of(box, "checked") or value_of(box, "default")) else "☐"
        choices = [entry.get("val", "") for entry in mark.iterfind("ffData/ddList/listEntry")]
        return "".join(choices[int(value_of(mark, "ffData/ddList/result") or 0) :][:1])


def is_placeholder(element: Element) -> bool:
    """A content control that nobody has filled in shows a prompt."""
    return element.tag == "sdt" and is_on(value_of(element, "sdtPr/showingPlcHdr"))
