"""Charts, in any kind of file."""

from bridge.notes import Note
from bridge.ooxml.editable import EditablePackage


def prepare_charts(package: EditablePackage) -> list[Note]:
    return []
