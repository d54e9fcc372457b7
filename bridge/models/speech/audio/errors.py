from typing import Literal


class Unreadable(Exception):
    """A recording that can't be decoded. The worker sends its kind to the app, which words the message."""

    def __init__(self, kind: Literal["damaged", "codec", "mute"], detail: str = "") -> None:
        super().__init__(detail)
        self.kind = kind
