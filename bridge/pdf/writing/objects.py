"""Making PDF objects from plain values, and reading those of a file, which may be missing or of the wrong type."""

from collections.abc import Iterator
from typing import Any

from pypdf.generic import (
    ArrayObject,
    BooleanObject,
    DecodedStreamObject,
    DictionaryObject,
    FloatObject,
    IndirectObject,
    NameObject,
    NullObject,
    NumberObject,
    PdfObject,
    StreamObject,
)


class Reference(IndirectObject):
    """To an object that several others share, or that refers back to its owner. Saving gives it its number."""

    def __init__(self, target: PdfObject) -> None:
        super().__init__(id(target), 0, None)
        self._target = target

    def get_object(self) -> PdfObject:
        return self._target


def pdf_object(value: object) -> PdfObject:
    """A plain string is a name, such as "/Page". Text must be given as a TextStringObject."""
    match value:
        case PdfObject():
            return value
        case bool():
            return BooleanObject(value)
        case int():
            return NumberObject(value)
        case float():
            return FloatObject(value)
        case str():
            return NameObject(value)
        case list() | tuple():
            return ArrayObject(map(pdf_object, value))
        case dict():
            return dictionary(**value)
    raise TypeError(type(value))


def put(owner: DictionaryObject, /, **entries: object) -> None:
    owner.update({NameObject(f"/{key}"): pdf_object(value) for key, value in entries.items()})


def dictionary(**entries: object) -> DictionaryObject:
    put(made := DictionaryObject(), **entries)
    return made


def stream(data: bytes, /, **entries: object) -> StreamObject:
    """It is compressed, unless a Filter says that the data already is."""
    made = DecodedStreamObject()
    made.set_data(data)
    put(made, **entries)
    return made if "Filter" in entries else made.flate_encode()


def resolved(value: Any) -> Any:
    """What a reference leads to. Null is None."""
    target = value.get_object() if isinstance(value, PdfObject) else value
    return None if isinstance(target, NullObject) else target


def entry(owner: Any, *keys: str) -> Any:
    """The value at the end of a path of keys, or None."""
    for key in keys:
        owner = resolved(owner.get(key)) if isinstance(owner, DictionaryObject) else None
    return owner


def is_set(owner: Any, key: str) -> bool:
    """To Python, pypdf's false is true."""
    return isinstance(flag := entry(owner, key), BooleanObject) and bool(flag.value)


def items(owner: Any, *keys: str) -> list[Any]:
    """The members of an array. A single value may stand for an array of one."""
    value = entry(owner, *keys)
    members = map(resolved, value) if isinstance(value, ArrayObject) else [value]
    return [member for member in members if member is not None]


def dictionaries(owner: Any, *keys: str) -> list[DictionaryObject]:
    return [member for member in items(owner, *keys) if isinstance(member, DictionaryObject)]


def section(owner: DictionaryObject, key: str) -> DictionaryObject:
    """The dictionary under a key, which is made if there is none."""
    if not isinstance(found := entry(owner, key), DictionaryObject):
        found = owner[NameObject(key)] = DictionaryObject()
    return found


def extend(owner: DictionaryObject, key: str, members: list[Any]) -> None:
    if not isinstance(array := entry(owner, key), ArrayObject):
        array = owner[NameObject(key)] = ArrayObject()
    array.extend(map(Reference, members))


def descendants(roots: list[DictionaryObject], key: str = "/Kids") -> Iterator[DictionaryObject]:
    """These and all below them, in order, and each once even if the file has a loop."""
    waiting, seen = roots[::-1], set()
    while waiting:
        if id(node := waiting.pop()) not in seen:
            seen.add(id(node))
            yield node
            waiting += dictionaries(node, key)[::-1]


def tree_entries(owner: Any, *keys: str) -> Iterator[tuple[Any, Any]]:
    """The keys and values of a name tree or a number tree."""
    for node in descendants(dictionaries(owner, *keys)):
        pairs = [resolved(each) for each in entry(node, "/Names") or entry(node, "/Nums") or []]
        yield from ((key, value) for key, value in zip(pairs[::2], pairs[1::2], strict=False) if value is not None)


def name_tree(values: dict[Any, PdfObject]) -> DictionaryObject:
    names = sorted(values, key=lambda name: name.original_bytes)
    return dictionary(Names=[each for name in names for each in (name, Reference(values[name]))])


def operands(*numbers: float) -> str:
    """As a content stream has them: never with an exponent."""
    return " ".join(f"{number:.4f}".rstrip("0").rstrip(".") for number in numbers)
