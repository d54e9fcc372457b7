"""Excel's functions: what each takes and gives, and its name in a file. They are listed in functions.txt."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

_GROUP = re.compile(r"^\((\w*)(?:\[(\w+)\])?(\.\.\.)?\) ?(\w*):(.*(?:\n .*)*)", re.MULTILINE)
_MOST_ARGUMENTS = 255
_WORKSHEET_ONLY = ("FILTER", "SORT")


@dataclass(frozen=True)
class Function:
    stored_name: str
    required: str
    """A letter for each parameter, as functions.txt explains."""
    optional: str
    repeats: bool
    gives: str

    def accepts(self, count: int) -> bool:
        """Whether it can be called with so many arguments."""
        extra = count - len(self.required)
        if self.repeats:
            return extra >= 0 and extra % len(self.optional) == 0 and count <= _MOST_ARGUMENTS
        return 0 <= extra <= len(self.optional)

    def takes_a_range(self, position: int) -> bool:
        return self.parameter(position) in ("r", "R", "a")

    def parameter(self, position: int) -> str:
        if position < len(self.required):
            return self.required[position]
        return self.optional[(position - len(self.required)) % len(self.optional)] if self.optional else "v"


@cache
def functions() -> dict[str, Function]:
    """By their names as users type them."""
    listing = files(__package__).joinpath("functions.txt").read_text(encoding="utf-8")
    return {
        name.removeprefix("+"): Function(_stored_name(name), required, optional, bool(dots), gives or "value")
        for required, optional, dots, gives, names in _GROUP.findall(listing)
        for name in names.split()
    }


def _stored_name(listed: str) -> str:
    return listed.replace("+", "_xlfn._xlws." if listed[1:] in _WORKSHEET_ONLY else "_xlfn.")
