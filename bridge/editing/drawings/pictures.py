"""Adding a picture to a sheet."""

from bridge.editing.context import EditContext
from bridge.editing.drawings.surface import Surface
from bridge.notes import note
from bridge.ooxml.pictures import Picture
from bridge.workbook.drawings import add_picture
from bridge.workbook.geometry import Box

_LARGEST_UNASKED = 480
_LEAST_FRAME = 40  # A cell so tall was made to hold the picture.
_MARGIN = 2  # So that the cells' borders show.


def place_picture(edit: EditContext, file: str, at: str, width: float | None) -> None:
    """`width` is in pixels."""
    picture, (sheet, cells) = Picture.load(path := edit.input(file)), edit.destination(at)
    surface = Surface(edit, sheet)
    if cells.is_one_cell:
        cells = next((merge for merge in surface.sheet.merges() if merge.contains(cells)), cells)
    frame = surface.box(cells)
    is_framed = not (width or cells.is_open) and frame.height >= (_LEAST_FRAME if cells.is_one_cell else 4 * _MARGIN)
    if is_framed and frame.width >= 4 * _MARGIN:
        scale = min((frame.width - 2 * _MARGIN) / picture.width, (frame.height - 2 * _MARGIN) / picture.height)
        across, down = picture.width * scale, picture.height * scale
        box = Box(frame.top + (frame.height - down) / 2, frame.left + (frame.width - across) / 2, across, down)
    else:
        scale = width / picture.width if width else min(_LARGEST_UNASKED / max(picture.width, picture.height), 1)
        box = Box(frame.top, frame.left, picture.width * scale, picture.height * scale)
    surface.include_in_print(box)
    name = add_picture(surface.writer, surface.sheet, picture, surface.anchor(box), path.stem)
    en, zh = "Added {name} at {place}.", "已在 {place} 添加图片 {name}。"
    edit.notes.append(note("picture", en, zh, name=name, place=f"{sheet}!{surface.cells(box)}"))
