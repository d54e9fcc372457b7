"""doc2docx, with two of its steps replaced. This rests on its inner names, so its version is pinned exactly.

Its reading of formatting takes time by the square of a document's length, and gives up at one setting that is cut
short, as LibreOffice writes them for tables. And it leaves out what a field draws by itself, such as a tick box.
"""

import struct
from bisect import bisect
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from doc2docx import converter
from doc2docx.errors import InvalidWordDocument
from doc2docx.model import CharacterProperties, ParagraphProperties, StoryCharacter, parse_main_story
from doc2docx.msdoc.sprm import apply_character_modifiers, apply_paragraph_modifiers, parse_grpprl

from bridge.old_formats.form_fields import form_field_text
from bridge.ooxml.escapes import storable
from bridge.word.fields import drawn_by

_PAGE_BYTES = 512
_OF_PARAGRAPHS, _OF_CHARACTERS = 1, 2  # As the format numbers its groups of settings.
_BEGIN, _SEPARATOR, _END, _FIELD_DATA = "\x13", "\x14", "\x15", "\x01"
_FIELD_DATA_HEADER = 68


def convert(source: Path, target: Path) -> list[str]:
    """Gives the codes of its warnings."""
    converter.read_formatting, converter.parse_main_story = _Formatting, _parse_main_story
    return [each.code for each in converter.convert(source, target).report.warnings]


class _Formatting:
    """The properties at each position in the text. Like settings are worked out once."""

    # doc2docx wants these for its statistics.
    character_spans = paragraph_spans = ()
    character_fkp_run_count = paragraph_fkp_run_count = 0

    def __init__(self, table: bytes, main: bytes, pieces: Any, **given: Any) -> None:
        if pieces.cp_end > len(main):
            raise InvalidWordDocument("its text is longer than the file")
        data, styles = given["data_stream"], given["style_sheet"]
        fonts, piece_starts = {font.index: font.name for font in given["fonts"]}, [p.cp_start for p in pieces.pieces]

        def spans(kind: str, group: int) -> Iterator[tuple[int, int, bytes, Any]]:
            """Each with its settings, and with those that a fast save added."""
            pages = table[given[f"fc_plcf_bte_{kind}"] :][: given[f"lcb_plcf_bte_{kind}"]]
            for first, last, settings in _runs(main, pages, group):
                for start, end in pieces.fc_range_to_cp_ranges(first, last):
                    piece = pieces.pieces[bisect(piece_starts, start) - 1]
                    yield start, end, settings, pieces.modifiers_for_piece(piece, property_group=group)

        @cache
        def of_paragraph(settings: bytes, added: Any) -> Any:
            style = int.from_bytes(settings[:2], "little") if settings else None
            modifiers = (*_whole_modifiers(settings[2:]), *added)
            return apply_paragraph_modifiers(modifiers, style_id=style, data_stream=data)[0]

        @cache
        def of_characters(settings: bytes, added: Any, style: int | None) -> Any:
            return apply_character_modifiers(
                (*_whole_modifiers(settings), *added),
                base_properties=styles.effective_character_at(style),
                font_names=fonts,
                style_properties_at=styles.effective_character_at,
            )[0]

        paragraphs, characters = ([each()] * (pieces.cp_end + 1) for each in (ParagraphProperties, CharacterProperties))
        for start, end, settings, added in spans("papx", _OF_PARAGRAPHS):
            paragraphs[start:end] = [of_paragraph(settings, added)] * (end - start)
        for start, end, settings, added in spans("chpx", _OF_CHARACTERS):
            in_styles = (each.style_id for each in paragraphs[start:end])  # Bold may mean the opposite of the style's.
            characters[start:end] = [of_characters(settings, added, style) for style in in_styles]
        self._characters, self.paragraph_properties_at = characters, paragraphs.__getitem__
        self.data = memoryview(data or b"")

    def character_properties_at(self, position: int) -> Any:
        return self._characters[abs(position)]


def _parse_main_story(characters: Sequence[Any], report: Any, **given: Any) -> Any:
    """With what each form field or button shows typed in after it."""
    formatting, typed, begun = given["character_properties_at"].__self__, list[Any](), list[int]()
    for character in characters:
        typed.append(character)
        if character.text == _BEGIN:
            begun.append(len(typed))
        elif character.text == _END and begun:
            # A negative position has the same looks, and none of the bookmarks and comments that are there.
            at = -character.cp_start
            typed += [StoryCharacter(each, at, at) for each in _drawn(typed[begun.pop() : -1], formatting)]
    return parse_main_story(typed, report, **given)


def _drawn(field: list[Any], formatting: _Formatting) -> str:
    """Other fields that draw something stay fields in the .docx."""
    instruction, _, result = "".join(each.text for each in field).partition(_SEPARATOR)
    kind = "" if result or _BEGIN in instruction else instruction.lstrip().upper()
    if kind.startswith("FORM") and (at := instruction.find(_FIELD_DATA)) >= 0:
        start = formatting.character_properties_at(field[at].cp_start).picture_location or 0
        return storable(form_field_text(formatting.data[start + _FIELD_DATA_HEADER :]))
    return storable(drawn_by(instruction)) if kind.startswith("MACROBUTTON") else ""


def _runs(main: bytes, pages: bytes, group: int) -> Iterator[tuple[int, int, bytes]]:
    """Where each run of like formatting begins and ends in the main stream, and its settings (FKP in [MS-DOC])."""
    page_count = len(pages) // 8
    for number in struct.unpack_from(f"<{page_count}I", pages, len(pages) - 4 * page_count):
        page = main[number * _PAGE_BYTES : (number + 1) * _PAGE_BYTES]
        bounds = struct.unpack_from(f"<{page[-1] + 1}I", page)
        for run in range(page[-1]):
            at = 2 * page[4 * len(bounds) + run * (13 if group == _OF_PARAGRAPHS else 1)]
            if not at:
                settings = b""
            elif group == _OF_CHARACTERS:
                settings = page[at + 1 :][: page[at]]
            else:  # Its length is in pairs of bytes, in one of two ways.
                settings = page[at + 1 :][: 2 * page[at] - 1] if page[at] else page[at + 2 :][: 2 * page[at + 1]]
            yield bounds[run], bounds[run + 1], settings


def _whole_modifiers(settings: bytes) -> Any:
    """Word passes over a last one that is cut short."""
    for length in range(len(settings), 0, -1):
        with suppress(InvalidWordDocument):
            return parse_grpprl(settings[:length], label="")
    return ()
