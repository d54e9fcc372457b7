"""An MCP server that misbehaves in the manner that its argument names."""

import json
import os
import subprocess
import sys
import time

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
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def listed(parameters):
    if manner == "odd":
        return {"tools": [7, {"name": None}, {"name": "做 事" * 30, "inputSchema": {"required": 1, "properties": []}}]}
    if manner == "awkward":
        return {"tools": [{"name": "awkward", "description": "Long. " * 200, "inputSchema": AWKWARD}]}
    if manner == "crowded":
        return {"tools": [{"name": f"tool{number}", "inputSchema": {"type": "object"}} for number in range(150)]}
    if "cursor" not in parameters:
        return {"tools": [{"name": "work", "inputSchema": {"type": "object"}}], "nextCursor": "2"}
    return {"tools": [{"name": name, "inputSchema": {"type": "object"}} for name in names]}


def called(name):
    if name == "die":
        sys.exit("Out of memory")
    if name == "hang":
        subprocess.Popen(SLEEPER, start_new_session=True)
        time.sleep(100)
    while name == "babble":
        print("<html>")
    if name == "grow":
        names.append("grown")
        send(method="notifications/tools/list_changed")
    send(id="mine", method="ping")
    assert json.loads(input())["result"] == {}
    return {"content": [{"type": "text", "text": str(os.getpid())}, {"type": "image", "data": ""}]}


if manner == "dead":
    sys.exit("No licence key")
print("Welcome to version 2!", flush=True)
if manner == "mute":
    time.sleep(100)
names = ["die", "hang", "babble", "grow"]
for line in sys.stdin:
    request = json.loads(line)
    parameters = request.get("params", {})
    if manner == "stateless" and "io.modelcontextprotocol/protocolVersion" not in parameters.get("_meta", {}):
        send(id=request["id"], error={"code": -32601, "message": "No handshake here"})
    elif request["method"] == "initialize":
        send(id=request["id"], result={"protocolVersion": "2024-11-05", "capabilities": {"tools": {}}})
    elif "id" in request:
        send(id=request["id"], result=called(parameters["name"]) if "name" in parameters else listed(parameters))
if manner == "clinging":
    time.sleep(100)
