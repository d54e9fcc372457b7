"""OFD files, written part by part. Lengths are in millimetres, from the top left."""

import io
import zipfile
from html import escape

NAMESPACE = "http://www.ofdspec.org/2016"


def text(x, y, words, size=3.5, attributes="", code=""):
    return (
        f'<TextObject Boundary="{x} {y} 100 {size}" Font="1" Size="{size}" {attributes}>'
        f'<TextCode X="0" Y="{size * 0.88}" {code}>{escape(words)}</TextCode></TextObject>'
    )


def path(x, y, data, attributes=""):
    return f'<PathObject Boundary="{x} {y} 1 1" {attributes}><AbbreviatedData>{data}</AbbreviatedData></PathObject>'


def page(*objects, before=""):
    return f"<Page>{before}<Content><Layer>{''.join(objects)}</Layer></Content></Page>"


def parts_of(*pages, folder="Doc_0", common="", listed="", resources="", size="210 297"):
    """Of one document."""
    names = "".join(f'<Page ID="p{at}" BaseLoc="Pages/{at}.xml"/>' for at in range(len(pages)))
    common = f"<PageArea><PhysicalBox>0 0 {size}</PhysicalBox></PageArea><PublicRes>Res.xml</PublicRes>{common}"
    document = f"<Document><CommonData>{common}</CommonData><Pages>{names}</Pages>{listed}</Document>"
    return {
        f"{folder}/Document.xml": document,
        f"{folder}/Res.xml": f'<Res BaseLoc="Res"><Fonts><Font ID="1" FontName="宋体"/></Fonts>{resources}</Res>',
        **{f"{folder}/Pages/{at}.xml": each for at, each in enumerate(pages)},
    }


def packed(parts, roots=("Doc_0/Document.xml",), namespace=NAMESPACE, body=""):
    """A part that is given as bytes is stored as it is."""
    bodies = "".join(f"<DocBody><DocRoot>{root}</DocRoot>{body}</DocBody>" for root in roots)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, part in {"OFD.xml": f"<OFD>{bodies}</OFD>", **parts}.items():
            archive.writestr(name, part if isinstance(part, bytes) else part.replace(">", f' xmlns="{namespace}">', 1))
    return file.getvalue()


def ofd(*pages, files=None, **options):
    return packed(parts_of(*pages, **options) | (files or {}))
