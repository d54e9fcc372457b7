"""As much of CSS as exported documents and mail use: rules for a tag, a class or an id, and an element's own style."""

import re
from collections import defaultdict
from typing import Any

from bridge.old_formats.looks import Look
from bridge.old_formats.values import ALIGNMENTS, color_of, count_of, length_of
from bridge.ooxml.xml import Element

Style = dict[str, str]

_COMMENT = re.compile(r"(?s)/\*.*?(?:\*/|$)|<!--|-->")
_TAG_STYLES = {
    "b strong th h1 h2 h3 h4 h5 h6": "font-weight: bold",
    "i em cite": "font-style: italic",
    "u ins": "text-decoration: underline",
    "s strike del": "text-decoration: line-through",
    "sup": "vertical-align: super",
    "sub": "vertical-align: sub",
    "center th caption": "text-align: center",
    "pre textarea": "white-space: pre",
    "p h1 h2 h3 h4 h5 h6": "margin-bottom: 6pt",
    "blockquote dd": "margin-left: 24pt",
    "h1": "font-size: 22pt",
    "h2": "font-size: 16pt",
    "h3": "font-size: 14pt",
    "title script style template xml iframe object svg rt rp datalist": "display: none",
}
_ATTRIBUTES = {"align": "text-align", "color": "color", "face": "font-family", "bgcolor": "background"}
_ATTRIBUTES |= {"width": "width", "height": "height"}
_POSITIONS = {"super": "superscript", "sub": "subscript"}
_LENGTHS = {"font-size": "size", "text-indent": "first_line", "margin-top": "before", "margin-bottom": "after"}


class StyleSheet:
    def __init__(self, text: str) -> None:
        self.page: Style = {}
        self._rules = defaultdict[str, Style](dict)
        for tags, declarations in _TAG_STYLES.items():
            for tag in tags.split():
                self._rules[tag] |= _parsed(declarations)
        selectors: list[str] = []  # Of the blocks that are open. A rule within @media is for some other screen.
        pieces = re.split("([{}])", _COMMENT.sub("", text))
        for piece, brace in zip(pieces[::2], pieces[1::2], strict=False):
            if brace == "{":
                selectors.append(piece.rpartition(";")[2].strip().lower())
            elif selectors and (selector := selectors.pop()).startswith("@page"):
                self.page |= _parsed(piece)
            elif not selectors and piece.strip():
                for each in selector.split(","):
                    self._rules[each.strip()] |= _parsed(piece)

    def style_of(self, element: Element) -> Style:
        """Not what it inherits."""
        tag, classes = str(element.tag), element.get("class", "").lower().split()
        style = self._rules.get(tag, {}) | {name: v for key, name in _ATTRIBUTES.items() if (v := element.get(key))}
        for selector in (*(f"{start}.{name}" for start in ("", tag) for name in classes), f"#{element.get('id')}"):
            style |= self._rules.get(selector.lower(), {})
        return style | _parsed(element.get("style", ""))


def is_hidden(style: Style) -> bool:
    """mso-hide is left aside: mail marks with it what every program but Outlook shows."""
    return style.get("display", "").lower() == "none" or style.get("visibility", "").lower() == "hidden"


def restyled(look: Look, style: Style) -> Look:
    changes: dict[str, Any] = {}
    for name, spelled in style.items():
        match name, (value := spelled.lower()):
            case "font-weight", _:
                changes["bold"] = value.startswith("bold") or count_of(value) >= 600
            case "font-style", _:
                changes["italic"] = value != "normal"
            case "text-decoration" | "text-decoration-line", _:
                changes |= {"underline": "underline" in value, "strike": look.strike or "line-through" in value}
            case "vertical-align", "super" | "sub":
                changes["position"] = _POSITIONS[value]
            case "color", _:
                changes["color"] = color_of(value)
            case "font-family", _:
                changes["font"] = changes["east_asian_font"] = spelled.partition(",")[0].strip("'\" ")
            case "text-align", _:
                changes["align"] = ALIGNMENTS.get(value, "")
            case "margin-left", _:
                changes["left"] = max(look.left + length_of(value), 0)
            case "page-break-before", "always":
                changes["new_page"] = True
            case _ if name in _LENGTHS:
                changes[_LENGTHS[name]] = length_of(value)
    return look._replace(**changes) if changes else look


def _parsed(declarations: str) -> Style:
    pairs = (each.partition(":") for each in declarations.split(";"))
    return {name.strip().lower(): value.replace("!important", "").strip() for name, _, value in pairs if value}
