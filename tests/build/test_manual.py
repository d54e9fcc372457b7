"""The manual's links lead somewhere, and its examples of tool calls are ones that the tools take."""

import re
import shlex
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from bridge.tools.registry import TOOLS
from tests.support.command_line import PROJECT

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def tokens_of(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def inline_tokens_of(page):
    return [child for token in tokens_of(page) for child in token.children or []]


def links_in(page):
    """Each relative link or picture, as the file and the anchor that it leads to."""
    addresses = (token.attrs.get("href") or token.attrs.get("src") for token in inline_tokens_of(page))
    parts = (urlsplit(unquote(address)) for address in addresses if address)
    return [((page.parent / (one.path or page.name)).resolve(), one.fragment) for one in parts if not one.scheme]


def anchors_in(page):
    """As GitHub makes them from the headings."""
    tokens = tokens_of(page)
    headings = (tokens[at + 1].content for at, token in enumerate(tokens) if token.type == "heading_open")
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(file, anchor):
    return file.exists() and (not anchor or anchor in anchors_in(file))


@each_page
def test_every_link_and_anchor_resolves(page):
    assert [link for link in links_in(page) if not leads_somewhere(*link)] == []


@each_page
def test_every_source_file_that_is_named_exists(page):
    names = (token.content for token in inline_tokens_of(page) if token.type == "code_inline")
    paths = [name for name in names if re.fullmatch(r"(bridge|build|docs|tests|ui|\.ci|\.github)/[\w./-]*", name)]
    assert [path for path in paths if not (PROJECT / path).exists()] == []


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    assert set(PAGES[1:]) <= {file for file, _ in links_in(PAGES[0])}
    assert set((PROJECT / "docs/images").iterdir()) <= {file for page in PAGES for file, _ in links_in(page)}


def test_every_page_that_the_code_names_exists():
    patterns = ["bridge/**/*.py", "build/**/*.py", "tests/**/*.py", "ui/src/**/*.ts", "ui/src/**/*.vue"]
    files = [file for pattern in [*patterns, ".github/**/*.yml", "*.toml"] for file in PROJECT.glob(pattern)]
    mention = re.compile(r"\b(docs/[\w.-]+\.md)(?:#([\w-]+))?")
    named = {found for file in files for found in mention.findall(file.read_text(encoding="utf-8"))}
    assert named
    assert [(name, anchor) for name, anchor in named if not leads_somewhere(PROJECT / name, anchor)] == []


def test_every_example_of_a_tool_call_has_arguments_that_the_tool_takes():
    scripts = "".join(token.content for page in PAGES for token in tokens_of(page) if token.info == "sh")
    quoted = [shlex.split(call) for call in re.findall(r"(?ms)^deskhand tool (\w+ '.*?')$", scripts)]
    from_input = re.findall(r"(?s)deskhand tool (\w+) <<'END'\n(.*?)\nEND", scripts)
    assert quoted
    assert from_input
    for name, arguments in quoted + from_input:
        assert TOOLS[name].parse(arguments)
