"""The process that reads pictures."""

from PIL import Image

from bridge.ocr.reading import read_picture
from bridge.ocr.result import Recognition
from bridge.workers import serve


def _reply_to(request: tuple[Image.Image, float]) -> Recognition | str:
    try:
        return read_picture(*request)
    except Exception as error:
        return type(error).__name__


if __name__ == "__main__":
    serve(_reply_to)
