"""Looking at what private mode let out."""

import json
import re


def shape(rows):
    return [[re.sub(r"#\w+", "", cell) if isinstance(cell, str) else cell for cell in row] for row in rows]


def sent(model):
    return json.dumps([request["messages"][1:] for request in model.requests], ensure_ascii=False)
