import io
import os
import time
import zipfile


def step(action, source, destination=None, **options):
    return {"action": action, "source": source, "destination": destination, **options}


def organize(desk, *steps, approve="allow", job=None):
    return desk.tool("organize_files", steps=steps, approve=approve, job=job)


def date(desk, name, day):
    seconds = time.mktime(time.strptime(f"{day} 12", "%Y-%m-%d %H"))
    os.utime(desk.root / name, (seconds, seconds))


class Unflagged(zipfile.ZipInfo):
    """A name stored as bare bytes, as Windows Explorer and macOS store theirs."""

    def __init__(self, raw, extra=b""):
        super().__init__(raw.hex())
        self.raw, self.extra = raw, extra

    def _encodeFilenameFlags(self):
        return self.raw, self.flag_bits


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(Unflagged(name) if isinstance(name, bytes) else name, content)
    return buffer.getvalue()


def warnings(desk):
    return " ".join(warning.en for warning in desk.asked[-1].warnings)
