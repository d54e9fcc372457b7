"""Steps that add, remove, turn and mark whole pages."""

import re
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BeforeValidator, Field, model_validator

from bridge.document_editing.steps.base import DocumentStep
from bridge.editing.steps.formats import stored_colour
from bridge.steps import as_list
from bridge.traits import Holds

if TYPE_CHECKING:
    from bridge.document_editing.pdf.edit import PdfEdit
    from bridge.document_editing.word.edit import WordEdit
    from bridge.pdf.writing.canvas import Colour

_GREY, _RED = "808080", "CC0D1A"
_UP_OR_DOWN = {"top": "top|upper|header|上|顶|页眉", "bottom": "bottom|lower|footer|下|底|页脚"}
_SIDES = {"left": "left|左", "right": "right|右", "outside": "outside|outer|外", "center": "cent|middle|中"}


def _as_text(pages: Any) -> Any:
    return ",".join(map(str, pages)) if isinstance(pages, list) else pages


def _spelled_position(given: Any, level: str = "bottom") -> Any:
    """From Bottom Right, footer or 右下角. `level` stands where neither top nor bottom is said."""
    said = [
        next((name for name, words in names.items() if re.search(words, str(given), re.IGNORECASE)), "")
        for names in (_UP_OR_DOWN, _SIDES)
    ]
    return f"{said[0] or level}-{said[1] or 'center'}" if any(said) else given


def _spelled_place(given: Any) -> Any:
    if re.search("edge|seam|骑缝", str(given), re.IGNORECASE):
        return "edge"
    return _spelled_position(given, level="middle")


def _as_share(given: Any) -> Any:
    """From 30% or 30."""
    number = float(str(given).strip("% "))
    return number / 100 if number > 1 or "%" in str(given) else number


def _colour(given: str | None, usual: str) -> "Colour":
    red, green, blue = bytes.fromhex(stored_colour(given or "none")[2:] or usual)
    return red / 255, green / 255, blue / 255


Pages = Annotated[str, BeforeValidator(_as_text), Field(description="Such as 1-3,5,7- or last, odd, even")]
SomePages = Annotated[str | None, BeforeValidator(_as_text), Field(description="Such as 1-3,5,7- or odd. Else all")]
Position = Literal[
    "bottom-center",
    "bottom-left",
    "bottom-right",
    "bottom-outside",
    "top-center",
    "top-left",
    "top-right",
    "top-outside",
]
_PLACE = r"^(edge|(top|middle|bottom)-(left|center|right)|\d+(\.\d+)?%[,， ]+\d+(\.\d+)?%)$"


class Rotate(DocumentStep):
    """Turn pages of a PDF."""

    other_names = {"angle": "degrees", "by": "degrees", "page": "pages"}

    action: Literal["rotate"]
    degrees: Annotated[int, Field(multiple_of=90, description="Clockwise: 90, 180 or 270. -90 is anticlockwise")]
    pages: SomePages = None

    def in_pdf(self, edit: "PdfEdit") -> None:
        from bridge.document_editing.pdf.arranging import rotate

        rotate(edit, self.pages, self.degrees)


class NumberPages(DocumentStep):
    """Number the pages of a PDF or a Word file.
    To leave out a cover: {"action": "number_pages", "format": "- {page} -", "pages": "2-"}"""

    other_names = {"text": "format", "template": "format", "start_at": "start", "first": "start"}

    rare_fields = ("position", "start")

    action: Literal["number_pages"]
    format: Annotated[
        str | None, Field(description="Such as 第 {page} 页 共 {pages} 页. Else in the file's language"), Holds.TEXT
    ] = None
    position: Annotated[Position, BeforeValidator(_spelled_position)] = "bottom-center"
    pages: SomePages = None
    start: Annotated[int, Field(ge=0, le=10**6, description="The number that the first of them gets")] = 1

    def in_pdf(self, edit: "PdfEdit") -> None:
        from bridge.document_editing.pdf.marking import number_pages

        number_pages(edit, self.pages, self.format, self.position, self.start)

    def in_word(self, edit: "WordEdit") -> None:
        from bridge.document_editing.word.house_style import number_pages

        position = self.position if "position" in self.model_fields_set else None
        number_pages(edit, self.pages, self.format, position, self.start)


class Watermark(DocumentStep):
    """Write large, pale words diagonally across the pages of a PDF."""

    other_names = {"page": "pages", "colour": "color", "alpha": "opacity"}
    rare_fields = ("color", "opacity")

    action: Literal["watermark"]
    text: Annotated[str, Field(pattern=r"\S", max_length=300), Holds.CONTENT]
    pages: SomePages = None
    color: Annotated[str | None, Field(description="Such as FF0000 or red. Else grey")] = None
    opacity: Annotated[float, Field(gt=0, le=1, description="Up to 1. Else 0.25"), BeforeValidator(_as_share)] = 0.25

    def in_pdf(self, edit: "PdfEdit") -> None:
        from bridge.document_editing.pdf.marking import watermark

        watermark(edit, self.pages, edit.filled(self.text), _colour(self.color, _GREY), self.opacity)


class Stamp(DocumentStep):
    """Stamp a PDF with a picture of a seal or a signature, or with words in a red box. What is beneath stays legible.
    {"action": "stamp", "image": "公章.png", "over": "乙方（盖章）", "width_mm": 42}"""

    other_names = {
        **dict.fromkeys(("picture", "file", "path", "seal"), "image"),
        **dict.fromkeys(("size_mm", "size", "width", "diameter_mm"), "width_mm"),
        **dict.fromkeys(("near", "at", "on", "anchor"), "over"),
        "page": "pages",
        "corner": "position",
        "colour": "color",
    }
    rare_fields = (
        "position",
        "width_mm",
        "color",
    )

    action: Literal["stamp"]
    image: Annotated[str | None, Field(description="Its paper is taken away"), Holds.TEMPLATE] = None
    text: Annotated[str | None, Field(max_length=300, description="Instead of an image"), Holds.CONTENT] = None
    over: Annotated[str | None, Field(description="Words of the file to stamp over"), Holds.PASSAGE] = None
    pages: Annotated[
        str | None, BeforeValidator(_as_text), Field(description="Such as 1 or all. Else where `over` is, or the last")
    ] = None
    position: Annotated[
        str | None,
        Field(
            pattern=_PLACE,
            description="bottom-right unless given: top, middle or bottom, and left, center or right; or its centre "
            "from the left and the top, as 70%,85%; or edge, for one seal across the pages' edges (骑缝章). "
            "With `over`, it picks the nearest match",
        ),
        BeforeValidator(_spelled_place),
    ] = None
    width_mm: Annotated[float | None, Field(ge=5, le=500, description="Else a scan's true size, or 40")] = None
    color: Annotated[str | None, Field(description="Of the text and its box, such as 0000FF or blue")] = None

    @model_validator(mode="after")
    def _has_one_thing_to_stamp(self) -> "Stamp":
        if bool(self.image) == bool(self.text and self.text.strip()):
            raise ValueError("give either image or text")
        if self.image and self.color:
            raise ValueError("an image keeps its own colours, so leave out color")
        if self.position == "edge" and (self.over or not self.image):
            raise ValueError("position edge takes an image, and no over")
        return self

    def in_pdf(self, edit: "PdfEdit") -> None:
        from bridge.document_editing.pdf import stamping

        if self.image:
            stamp: stamping.Mark = stamping.SealMark(edit, edit.filled(self.image), self.width_mm)
        else:
            stamp = stamping.WordsMark(edit, edit.filled(self.text or ""), self.width_mm, _colour(self.color, _RED))
        stamping.stamp(edit, stamp, self.pages, self.position, self.over and edit.filled(self.over))


class AddPages(DocumentStep):
    """Add the pages of other files to a PDF. A picture gets a page of the size of its neighbour."""

    other_names = dict.fromkeys(("file", "path", "paths", "images", "pictures", "from", "source", "sources"), "files")

    action: Literal["add_pages"]
    files: Annotated[
        list[str],
        Field(min_length=1, description="PDFs, pictures and Office files, or folders or patterns of them"),
        BeforeValidator(as_list),
        Holds.INPUT,
    ]
    after: Annotated[int | None, Field(ge=0, description="A page, or 0 for the start. Else the end")] = None
    per_page: Annotated[int, Field(ge=1, le=16, description="Pictures to a page")] = 1

    def in_pdf(self, edit: "PdfEdit") -> None:
        from bridge.document_editing.pdf.arranging import add_pages

        add_pages(edit, list(map(edit.filled, self.files)), self.after, self.per_page)


class DeletePages(DocumentStep):
    """Delete pages. Later steps count the pages that are left."""

    other_names = {"page": "pages"}

    action: Literal["delete_pages"]
    pages: Pages

    def in_pdf(self, edit: "PdfEdit") -> None:
        from bridge.document_editing.pdf.arranging import delete_pages

        delete_pages(edit, self.pages)


class MovePages(DocumentStep):
    """Move pages, in the order in which they are named. To reorder the whole file, list them all, after 0."""

    other_names = {"page": "pages", "order": "pages"}

    action: Literal["move_pages"]
    pages: Pages
    after: Annotated[int, Field(ge=0, description="A page as it is numbered before the move, or 0 for the start")]

    def in_pdf(self, edit: "PdfEdit") -> None:
        from bridge.document_editing.pdf.arranging import move_pages

        move_pages(edit, self.pages, self.after)
