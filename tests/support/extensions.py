"""Plugins and MCP servers for tests to add."""

import json
import re
import sys
from pathlib import Path
from textwrap import dedent

import psutil

from bridge.job import Job
from tests.support.command_line import PROJECT

TIME_SERVER = {"command": sys.executable, "args": ["-m", "mcp_server_time", "--local-timezone", "UTC"]}
SDK_SERVER = {"command": sys.executable, "args": [str(Path(__file__).with_name("sdk_server.py"))]}
TOKYO = {"source_timezone": "Asia/Shanghai", "time": "09:30", "target_timezone": "Asia/Tokyo"}


def from_the_docs(heading):
    """The first example under a heading of the manual's page on extending."""
    text = (PROJECT / "docs/extending.md").read_text(encoding="utf-8")
    return re.search(rf"# {heading}\n.*?```\w+\n(.*?)```", text, re.DOTALL)[1]


def plugin_file(desk, source, name="mine"):
    """Outside the workspace. The source may use `tool`, `Path` and the like without importing them."""
    imports = "import os, subprocess, sys, time; from pathlib import Path; from bridge import Job, Result, Text, tool\n"
    file = desk.root.parent / f"{name}.py"
    file.write_text(source if re.search("(?m)^(import|from) ", source) else imports + dedent(source), encoding="utf-8")
    return file


def install(desk, source, name="mine"):
    installer = desk.app.extensions.installer(Job())
    installer.install(installer.listing_of(plugin_file(desk, source, name)))


def install_shipped(desk, name):
    installer = desk.app.extensions.installer(Job())
    installer.install(next(listing for listing in installer.catalogue().listings if listing.name == name))


def add_servers(desk, **servers):
    desk.app.extensions.servers.file.add(json.dumps({"mcpServers": servers}))


def unruly(manner):
    return {"command": sys.executable, "args": [str(Path(__file__).with_name("unruly_server.py")), manner]}


def left_running(desk):
    """The processes that this desk's extensions started."""
    found = (one.info["environ"] or {} for one in psutil.process_iter(["environ"]))
    return [one for one in found if "DESKHAND_COMMAND" in one and one.get("DESKHAND_HOME") == str(desk.home)]


def offered_in(request):
    return [tool["function"]["name"] for tool in request.get("tools", [])]
