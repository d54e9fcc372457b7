"""Word, PowerPoint and PDF files and photos, made to order, as bytes."""

import base64
import io
import json
import zipfile

import docx
import openpyxl
from docx.oxml import parse_xml
from PIL import Image, ImageDraw
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from tests.support.model_server import says

SONG = "STSong-Light"
pdfmetrics.registerFont(UnicodeCIDFont(SONG))
NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:v="urn:schemas-microsoft-com:vml" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
)
RULED = [("GRID", (0, 0), (-1, -1), 0.5, "black")]


def saved(savable, *options, **named):
    savable.save(file := io.BytesIO(), *options, **named)
    return file.getvalue()


def word(*blocks, change=lambda document: None):
    """A block is a paragraph, a `# Heading`, a list of rows, or raw XML."""
    document = docx.Document()
    for block in blocks:
        if isinstance(block, list):
            table = document.add_table(len(block), len(block[0]))
            for row, texts in zip(table.rows, block, strict=True):
                for cell, text in zip(row.cells, texts, strict=True):
                    cell.text = text
        elif block.startswith("<"):
            for element in list(parse_xml(f"<w:body {NAMESPACES}>{block}</w:body>")):
                document.element.body.sectPr.addprevious(element)
        elif block.startswith("# "):
            document.add_heading(block[2:])
        else:
            document.add_paragraph(block)
    change(document)
    return saved(document)


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def repacked(package, change, **added):
    """With `change(name, xml)` applied to each part. `added` are further parts under word/."""
    with zipfile.ZipFile(io.BytesIO(package)) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        for name in old.namelist():
            content = old.read(name)
            new.writestr(name, change(name, content.decode()) if name.endswith((".xml", ".rels")) else content)
        for name, xml in added.items():
            new.writestr(f"word/{name}.xml", xml)
    return file.getvalue()


def prose(text, size=11):
    is_plain = text.isascii()
    font, wrap = ("Helvetica", None) if is_plain else (SONG, "CJK")
    return Paragraph(
        text, ParagraphStyle("", fontName=font, fontSize=size, leading=size * 1.5, spaceAfter=8, wordWrap=wrap)
    )


def table(rows, style=RULED, **options):
    return Table(rows, style=[("FONTNAME", (0, 0), (-1, -1), SONG), *style], **options)


def pdf(*blocks, header="", margin=72, **options):
    """Flowed over pages. A block is a paragraph, a list of rows, or anything that reportlab lays out."""

    def decorate(canvas, _):
        if header:
            canvas.setFont(SONG, 9)
            canvas.drawString(72, A4[1] - 40, header)
            canvas.drawCentredString(A4[0] / 2, 36, f"第 {canvas.getPageNumber()} 页")

    story = [prose(one) if isinstance(one, str) else table(one) if isinstance(one, list) else one for one in blocks]
    layout = SimpleDocTemplate(file := io.BytesIO(), pagesize=A4, leftMargin=margin, rightMargin=margin, **options)
    layout.build(story, onFirstPage=decorate, onLaterPages=decorate)
    return file.getvalue()


def drawn(*pages, **options):
    """A page is a function of the canvas, or a list of (x, y, text)."""
    canvas = Canvas(file := io.BytesIO(), pagesize=A4, **options)
    for page in pages:
        canvas.setFont(SONG, 10)
        if callable(page):
            page(canvas)
        for x, y, text in [] if callable(page) else page:
            canvas.drawString(x, y, text)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def picture(text="Form", size=(300, 420)):
    image = Image.new("RGB", size, "ivory")
    ImageDraw.Draw(image).text((20, 20), text, fill="black", font_size=20)
    return image


def scanned(canvas):
    canvas.drawImage(ImageReader(picture()), 0, 0, *A4)


def answers(**values):
    """A model's reply about one file."""
    return says(json.dumps(values, ensure_ascii=False))


def marked_in(path):
    """The highlighted cells of an extracted table, by file and heading."""
    header, *rows = openpyxl.load_workbook(path).worksheets[0].rows
    return {(row[0].value, header[cell.column - 1].value) for row in rows for cell in row if cell.fill.fill_type}


def pictures_in(request):
    """Those that a model was sent."""
    parts = [part for one in request["messages"] if isinstance(one["content"], list) for part in one["content"]]
    urls = [part["image_url"]["url"] for part in parts if part["type"] == "image_url"]
    return [Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))) for url in urls]
