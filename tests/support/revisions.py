"""Accepting and rejecting tracked changes as ECMA-376 words it, with no code of Deskhand's."""

import re

from lxml import etree

from tests.support.zip_parts import parts_of

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_PREFIXES = {"w": W[1:-1]}
_ADDED, _REMOVED = ("ins", "moveTo"), ("del", "moveFrom")
_CHANGES = ("rPrChange", "pPrChange", "tcPrChange", "trPrChange")
_NOT_FORMATS = (*_ADDED, *_REMOVED, *_CHANGES, "rPr", "sectPr")
# What the schemas allow and Word does not: a table with no rows, a cell that ends with one, deleted text out of place.
_DAMAGE = """//w:tbl[not(.//w:tr)] | //w:tc/w:tbl[not(following-sibling::w:p or following-sibling::w:sdt)]
    | //w:tc[not(.//w:p)] | //w:delText[not(ancestor::w:del or ancestor::w:moveFrom)] | //w:del/w:r/w:t"""
_TEXTS = ".//w:t/text() | .//w:delText/text()"


def settled(file, verdict):
    """The body, the headers and the footers once every change is accepted or rejected, with each note's content in
    the place of its number. Two files that look the same give equal outlines."""
    names = re.compile(r"word/(document|header|footer|footnotes|endnotes)\d*\.xml")
    roots = {name: etree.fromstring(data) for name, data in parts_of(file).items() if names.fullmatch(name)}
    for root in roots.values():
        assert not _every(root, _DAMAGE)
        _settle(root, is_accepted=verdict == "accept")
    notes = {(note.tag, note.get(f"{W}id")): note for name in roots if "notes" in name for note in roots[name]}
    return [line for name in sorted(roots) if "notes" not in name for line in _outline(roots[name], notes)]


def words_in(file):
    """The text of each paragraph that has some, tracked or not, and the edges of rows and cells."""
    names = re.compile(r"word/(document|footnotes|endnotes|header|footer)\d*\.xml")
    texts = {}
    for name, data in parts_of(file).items():
        if kind := names.fullmatch(name):
            elements = etree.fromstring(data).iter(f"{W}p", f"{W}tr", f"{W}tc")
            lines = (_name(each) if _name(each) != "p" else "".join(_every(each, _TEXTS)).strip() for each in elements)
            texts.setdefault(kind[1], []).append(list(filter(None, lines)))
    return [line for kind in sorted(texts) for lines in sorted(texts[kind]) for line in lines]


def _every(element, path):
    return element.xpath(path, namespaces=_PREFIXES)


def _name(element):
    return etree.QName(element).localname


def _drop(element):
    element.getparent().remove(element)


def _spell_out(field):
    """Both forms of a field look the same."""

    def run(name, text=None, **attributes):
        etree.SubElement(
            made := etree.Element(f"{W}r"), W + name, {W + k: v for k, v in attributes.items()}
        ).text = text
        return made

    begin, separate, end = (run("fldChar", fldCharType=kind) for kind in ("begin", "separate", "end"))
    field[:] = [begin, run("instrText", field.get(f"{W}instr")), separate, *field, end]


def _settle(root, is_accepted):
    gone, kept = (_REMOVED, _ADDED) if is_accepted else (_ADDED, _REMOVED)
    for change in list(root.iter(*(W + name for name in _CHANGES))):
        properties = change.getparent()
        if not is_accepted:
            properties[:] = [*change[0], *(each for each in properties if _name(each) in _NOT_FORMATS)]
        _drop(change)
    for start in _every(root, f"//w:customXml{gone[0].title()}RangeStart[following-sibling::*[1][self::w:sdt]]"):
        start.getparent().replace(start, content := start.getnext().find(f"{W}sdtContent"))
        _drop(content.getnext())
        content.tag = "unwrapped"
    etree.strip_tags(root, "unwrapped")
    for name in gone:
        for element in _every(root, f"//w:tr[w:trPr/w:{name}] | //w:{name}[not(parent::w:rPr or parent::w:trPr)]"):
            _drop(element)
    for emptied in _every(root, "//w:tbl[not(.//w:tr)] | //w:fldSimple[not(.//w:r)]"):
        _drop(emptied)
    for field in _every(root, "//w:fldSimple"):
        _spell_out(field)
    for paragraph in _every(root, f"//w:p[w:pPr/w:rPr[w:{gone[0]} or w:{gone[1]}]]"):
        following = _every(paragraph, "following-sibling::*[self::w:p or self::w:tbl or self::w:sdt][1]")
        content = _every(paragraph, "*[not(self::w:pPr)]")
        if following and _name(following[0]) == "p":
            at = len(_every(following[0], "w:pPr"))
            following[0][at:at] = content
            _drop(paragraph)
        elif following and not _every(paragraph, ".//w:t | .//w:delText | .//w:fldChar | .//w:drawing"):
            _drop(paragraph)
    etree.strip_tags(root, *(W + name for name in (*kept, *gone)))


def _formats(element, path):
    found = (each for each in _every(element, f"{path}/*") if _name(each) not in _NOT_FORMATS)
    return " ".join(sorted(f"{_name(each)}{[sorted(part.attrib.values()) for part in each.iter()]}" for each in found))


def _outline(container, notes):
    for element in container:
        if _name(element) == "p":
            section = " and a section break" * len(_every(element, "w:pPr/w:sectPr"))
            yield f"¶ {_content(element, notes)} {_formats(element, 'w:pPr')}{section}"
        elif _name(element) in ("tbl", "tr", "tc"):
            yield f"{_name(element)} {_formats(element, 'w:tcPr')} {_formats(element, 'w:trPr')}"
        if _name(element) != "p":
            yield from _outline(element, notes)


def _content(paragraph, notes):
    text, last = "", ""
    for element in _every(paragraph, ".//w:r/*"):
        name = _name(element)
        if name in ("t", "delText", "instrText", "delInstrText"):
            piece = element.text or ""
        elif name in ("footnoteReference", "endnoteReference"):
            piece = str(list(_outline(notes[W + name.removesuffix("Reference"), element.get(f"{W}id")], notes)))
        else:
            is_unseen = name in ("rPr", "lastRenderedPageBreak", "commentReference")
            piece = "" if is_unseen else f"<{element.get(f'{W}fldCharType', name)}>"
        if piece and (formats := _formats(element.getparent(), "w:rPr")) != last:
            text, last = f"{text}{{{formats}}}", formats
        text += piece
    return text
