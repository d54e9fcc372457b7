"""Reads PDFs in a process of its own, so that a file which crashes PDFium does not end Deskhand."""

from bridge.pdf.batches import Batch, Request, read_batch
from bridge.workers import serve


def _reply(request: Request) -> Batch | Exception:
    try:
        return read_batch(request)
    except Exception as error:
        return error


if __name__ == "__main__":
    serve(_reply)
