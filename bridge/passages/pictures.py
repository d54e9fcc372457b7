"""Opening a picture, with a clear error if that can't be done."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, BinaryIO

from bridge.language import Text
from bridge.passages.errors import Damaged, OtherFormat, TooLarge

if TYPE_CHECKING:
    from PIL.Image import Image


@contextmanager
def opened_picture(file: BinaryIO, name: str) -> Iterator["Image"]:
    from PIL import Image

    if name.lower().endswith((".heic", ".heif")):
        raise OtherFormat(name=name, program=Text("Photos", "“照片”"), format=".jpg")
    try:
        yield Image.open(file, formats=["JPEG", "PNG", "GIF", "WEBP", "BMP", "TIFF"])
    except Image.DecompressionBombError:
        limit = f"{2 * (Image.MAX_IMAGE_PIXELS or 0):,}"
        raise TooLarge(name=name, amount=Text("too many pixels", "过多像素"), limit=limit) from None
    except (OSError, ValueError, EOFError, SyntaxError) as error:
        reason = Text("it is no whole picture of a kind that is read", "不是完整且受支持的图片")
        raise Damaged(name=name, reason=reason) from error
