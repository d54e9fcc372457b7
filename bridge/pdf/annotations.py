"""What was typed onto a page afterwards: the fields of a form, and comments."""

import ctypes
from collections.abc import Callable, Iterator
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from bridge.layout.geometry import Box, upright
from bridge.passages.text import one_line

_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_TYPED_OR_CHOSEN = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_NOT_COMMENTS = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)
_TEXT_HEIGHT = 12


class Annotation(NamedTuple):
    text: str
    box: Box
    is_comment: bool


def annotations_of(page: pdfium.PdfPage, angle: int) -> Iterator[Annotation]:
    for index in range(raw.FPDFPage_GetAnnotCount(page.raw)):
        annotation, place = raw.FPDFPage_GetAnnot(page.raw, index), raw.FS_RECTF()
        kind, is_hidden = (
            raw.FPDFAnnot_GetSubtype(annotation),
            raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN,
        )
        raw.FPDFAnnot_GetRect(annotation, place)
        if kind == raw.FPDF_ANNOT_WIDGET:
            text = _field(page.pdf.formenv, annotation)
        else:
            text = _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
        raw.FPDFPage_CloseAnnot(annotation)
        if text and not is_hidden and kind not in _NOT_COMMENTS:
            box = upright((place.left, place.bottom, place.right, place.top), angle)
            # A tall field would draw several lines into one, and a wide one would run into the next label.
            y, right = min(box.y, box.top + _TEXT_HEIGHT), box.left + min(box.width / 2, len(text) * _TEXT_HEIGHT)
            box = Box(box.left, y - _TEXT_HEIGHT / 2, right, y + _TEXT_HEIGHT / 2)
            yield Annotation(text, box, kind not in (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT))


def struck_out_on(page: pdfium.PdfPage, angle: int) -> Iterator[Box]:
    """The stretches of lines that a reviewer has struck out."""
    for index in range(raw.FPDFPage_GetAnnotCount(page.raw)):
        annotation, bounds = raw.FPDFPage_GetAnnot(page.raw, index), []
        is_hidden = raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN
        if raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_STRIKEOUT and not is_hidden:
            corners, whole = raw.FS_QUADPOINTSF(), raw.FS_RECTF()
            for line in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
                raw.FPDFAnnot_GetAttachmentPoints(annotation, line, corners)
                xs, ys = ([getattr(corners, f"{axis}{corner}") for corner in "1234"] for axis in "xy")
                bounds.append((min(xs), min(ys), max(xs), max(ys)))
            raw.FPDFAnnot_GetRect(annotation, whole)
            bounds = bounds or [(whole.left, whole.bottom, whole.right, whole.top)]
        raw.FPDFPage_CloseAnnot(annotation)
        yield from (upright(each, angle) for each in bounds)


def unfilled_on(page: pdfium.PdfPage) -> Iterator[tuple[str, list[str]]]:
    """The name and the options of each empty field, and of each list. Tick boxes show in the text."""
    if (form := page.pdf.formenv) is None:
        return
    for index in range(raw.FPDFPage_GetAnnotCount(page.raw)):
        widget = raw.FPDFPage_GetAnnot(page.raw, index)
        is_open = not raw.FPDFAnnot_GetFormFieldFlags(form.raw, widget) & raw.FPDF_FORMFLAG_READONLY
        name, options = "", []
        if is_open and raw.FPDFAnnot_GetFormFieldType(form.raw, widget) in _TYPED_OR_CHOSEN:
            places = range(raw.FPDFAnnot_GetOptionCount(form.raw, widget))
            options = [_string(raw.FPDFAnnot_GetOptionLabel, form.raw, widget, place) for place in places]
            if options or not _field(form, widget):
                name = _string(raw.FPDFAnnot_GetFormFieldAlternateName, form.raw, widget)
                name = name or _string(raw.FPDFAnnot_GetFormFieldName, form.raw, widget)
        raw.FPDFPage_CloseAnnot(widget)
        if name:
            yield name, options


def _field(form: pdfium.PdfFormEnv | None, widget: object) -> str:
    if form is None:
        return _string(raw.FPDFAnnot_GetStringValue, widget, b"V")
    if raw.FPDFAnnot_GetFormFieldType(form.raw, widget) in _TICKED:
        return "☑" if raw.FPDFAnnot_IsChecked(form.raw, widget) else "☐"
    return _string(raw.FPDFAnnot_GetFormFieldValue, form.raw, widget)


def _string(getter: Callable[..., int], *arguments: object) -> str:
    buffer = ctypes.create_string_buffer(length := getter(*arguments, None, 0))
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), length)
    return one_line(buffer.raw[:-2].decode("utf-16-le", "replace"))
