"""A house style, and putting it into a document.

Only what makes the look is ever copied: styles, their numbering, the theme, the page, headers, footers and the issuer's
mark. So nothing else of a user's file can reach a document that follows it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.render.structure import Marker
from bridge.word.fields import fields_in
from bridge.word.house_styles.looks import StyleSheet, length, rename_styles, standard_copy
from bridge.word.house_styles.margins import (
    MARGINS,
    Margin,
    Margins,
    append_line,
    has_page_number,
    margin_line,
    refer,
)
from bridge.word.house_styles.parts import Parts, is_landscape
from bridge.word.house_styles.roles import Role
from bridge.word.markup import VALUE, W, find, find_every, is_on, replace, run_content, value_of, w
from bridge.word.numbering import Numbering
from bridge.word.paragraphs import DELETED, EditableText
from bridge.word.properties import add_property, set_properties
from bridge.word.stories import Story

OFFICIAL_PAGE_NUMBER = "— {page} —"

_PAGE = ("pgSz", "pgMar", "pgBorders", "docGrid")
_SETTINGS = ("mirrorMargins", "defaultTabStop", "characterSpacingControl", "themeFontLang")
_TITLE_FIELDS = ("TITLE", "STYLEREF")
_FIELDS_ON_THE_FILE = (
    *("SUBJECT", "AUTHOR", "KEYWORDS", "COMMENTS", "LASTSAVEDBY", "FILENAME"),
    *("DOCPROPERTY", "DOCVARIABLE", "REF", "PAGEREF", "INFO"),
)
_REVIEW_MARKS = (*DELETED, "commentRangeStart", "commentRangeEnd", "commentReference", "rPrChange", "pPrChange")


@dataclass(frozen=True)
class HouseStyle:
    source: Parts
    """A file that has a style for every role."""
    section: Element
    lists: Mapping[Marker, Element]
    """The definition of each kind of list."""
    names: Mapping[Role, str] = field(default_factory=dict)
    """Of the roles whose styles are not named after them."""
    margins: Mapping[tuple[Margin, str], str] = field(default_factory=dict)
    """The part that is the header or the footer of each kind of page."""
    own_title: str = ""
    """That of the user's file, which its header may repeat."""
    letterhead: tuple[str, ...] = ()
    """The lines of the issuer's mark, such as 某某局文件, that stand over the title of the user's file."""
    is_official: bool = False
    """Whether it keeps to GB/T 9704."""
    is_shipped: bool = False
    keeps_heading_levels: bool = False
    """Whether # in Markdown is Word's first heading, rather than a title over the headings."""

    def name_of(self, role: Role) -> str:
        return self.names.get(role, role.value)

    def install(self, target: Parts, title: str) -> StyleSheet:
        """Styles of the same name are replaced, and each section keeps its orientation."""
        sheet = target.style_sheet()
        own = self.source.root("styles")
        set_properties(sheet.root, *map(standard_copy, find_every(own, "docDefaults")))
        ids = sheet.take(find_every(own, "style"))
        self._copy_numbering(target, [sheet[sheet.name(each)] for each in set(ids.values())], ids)
        self._copy_theme_and_fonts(target)
        settings = self.source.root("settings")
        set_properties(
            target.root("settings"), *(standard_copy(each) for name in _SETTINGS for each in find_every(settings, name))
        )
        for section in target.sections():
            self.set_page(section, is_wide=is_landscape(section) or (is_landscape(self.section) and _is_new(section)))
        self._copy_margins(target, ids, title)
        return sheet

    def set_page(self, section: Element, *, is_wide: bool) -> None:
        xml.remove(each for name in _PAGE for each in find_every(section, name))
        set_properties(section, *(standard_copy(each) for name in _PAGE for each in find_every(self.section, name)))
        if is_wide != is_landscape(section) and (size := find(section, "pgSz")) is not None:
            orientation = "landscape" if is_wide else "portrait"
            set_properties(section, w("pgSz", w=length(size, "h"), h=length(size, "w"), orient=orientation))

    def number_pages(self, target: Parts, sheet: StyleSheet) -> None:
        """GB/T 9704 sets the number between dashes, a character in from the outer margin."""
        margins = Margins(target)
        if self.is_official:
            margins.remove_page_numbers()
        if any(map(has_page_number, margins.existing(*MARGINS))):
            return
        if not self.is_official:
            margins.write("footer", margin_line("{page}", sheet.id("Page Footer")))
            return
        margins.separate_even_pages()
        for pages, footer in margins.shown("footer"):
            side = w("jc", val="left" if pages == "even" else "right")
            append_line(footer, margin_line(OFFICIAL_PAGE_NUMBER, sheet.id("Official Page Number"), side))

    def _copy_numbering(self, target: Parts, styles: list[Element], ids: dict[str, str]) -> None:
        """Of the styles that number their paragraphs."""
        lists, copies = Numbering(self.source.root("numbering")).lists, dict[str, str]()
        for mark in [mark for style in styles for mark in find_every(style, "pPr/numPr/numId")]:
            if (old := mark.get(VALUE, "")) in lists and old not in copies:
                definition = w("abstractNum", w("multiLevelType", val="multilevel"))
                definition.extend(standard_copy(level) for _, level in sorted(lists[old].levels.items()))
                rename_styles(definition, ids)
                root = target.root("numbering")
                copies[old] = str(1 + max((length(each, "numId") for each in find_every(root, "num")), default=0))
                add_property(
                    root, w("num", w("abstractNumId", val=add_definition(root, definition)), numId=copies[old])
                )
            mark.set(VALUE, copies.get(old, "0"))

    def _copy_theme_and_fonts(self, target: Parts) -> None:
        package = target.package
        for theme in self.source.package.linked(self.source.main, "theme")[:1]:
            for link in [link for link in package.links(target.main) if link.kind == "theme"]:
                package.unlink(target.main, [link.id])
                package.drop(link.part)
            package.link(target.main, "theme", target.copy_in(self.source.package, theme))
        for font in map(standard_copy, find_every(self.source.root("fontTable"), "font")):
            xml.remove(each for each in font if each.tag.startswith(f"{W}embed"))
            table = target.root("fontTable")
            if all(each.get(f"{W}name") != font.get(f"{W}name") for each in table):
                table.append(font)

    def _copy_margins(self, target: Parts, ids: dict[str, str], title: str) -> None:
        margins, (first, *later) = Margins(target), target.sections()
        if not self.margins:
            return
        has_even_pages = Margins(self.source).has_even_pages
        if has_even_pages:
            margins.separate_even_pages()
        for kind in dict.fromkeys(kind for kind, _ in self.margins):
            margins.remove(kind)
        for (kind, pages), part in self.margins.items():
            for each in (pages, "even") if pages == "default" and margins.has_even_pages > has_even_pages else (pages,):
                root = xml.copy(self.source.package.xml(part))
                self._remove_details_of_its_file(Story(part, root, self.source.file().styles), title)
                rename_styles(root, ids)
                copy = margins.copy_in(self.source, part, root)
                refer(first, kind, each, target.package.link(target.main, kind, copy))
        xml.remove(each for section in (first, *later) for each in find_every(section, "titlePg"))
        if is_on(value_of(self.section, "titlePg")):
            set_properties(first, w("titlePg"))

    def _remove_details_of_its_file(self, margin: Story, title: str) -> None:
        """A header may show its file's title or properties, and hold comments and tracked changes."""
        root = margin.root
        xml.remove([*root.iter(*(W + name for name in _REVIEW_MARKS)), *find_every(root, ".//numPr")])
        for insertion in list(root.iter(f"{W}ins", f"{W}moveTo")):
            replace(insertion, *insertion)
        for each in fields_in(root):
            if each.kind in (*_TITLE_FIELDS, *_FIELDS_ON_THE_FILE):
                _retype(each.unlink(), title if each.kind in _TITLE_FIELDS else "")
        for binding in list(root.iter("{*}dataBinding")):
            path, control = binding.get(f"{W}xpath", "").lower(), next(binding.iterancestors(f"{W}sdt"))
            if "company" not in path:
                _retype(list(control.iter(f"{W}t")), title if "title" in path else "")
            xml.remove([binding])
        xml.remove(find_every(root, ".//sdtPr/placeholder"))
        for paragraph in margin.every_paragraph():
            typed = [segment for segment in paragraph.segments() if segment.kind == "t"]
            xml.remove(segment.element for segment in typed if segment.visibility == "hidden")
            text = EditableText(segment for segment in typed if segment.visibility == "shown")
            if self.own_title and (at := text.text.find(self.own_title)) >= 0:
                _retype(text.isolate(at, at + len(self.own_title)), title)


def add_definition(numbering: Element, definition: Element) -> int:
    """Of a list. Gives its id."""
    taken = (length(each, "abstractNumId") for each in find_every(numbering, "abstractNum"))
    number = 1 + max(taken, default=-1)
    xml.remove(find_every(definition, "lvl/lvlPicBulletId"))
    add_property(numbering, definition).set(f"{W}abstractNumId", str(number))
    return number


def _is_new(section: Element) -> bool:
    return find(section, "pgSz") is None


def _retype(texts: list[Element], words: str) -> None:
    if texts:
        replace(texts[0], *run_content(words))
        xml.remove(texts[1:])
