"""The file that a chart is saved to."""

import re
from dataclasses import dataclass
from typing import BinaryIO, Self

from bridge.charts.errors import UnknownPictureFormat
from bridge.charts.picture import font_notes, picture
from bridge.notes import Note
from bridge.protocol.charts import Chart
from bridge.workbook.drawings import began_as_chart
from bridge.workspace.actions import InPlace, Replacement
from bridge.workspace.folder import Place, Workspace

_WITH_SHEET = re.compile(r"(.+\.xls[xm])#(.*)", re.IGNORECASE)


@dataclass(frozen=True)
class Destination:
    file: Place
    sheet: str | None = None

    @classmethod
    def parse(cls, save_as: str, workspace: Workspace) -> Self:
        name, sheet = found.groups() if (found := _WITH_SHEET.fullmatch(save_as)) else (save_as, None)
        to = cls(workspace.new_file(name), sheet)
        if to._suffix not in (".png", ".svg", ".xlsx") and not (to._suffix == ".xlsm" and to._has_contents):
            raise UnknownPictureFormat(name=to.file)
        return to

    @property
    def scope(self) -> Replacement | InPlace:
        """A workbook only gains a sheet."""
        return Replacement(self.file) if self._suffix in (".png", ".svg") else InPlace()

    def is_earlier_result(self, file: Place) -> bool:
        """A pattern passes over it, or a second run would count the first. A user's own workbook is still read."""
        return file == self.file and began_as_chart(file.path)

    def write(self, chart: Chart, target: BinaryIO) -> list[Note]:
        """Write the whole new file to `target`, and return notes."""
        if self._suffix == ".svg":
            target.write(picture(chart, "svg"))
            return []
        if self._suffix == ".png":
            target.write(picture(chart, "png"))
            return font_notes(chart)

        from bridge.charts.native.workbook import write_native

        path = self.file.path
        return write_native(target, chart, path.name, self.sheet, path if self._has_contents else None)

    @property
    def _suffix(self) -> str:
        return self.file.path.suffix.lower()

    @property
    def _has_contents(self) -> bool:
        return self.file.exists and self.file.path.stat().st_size > 0
