"""PDFs with what page work can get wrong, and ways to see what has become of them."""

import io

import numpy as np
import pypdfium2
from PIL import Image, ImageDraw
from pypdf import PdfReader, PdfWriter
from pypdf.generic import StreamObject, TextStringObject
from reportlab.lib.utils import ImageReader

from bridge.pdf.writing.objects import dictionary, put, stream
from tests.support.documents import drawn, saved


def lettered(*texts):
    """A page for each."""
    return drawn(*([(72, 700, text)] for text in texts))


def altered(content, change):
    change(writer := PdfWriter(clone_from=io.BytesIO(content)))
    writer.write(file := io.BytesIO())
    return file.getvalue()


def protected(content, password="", permissions=0):
    return altered(
        content, lambda pdf: pdf.encrypt(password, "owner", permissions_flag=permissions, algorithm="AES-128")
    )


def signed(content):
    """With a red square for a seal, from 400 to 500 across and from 100 to 200 up."""

    def sign(pdf):
        look = stream(b"1 0 0 rg 10 10 50 50 re f", Subtype="/Form", BBox=[10, 10, 60, 60])
        signature = dictionary(Type="/Sig", ByteRange=[0, 1, 2, 3], Contents=TextStringObject("SIGNATURE"))
        widget = dictionary(Type="/Annot", Subtype="/Widget", FT="/Sig", T=TextStringObject("Seal"), F=132)
        put(widget, Rect=[400, 100, 500, 200], V=pdf._add_object(signature), AP={"N": pdf._add_object(look)})
        put(pdf.pages[0], Annots=[pdf._add_object(widget)])
        put(pdf.root_object, AcroForm={"Fields": [widget.indirect_reference], "SigFlags": 3})

    return altered(content, sign)


def handbook(prefix=""):
    """Three pages. Each has a bookmark, a field, a picture, a tag, and a link by name to the next."""

    def page(name):
        def draw(canvas):
            canvas.setFont("Helvetica", 12)
            canvas.drawString(72, 700, f"{prefix}{name} text")
            canvas.bookmarkPage(name)
            canvas.addOutlineEntry(f"{prefix}{name} heading", name)
            canvas.acroForm.textfield(name=name, value=f"{prefix}{name} value", x=72, y=600)
            canvas.drawImage(ImageReader(Image.new("L", (8, 8), ord(name[0]))), 72, 400, 50, 50)

        return draw

    names = ["alpha", "beta", "gamma"]

    def connect(pdf):
        pictures = dictionary()  # One list for all pages, as LibreOffice has it.
        tags = []
        for at, (name, each) in enumerate(zip(names, pdf.pages, strict=True)):
            pictures.update(each["/Resources"]["/XObject"])
            put(each["/Resources"], XObject=pdf._add_object(pictures))
            pdf.add_named_destination(f"place{at}", at)
            link = dictionary(
                Type="/Annot", Subtype="/Link", Rect=[0, 0, 9, 9], Dest=TextStringObject(f"place{(at + 1) % 3}")
            )
            each["/Annots"].append(pdf._add_object(link))
            tag = dictionary(S="/P", Pg=each.indirect_reference, K=0, Alt=TextStringObject(f"{name} tag"))
            tags.append(pdf._add_object(tag))
        put(pdf.root_object, StructTreeRoot={"Type": "/StructTreeRoot", "K": tags})
        pdf.add_attachment("data.xml", f"<{prefix}data/>".encode())
        pdf.add_metadata({"/Title": "员工手册"})

    return altered(drawn(*map(page, names)), connect)


def seal(dpi=None, paper="white"):
    """A red ring 400 pixels across, off the centre of its paper."""
    image = Image.new("RGB", (700, 600), paper)
    ImageDraw.Draw(image).ellipse((50, 100, 449, 499), outline=(220, 20, 30), width=16)
    return saved(image, "PNG", **({"dpi": (dpi, dpi)} if dpi else {}))


def reader(path):
    return PdfReader(io.BytesIO(path.read_bytes()), strict=True)


def texts_of(path):
    with pypdfium2.PdfDocument(path.read_bytes()) as pdf:
        return [" ".join(page.get_textpage().get_text_range().split()) for page in pdf]


def bookmarks_of(path):
    """The level, title and page number of each."""
    with pypdfium2.PdfDocument(path.read_bytes()) as pdf:
        return [(each.level, each.get_title(), each.get_dest().get_index() + 1) for each in pdf.get_toc()]


def links_of(path):
    """From page number to page number."""
    pdf = reader(path)
    numbers = {page.indirect_reference.idnum: number for number, page in enumerate(pdf.pages, 1)}
    named = {name: place.dest_array for name, place in pdf.named_destinations.items()}
    return {
        number: numbers[(named[place] if isinstance(place, str) else place)[0].idnum]
        for number, page in enumerate(pdf.pages, 1)
        for annotation in page.get("/Annots", [])
        if (place := annotation.get_object().get("/Dest"))
    }


def values_of(path):
    return {name: field.get("/V") for name, field in (reader(path).get_fields() or {}).items()}


def objects_in(path):
    """Every one in the file, whether or not anything leads to it."""
    pdf = reader(path)
    return [pdf.get_object(number) for number in pdf.xref[0]]


def everything_in(path):
    return " ".join(f"{each} {each.get_data() if isinstance(each, StreamObject) else ''}" for each in objects_in(path))


def images_in(path):
    return [each for each in objects_in(path) if isinstance(each, StreamObject) and each.get("/Subtype") == "/Image"]


def pixels_of(path, number=1):
    """As it is shown, with one to the point."""
    with pypdfium2.PdfDocument(path.read_bytes()) as pdf:
        return np.asarray(pdf[number - 1].render().to_pil().convert("RGB")).astype(int)


def bounds_of(mask):
    """Left, top, right and bottom."""
    rows, columns = np.nonzero(mask)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def red_in(pixels):
    return pixels[..., 0] - pixels[..., 1] > 100
