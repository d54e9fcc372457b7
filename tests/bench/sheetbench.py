"""SpreadsheetBench's tasks, given to the provider that the environment names, with commands off:
python -m tests.bench.sheetbench FOLDER"""

import argparse
import json
import random
import re
import warnings
from datetime import date, time, timedelta
from pathlib import Path

import openpyxl
from openpyxl.utils import range_boundaries
from openpyxl.utils.datetime import to_excel

from tests.bench.jobs import print_attempts
from tests.support.jobs import OfficeJob

WORKBOOK = "workbook.xlsx"
# The set's authors put quotation marks in all sorts of places, and a sheet's name may hold a comma.
_PLACE = re.compile(r"[\s,']*(?:(?P<sheet>[^!]+?)'?!'?)??(?P<cells>[A-Z]+\d*(?::[A-Z]*\d*)?)'?\s*(?:,|$)")


class ForumTask(OfficeJob):
    def __init__(self, folder, task):
        self.before, self.after = (folder / f"{task['id']}.{state}.xlsx" for state in ("before", "after"))
        self.position = task["position"]
        self.request = f"{task['instruction']}\n\nMake the change in {WORKBOOK}. The answer goes in {self.position}."

    def prepare(self, desk):
        desk.write({WORKBOOK: self.before.read_bytes()})

    def script(self):
        raise NotImplementedError("only a real model does these")

    def check(self, desk, answer):
        wrong = self.differences(desk.root / WORKBOOK)
        assert not wrong, f"{len(wrong)} cells differ, first {wrong[0]}"

    def differences(self, workbook):
        """The address, stored value and accepted value of each cell of the answer in which they differ."""
        with warnings.catch_warnings(action="ignore"):
            ours, theirs = (openpyxl.load_workbook(path, data_only=True) for path in (workbook, self.after))
        found = []
        for name, cells in places_in(self.position, theirs.sheetnames):
            if name not in ours:
                return [(name, "no such sheet", "a sheet")]
            left, top, right, bottom = range_boundaries(cells)
            bottom = bottom or max(ours[name].max_row, theirs[name].max_row)
            for row in theirs[name].iter_rows(top or 1, bottom, left, right):
                pairs = ((cell.coordinate, ours[name][cell.coordinate].value, cell.value) for cell in row)
                found += [(f"{name}!{at}", own, due) for at, own, due in pairs if _compared(own) != _compared(due)]
        return found


def places_in(position, sheets):
    """Each sheet and range. Without a name, the sheet is the first."""
    by_name = {name.strip(): name for name in sheets}
    return [
        (by_name[place["sheet"].strip()] if place["sheet"] else sheets[0], place["cells"])
        for place in _PLACE.finditer(position)
    ]


def tasks_in(folder):
    listed = json.loads((folder / "tasks.json").read_text(encoding="utf-8"))
    return {str(task["id"]): ForumTask(folder, task) for task in listed}


def _compared(value):
    """As the set's own scoring has it: numbers, also in text, to two decimals, and a date as its number."""
    if isinstance(value, date | time | timedelta):
        value = to_excel(value)
    try:
        return round(float(value), 2)
    except (TypeError, ValueError):
        return value or None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="with tasks.json, ID.before.xlsx and ID.after.xlsx")
    parser.add_argument("ids", nargs="*", metavar="ID", help="by default all")
    parser.add_argument("--draw", type=int, metavar="N", help="take only so many, at random")
    parser.add_argument("--seed", type=int, default=0, help="of the draw")
    parser.add_argument("--seconds", type=int, default=600, help="after which a task is stopped")
    options = parser.parse_args()
    tasks = tasks_in(options.folder)
    ids = options.ids or list(tasks)
    if options.draw:
        ids = random.Random(options.seed).sample(ids, options.draw)
    print_attempts({each: tasks[each] for each in ids}, options.seconds)


if __name__ == "__main__":
    main()
