"""SmartArt. Its words are saved twice: in its data, and in the drawing that programs show until it is edited."""

from pptx.opc.package import Part

from bridge.ooxml import xml
from bridge.ooxml.package import RELATIONSHIPS
from bridge.ooxml.xml import Element, find_all


class Diagram:
    def __init__(self, data: Part, slide: Part) -> None:
        self._roots = {data: xml.parse(data.blob)}
        self._data = self._roots[data]
        for mention in self._data.iter("{*}dataModelExt"):
            if (link := slide.rels.get(mention.get("relId", ""))) and not link.is_external:
                self._roots[link.target_part] = xml.parse(link.target_part.blob)

    @property
    def bodies(self) -> list[Element]:
        """The text of each of its items."""
        return find_all(self._data, "ptLst", "pt", "t")

    def drawn(self, body: Element) -> list[Element]:
        """The paragraphs of the shapes that show an item. Such a shape may show other items too."""
        item = next(body.iterancestors("{*}pt")).get("modelId")
        ties = (each for each in find_all(self._data, "cxnLst", "cxn") if each.get("type") == "presOf")
        ids = {item, *(tie.get("destId") for tie in ties if tie.get("srcId") == item)}
        shapes = (shape for root in self._roots.values() for shape in root.iter("{*}sp") if shape.get("modelId") in ids)
        return [paragraph for shape in shapes for paragraph in find_all(shape, "txBody", "p")]

    def save(self) -> None:
        for part, root in self._roots.items():
            part.blob = xml.serialize(root)


def diagram_in(shape: Element, slide: Part) -> Diagram | None:
    for mention in find_all(shape, "graphic", "graphicData", "relIds"):
        if (link := slide.rels.get(mention.get(f"{{{RELATIONSHIPS}}}dm", ""))) and not link.is_external:
            return Diagram(link.target_part, slide)
    return None
