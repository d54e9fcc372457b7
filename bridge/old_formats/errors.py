"""Why a file of an old format was not read."""

from collections.abc import Iterator
from contextlib import contextmanager

from bridge.errors import Refused
from bridge.ooxml.package import PARSER_FAILURES
from bridge.passages.errors import Damaged


class NestedTooDeeply(Refused):
    en = "{name} has its parts nested hundreds deep, and is not read. Open it in Word or WPS, and save it as .docx."
    zh = "{name} 的内容嵌套达数百层，无法读取。请用 Word 或 WPS 打开后另存为 .docx。"


@contextmanager
def explaining(name: str) -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise NestedTooDeeply(name=name) from None
    except PARSER_FAILURES as error:
        raise Damaged(name=name, reason=error) from error
