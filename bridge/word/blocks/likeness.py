"""Which paragraph of a document a new one should look like."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.word.blocks.outline import BULLET, OutlineLine, depths, form_of, is_first, is_sentence, look_of, typed_label
from bridge.word.markup import find, find_every, w
from bridge.word.properties import remove_properties
from bridge.word.revisions.tracker import formats_of

_END_OF_LEAD = re.compile(r"[。：:]|\.(?=\s)")
_LONGEST_LEAD = 40
_NEARBY = 12


@dataclass(frozen=True)
class Likeness:
    """The look of a paragraph, for others to take."""

    paragraph: Element
    run: Element
    lead: Element | None = None
    """The look of its first words, if they have their own: a typed number, or a heading that it goes on from."""
    is_lead_a_label: bool = False
    indent: str = ""
    """The spaces that were typed before it."""

    @classmethod
    def plain(cls, style: str | None = None) -> Self:
        return cls(w("pPr", w("pStyle", val=style) if style else None), w("rPr"))

    @classmethod
    def of_paragraph(cls, paragraph: Element, run: Element | None = None) -> Self:
        """Without a run, words look as they would if they were typed into it."""
        properties, mark = _formats(paragraph, "pPr"), _formats(paragraph, "pPr/rPr")
        if len(mark):
            properties.append(xml.copy(mark))
        return cls(properties, mark if run is None else _formats(run, "rPr"))

    @classmethod
    def of(cls, line: OutlineLine) -> Self:
        own = cls.of_paragraph(line.placed.element, line.usual_run)
        if not line.is_heading:
            remove_properties(own.paragraph, "pageBreakBefore")
        indent = line.text.removesuffix(line.text.lstrip(" \u3000\t"))
        runs = [(each.text, each.run.element) for each in line.words if each.run]
        usual = look_of(line.usual_run) if line.usual_run is not None else ""
        lead = "".join(
            text for text, _ in runs[: next((at for at, (_, run) in enumerate(runs) if look_of(run) == usual), 0)]
        )
        is_label = line.typed is not None and lead.strip() == line.typed.text
        if is_label or (len(lead) <= _LONGEST_LEAD and lead.rstrip().endswith(("。", "：", ":", "."))):
            return cls(own.paragraph, own.run, _formats(runs[0][1], "rPr"), is_label, indent)
        return cls(own.paragraph, own.run, indent=indent)

    def length_of_lead(self, text: str) -> int:
        """How much of a new paragraph's text gets the look of the lead."""
        if self.lead is None:
            return 0
        label = typed_label(text)
        if self.is_lead_a_label:
            return label.end if label else 0
        found = _END_OF_LEAD.search(text, label.end if label else 0, _LONGEST_LEAD)
        return found.end() if found and text[found.end() :].strip() else 0


class Surroundings:
    """The lines of a cell or a story, as seen from the place between two of them where new ones go."""

    def __init__(self, lines: Sequence[OutlineLine], at: int, quoted: OutlineLine | None) -> None:
        """`at` counts the lines before the place. `quoted` is the one beside it by which it was named."""
        self.lines, self.quoted, self._at = lines, quoted, at
        self._by_nearness = [*filter(None, [quoted]), *reversed(lines[:at]), *lines[at:]]

    def nearest(self, fits: Callable[[OutlineLine], object]) -> OutlineLine | None:
        """The quoted line, or the last one before the place, or else the first after it."""
        return next(filter(fits, self._by_nearness), None)

    def for_text(self, text: str) -> OutlineLine | None:
        """For a paragraph with no number of its own. It follows the quoted line, unless that is of another sort."""
        if (line := self.quoted) and not line.is_heading and not line.typed:
            is_running_text = is_sentence(line.text) or line.placed.label or len(line.text) > _LONGEST_LEAD
            if is_running_text or not is_sentence(text):
                return line
        if line and line.is_heading:
            following = next(iter(self.lines[self._at :]), None)
            neighbour = self.lines[self._at - 1] if following is line and self._at else following
            if neighbour and not (neighbour.is_heading or neighbour.typed) and is_sentence(neighbour.text):
                return neighbour
        return self.body or (line if line and not line.is_heading else None)

    @cached_property
    def body(self) -> OutlineLine | None:
        """Ordinary text, in the look that is commonest near by."""
        unnumbered = [each for each in enumerate(self.lines) if not (each[1].placed.label or each[1].is_heading)]
        sentences = [each for each in unnumbered if is_sentence(each[1].text)]
        plain = [each for each in sentences if not each[1].typed]
        others = [each for each in unnumbered if not each[1].alignment]
        near = [line for _, line in sorted(plain or sentences or others, key=lambda each: abs(each[0] - self._at))]
        looks = [xml.canonical(_formats(line.placed.element, "pPr")) for line in near[:_NEARBY]]
        return near[looks.index(Counter(looks).most_common(1)[0][0])] if near else None

    def for_label(self, label: str, *, is_heading: bool | None = None) -> OutlineLine | None:
        """One whose number has the same form. A list that begins anew does not count on from another."""
        form = form_of(label)
        line = self.nearest(lambda each: each.form == form and is_heading in (None, each.is_heading))
        if line is None or line.typed or label == BULLET or not is_first(label):
            return line
        is_nested = (line.placed.paragraph.setting("pPr/numPr/ilvl") or "0") != "0"
        return line if is_nested or line in self.lines[max(0, self._at - 1) : self._at + 1] else None

    def for_heading(self, level: int) -> OutlineLine | None:
        """In a document whose headings are only typed, the levels are those of their nesting."""
        styled = [line for line in self.lines if line.level and line.placed.paragraph.setting("name") != "Title"]
        if styled:
            return self.nearest(lambda line: line.level == level and line in styled)
        headings = [line for line in self.lines if line.is_heading and line.alignment != "center"]
        by_line = dict(zip(headings, depths(headings), strict=True))
        deepest = max((depth or 0 for depth in by_line.values()), default=0)
        return self.nearest(lambda line: by_line.get(line) == min(level - 1, deepest))

    def for_bullet(self, depth: int) -> OutlineLine | None:
        def fits(line: OutlineLine) -> bool:
            return line.placed.label == BULLET and int(line.placed.paragraph.setting("pPr/numPr/ilvl") or 0) == depth

        return self.nearest(fits)


def _formats(owner: Element, path: str) -> Element:
    found = find(owner, path)
    formats = w(path.rpartition("/")[2]) if found is None else formats_of(found)
    xml.remove(find_every(formats, "vanish"))
    return formats
