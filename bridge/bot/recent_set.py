"""A set of bounded size."""

import threading
from collections import OrderedDict


class RecentSet:
    """When it is full, it forgets the member that was added longest ago."""

    def __init__(self, most: int) -> None:
        self._most, self._members, self._lock = most, OrderedDict[str, None](), threading.Lock()

    def add(self, member: str) -> bool:
        """Add a member, and return whether it is new."""
        with self._lock:
            is_new = member not in self._members
            self._members[member] = None
            self._members.move_to_end(member)
            if len(self._members) > self._most:
                self._members.popitem(last=False)
            return is_new

    def __contains__(self, member: object) -> bool:
        return member in self._members

    def all(self) -> list[str]:
        with self._lock:
            return list(self._members)
