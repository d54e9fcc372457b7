"""A picture in, a page out. The work is done in a worker, which Stop ends."""

import math

from PIL import Image

from bridge.job import Job
from bridge.ocr.errors import RecognitionFailed, TooManyPixels
from bridge.ocr.result import Recognition
from bridge.worker_process import SharedWorker, WorkerEnded, time_limit

__all__ = ["MOST_PIXELS", "Recognition", "recognize"]

MOST_PIXELS = 120_000_000  # An A3 page at 600 dpi has 70 million, and the largest phone photos 108.
_MOST_SENT = 40_000_000  # More pixels would cost memory, and show nothing more.
_MOST_SECONDS = 600
_WORKER = SharedWorker("bridge.ocr.worker")


def recognize(picture: Image.Image, job: Job) -> Recognition:
    """The page is measured by `picture.info["dpi"]` if that is believable, and otherwise by the size of its text."""
    if (pixels := picture.width * picture.height) > MOST_PIXELS:
        raise TooManyPixels(pixels=-(-pixels // 10**6), limit=MOST_PIXELS // 10**6)
    check = time_limit(job, _MOST_SECONDS, RecognitionFailed(reason=f"> {_MOST_SECONDS} s"))
    job.check()
    factor, dpi = math.ceil(math.sqrt(pixels / _MOST_SENT)), float(picture.info.get("dpi", [0])[0])
    request = _on_white(picture).reduce(factor), dpi / factor if dpi > 1 else 0
    try:
        reply: Recognition | str = _WORKER.ask(request, check)
    except WorkerEnded as error:
        raise RecognitionFailed(reason=type(error).__name__) from None
    if isinstance(reply, str):
        raise RecognitionFailed(reason=reply)
    lines = [line._replace(corners=tuple((x * factor, y * factor) for x, y in line.corners)) for line in reply.lines]
    return Recognition(reply.page, lines)


def _on_white(picture: Image.Image) -> Image.Image:
    """As plain RGB. Pillow by itself would clip 16-bit greys, and show what is transparent as black."""
    if picture.mode.startswith("I;16"):
        picture = picture.convert("I").point(lambda value: value / 256)
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    return picture.convert("RGB")
