"""Headings, from which the converter makes the contents and the bookmarks.

It would set each in bold, and drop one whose first line is indented. So a heading becomes a plain paragraph, and is
followed by a copy that takes no room and is taken out of the PDF.
"""

from bridge.conversion.office.word.inline_pictures import unprinted_run
from bridge.conversion.office.word.measures import Lines, Measures, whole_number
from bridge.ooxml import xml
from bridge.word.file import WordFile
from bridge.word.markup import W, ancestor, find, w
from bridge.word.properties import properties_of, property_of

_LEVELS = range(9)


def separate_headings(file: WordFile, measures: Measures) -> None:
    for paragraph in file.body.every_paragraph():
        element, level = paragraph.element, whole_number(paragraph.setting("pPr/outlineLvl") or "9")
        if level not in _LEVELS or ancestor(element, "txbxContent") is not None:
            continue
        if not (text := " ".join("".join(each.text for each in paragraph.segments()).split())):
            continue
        spacing = w("spacing", before=0, after=0, line=1, lineRule="exact")
        looks = w("pPr", w("pStyle", val=f"Outline{level}"), w("snapToGrid", val=0), spacing, w("ind", firstLine=0))
        copy = w("p", looks, unprinted_run(text))
        ends_its_page = any(each.get(f"{W}type") == "page" for each in [*element.iter(f"{W}t", f"{W}br")][-1:])
        if ends_its_page or find(element, "pPr/sectPr") is not None:
            element.addprevious(copy)
        else:
            element.addnext(copy)
            spacing.set(f"{W}after", str(measures.lines.get(element, Lines()).after))
            property_of(properties_of(element), "spacing").set(f"{W}after", "0")
    xml.remove([*file.styles.root.iter(f"{W}outlineLvl"), *file.body.root.iter(f"{W}outlineLvl")])
    for level in _LEVELS:
        name, looks = f"Outline{level}", w("pPr", w("outlineLvl", val=level))
        file.styles.root.append(
            w("style", w("name", val=name), looks, w("rPr", w("sz", val=1)), type="paragraph", styleId=name)
        )
