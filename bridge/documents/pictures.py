"""Photos and scanned pages, upright and at a size that a model takes."""

import base64
import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from bridge.documents.errors import OtherFormat
from bridge.job import Job
from bridge.language import Text
from bridge.passages.errors import Damaged, TooLarge
from bridge.workspace import kinds
from bridge.workspace.file_status import Stamp, stamp
from bridge.workspace.folder import Place, Workspace

if TYPE_CHECKING:
    from PIL.Image import Image

_LONGEST_SIDE = 2000  # Pixels: small print on A4 stays legible, and providers shrink anything larger.
_PAGE = "#page="


def page_name(file: Place, page: int) -> str:
    return f"{file}{_PAGE}{page}"


def pages_in(photo: Place) -> int:
    """A scanner's TIFF may have many."""
    with _opened(photo.path) as image:
        return getattr(image, "n_frames", 1) if image.format == "TIFF" else 1


def data_url(name: str, workspace: Workspace, job: Job) -> str:
    """Of a page, as `page_name` names it."""
    file, _, page = name.rpartition(_PAGE)
    path = workspace.file(file).path
    job.check()
    return _encoded(path, int(page), stamp(path))


@lru_cache(maxsize=16)  # Each step of a turn sends the same pictures again.
def _encoded(path: Path, page: int, _version: Stamp | None) -> str:
    jpeg = io.BytesIO()
    (_photo if kinds.is_picture(path.name) else _rendered)(path, page).save(jpeg, "JPEG", quality=85)
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg.getvalue()).decode()}"


def _photo(path: Path, page: int) -> "Image":
    from PIL import Image, ImageOps

    with _opened(path) as image:
        image.seek(page - 1)
        image.draft("RGB", (_LONGEST_SIDE, _LONGEST_SIDE))
        upright = ImageOps.exif_transpose(image).convert("RGBA")
    upright.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    return Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("RGB")


def _rendered(path: Path, page: int) -> "Image":
    from bridge.pdf.file import rendered_page

    return rendered_page(path, page, _LONGEST_SIDE)


@contextmanager
def _opened(path: Path) -> Iterator["Image"]:
    from PIL import Image

    if path.suffix.lower() in (".heic", ".heif"):
        raise OtherFormat(name=path.name, program=Text("Photos", "“照片”"), format=".jpg")
    with path.open("rb") as file:
        try:
            yield Image.open(file, formats=["JPEG", "PNG", "GIF", "WEBP", "BMP", "TIFF"])
        except Image.DecompressionBombError:
            limit = f"{2 * (Image.MAX_IMAGE_PIXELS or 0):,}"
            raise TooLarge(name=path.name, amount=Text("too many pixels", "过多像素"), limit=limit) from None
        except (OSError, ValueError, EOFError, SyntaxError) as error:
            raise Damaged(name=path.name, reason=Text("it is no whole picture", "不是完整的图片")) from error
