"""CSV and its relatives, streamed."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import chain, islice, tee

from bridge.cells.numerals import read_numeral
from bridge.cells.recognition import kind_of
from bridge.tables.errors import UnclosedQuote
from bridge.tables.formats.text_file import TextFile
from bridge.tables.sheet import Fit, Rows, Run, Sheet, StrayQuotes

_SEPARATORS = "\t;,|，"  # A tie goes to the earlier, which is less likely to be part of a value.
_NO_SEPARATOR = "\x1f"
_END = "\x1e"
_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 2**16


def open_delimited(text: TextFile) -> Sheet:
    start = text.start()
    declared = re.match(r'(?i)"?sep=(.)"?[,;\t]*[\r\n]', start)  # Excel obeys this first line, and hides it.
    separator = declared[1] if declared else separator_of(start)
    line_end = "\r\n" if 2 * start.count("\r\n") > start.count("\n") else "\n"
    strays = StrayQuotes()
    feed = partial(_Feed, text, separator, line_end, int(bool(declared)), _pads_quotes(start, separator), strays)
    return Sheet(
        lambda: feed().rows(),
        encoding=text.encoding,
        separator=separator,
        feed=feed if separator in _SEPARATORS + _NO_SEPARATOR else None,
        stray_quotes=strays,
    )


class _Feed:
    def __init__(
        self, text: TextFile, separator: str, line_end: str, hidden_lines: int, pads_quotes: bool, strays: StrayQuotes
    ) -> None:
        self.separator, self.line_end = separator, line_end
        self._text, self._hidden_lines, self._pads_quotes = text, hidden_lines, pads_quotes
        self._chunks = text.utf8_chunks()
        self._waiting = io.StringIO()
        self._skimmed, self._strays = 0, strays

    def rows(self) -> Rows:
        # An open quote swallows the rest of the file in silence, and with it this last line.
        lines, originals = tee(chain(islice(self._lines(), self._hidden_lines, None), [_END]))
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=self._pads_quotes)
        number, taken, width = 1, 0, 0
        with closing(self._chunks):
            with suppress(csv.Error):
                for row, first_line in zip(reader, originals, strict=False):
                    if row and row[-1].endswith(_END):
                        if row == [_END]:
                            return
                        break
                    if (taken := taken + 1) == reader.line_num:
                        number, width = number + 1, len(row) or width
                        yield row
                        continue
                    spanned, taken = [first_line, *islice(originals, reader.line_num - taken)], reader.line_num
                    rows = self._apart(spanned, number + self._skimmed, width) or [row]
                    number, width = number + len(rows), len(rows[-1])
                    yield from rows
            raise UnclosedQuote(name=self._text.path.name, row=number + self._skimmed)

    def _apart(self, lines: list[str], number: int, width: int) -> list[list[str]] | None:
        """The rows of these lines, unless they are rightly one."""
        if rows := records_in(lines, self.separator, width):
            self._strays.mended.add(number)
        elif is_malformed(lines, self.separator):
            self._strays.doubtful.add(number)
        return rows

    def skim(self, fit: Fit) -> Iterator[Run]:
        text, more = self._waiting.read().encode(), None
        while more != b"":
            end = text.rfind(b"\n", 0, fit(text)) + 1
            more = next(self._chunks, b"") if end == len(text) else b""
            for _ in range(2):
                end = text.rfind(b"\n", 0, max(end - 1, 0)) + 1
            run, text = Run(text[:end], text.count(b"\n", 0, end)), text[end:] + more
            self._skimmed += run.rows
            yield run
        self._waiting = self._text.decoded(text)

    def _lines(self) -> Iterator[str]:
        while True:
            yield from (used := self._waiting)
            if used is self._waiting:
                if not (chunk := next(self._chunks, b"")):
                    return
                self._waiting = self._text.decoded(chunk)


def separator_of(text: str) -> str:
    """The one that splits the most rows evenly. csv.Sniffer is thrown by titles and by decimal commas."""
    scores = {separator: _even_rows(text[:_SAMPLE_CHARACTERS], separator) for separator in _SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else _NO_SEPARATOR


def _even_rows(start: str, separator: str) -> int:
    reader = csv.reader(io.StringIO(start, newline=""), delimiter=separator, skipinitialspace=True)
    rows = [row for row in islice(reader, _SAMPLE_ROWS) if row]
    split = [row for row in rows if len(row) > 1]
    if not split:
        return 0
    ((width, even),) = Counter(map(len, split)).most_common(1)
    if len(rows[0]) == 1:
        # Either a title stands above the table, or this is a single column with the odd comma in it.
        table = [len(row) for row in rows[rows.index(split[0]) :]]
        is_numbers = all(read_numeral(separator.join(row)) for row in split)
        if is_numbers or separator == "，" or table.count(width) < max(2, len(table) / 3):
            return 0
    return even + len(split)


def _pads_quotes(start: str, separator: str) -> bool:
    """Whether quoted fields follow a space, as in: a, "b, c"."""
    return f'{separator} "' in start


def records_in(lines: Sequence[str], separator: str, width: int) -> list[list[str]] | None:
    """The lines as rows of their own, if each is a whole record with its values where the others have theirs."""
    rows = [_alone(line, separator) for line in lines]
    filled = [row for row in rows if any(row)]
    if len(filled) < 2 or width < 2 or any(len(row) != width for row in filled):
        return None
    values = [{at for at, field in enumerate(row) if kind_of(field.strip()) != "text"} for row in filled]
    agreeing = max(sum(at in each for each in values) for at in range(width))
    return rows if agreeing > len(filled) / 2 or is_malformed(lines, separator) else None


def is_malformed(lines: Sequence[str], separator: str) -> bool:
    """Whether a quotation mark closes in the middle of a field, as no program would write it."""
    try:
        list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    return False


def _alone(line: str, separator: str) -> list[str]:
    if is_malformed([line], separator):
        return line.rstrip("\r\n").split(separator)
    return next(csv.reader([line], delimiter=separator), [])
