"""RTF's control words. A setting lasts until its group ends."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from bridge.job import Job
from bridge.language import Text
from bridge.old_formats.builder import DEPTHS, PAGE_FIELDS, WordBuilder
from bridge.old_formats.html.reading import html_blocks
from bridge.old_formats.looks import Change, Look
from bridge.old_formats.rtf.header import Header
from bridge.old_formats.rtf.story import Story, has_text, with_halves_joined
from bridge.old_formats.rtf.tokens import Group, Word, parse
from bridge.old_formats.upgraded import OBJECTS, SHAPES
from bridge.ooxml.xml import Element, remove
from bridge.word.fields import drawn_by
from bridge.word.file import WordFile
from bridge.word.markup import find_every, w
from bridge.word.numbering import ListCounter, ListItem
from bridge.word.paragraphs import MATH_OPENINGS

_CHARACTERS = {"tab": "\t", "line": "\n", "emdash": "—", "endash": "–", "bullet": "•", "~": "\xa0", "_": "-"}
_CHARACTERS |= {"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "emspace": " ", "enspace": " "}
_SWITCHES = {"b": "bold", "i": "italic", "strike": "strike", "striked": "strike", "v": "hidden", "pagebb": "new_page"}
_SWITCHES |= dict.fromkeys(("ul", "uld", "uldb", "ulth", "ulw", "ulwave"), "underline")
_LENGTHS = {"li": "left", "fi": "first_line", "sb": "before", "sa": "after"}
_CHOICES = {"ql": ("align", ""), "qc": ("align", "center"), "qr": ("align", "right"), "qj": ("align", "both")}
_CHOICES |= {"super": ("position", "superscript"), "sub": ("position", "subscript"), "nosupersub": ("position", "")}
_PAGE = {"paperw": "width", "paperh": "height", "margl": "left", "margr": "right", "margt": "top", "margb": "bottom"}
_PAGE |= {"pgwsxn": "width", "pghsxn": "height", **{f"{word}sxn": side for word, side in _PAGE.items()}}
_MARGINS = {
    kind + end: (kind, pages)
    for kind in ("header", "footer")
    for end, pages in {"": "default", "r": "default", "l": "even", "f": "first"}.items()
}
_NOT_TEXT = frozenset(("fonttbl", "colortbl", "stylesheet", "info", "listtable", "listoverridetable", "revtbl"))
_NOT_TEXT |= {"nonshppict", "nonesttables", "xe", "tc", "pn", "fldinst", "objdata", "shprslt", "sp", "mmathPict"}
_ENTERED = frozenset(
    ("shppict", "nesttableprops", "ud", "do", "mmath", "moMath", "moMathPara")
)  # Though marked as optional.
_OF_PARAGRAPH = Look._fields[Look._fields.index("heading") :]
_ADDRESS = re.compile(r'\s*HYPERLINK\s+"([^"]+)"')
_PLAIN = Look(size=240)
_MOST_TABLE_DEPTH = 20
_TYPED_NUMBERS = Text("automatic numbering (the numbers are now typed text)", "自动编号（编号已变为普通文字）")


def build_from_rtf(content: bytes, builder: WordBuilder, job: Job) -> WordFile:
    root, is_whole = parse(content, job)
    if not is_whole:
        builder.notes.append(Text("The file is cut short, so its end may be missing.", "文件不完整，结尾可能缺失。"))
    header = Header(root, builder)
    if "fromhtml" in root.words:
        return builder.finish(
            html_blocks(with_halves_joined("".join(_wrapped_html(root, header, header.default_font))), builder)
        )
    reader = _Reader(builder, header, root.words)
    file = builder.finish(reader.blocks(root, _State(header.default_font)), on_new_page=reader.on_new_page)
    reader.keep_saved_labels(file)
    return file


@dataclass
class _State:
    font: int
    east_asian_font: int = -1
    script: str = ""
    """Word says what kind of text follows: loch is ASCII, hich the rest of a Western font, and dbch East Asian."""
    look: Look = _PLAIN
    fallback: int = 1
    """How many characters follow each \\u, for readers that do not know it."""
    table_depth: int = 0
    list_number: int = 0
    list_depth: int = 0


class _Reader:
    def __init__(self, builder: WordBuilder, header: Header, settings: dict[str, int]) -> None:
        self._builder, self._header = builder, header
        self._unused_margins = {
            pages for pages, word in (("even", "facingp"), ("first", "titlepg")) if word not in settings
        }
        self._usual_page = builder.page | {
            side: settings[word] for word, side in _PAGE.items() if word in settings and not word.endswith("sxn")
        }
        self._labels: dict[Element, str] = {}  # Of the paragraphs that are in a list.
        self._author = ""  # Of the next comment.
        self._to_skip = 0
        self.on_new_page = True

    def blocks(self, group: Group, outer: _State) -> list[Element]:
        story, state = Story(self._builder), replace(outer, table_depth=0, list_number=0)
        self._read(group, state, story)
        story.flush()
        if story.runs:
            self._end_paragraph(state, story, 0)
        return story.at_depth(0).blocks

    def keep_saved_labels(self, file: WordFile) -> None:
        """Clauses are cited by their numbers. If counting gives any but those that were saved, those are typed in."""
        counter = ListCounter(file.numbering)
        counted = {each.element: counter.next_label(each) for each in file.body.every_paragraph()}
        if any(counted.get(paragraph, "•") not in (label, "•") for paragraph, label in self._labels.items()):
            self._builder.not_kept.append(_TYPED_NUMBERS)
            for paragraph, label in self._labels.items():
                remove(find_every(paragraph, "pPr/numPr"))
                paragraph.insert(1, self._builder.run(f"{label}\t"))

    def _read(self, group: Group, state: _State, story: Story) -> None:
        for each in group:
            if isinstance(each, Group):
                self._to_skip = 0
                self._group(each, replace(state), story)
                self._to_skip = 0
            elif isinstance(each, bytes):
                data, self._to_skip = each[self._to_skip :], max(self._to_skip - len(each), 0)
                other_font = None if state.script == "hich" else state.east_asian_font
                story.add_text(self._header.decoded(data.replace(b"\0", b""), state.font, other_font), state.look)
            elif self._to_skip and each.name in _CHARACTERS:
                self._to_skip -= 1
            elif changes := self._look_changes(each, state):
                state.look = state.look._replace(**changes)
            else:
                self._word(each, state, story)

    def _group(self, group: Group, state: _State, story: Story) -> None:
        builder, is_live = self._builder, not state.look.hidden and (state.look.change or ("",))[0] != "del"
        match name := group.name:
            case "footnote" | "pict" | "shp" | "shpgrp" | "dptxbxtext" if not is_live:
                pass
            case "footnote" | "annotation":
                kind = "comment" if name == "annotation" else "endnote" if "ftnalt" in group.words else "footnote"
                story.add(builder.note(kind, self.blocks(group, replace(state, look=_PLAIN)), self._author))
            case "atnauthor":
                self._author = self._header.name_in(group)
            case "listtext" | "pntext":
                story.label = self._header.label_in(group)
            case "pict":
                story.add(self._picture(group))
            case "shp" | "shpgrp":
                boxes = [builder.text_box(self.blocks(each, state)) for each in group.groups("shptxt")]
                pictures = (each for part in group.groups("sp") for each in part.groups("pict"))
                for run in (runs := [*boxes, *map(self._picture, pictures)]):
                    story.add(run)
                builder.not_kept += [] if runs else [SHAPES]
            case "dptxbxtext":
                story.add(builder.text_box(self.blocks(group, state)))
            case "field":
                self._field(group, state, story)
            case "object":
                builder.not_kept.append(OBJECTS)
                self._read(Group(group.groups("result")), state, story)
            case "upr":
                self._read(Group(group.groups("ud")), state, story)
            case _ if name.startswith("m") and name[1:] in MATH_OPENINGS:
                story.add_text(MATH_OPENINGS[name[1:]], state.look)
                self._read(group, state, story)
                story.add_text(")", state.look)
            case _ if name.startswith("m") and name.endswith("Pr"):  # A formula's settings.
                pass
            case _ if name in _MARGINS:
                if (margin := _MARGINS[name])[1] not in self._unused_margins:
                    builder.margin(margin[0], self.blocks(group, state), margin[1])
            case _ if name in _ENTERED or not (group.is_optional or name in _NOT_TEXT):
                self._read(group, state, story)

    def _look_changes(self, word: Word, state: _State) -> dict[str, Any]:
        name, number, header = word.name, 1 if word.number is None else word.number, self._header
        match name:
            case _ if name in _SWITCHES:
                return {_SWITCHES[name]: number != 0}
            case _ if name in _LENGTHS:
                return {_LENGTHS[name]: number}
            case _ if name in _CHOICES:
                return dict([_CHOICES[name]])
            case "ulnone":
                return {"underline": False}
            case "fs":
                return {"size": number * 10}
            case "cf":
                return {"color": _at(header.colors, number)}
            case "s" if number in header.headings:
                return {"heading": header.headings[number]}
            case "outlinelevel":
                return {"heading": number + 1 if number in DEPTHS else 0}
            case "deleted" | "mvfrom":
                return {"change": Change("del") if number else None}
            case "revised" if not state.look.change:
                return {"change": Change("ins") if number else None}
            case "revauth" | "revauthdel" if change := state.look.change:
                return {"change": change._replace(author=_at(header.authors, number))}
            case "af" if state.script == "dbch":
                state.east_asian_font = number
                return {"east_asian_font": header.fonts.get(number, "")}
            case "f":
                state.font = number
                scripts = ("font", "east_asian_font") if state.script == "dbch" else ("font",)
                return dict.fromkeys(scripts, header.fonts.get(number, ""))
        return {}

    def _word(self, word: Word, state: _State, story: Story) -> None:
        name, number = word.name, word.number or 0
        match name:
            case _ if name in _CHARACTERS:
                story.add_text(_CHARACTERS[name], state.look)
            case "u":
                story.add_text(chr(number % 0x10000), state.look)
                self._to_skip = state.fallback
            case "uc":
                state.fallback = max(number, 0)
            case "dbch" | "loch" | "hich" | "ltrch" | "rtlch":
                state.script = name
            case "plain":
                kept = {setting: getattr(state.look, setting) for setting in (*_OF_PARAGRAPH, "link")}
                state.look, state.font, state.script = _PLAIN._replace(**kept), self._header.default_font, ""
            case "pard":
                state.look = state.look._replace(**{setting: getattr(_PLAIN, setting) for setting in _OF_PARAGRAPH})
                state.table_depth = state.list_number = state.list_depth = 0
            case "ls":
                state.list_number = number
            case "ilvl":
                state.list_depth = number if number in DEPTHS else 0
            case "par" | "\n" | "\r":
                self._end_paragraph(state, story, state.table_depth)
            case "page":
                story.add(w("r", w("br", type="page")))
            case "chpgn":
                story.add(w("fldSimple", self._builder.run("1", state.look), instr="PAGE"))
            case "sect":
                self._end_paragraph(state, story, 0)
                story.at_depth(0).blocks.append(self._builder.end_section(on_new_page=self.on_new_page))
            case "sectd":
                self._builder.page, self.on_new_page = dict(self._usual_page), True
            case "sbknone":
                self.on_new_page = False
            case "titlepg":
                self._unused_margins.discard("first")
            case _ if name in _PAGE:
                self._builder.page[_PAGE[name]] = number
            case _:
                self._table_word(name, number, state, story)

    def _table_word(self, name: str, number: int, state: _State, story: Story) -> None:
        depth = max(state.table_depth, 2) if name.startswith("nest") else 1
        defined = story.definitions[story.defining]
        match name:
            case "intbl":
                state.table_depth = max(state.table_depth, 1)
            case "itap":
                state.table_depth = max(0, min(number, _MOST_TABLE_DEPTH))
            case "cell" | "nestcell":
                self._end_paragraph(state, story, depth)
                story.end_cell(depth)
            case "row" | "nestrow":
                story.end_row(depth)
                story.defining = 1
            case "nesttableprops":
                story.defining = depth
            case "trowd":
                story.definitions[story.defining] = [{}]
            case "trleft" | "clmrg" | "clvmgf" | "clvmrg" | "brdrs":
                defined[-1][name] = number
            case "clcbpat" if color := _at(self._header.colors, number):
                defined[-1]["fill"] = int(color, 16)
            case "cellx":
                defined[-1][name] = number
                defined.append({})

    def _end_paragraph(self, state: _State, story: Story, depth: int) -> None:
        story.flush()
        list_id, label, runs = self._header.lists.get(state.list_number), story.label, story.runs
        if label and runs and not list_id:
            runs.insert(0, self._builder.run(f"{label}\t"))
        paragraph = self._builder.paragraph(runs, state.look, ListItem(list_id, state.list_depth) if list_id else None)
        if label and list_id and has_text(paragraph):
            self._labels[paragraph] = label
        story.at_depth(depth).blocks.append(paragraph)
        story.runs, story.label = [], ""

    def _field(self, group: Group, state: _State, story: Story) -> None:
        """Only its result is kept, unless it is a page's number."""
        code = "".join(map(self._header.text_in, group.groups("fldinst")))
        kind, form = next(iter(code.upper().split()), ""), next(group.groups("formfield"), Group())
        words = {
            name: number for each in (form, *form) if isinstance(each, Group) for name, number in each.words.items()
        }
        # 25 stands for the default.
        chosen = words.get("ffdefres", 0) if words.get("ffres", 25) == 25 else words["ffres"]
        if kind in PAGE_FIELDS:
            story.add(self._builder.page_field(kind, state.look))
        elif kind == "FORMCHECKBOX":
            story.add_text("☑" if chosen else "☐", state.look)
        elif kind == "FORMDROPDOWN":
            story.add_text(_at([self._header.text_in(each) for each in form.groups("ffl")], chosen), state.look)
        elif (drawn := drawn_by(code)) and not any(map(self._header.text_in, group.groups("fldrslt"))):
            story.add_text(drawn, state.look._replace(font=""))
        else:
            state.look = state.look._replace(link=found[1]) if (found := _ADDRESS.match(code)) else state.look
            self._read(group, state, story)

    def _picture(self, group: Group) -> Element:
        words, digits = group.words, re.sub(rb"[^0-9a-fA-F]", b"", group.data).decode()
        data = b"".join(each.data for each in group.groups("bin")) or bytes.fromhex(digits[: len(digits) // 2 * 2])
        sides = (("picwgoal", "picscalex"), ("pichgoal", "picscaley"))
        return self._builder.picture(
            data, *(words.get(goal, 0) * words.get(scale, 100) // 100 for goal, scale in sides)
        )


def _wrapped_html(group: Group, header: Header, font: int, fallback: int = 1) -> Iterator[str]:
    """Outlook keeps a mail's HTML within RTF, and marks with \\htmlrtf what it added."""
    is_added, skipped = False, 0
    for each in group:
        match each:
            case Word("htmlrtf", number):
                is_added = number != 0
            case Group() if each.name == "htmltag" or not (each.is_optional or each.name in _NOT_TEXT):
                inner = Group([Word("htmlrtf", int(is_added and each.name != "htmltag")), *each])
                yield from _wrapped_html(inner, header, font, fallback)
            case Word("f", int(number)):
                font = number
            case Word("uc", int(number)):
                fallback = number
            case _ if is_added:
                pass
            case bytes():
                yield header.decoded(each[skipped:], font)
                skipped = 0
            case Word("u", int(code)):
                yield chr(code % 0x10000)
                skipped = fallback
            case Word(name, _):
                yield "\n" if name == "par" else _CHARACTERS.get(name, "")


def _at(table: list[str], number: int) -> str:
    return table[number] if 0 <= number < len(table) else ""
