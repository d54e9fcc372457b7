"""Personal data that can be told by its shape. No pattern repeats without bound, so the cost is linear."""

import re
from collections.abc import Callable, Iterator

from bridge.privacy.text.normalizing import Span, key_of
from bridge.protocol.privacy import Kind

_BIRTHDAY = r"\d\d[ -]?(?:0[1-9]|1[0-2])[ -]?(?:0[1-9]|[12]\d|3[01])"
_IDS = (
    rf"[1-8]\d{{5}}[ -]?(?:19|20){_BIRTHDAY}[ -]?\d{{3}}[\dx]",  # Mainland China; then its older form.
    rf"[1-8]\d{{5}}{_BIRTHDAY}\d{{3}}",
    r"(?<![\d-])\d{3}(?:-\d\d-| \d\d )\d{4}(?!-\d)",  # United States.
    r"(?<![a-z])[a-z]{1,2}\d{6} ?\([\da]\)",  # Hong Kong.
    r"(?<![a-z])[a-z][12]\d{8}",  # Taiwan.
    r"(?<![a-z])[a-ceghj-pr-tw-z]{2}(?:\d{6}|(?: \d\d){3} )[a-d](?![a-z])",  # United Kingdom.
    r"(?<![a-z])(?:[eg]\d|e[a-z])\d{7}",  # A Chinese passport.
)
_PHONES = (
    r"(?:\(?(?:\+|00)?86\)?[ -]?)?1[3-9]\d(?:[ -]?\d{4}[ -]?\d{4}|\d[ -]\d{3}[ -]\d{4}|\.\d{4}\.\d{4})",
    r"(?:\(0\d{2,3}\) ?|0\d{2,3}[ -])\d{3,4}[ -]?\d{4}",
    r"\+[1-9](?:[ .()-]{0,3}\d){9,14}",
    r"(?:1[ .-])?(?:\([2-9]\d\d\) ?\d{3}[ .-]|[2-9]\d\d(?:-\d{3}-|\.\d{3}\.| \d{3} ))\d{4}",
    r"0[1-9]\d{3} \d{3} ?\d{3}|0[1-9](?:[ .]\d\d){4}",  # The United Kingdom and France.
)
_CARDS = r"(?!20)[2-6]\d{3}(?:\d{10,15}|(?:[ -]\d{4}){3}(?:[ -]?\d{1,3})?|[ -]\d{6}[ -]\d{4,5})"
_IBAN = re.compile(r"(?<![a-z\d])[a-z]{2}\d\d(?=((?:[ -]?[a-z\d]){11,30}))", re.ASCII)
_LABEL_END = r"(?: ?(?:号码?|no\.?|number|#))?(?:[ :]|是|为|is){0,4}"
_LABELLED = r"([a-z]{0,2}\d(?:[ -]?\d){6,21}x?)"


def _whole(pattern: str) -> re.Pattern[str]:
    """Not a part of a longer number, nor the whole or the decimals of an amount."""
    return re.compile(rf"(?<!\d)(?<!\d\.)({pattern})(?!\d|\.\d*[1-9]|\.00)", re.ASCII)


def _after(labels: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{labels}){_LABEL_END}(?!\d{{4}}-\d\d-\d\d){_LABELLED}(?!\d|\.\d)", re.ASCII)


def _is_card(text: str) -> bool:
    """Some UnionPay cards have no check digit."""
    digits = key_of(text)
    check = sum(sum(divmod(int(digit) * (1 + place % 2), 10)) for place, digit in enumerate(reversed(digits)))
    return check % 10 == 0 or (digits.startswith("62") and len(digits) >= 16)


_PATTERNS: list[tuple[Kind, re.Pattern[str], Callable[[str], bool]]] = [
    (
        "EMAIL",
        re.compile(r"(?<![a-z\d])(\w[\w.%+'-]{0,63}@[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){0,5}\.[a-z]{2,24})", re.A),
        bool,
    ),
    ("ID", _whole("|".join(_IDS)), bool),
    ("ACCOUNT", _whole(_CARDS), _is_card),
    ("PHONE", _whole("|".join(_PHONES)), bool),
    ("ID", _after(r"身份证|证件|护照|\b(?:passport|ssn)"), bool),
    ("ACCOUNT", _after(r"[账帐卡]号|\b(?:account|acct|card)(?= ?(?:no|number|#|:))"), bool),
    ("PHONE", _after(r"电话|手机|\b(?:tel|(?:tele)?phone|mobile|fax)"), bool),
]


def shaped(text: str) -> Iterator[Span]:
    """The phones, ids and the like in a text that has been `folded`. Spans may overlap."""
    for kind, pattern, is_one in _PATTERNS:
        yield from (Span(*found.span(1), kind) for found in pattern.finditer(text) if is_one(found[1]))
    yield from _ibans(text)


def _ibans(text: str) -> Iterator[Span]:
    """Words may follow one that is written in groups, so its check digits tell where it ends."""
    for found in _IBAN.finditer(text):
        for group in re.finditer(r"[a-z\d]+", found[1]):
            account = key_of(found[1][: group.end()])
            if len(account) >= 11 and int("".join(str(int(each, 36)) for each in account + found[0])) % 97 == 1:
                yield Span(found.start(), found.end() + group.end(), "ACCOUNT")
