"""What a call may give as a style."""

import re

_BUSINESS_NAMES = re.compile(r"(?i)business|default|plain|standard|normal|商务|商务风格|默认|普通")
_OFFICIAL_NAMES = re.compile(
    r"(?i)(?:gb\W*t?\W*)?9704(?:\W*2012)?|official|government|gongwen|(?:党政机关|国标)?公文(?:格式)?|红头(?:文件)?|国标"
)
_WORD_FILES = (".docx", ".dotx", ".docm", ".dotm")


def is_shipped(name: str) -> bool:
    return is_official(name) or bool(_BUSINESS_NAMES.fullmatch(name.strip()))


def is_official(name: str) -> bool:
    return bool(_OFFICIAL_NAMES.fullmatch(name.strip()))


def is_word_file(name: str) -> bool:
    return name.lower().endswith(_WORD_FILES)
