"""Giving each blank cell of a table its label: the words beside it, the heading over it, or both."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise

from bridge.document_editing.forms.form import Blank, Boxes, Column, Row
from bridge.document_editing.forms.labels import is_short, is_usual_label, key_of
from bridge.document_editing.word.forms.amount_columns import join_amount_columns
from bridge.document_editing.word.forms.blanks import Across, Digits, Parts
from bridge.document_editing.word.forms.cells import FormCell, gap_over
from bridge.document_editing.word.forms.gaps import Gap
from bridge.document_editing.word.forms.photos import Photo
from bridge.document_editing.word.forms.wording import asks_for_a_date, asks_for_a_photo, may_be_a_value

_FEWEST_DIGITS = 5


class FormTable:
    def __init__(self, grid: list[list[FormCell]]) -> None:
        """A cell that is merged over several rows is in each."""
        join_amount_columns(grid)
        self._grid = [[cell for cell in row if not cell.is_a_spacer] for row in grid]
        self._at = [{cell.cell.column: cell for cell in row} for row in grid]
        self._headings: dict[FormCell, FormCell | None] = {}
        self._columns = defaultdict[FormCell, list[FormCell]](list)
        self._added = defaultdict[FormCell, list[Blank]](list)  # Blanks that are of several cells, by their label.
        for number in range(len(grid)):
            self._find_labels_like_hints(number)
            self._find_corner(number)
            self._find_photos(number)
            self._find_values(number)
        self._is_printed = list(map(self._is_all_words, range(len(grid))))
        for number in range(len(grid)):
            self._label_row(number)
        for heading, cells in self._columns.items():
            self._add_column(heading, cells)

    def rows(self) -> Iterator[Row]:
        for number in range(len(self._grid)):
            cells = [self._rows_in(cell) for cell in self._own(number)]
            if all(len(rows) <= 1 for rows in cells):
                yield [each for rows in cells for row in rows for each in row]
            else:
                yield from (row for rows in cells for row in rows)

    def _rows_in(self, cell: FormCell) -> list[Row]:
        added = list(self._added[cell])
        if cell.blank and cell.blank not in cell.inner_blanks:
            added.append(cell.blank)
        elif not cell.is_used and (room := cell.room_under_its_label()):
            added.append(room)
            for blank in cell.inner_blanks:
                blank.headings += room.labels
        if cell.is_used or (added and not cell.inner_blanks and not cell.holds_a_table):
            return [added]
        return [*([added] if added else []), *cell.inside.rows]

    def _own(self, number: int) -> list[FormCell]:
        return [cell for cell in self._grid[number] if cell.top == number]

    def _is_all_words(self, number: int) -> bool:
        return not any(cell.blank for cell in self._own(number) if len(cell.elements) == 1)

    def _beside(self, cell: FormCell, step: int) -> FormCell | None:
        row = self._grid[cell.top]
        at = row.index(cell) + step
        return row[at] if 0 <= at < len(row) else None

    def _in_line_with(self, cell: FormCell, number: int) -> FormCell | None:
        other = self._at[number].get(cell.cell.column) if 0 <= number < len(self._grid) else None
        return other if other and other.cell.span == cell.cell.span else None

    def _find_labels_like_hints(self, number: int) -> None:
        """Select committee, or any words in grey, are a label if they have none themselves and a blank follows."""
        for cell in self._own(number):
            left, above = self._beside(cell, -1), self._in_line_with(cell, number - 1)
            following = self._beside(cell, 1), self._in_line_with(cell, number + len(cell.elements))
            has_a_label = left.is_label if left else bool(above and above.is_label and self._is_all_words(number - 1))
            if cell.has_a_hint and not has_a_label and any(each and each.is_empty for each in following):
                cell.take_as_words()

    def _find_corner(self, number: int) -> None:
        """An empty cell between the headings of columns and those of rows is no blank."""
        if len(row := self._grid[number]) > 1 and row[0].is_empty and all(cell.is_words for cell in row[1:]):
            under = self._in_line_with(row[0], number + 1)
            if under and under.is_label:
                row[0].blank = None

    def _find_photos(self, number: int) -> None:
        for cell in self._own(number):
            if asks_for_a_photo(cell.text) and (cell.is_words or isinstance(cell.blank, Gap)):
                following = self._beside(cell, 1)
                place = following if following and following.is_empty else cell
                place.blank = Photo(lines=place.lines, cells=place.elements, labels=[cell.lend()])
                place.blank.other_names, place.is_used = ["照片", "相片", "Photo"], True

    def _find_values(self, number: int) -> None:
        """Cells that have been filled in. Taking a heading for one would overwrite it, so it must be plain to see."""
        pairs = []
        for label, cell in pairwise(self._grid[number]):
            if (
                cell.top != number
                or not (label.looks_like_a_label and (cell.is_words or cell.text == "/"))
                or cell.stands_out
            ):
                continue
            following, under = self._beside(cell, 1), self._in_line_with(label, number + 1)
            ends_a_pair = (
                not following
                or isinstance(following.blank, Photo)
                or (following.looks_like_a_label and self._beside(following, 1))
            )
            is_beside = len(label.elements) == len(cell.elements) and not (under and under.is_empty)
            if ends_a_pair and is_beside and may_be_a_value(cell.text, label.text):
                pairs.append((label, cell))
        for label, cell in pairs:
            neighbours = (
                self._at[at].get(label.cell.column) for at in (number - 1, number + 1) if 0 <= at < len(self._grid)
            )
            is_among_labels = any(each and is_usual_label(each.text) for each in neighbours)
            if label.stands_out or is_among_labels or len(pairs) > 1 or len(self._grid) == 1:
                cell.blank = gap_over([line for line in cell.lines if line.text.strip()])

    def _label_row(self, number: int) -> None:
        """Each run of blank cells, by the words before it."""
        before: list[FormCell] = []
        for has_blanks, run in groupby(self._grid[number], lambda cell: bool(cell.blank) and not cell.is_used):
            cells = list(run)
            own = [cell for cell in cells if cell.top == number]
            if has_blanks and own:
                self._label_cells(own, before)
            for cell in own:
                self._add_headings(cell)
            before = cells

    def _label_cells(self, cells: list[FormCell], before: list[FormCell]) -> None:
        first, label = cells[0], next((cell for cell in before[-1:] if cell.is_label), None)
        is_only_dated = isinstance(first.blank, Parts) and first.blank.is_a_date and first.lines[0].is_empty
        if label and is_only_dated and not asks_for_a_date(label.text):  # As in a box for an opinion.
            first.blank = gap_over(first.lines[:1])
        headings = {cell: heading for cell in cells if (heading := self._heading_of(cell, is_labelled=bool(label)))}
        if label and len(label.elements) > len(first.elements):  # It names all of these rows.
            headings, label = headings or {first: label}, None
        if isinstance(first.blank, Boxes) and (label or len(cells) > 1 or not headings):
            self._label_boxes(cells, label, headings)
            return
        for cell, heading in headings.items():
            self._columns[heading].append(cell)
            _lend_font(heading, cell)
            if label and cell.blank:
                cell.blank.labels.append(heading.lend())
                cell.blank.headings += [heading.text, label.text]
        if not (label and first.blank):
            return
        for cell in cells:
            _lend_font(label, cell)
        gaps = [cell.blank for cell in cells if cell.is_empty and isinstance(cell.blank, Gap)]
        for gap in gaps:
            gap.takes_a_tick = len(headings) > 1
        if len(headings) > 1:
            self._added[label].append(
                Across(cells=[cell.blank for cell in headings if cell.blank], labels=[label.lend()])
            )
        elif len(gaps) == len(cells) >= _FEWEST_DIGITS:
            self._added[label].append(Digits(gaps=gaps, labels=[label.lend()]))
        else:
            first.blank.labels.insert(0, label.lend())

    def _label_boxes(self, cells: list[FormCell], label: FormCell | None, headings: dict[FormCell, FormCell]) -> None:
        """Boxes in neighbouring cells are one question. One with no words has those over it or beside it."""
        groups = [(cell, cell.blank) for cell in cells if isinstance(cell.blank, Boxes)]
        question = groups[0][1]
        for cell, group in groups:
            if len(group.boxes) == 1 and not group.boxes[0].label:
                following = self._beside(cell, 1)
                words = headings.get(cell) if len(groups) > 1 else None
                if (
                    not words
                    and following
                    and following.is_label
                    and (not label or label.is_used or self._ends_in_words(cell))
                ):
                    words = following
                group.boxes[0].labels += [words.lend()] if words else []
            if group is not question:
                question.boxes += group.boxes
            for box in group.boxes:
                box.headings = question.labels
        if label and not label.is_used:
            question.labels.insert(0, label.lend())

    def _ends_in_words(self, cell: FormCell) -> bool:
        return self._grid[cell.top][-1].is_label

    def _heading_of(self, cell: FormCell, *, is_labelled: bool) -> FormCell | None:
        """Up through blank rows, and through rows that were filled in earlier."""
        above, heading = self._in_line_with(cell, cell.top - 1), None
        if above and above.blank:
            heading = self._headings.get(above)
        elif above and above.is_label and not self._is_printed[above.top]:
            heading = None if is_labelled or above.is_used else above
        else:
            while above and not above.blank and (self._is_printed[above.top] or not heading):
                heading = above if above.is_words else heading
                row = self._own(above.top)
                if 2 * sum(each.looks_like_a_label for each in row) > len(row):
                    break
                above = self._in_line_with(cell, above.top - 1)
        self._headings[cell] = heading
        return heading

    def _add_column(self, heading: FormCell, cells: list[FormCell]) -> None:
        """Records go into rows that are wholly free, so that the values of each stay in one row."""
        free = [
            cell
            for cell in cells
            if not any(each.is_label and len(each.elements) == 1 for each in self._grid[cell.top])
        ]
        blanks = [cell.blank for cell in free or cells if cell.blank]
        if len(cells) == 1 and not (isinstance(blanks[0], Gap) and len(self._own(heading.top)) > 1 and free):
            blanks[0].labels.append(heading.lend())
        else:
            column = Column(cells=blanks, labels=[heading.lend()], headings=self._sections(heading))
            self._added[heading].append(column)

    def _add_headings(self, cell: FormCell) -> None:
        left, above = self._beside(cell, -1), self._in_line_with(cell, cell.top - 1)
        around = [each.text for each in (left, above) if each and each.is_label and is_short(each.text)]
        if cell.blank:
            cell.blank.headings += self._sections(cell)
        for blank in cell.inner_blanks:
            if blank is not cell.blank:
                blank.headings = [*blank.headings, *around[:1], *self._sections(cell)]
                if key_of(blank.label) == "大写":  # That says only how to write it.
                    blank.other_names += around[:1]

    def _sections(self, cell: FormCell) -> list[str]:
        """The nearest words to its left that are merged over more rows than its own."""
        row = self._grid[cell.top]
        left = reversed(row[: row.index(cell)])
        return [each.text for each in left if each.is_label and len(each.elements) > len(cell.elements)][:1]


def _lend_font(label: FormCell, cell: FormCell) -> None:
    if isinstance(cell.blank, Gap):
        for gap in (cell.blank, *cell.blank.more):
            gap.label_line = next((line for line in label.lines if line.text.strip()), None)
