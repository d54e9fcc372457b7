from typing import Literal


class Unreadable(Exception):
    """The worker passes on its kind, and the app words it."""

    def __init__(self, kind: Literal["damaged", "codec", "mute"], detail: str = "") -> None:
        super().__init__(detail)
        self.kind = kind
