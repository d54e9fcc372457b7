"""The step that fills in a form."""

from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

from pydantic import Field

from bridge.document_editing.steps.base import DocumentStep
from bridge.traits import Holds

if TYPE_CHECKING:
    from bridge.document_editing.pdf.edit import PdfEdit
    from bridge.document_editing.slides.edit import SlidesEdit
    from bridge.document_editing.word.edit import WordEdit

_VALUES = (
    "By label: text, an option's words, true or false for a tick box, or a photo's path. A list is several "
    "options, or the rows under a heading. A sum in figures is spelled out for 大写, and spread over 百十元角分. "
    "Without it, each column of the call's sql fills the label of its name, if there is one. With sql, a save_as "
    "with no {column} puts every row's form in one file"
)


class Fill(DocumentStep):
    """Fill in a form by its labels: the cell beside or under one, a blank after a colon, an underline, or in Word and
    PDF tick boxes, a control or a field. Of a label that stands twice, say which as "乙方 电话" or "电话#2".
    {"action": "fill", "values": {"Name": "{{name}}", "Sex": "Female", "Married": true, "Children": ["Ann", "Bo"]}}"""

    other_names: ClassVar[dict[str, str]] = dict.fromkeys(("fields", "data", "answers"), "values")

    action: Literal["fill"]
    values: Annotated[dict[str, Any] | None, Field(description=_VALUES), Holds.CONTENT] = None

    def in_word(self, edit: "WordEdit") -> None:
        from bridge.document_editing.word.forms.fill import fill_word

        fill_word(edit, self.values)

    def in_slides(self, edit: "SlidesEdit") -> None:
        from bridge.document_editing.slides.filling import fill_slides

        fill_slides(edit, self.values)

    def in_pdf(self, edit: "PdfEdit") -> None:
        from bridge.document_editing.pdf.forms.fill import fill_pdf

        fill_pdf(edit, self.values)
