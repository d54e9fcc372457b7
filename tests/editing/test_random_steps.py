"""Random steps on real workbooks. LibreOffice calculates each result afresh, and the schemas judge each part."""

import math
import random
import re
from dataclasses import dataclass
from itertools import islice

import pytest
from openpyxl.utils import get_column_letter

from tests.support.libreoffice import converted, edited_by_libreoffice, needs_libreoffice, needs_uno
from tests.support.schemas import assert_valid, needs_schemas
from tests.support.sheetbench import SHEETBENCH, solved_workbooks, without
from tests.support.stored import stored_cells
from tests.support.zip_parts import parts_changed, parts_of, with_parts

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not SHEETBENCH.name, reason="DESKHAND_SHEETBENCH is not set"),
    needs_schemas,
]

SEED, WORKBOOKS, CALLS = 1, 40, 4
MOST_BYTES = 30_000
BROKEN = re.compile(r"(?:'(?:[^'<]|'')+'|[\w.]+)!#REF!")
NEVER_TOUCHED = re.compile(r"xl/(theme|media|printerSettings|externalLinks)/|customXml/|docProps/(core|custom)")


@dataclass
class Picker:
    """Places among the filled cells of one sheet."""

    chance: random.Random
    sheet: str
    cells: list

    def row(self):
        return self.chance.choice(self.cells)[0]

    def column(self):
        return get_column_letter(self.chance.choice(self.cells)[1])

    def rows(self):
        return f"{(row := self.row())}:{row + self.chance.randrange(3)}"

    def columns(self):
        column = self.chance.choice(self.cells)[1]
        return f"{get_column_letter(column)}:{get_column_letter(column + self.chance.randrange(2))}"

    def cell(self):
        return f"{self.column()}{self.row()}"

    def block(self):
        row, column = self.chance.choice(self.cells)
        bottom, right = row + self.chance.randrange(1, 4), column + self.chance.randrange(3)
        return f"{get_column_letter(column)}{row}:{get_column_letter(right)}{bottom}"

    def one_of(self, *choices):
        return self.chance.choice(choices)

    def name(self):
        return self.one_of("汇总", "Q 2", "Bob's", "R&D", "A") + str(self.chance.randrange(1000))


STEPS = {
    "insert_rows": lambda pick: {"range": pick.rows()},
    "insert_columns": lambda pick: {"range": pick.columns()},
    "insert_cells": lambda pick: {"range": pick.block(), "shift": pick.one_of("down", "right")},
    "delete_rows": lambda pick: {"range": pick.rows()},
    "delete_columns": lambda pick: {"range": pick.columns()},
    "delete_cells": lambda pick: {"range": pick.block(), "shift": pick.one_of("up", "left")},
    "move_rows": lambda pick: {"range": pick.rows(), "before": pick.row()},
    "move_columns": lambda pick: {"range": pick.columns(), "after": pick.column()},
    "move_cells": lambda pick: {"range": pick.block(), "to": pick.cell()},
    "sort": lambda pick: {"by": [pick.column() + pick.one_of("", " desc")]},
    "remove_duplicates": lambda pick: {"columns": [pick.column()]},
    "fill_down": lambda pick: {"range": pick.block(), "overwrite": True},
    "replace": lambda pick: {"old": pick.one_of("a", "e", " "), "new": "<&>"},
    "copy_range": lambda pick: {"range": pick.block(), "to": pick.cell()},
    "set_cells": lambda pick: {"cells": {pick.cell(): pick.one_of(7, 0.5, "文字")}},
    "clear": lambda pick: {"range": pick.block()},
    "copy_sheet": lambda pick: {"to": pick.name()},
    "rename_sheet": lambda pick: {"to": pick.name()},
    "move_sheet": lambda pick: {"position": pick.one_of("first", "last")},
    "format": lambda pick: {"range": pick.block(), "border": "thin", "font_color": "red", "width": "auto"},
    "highlight": lambda pick: {"range": pick.block(), **pick.one_of({"data_bar": True}, {"formula": "=$A1>1"})},
    "validate": lambda pick: {"range": pick.block(), "list": ["是", "否"]},
    "merge": lambda pick: {"range": pick.block()},
    "unmerge": lambda pick: {},
    "freeze": lambda pick: {"at": pick.cell()},
    "filter": lambda pick: {},
    "group": lambda pick: {"range": pick.rows()},
    "make_table": lambda pick: {},
    "name": lambda pick: {"name": "税率", "refers_to": pick.block()},
    "comment": lambda pick: {"range": pick.cell(), "text": "请核对 <&>"},
    "page_setup": lambda pick: {"fit_width": 1, "title_rows": "1:1", "footer": "R&D {page}"},
    "pivot": lambda pick: {"rows": [pick.column()], "values": ["count(*)"], "at": f"'{pick.chance.random()}'!A1"},
    "chart": lambda pick: {},
}


def drawn_workbooks(chance):
    small = [path for path in sorted(SHEETBENCH.glob("*.after.xlsx")) if path.stat().st_size < MOST_BYTES]
    return list(islice(solved_workbooks(chance.sample(small, len(small))), WORKBOOKS))


def picker(chance, path):
    """On a sheet that has formulas, if any has."""
    sheets = stored_cells(path)
    with_formulas = [name for name, cells in sheets.items() if any(cell.formula for cell in cells.values())]
    sheet = chance.choice(with_formulas or list(sheets))
    return Picker(chance, sheet, list(sheets[sheet]) or [(1, 1)])


def edit_at_random(desk, name, chance, kinds=STEPS, most_steps=2, approve="allow"):
    """Gives the steps that were made. Any others were refused, and left the file as it was."""
    path, made = desk.root / name, []
    for _ in range(CALLS):
        before, pick = path.read_bytes(), picker(chance, path)
        steps = [
            {"action": action} | kinds[action](pick)
            for action in chance.sample(list(kinds), chance.randint(1, most_steps))
        ]
        result = desk.tool("edit_excel", approve=approve, path=name, sheet=pick.sheet, steps=steps)
        if result["ok"]:
            made += [step | {"sheet": pick.sheet} for step in steps]
            assert_valid(path, before)
            assert parts_changed(before, path) & untouched_parts(before, pick.sheet) == set(), (name, made)
        else:
            assert result["error"]["code"] in ("refused", "invalid", "denied"), (name, made, steps, result)
            assert path.read_bytes() == before
    return made


def untouched_parts(workbook, sheet):
    """With the other sheets that refer to nothing and have no pivot table, unless their tab is selected."""
    parts = parts_of(workbook)
    links = dict(
        re.findall(r'(?=[^>]*Id="(\w+)")[^>]*Target="/?(?:xl/)?([^"]+)', parts["xl/_rels/workbook.xml.rels"].decode())
    )
    ids = re.findall(r'<sheet [^>]*r:id="(\w+)"', parts["xl/workbook.xml"].decode())
    others = [f"xl/{links[link]}" for link, name in zip(ids, stored_cells(workbook), strict=True) if name != sheet]
    plain = {name for name in others if not re.search(rb"<f[ >]|formula|<xm:f|location=|tabSelected", parts[name])}
    plain -= {name for name in plain if b"pivotTable" in parts.get(links_of(name), b"")}
    return plain | set(filter(NEVER_TOUCHED.match, parts))


def links_of(part):
    folder, _, name = part.rpartition("/")
    return f"{folder}/_rels/{name}.rels"


def disagreements(files, folder):
    """For each file, the formulas whose stored results LibreOffice does not arrive at."""
    (folder / "recalculated").mkdir(parents=True)
    for file in files:
        (folder / file.name).write_bytes(for_libreoffice(file))
    theirs = converted([folder / file.name for file in files], "xlsx", folder / "recalculated")
    return {file.name: list(differing(file, other)) for file, other in zip(files, theirs, strict=True)}


def for_libreoffice(file):
    """Without results. It can't read Excel's Sheet1!#REF!, but does read #REF!."""
    emptied = without(file, "v")
    sheets = {name: content for name, content in parts_of(emptied).items() if b"!#REF!" in content}
    return with_parts(emptied, {name: BROKEN.sub("#REF!", content.decode()) for name, content in sheets.items()})


def differing(file, theirs):
    for (sheet, cells), others in zip(stored_cells(file).items(), stored_cells(theirs).values(), strict=True):
        for place, cell in cells.items():
            other = others[place].value if place in others else ""
            if cell.formula and cell.value is not None and not are_alike(cell, other):
                yield sheet, place, cell, other


def are_alike(cell, theirs):
    """LibreOffice has errors of its own. Unlike Excel, it pairs ranges of different sizes and looks 7 up as "7", with
    no #N/A, and it fails on a #REF! that Excel takes as a criterion."""
    if isinstance(cell.value, float) and isinstance(theirs, float):
        return math.isclose(cell.value, theirs, rel_tol=1e-9, abs_tol=1e-9)
    if str(theirs).startswith("#"):
        return str(cell.value).startswith("#") or "#REF!" in cell.formula
    return cell.value in (theirs, "#N/A")


@pytest.fixture(scope="module")
def names(tmp_path_factory):
    """Of workbooks that LibreOffice can judge, since it agrees with Excel on them as they are."""
    originals = [each.path for each in drawn_workbooks(random.Random(SEED))]
    return [name for name, found in disagreements(originals, tmp_path_factory.mktemp("before")).items() if not found]


def assert_none(found, made):
    lines = [f"{name}: {cells[:2]} after {made[name]}" for name, cells in found.items() if cells]
    assert not lines, "\n".join(lines)
    assert sum(map(len, made.values())) > 2 * len(made) > WORKBOOKS


@needs_libreoffice
def test_libreoffice_agrees_with_every_result_after_random_steps(desk, names, tmp_path):
    desk.write({name: (SHEETBENCH / name).read_bytes() for name in names})
    made = {name: edit_at_random(desk, name, random.Random(f"{SEED} {name}")) for name in names}
    assert_none(disagreements([desk.root / name for name in names], tmp_path / "after"), made)


@needs_uno
def test_libreoffice_gets_the_same_results_when_it_moves_the_cells_itself(desk, names, tmp_path):
    """A step that breaks a reference asks first, and is denied. LibreOffice would not always break it as Excel does."""
    desk.write({name: (SHEETBENCH / name).read_bytes() for name in names})
    kinds = {action: step for action, step in STEPS.items() if action.startswith(("insert_", "delete_", "rename_"))}
    # To an empty place, since pasting over cells asks first.
    kinds["move_cells"] = lambda pick: {"range": pick.block(), "to": f"DA{pick.chance.randrange(2000, 9000)}"}
    made = {name: edit_at_random(desk, name, random.Random(f"{SEED} {name}"), kinds, 1, "deny") for name in names}
    theirs = edited_by_libreoffice({SHEETBENCH / name: made[name] for name in names}, tmp_path / "theirs")
    assert_none({file.name: list(differing(desk.root / file.name, file)) for file in theirs}, made)


def test_inserting_and_then_deleting_gives_back_the_same_formulas_and_results(desk):
    chance, restored = random.Random(SEED), 0
    for solved in drawn_workbooks(chance):
        desk.write({"a.xlsx": solved.path.read_bytes()})
        pick = picker(chance, solved.path)
        axis, lines = pick.one_of(("rows", pick.rows()), ("columns", pick.columns()))
        for action in (f"insert_{axis}", f"delete_{axis}"):
            steps = [{"action": action, "range": lines, "sheet": pick.sheet}]
            result = desk.tool("edit_excel", path="a.xlsx", steps=steps)
            if not result["ok"]:
                assert (action, result["error"]["code"]) == (f"insert_{axis}", "refused"), (solved.path.name, result)
                break
        else:
            restored += 1
            assert formulas_in(desk.root / "a.xlsx") == formulas_in(solved.path), (solved.path.name, steps)
    assert restored > WORKBOOKS * 0.8


def formulas_in(path):
    sheets = stored_cells(path).items()
    return {(sheet, place): cell.formula for sheet, cells in sheets for place, cell in cells.items() if cell.formula}
