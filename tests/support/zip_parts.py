"""The parts of an Office file, read and changed without Deskhand."""

import io
import zipfile


def parts_of(file):
    with zipfile.ZipFile(io.BytesIO(file) if isinstance(file, bytes) else file) as archive:
        assert len(set(archive.namelist())) == len(archive.namelist())
        return {name: archive.read(name) for name in archive.namelist()}


def with_parts(data, changed):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (parts_of(data) | changed).items():
            archive.writestr(name, content)
    return file.getvalue()


def with_part(workbook, part, change):
    """To make what other programs write."""
    parts, file = parts_of(workbook), io.BytesIO()
    changed = change(parts[part].decode()).encode()
    assert changed != parts[part]
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in (parts | {part: changed}).items():
            archive.writestr(name, content)
    return file.getvalue()


def parts_changed(before, after):
    old, new = parts_of(before), parts_of(after)
    return {name for name in old.keys() | new.keys() if old.get(name) != new.get(name)}
