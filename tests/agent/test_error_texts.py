import importlib
import re
from string import Formatter

from bridge.errors import DeskhandError
from tests.support.command_line import PROJECT


def descendants(kind):
    return {found for child in kind.__subclasses__() for found in (child, *descendants(child))}


def placeholders(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name is not None}


def test_every_error_has_the_same_placeholders_in_english_and_chinese():
    for path in (PROJECT / "bridge").rglob("*.py"):
        # Only where errors are defined: some other modules load on one system alone.
        if re.search(r"^    (en|zh) = ", path.read_text(encoding="utf-8"), re.MULTILINE):
            importlib.import_module(".".join(path.relative_to(PROJECT).with_suffix("").parts))
    worded = [kind for kind in descendants(DeskhandError) if hasattr(kind, "en") or not kind.__subclasses__()]
    assert len(worded) > 50
    assert [kind for kind in worded if placeholders(kind.en) != placeholders(kind.zh)] == []
    assert [kind for kind in worded if not re.search("[\u4e00-\u9fff]", kind.zh)] == []
