"""Word files with tracked changes, written and read without Deskhand."""

from itertools import count

from docx.oxml.ns import qn
from lxml import etree

from tests.support.documents import run
from tests.support.schemas import assert_valid
from tests.support.zip_parts import parts_of

_IDS = count(9000)


def mark(name, content="", author="Lee", **attributes):
    others = "".join(f' w:{key}="{value}"' for key, value in attributes.items())
    return (
        f'<w:{name} w:id="{next(_IDS)}" w:author="{author}" w:date="2025-03-04T09:30:00Z"{others}>{content}</w:{name}>'
    )


def inserted(text, author="Lee"):
    return mark("ins", run(text), author)


def deleted(text, author="Lee"):
    return mark("del", run(text).replace("w:t ", "w:delText ").replace("w:t>", "w:delText>"), author)


def paragraph(*content, properties=""):
    """A text that is not XML is a plain run."""
    runs = "".join(each if each.startswith("<") else run(each) for each in content)
    return f"<w:p><w:pPr>{properties}</w:pPr>{runs}</w:p>"


def root_of(path, part="document"):
    return etree.fromstring(parts_of(path)[f"word/{part}.xml"])


def redline(path, part="document"):
    """Each paragraph, with [-deleted-], {+inserted+} and *bold* words, and a ¶ where its end is tracked."""
    return [_line(each) for each in root_of(path, part).iter(qn("w:p"))]


def edited(desk, content, *steps, **arguments):
    """The file's path, after checking that what was written is valid and has no id twice."""
    desk.write({"a.docx": content})
    desk.perform("edit_document", path="a.docx", steps=list(steps), **arguments)
    assert_valid(path := desk.root / "a.docx", content)
    ids = root_of(path).xpath("//*[@w:author]/@w:id", namespaces={"w": qn("w:p")[1:-2]})
    assert len(ids) == len(set(ids))
    return path


def refusal(desk, content, *steps, **arguments):
    desk.write({"a.docx": content})
    result = desk.tool("edit_document", approve="allow", path="a.docx", steps=list(steps), **arguments)
    assert (desk.root / "a.docx").read_bytes() == content
    return result["error"]["message"]


def _line(element):
    ends = (etree.QName(each).localname for each in element.findall(f"{qn('w:pPr')}/{qn('w:rPr')}/*"))
    text = "".join(map(_text, element)) + "".join({"ins": "{+¶+}", "del": "[-¶-]"}.get(end, "") for end in ends)
    return text.replace("**", "").replace("-][-", "").replace("+}{+", "")


def _text(element):
    name, inner = etree.QName(element).localname, "".join(map(_text, element))
    if name == "r" and element.find(f"{qn('w:rPr')}/{qn('w:b')}") is not None:
        return f"*{inner}*"
    fixed = {"pPr": "", "rPr": "", "txbxContent": "", "tab": "\t", "br": "\n", "footnoteReference": "^"}
    fixed |= {"t": element.text, "delText": element.text, "ins": f"{{+{inner}+}}", "del": f"[-{inner}-]"}
    fixed |= {"hyperlink": f"<{inner}>", "commentRangeStart": "«", "commentRangeEnd": "»", "bookmarkStart": "#"}
    return fixed.get(name, inner)
