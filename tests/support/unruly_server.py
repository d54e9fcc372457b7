"""An MCP server that misbehaves in the manner that its argument names."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

manner = sys.argv[1]
SLEEPER = [sys.executable, "-c", "import time; time.sleep(100)"]
# All valid JSON Schema, and each property refused by some provider.
AWKWARD = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "type": "object",
    "properties": {
        "owner": {"type": ["string", "null"], "pattern": "\\S", "maxLength": 10_000},
        "rows": {"type": "array"},
        "anything": True,
        "kind": {"const": "a"},
        "state": {"enum": ["", "open"]},
        "either": {"type": "string", "anyOf": [{"format": "date"}, {"format": "time"}]},
        "parent": {"$ref": "#", "description": "The one above"},
    },
    "required": ["owner"],
    "additionalProperties": False,
}


def send(**message):
    message["jsonrpc"] = "2.0"
    print(json.dumps([message] if manner == "batching" else message), flush=True)


def stall():
    """The file tells a test that it has got this far. Counting processes can't, since Windows adds console hosts."""
    Path(os.environ["DESKHAND_HOME"], "stalled").touch()
    time.sleep(100)


def listed(parameters):
    if manner == "odd":
        return {"tools": [7, {"name": None}, {"name": "做 事" * 30, "inputSchema": {"required": 1, "properties": []}}]}
    if manner == "awkward":
        return {"tools": [{"name": "awkward", "description": "Long. " * 200, "inputSchema": AWKWARD}]}
    if manner == "crowded":
        return {"tools": [{"name": f"tool{number}", "inputSchema": {"type": "object"}} for number in range(150)]}
    if manner == "one page":
        return {"tools": [{"name": "work", "inputSchema": {"type": "object"}}], "nextCursor": ""}
    first_cursor = "" if manner == "empty cursor" else "2"
    if "cursor" not in parameters:
        return {"tools": [{"name": "work", "inputSchema": {"type": "object"}}], "nextCursor": first_cursor}
    return {"tools": [{"name": name, "inputSchema": {"type": "object"}} for name in names]}


def called(name):
    if name == "die":
        sys.exit("Out of memory")
    if name == "hang":
        subprocess.Popen(SLEEPER, start_new_session=True)
        stall()
    while name == "babble":
        print("<html>")
    if name == "grow":
        names.append("grown")
        if manner != "stateless" or subscriptions:
            send(method="notifications/tools/list_changed")
    send(id="mine", method="ping")
    assert json.loads(input())["result"] == {}
    return {"content": [{"type": "text", "text": str(os.getpid())}, {"type": "image", "data": ""}]}


if manner == "dead":
    sys.exit("No licence key")
print("Welcome to version 2!", flush=True)
if manner == "mute":
    stall()
names, subscriptions = ["die", "hang", "babble", "grow"], []
for line in sys.stdin:
    request = json.loads(line)
    parameters = request.get("params", {})
    if manner == "stateless" and "io.modelcontextprotocol/protocolVersion" not in parameters.get("_meta", {}):
        send(id=request["id"], error={"code": -32601, "message": "No handshake here"})
    elif manner == "unlicensed":
        reason = "The licence has expired" if request["method"] == "initialize" else "Not initialized"
        send(id=request["id"], error={"code": -32000, "message": reason})
    elif manner == "toolless" and "id" in request:
        is_greeting = request["method"] == "initialize"
        answer = {"result": {"capabilities": {"prompts": {}}}} if is_greeting else {"error": {"code": -32601}}
        send(id=request["id"], **answer)
    elif request["method"] == "subscriptions/listen":
        subscriptions.append(parameters["notifications"]["toolsListChanged"])
    elif request["method"] in ("initialize", "server/discover"):
        send(id=request["id"], result={"protocolVersion": "2024-11-05", "capabilities": {"tools": {}}})
    elif "id" in request:
        send(id=request["id"], result=called(parameters["name"]) if "name" in parameters else listed(parameters))
if manner == "clinging":
    time.sleep(100)
