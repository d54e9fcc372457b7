"""A new deck, from Markdown and queries, on the user's template or Deskhand's own."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from io import BytesIO

from pptx.presentation import Presentation

from bridge.document_editing.inputs import Inputs
from bridge.document_editing.slides.markdown_sources import MarkdownSources
from bridge.mail_merge.errors import UNFILLED
from bridge.notes import Note, listed, note
from bridge.ooxml import xml
from bridge.passages.text import language_of
from bridge.passwords.unlocking import unlocked
from bridge.slides.deck import Deck
from bridge.slides.slide_list import remove_slides
from bridge.slides.writing.default_template import default_template
from bridge.slides.writing.enlarging import enlarge_if_tiny
from bridge.slides.writing.from_markdown import add_slides
from bridge.slides.writing.markup import storable

_LONGEST_PROPERTY = 255


@dataclass(frozen=True)
class NewDeck:
    content: bytes
    slides: int
    notes: list[Note]


def new_deck(markdown: str, template: str | None, queries: Mapping[str, str], inputs: Inputs) -> NewDeck:
    language = language_of(markdown)
    if template:
        file = inputs.file(template)
        deck = Deck(unlocked(file).read_bytes(), file.name)
    else:
        deck = Deck(default_template(language), "template.pptx")
    is_enlarged = enlarge_if_tiny(deck.presentation)
    samples, sources = deck.slides, MarkdownSources(inputs, queries, language)
    added = add_slides(deck.presentation, markdown, sources, inputs.job, is_new=True)
    _drop_sections_and_shows(deck.presentation)
    remove_slides(deck.presentation, samples)
    _describe(deck.presentation, added.title)
    for number, slide in enumerate(added.slides, int(deck.presentation.element.get("firstSlideNum", 1))):
        for shown in slide.element.iterfind(".//{*}fld[@type='slidenum']/{*}t"):
            shown.text = str(number)
    deck.save(saved := BytesIO(), as_pptx=True)

    notes = [*(each for answer in inputs.answers for each in answer.notes), *sources.notes(), *added.notes]
    if is_enlarged:
        en = "The template's slides are only a few centimetres wide, so its design was enlarged to the usual size."
        notes.append(note("enlarged", en, "模板的幻灯片只有几厘米宽，已按比例放大到常用尺寸。"))
    if continued := [number for number, slide in enumerate(added.slides, 1) if slide in added.continued]:
        en = "These slides continue the one before, which was full: {numbers}."
        notes.append(note("continued", en, "这些幻灯片接续放不下的前一页：{numbers}。", numbers=listed(continued, 20)))
    if "{{" in markdown and not queries:
        notes.append(UNFILLED)
    return NewDeck(saved.getvalue(), len(added.slides), list(dict.fromkeys(notes)))


def _drop_sections_and_shows(presentation: Presentation) -> None:
    root = presentation.element
    xml.remove_from_lists(root.findall("{*}extLst/{*}ext/{*}sectionLst"))
    xml.remove(xml.find_all(root, "custShowLst"))
    for link in list(presentation.part.rels.values()):
        kind = link.reltype.rpartition("/")[2]
        if kind in ("commentAuthors", "authors", "changesInfo", "revisionInfo"):
            presentation.part.rels.pop(link.rId)
        elif kind == "presProps":  # It may start the show at a sample.
            settings = xml.parse(link.target_part.blob)
            if ranges := [*xml.find_all(settings, "showPr", "custShow"), *xml.find_all(settings, "showPr", "sldRg")]:
                xml.remove(ranges)
                link.target_part.blob = xml.serialize(settings)


def _describe(presentation: Presentation, title: str) -> None:
    """The template's properties are those of another talk."""
    properties = presentation.core_properties
    for name in ("author", "last_modified_by", "subject", "keywords", "comments"):
        setattr(properties, name, "")
    properties.title = storable(title)[:_LONGEST_PROPERTY]
    properties.created = properties.modified = datetime.now(UTC)
