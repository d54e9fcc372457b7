"""Picture files as a PDF's images and pages. Only their pixels are taken, so no note of where a photo was made."""

import math
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from PIL import ExifTags, Image, ImageOps
from pypdf.generic import DictionaryObject, StreamObject

from bridge.job import Job
from bridge.passages.pictures import opened_picture
from bridge.pdf.writing.canvas import A4, MM, Area, Canvas, Size, blank_page
from bridge.pdf.writing.objects import put, stream

_MOST_PIXELS = 6_000_000  # 250 to the inch over a sheet of A4.
_LARGE = 500_000  # Bytes, above which a photo that came as a PNG is worth turning into a JPEG.
_MARGIN = 18 * MM  # A page number fits in it.
_GAP = 6 * MM
_LEAST_DPI_OF_A_SCAN = 149
_TURNED_ON_ITS_SIDE = (5, 6, 7, 8)


@dataclass(frozen=True)
class Picture:
    image: StreamObject
    size: Size
    """The largest at which it is drawn."""
    paper: Size | None
    """Its real size, if it is a scan that says so."""


def frames_of(file: Path, most_pixels: int = _MOST_PIXELS) -> Iterator[Image.Image]:
    """Upright, in mode 1, L, RGB or RGBA, with only `is_photo`, `is_scan` and `dpi` as info. A TIFF has many."""
    with file.open("rb") as opened:
        yield from frames_in(opened, file.name, most_pixels)


def frames_in(opened: BinaryIO, name: str, most_pixels: int = _MOST_PIXELS) -> Iterator[Image.Image]:
    with opened_picture(opened, name) as image:
        for number in range(getattr(image, "n_frames", 1) if image.format == "TIFF" else 1):
            image.seek(number)
            yield _plain(image, most_pixels)


def pictures_in(file: Path, job: Job) -> Iterator[Picture]:
    for frame in frames_of(file):
        job.check()
        across, down = frame.info["dpi"]
        paper = Size(frame.width * 72 / across, frame.height * 72 / down)
        # A fax's pixels are not square.
        yield Picture(
            embedded(frame), Size(frame.width, frame.height * across / down), paper if frame.info["is_scan"] else None
        )


def embedded(frame: Image.Image) -> StreamObject:
    colours = frame.convert("RGB") if frame.mode == "RGBA" else frame
    image = _as_jpeg(colours) if frame.info.get("is_photo") else _without_loss(colours)
    if frame.mode == "RGBA" and (opacity := frame.getchannel("A")).getextrema() != (255, 255):
        put(image, SMask=_without_loss(opacity))
    return image


def picture_pages(pictures: Iterable[Picture], size: Size | None = None, per_page: int = 1) -> list[DictionaryObject]:
    """Without a size the pages are A4, and lie on their side for a single picture that does.

    `Document(pages=…).saved(job)` makes a file of them.
    """
    every = list(pictures)
    return [_page(every[start : start + per_page], size, per_page) for start in range(0, len(every), per_page)]


def area_on_its_page(picture: Picture) -> Area:
    """Where `picture_pages` puts it, if it is given no options."""
    _, [area] = _arranged([picture], None, 1)
    return area


def _page(pictures: list[Picture], size: Size | None, per_page: int) -> DictionaryObject:
    size, areas = _arranged(pictures, size, per_page)
    canvas = Canvas(page := blank_page(size))
    for picture, area in zip(pictures, areas, strict=True):
        canvas.picture(picture.image, area)
    canvas.finish()
    return page


def _arranged(pictures: list[Picture], size: Size | None, per_page: int) -> tuple[Size, list[Area]]:
    first = pictures[0]
    size = size or (Size(A4.height, A4.width) if per_page == 1 and first.size.width > first.size.height else A4)
    sheet = Area(0, 0, *size)
    if per_page == 1 and first.paper and all(abs(a / b - 1) < 0.04 for a, b in zip(first.paper, size, strict=True)):
        cells = [sheet]  # A scan of a whole sheet has its own margins.
    else:
        within = sheet.inset(min(_MARGIN, min(size) / 10))
        grids = (
            _cells(within, columns, per_page // columns) for columns in range(1, per_page + 1) if not per_page % columns
        )
        cells = max(grids, key=lambda cells: sum(math.prod(_fitted(each.size, cells[0])) for each in pictures))
    return size, [cell.aligned(_fitted(each.size, cell)) for each, cell in zip(pictures, cells, strict=False)]


def _cells(area: Area, columns: int, rows: int) -> list[Area]:
    width, height = (area.width + _GAP) / columns, (area.height + _GAP) / rows
    corners = (
        (area.left + column * width, area.top - row * height) for row in range(rows) for column in range(columns)
    )
    return [Area(left, top - height + _GAP, width - _GAP, height - _GAP) for left, top in corners]


def _fitted(size: Size, cell: Area) -> Size:
    scale = min(cell.width / size.width, cell.height / size.height, 1)
    return Size(size.width * scale, size.height * scale)


def _plain(image: Image.Image, most_pixels: int) -> Image.Image:
    stated = [float(each) for each in image.info.get("dpi", ())]
    across, down = stated if len(stated) == 2 and all(each > 1 for each in stated) else (72, 72)
    if (exif := image.getexif()).get(ExifTags.Base.Orientation) in _TURNED_ON_ITS_SIDE:
        across, down = down, across
    frame = ImageOps.exif_transpose(image)
    if frame.mode.startswith("I"):
        frame = frame.convert("I").point(lambda value: value / 256).convert("L")
    if frame.has_transparency_data or frame.mode not in ("1", "L", "RGB"):
        frame = frame.convert("RGBA" if frame.has_transparency_data else "RGB")
    # Black and white is small at any size, and would only blur.
    scale = 1 if frame.mode == "1" else min(1, math.sqrt(most_pixels / (frame.width * frame.height)))
    if scale < 1:
        frame = frame.resize((math.ceil(frame.width * scale), math.ceil(frame.height * scale)))
    is_photo = image.format in ("JPEG", "MPO") or (image.format != "GIF" and _looks_like_a_photo(frame))
    # A camera and a screen state a resolution too, which says nothing of the size of what they show.
    is_scan = across >= _LEAST_DPI_OF_A_SCAN and ExifTags.Base.ExposureTime not in exif.get_ifd(ExifTags.IFD.Exif)
    frame.info = {"is_photo": is_photo, "is_scan": is_scan, "dpi": (across * scale, down * scale)}
    return frame


def _looks_like_a_photo(frame: Image.Image) -> bool:
    """A screenshot or a drawing compresses well without loss, and JPEG would smudge its letters."""
    if frame.mode == "1":
        return False
    size = len(zlib.compress(frame.tobytes(), 1))
    return size > max(_LARGE, frame.width * frame.height / 2)


def _as_jpeg(frame: Image.Image) -> StreamObject:
    frame.save(data := BytesIO(), "JPEG", quality=82, optimize=True)
    return _image(frame, data.getvalue(), Filter="/DCTDecode")


def _without_loss(frame: Image.Image) -> StreamObject:
    return _image(frame, frame.tobytes())


def _image(frame: Image.Image, data: bytes, **entries: object) -> StreamObject:
    image = stream(data, Type="/XObject", Subtype="/Image", Width=frame.width, Height=frame.height, **entries)
    put(image, ColorSpace="/DeviceRGB" if frame.mode == "RGB" else "/DeviceGray")
    put(image, BitsPerComponent=1 if frame.mode == "1" else 8)
    return image
