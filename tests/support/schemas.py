"""The ECMA-376 schemas, in the folder that DESKHAND_SCHEMAS names. Without them, only the packaging is checked."""

import os
import posixpath
import re
from collections import Counter
from functools import cache
from pathlib import Path
from urllib.parse import unquote

import pytest
from lxml import etree

from tests.support.zip_parts import parts_of

SCHEMAS = Path(os.environ.get("DESKHAND_SCHEMAS", ""))
needs_schemas = pytest.mark.skipif(not SCHEMAS.name, reason="DESKHAND_SCHEMAS is not set")

_OPEN_XML = "http://schemas.openxmlformats.org"
_SCHEMA_FILES = {
    f"{_OPEN_XML}/spreadsheetml/2006/main": "sml.xsd",
    f"{_OPEN_XML}/wordprocessingml/2006/main": "wml.xsd",
    f"{_OPEN_XML}/presentationml/2006/main": "pml.xsd",
    f"{_OPEN_XML}/drawingml/2006/chart": "dml-chart.xsd",
    f"{_OPEN_XML}/drawingml/2006/main": "dml-main.xsd",
    f"{_OPEN_XML}/drawingml/2006/spreadsheetDrawing": "dml-spreadsheetDrawing.xsd",
    f"{_OPEN_XML}/package/2006/content-types": "opc-contentTypes.xsd",
    f"{_OPEN_XML}/package/2006/relationships": "opc-relationships.xsd",
}
_COMPATIBILITY = f"{_OPEN_XML}/markup-compatibility/2006"
_LINKS = f"{_OPEN_XML}/officeDocument/2006/relationships"
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def assert_valid(file, original=None):
    """Each is a path or bytes. A kind of fault that the original has is not held against the file."""
    parts, old = parts_of(file), parts_of(original) if original else {}
    changed = {name for name in parts if parts[name] != old.get(name)}
    new = [(name, fault) for name in sorted(changed) for fault in _schema_faults(name, parts[name])]
    if new:
        known = {_kind(fault) for name, content in old.items() for fault in _schema_faults(name, content)}
        new = [(name, fault) for name, fault in new if _kind(fault) not in known]
    assert new[:5] == []
    assert Counter(_packaging_faults(parts)) - Counter(_packaging_faults(old) if old else ()) == {}


def _schema_faults(name, content):
    if not (SCHEMAS.name and name.endswith((".xml", ".rels")) and content):
        return []
    root = etree.fromstring(content, etree.XMLParser(huge_tree=True))
    if not (file := _SCHEMA_FILES.get(etree.QName(root).namespace)):
        return []
    _strip_extensions(root)
    schema = _schema(file)
    return [] if schema.validate(root) else [error.message for error in schema.error_log]


def _strip_extensions(root):
    """As a program that knows only the standard does. Excel itself writes xml:space, which the schemas forget."""
    ignorable = [root.nsmap[prefix] for prefix in root.get(f"{{{_COMPATIBILITY}}}Ignorable", "").split()]
    for namespace in (*ignorable, _COMPATIBILITY):
        etree.strip_elements(root, f"{{{namespace}}}*")
        etree.strip_attributes(root, f"{{{namespace}}}*")
    for extensions in root.iter("{*}extLst"):
        del extensions[:]
    etree.strip_attributes(root, _XML_SPACE)


@cache
def _schema(file):
    return etree.XMLSchema(etree.parse(SCHEMAS / file))


def _kind(fault):
    return re.sub(r"'[^'{]*\d[^']*'", "", fault)


def _packaging_faults(parts):
    """Every part has a type, every type and link has its part, and every link that a part names is there."""
    names = {name.lower() for name in parts}
    types = etree.fromstring(parts["[Content_Types].xml"])
    overrides = {each.get("PartName")[1:].lower() for each in types.iter("{*}Override")}
    endings = {each.get("Extension").lower() for each in types.iter("{*}Default")}
    yield from (f"a type for {name}, which is missing" for name in overrides - names)
    for name in names - overrides - {"[content_types].xml"}:
        if name.rpartition(".")[2] not in endings and not name.endswith("/"):
            yield f"no type for {name}"
    for name, content in parts.items():
        folder, file = posixpath.split(name)
        if name.endswith(".rels"):
            for link in etree.fromstring(content):
                target = posixpath.normpath(posixpath.join("/", posixpath.dirname(folder), unquote(link.get("Target"))))
                if link.get("TargetMode") != "External" and target[1:].lower() not in names:
                    yield f"a link to {target}, which is missing"
        elif name.endswith(".xml") and _LINKS.encode() in content:
            links = parts.get(posixpath.join(folder, "_rels", f"{file}.rels"), b"")
            for link_id in set(re.findall(rb'\sr:(?:id|embed)="([^"]+)"', content)):
                if b'"%s"' % link_id not in links:
                    yield f"{name} names the link {link_id.decode()}, which is missing"
