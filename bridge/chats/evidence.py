"""Whether a number in a reply came from a tool, from the user, or from nowhere."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from bridge.chats.findings import Call, Numbers, is_constant
from bridge.protocol.entries import DELEGATE, Entry, ToolRun, UserMessage
from bridge.protocol.working import Figure, Origin
from bridge.render.numerals import Numeral, half_a_place, scaled, values_in

# Among more numbers than this, one with fewer digits than that would find its match by chance.
_FEW_NUMBERS, _TELLING_DIGITS = 100, 3
# Signs that a result is already in per cent, or in thousands and the like.
_IN_PERCENT = re.compile("(?i)100|[%％率比]|pct|percent|share|rate|margin")
_IN_THOUSANDS = re.compile(r"(?i)[千万亿]|000|1e\d|thousand|illion|[(_][km]\b")


@dataclass(frozen=True)
class _Result:
    entry_id: str
    numbers: Numbers
    turn: int
    is_in_percent: bool
    is_in_thousands: bool

    @property
    def is_short(self) -> bool:
        return len(self.numbers.cells) <= _FEW_NUMBERS


class Evidence:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self._results: list[_Result] = []
        self._said: list[Numbers] = []  # By the user, or in the name of a file.
        self._criteria: set[Decimal] = set()
        self._made_up: dict[str, set[Decimal]] = {}  # By the file that the model typed them into.
        self._turn, self._has_read_tables = 0, False
        self._has_seen_scans = False  # Whose figures the model may rightly quote, though no text holds them.
        for entry in entries:
            self.add(entry)

    def add(self, entry: Entry) -> None:
        match entry:
            case UserMessage():
                self._turn, self._has_read_tables = self._turn + 1, False
                self._has_seen_scans = False
                self._said.append(_unplaced(values_in(" ".join([entry.text, *entry.attachments]))))
            case ToolRun():
                call = Call(entry)
                self._has_read_tables |= call.reads_tables()
                self._has_seen_scans |= bool(entry.pictures)
                if entry.state == "done" and entry.name != DELEGATE:  # A role's report is a model's words.
                    self._add_result(entry, call)

    def judge(self, numeral: Numeral) -> Figure | None:
        """A figure with its origin, one without, or None where neither a link nor a mark would be surely right."""
        figure, slack = Figure(text=numeral.text, is_rough=numeral.is_rough), _slack(numeral)
        is_given = any(said.nearest(numeral.value, scaled(slack, numeral.power)) is not None for said in self._said)
        is_telling = _is_telling(numeral)
        is_given |= numeral.value in self._criteria and (numeral.is_rough or not is_telling)
        if is_given and not is_telling:
            return None
        is_in_doubt = self._has_seen_scans
        for allowed in (Decimal(0), slack) if numeral.is_amount else (Decimal(0),):
            for result, value in self._matches(numeral, allowed):
                cell = result.numbers.cells[value]
                if numeral.is_amount:
                    is_sure = is_telling or result.is_short or not allowed
                else:
                    is_sure = result.is_short and result.turn == self._turn and cell is not None
                if is_sure:
                    row, column = cell or (None, None)
                    return figure.but(origin=Origin(entry_id=result.entry_id, row=row, column=column))
                is_in_doubt = True
        return figure if self._has_read_tables and numeral.is_amount and not (is_given or is_in_doubt) else None

    def _matches(self, numeral: Numeral, slack: Decimal) -> Iterator[tuple[_Result, Decimal]]:
        """The latest first. 7.5% is 0.075, or 7.5 in a result that is in per cent."""
        for result in reversed(self._results):
            is_scaled = result.is_in_percent if numeral.power < 0 else result.is_in_thousands
            is_scaled |= _is_telling(numeral) and not slack  # The unit may be only in the sheet's title.
            for power in (numeral.power, 0) if numeral.power and is_scaled else (numeral.power,):
                if (value := result.numbers.nearest(scaled(numeral.digits, power), scaled(slack, power))) is not None:
                    yield result, value

    def _add_result(self, run: ToolRun, call: Call) -> None:
        typed = call.typed()
        made_up = {value for value in typed if not self._is_known(value)}
        for path in call.files():
            self._made_up.setdefault(path, set()).update(made_up)
        self._criteria |= call.criteria()
        self._said.append(_unplaced(call.names()))
        amounts = {value for value in typed if not is_constant(value)}
        if call.has_no_source() and amounts and amounts <= made_up:
            return  # Arithmetic on numbers from nowhere.
        numbers = Numbers([*call.cells(), *((value, None) for value in call.other_numbers())])
        numbers.drop_echoes(call.stale_totals() - call.computed())
        numbers.drop_echoes(typed.union(*(self._made_up.get(name, ()) for name in run.files_read)))
        labels = f"{call.sql} {call.headings()}"
        in_percent, in_thousands = bool(_IN_PERCENT.search(labels)), bool(_IN_THOUSANDS.search(labels))
        self._results.append(_Result(run.id, numbers, self._turn, in_percent, in_thousands))

    def _is_known(self, value: Decimal) -> bool:
        sources = (*self._said, *(result.numbers for result in self._results))
        return any(numbers.nearest(value, half_a_place(value)) is not None for numbers in sources)


def _unplaced(values: Iterable[Decimal]) -> Numbers:
    return Numbers((value, None) for value in values)


def _is_telling(numeral: Numeral) -> bool:
    return len(numeral.digits.normalize().as_tuple().digits) >= _TELLING_DIGITS


def _slack(numeral: Numeral) -> Decimal:
    """After "about" or "over", final zeros are no digits, and the rest may be cut off instead of rounded."""
    if not numeral.is_rough:
        return half_a_place(numeral.digits)
    is_whole = numeral.digits.as_tuple().exponent == 0
    return min(2 * half_a_place(numeral.digits.normalize() if is_whole else numeral.digits), numeral.digits / 10)
