"""Markdown that is safe to open in another viewer, which would fetch its images and run its HTML."""

import re
from collections.abc import Iterable

from markdown_it import MarkdownIt

_VIEWER = MarkdownIt("commonmark").enable("table")
_DESKHAND = MarkdownIt("commonmark", {"html": False}).enable("table")
_EMBED = re.compile(r"\\.|(?P<opener>!(?=\[)|<(?=[A-Za-z!/?]))")
_EMBED_OUTSIDE_CODE = re.compile(rf"(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)|{_EMBED.pattern}")


def safe_document(parts: Iterable[str]) -> str:
    """Join the parts, with images and HTML escaped. Code stays as it is, unless that would let one through."""
    markdown = "\n\n".join(_closed(re.sub(r"\r\n?", "\n", part)) for part in parts if part) + "\n"
    blocks = (token.map for token in _DESKHAND.parse(markdown) if token.type in ("fence", "code_block"))
    code = {number for lines in blocks if lines for number in range(*lines)}
    careful = "\n".join(
        line if number in code else _EMBED_OUTSIDE_CODE.sub(_escape, line)
        for number, line in enumerate(markdown.split("\n"))
    )
    return _EMBED.sub(_escape, markdown) if _embeds_anything(careful) else careful


def _closed(markdown: str) -> str:
    """Close an open code block, as in a reply that was stopped, or it would swallow all that follows."""
    last = _DESKHAND.parse(f"{markdown}\n\nnext")[-1]
    return f"{markdown}\n{last.markup}" if last.type == "fence" else markdown


def _escape(match: re.Match[str]) -> str:
    return f"\\{match[0]}" if match["opener"] else match[0]


def _embeds_anything(markdown: str) -> bool:
    kinds = {token.type for block in _VIEWER.parse(markdown) for token in (block, *(block.children or ()))}
    return bool(kinds & {"html_block", "html_inline", "image"})
