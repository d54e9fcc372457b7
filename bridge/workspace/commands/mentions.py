"""Which files a command says that it will change."""

import re

from bridge.workspace.commands.parsing import Invocation, Redirection, Shell, parse
from bridge.workspace.journal.attribution import VARIABLE, Mentions

_WRITES_NOTHING = frozenset(
    {"cat", "cd", "date", "echo", "exit", "false", "grep", "head", "ls", "printf", "seq", "sleep", "tail", "test"}
    | {"true", "wc", "rm", "rmdir", "remove-item", "get-content", "get-childitem", "start-sleep", "test-path"}
    | {"write-output", "write-host"}
)
_COPIES = ("cp", "copy-item")
_WRITES_WHAT_IT_NAMES = frozenset(
    {"chmod", "mkdir", "mv", "tee", "touch"}
    | {"add-content", "move-item", "new-item", "out-file", "rename-item", "set-content"}
)
# A substitution, or the current folder or the one above.
_NAMES_NO_FILE = re.compile(r"[$`]|(?:^|[/\\])\.\.?[/\\]?$")


def mentions_of(command: str, shell: Shell) -> Mentions:
    # PowerShell's expressions can write files without being commands, and its redirections are not parsed as such.
    if shell == "powershell" and re.search(r"[$(\[>]", command):
        return Mentions(command)
    named: list[str] = []
    for step in parse(command, shell).steps:
        match step:
            case Redirection(target):
                named.append(target)
            case Invocation([program, *arguments]) if program.lower() in _COPIES:
                named += [word for word in arguments if not word.startswith("-")][-1:]
            case Invocation([program, *arguments]) if program.lower() in _WRITES_WHAT_IT_NAMES:
                named += arguments
            case Invocation([program, *_]) if program.lower() in _WRITES_NOTHING:
                pass
            case _:
                return Mentions(command)
    if any(VARIABLE.fullmatch(word) or _NAMES_NO_FILE.search(VARIABLE.sub("*", word)) for word in named):
        return Mentions(command)
    return Mentions("\n".join(named), is_complete=True)
