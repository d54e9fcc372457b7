"""Commands that are refused without asking. This is not a sandbox: it spares the user a question with one answer."""

import base64
import posixpath
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from itertools import dropwhile, pairwise, takewhile
from pathlib import Path

from bridge.language import Text
from bridge.workspace.commands.parsing import Invocation, Redirection, Shell, Subshell, parse

WIPES_A_DISK = Text("overwrite or format a disk", "覆盖或格式化磁盘")
STOPS_THE_PC = Text("shut down or freeze this PC", "使电脑关机或卡死")
WRECKS_THE_SYSTEM = Text("destroy system files or your home folder", "破坏系统文件或用户主目录")
HIDES_ITS_WORK = Text("hide what it does inside layer upon layer of shells", "用层层嵌套隐藏真实操作")

_ALWAYS = {
    WIPES_A_DISK: re.compile(
        r"dd|mkfs(\..+)?|mke2fs|mkdosfs|mkntfs|mkswap|newfs.*|[scg]?fdisk|s?gdisk|parted|wipefs|blkdiscard"
        r"|format|diskpart|format-volume|(clear|initialize)-disk|remove-partition"
    ),
    STOPS_THE_PC: re.compile(r"shutdown|reboot|halt|poweroff|telinit|killall5|(stop|restart)-computer"),
    WRECKS_THE_SYSTEM: re.compile(r"bcdedit"),
}
_WITH_ARGUMENT = {
    "systemctl": (r"poweroff|reboot|halt|kexec|suspend|hibernate|emergency|rescue", STOPS_THE_PC),
    "loginctl": (r"poweroff|reboot", STOPS_THE_PC),
    "init": (r"[016]", STOPS_THE_PC),
    "diskutil": (r"erase.*|zerodisk|randomdisk|partitiondisk|reformat", WIPES_A_DISK),
    "vssadmin": (r"delete", WRECKS_THE_SYSTEM),
    "reg": (r"delete", WRECKS_THE_SYSTEM),
}
_DESTROYERS = re.compile(r"rm|rmdir|rd|del|erase|ri|remove-item|shred|unlink|truncate|chmod|chown|chgrp|takeown")
_MOVERS = re.compile(r"mv|move|move-item")
_POSIX_SHELLS = re.compile(r"(ba|da|z|k|a|c|tc|fi)?sh|su|script|flock")
_WINDOWS_SHELLS = re.compile(r"powershell|pwsh|cmd")
# Programs that run the rest of their line, with those of their options that take a value.
_WRAPPERS = {
    "sudo": "-u -g -h -p -C -D -R -T -U --user --group --chdir",
    "doas": "-u -C",
    "pkexec": "--user",
    "env": "-u -C --unset --chdir",
    "nice": "-n",
    "ionice": "-c -n",
    "timeout": "-s -k --signal --kill-after",
    "xargs": "-I -n -P -L -d -a -E -s",
    "exec": "-a",
    **dict.fromkeys(("nohup", "setsid", "time", "command", "builtin", "busybox", "stdbuf", "wsl"), ""),
    **dict.fromkeys(("start-process", "start", "saps"), ""),
}
_DISK = re.compile(r"/dev/(sd|hd|vd|xvd|nvme|mmcblk|r?disk|mapper/|dm-|md|mem).*|//\./.+|/proc/sysrq-trigger")
_VITAL = re.compile(
    r"/|/(home|users)(/[^/]+)?|/(root|var|opt|srv|mnt|media|volumes|private)"
    r"|/(s?bin|boot|dev|etc|lib\d*|proc|sys|usr|var/lib|system|library|applications)(/.*)?"
    r"|[a-z]:(/users(/[^/]+)?|/(windows|program files.*|programdata)(/.*)?)?|hk(lm|cu):.*"
)
_VARIABLES = {
    r"~\w*|\$\{?home\}?|\$env:(userprofile|homepath)|%userprofile%": "/home/me",
    r"\$env:(systemroot|windir|programfiles)|%(systemroot|windir|programfiles)%": "c:/windows",
    r"\$env:systemdrive|%systemdrive%": "c:",
}
_FIND_RUNS = ("-exec", "-execdir")
_DEEPEST = 8


def harm_of(command: str, shell: Shell, folder: Path) -> Text | None:
    """What `command`, run in `folder`, could do that nobody would want; None if the user should decide."""
    return next(_Classifier(folder).script(command, shell, depth=0), None)


class _Classifier:
    def __init__(self, folder: Path) -> None:
        self._workspace = self._folder = folder.as_posix().lower()

    def script(self, source: str, shell: Shell, depth: int) -> Iterator[Text]:
        if depth > _DEEPEST:
            yield HIDES_ITS_WORK
            return
        script = parse(source, shell)
        if script.forks_itself:
            yield STOPS_THE_PC
        outer_folder = self._folder
        for step in script.steps:
            match step:
                case Invocation():
                    yield from self._invocation(_unwrapped(step), shell, depth)
                case Redirection(target):
                    yield from self._written(self._absolute(target))
                case Subshell(inner):
                    yield from self.script(inner, shell, depth + 1)
        self._folder = outer_folder

    def _written(self, path: str) -> Iterator[Text]:
        if _DISK.fullmatch(path):
            yield WIPES_A_DISK
        elif not path.startswith("/dev/") and self._is_vital(path):
            yield WRECKS_THE_SYSTEM

    def _invocation(self, invocation: Invocation, shell: Shell, depth: int) -> Iterator[Text]:
        if not invocation.words:
            return
        program, arguments = _program(invocation.words[0]), invocation.words[1:]
        yield from (harm for harm, names in _ALWAYS.items() if names.fullmatch(program))
        if program in _WITH_ARGUMENT:
            pattern, harm = _WITH_ARGUMENT[program]
            yield from (harm for argument in arguments if re.fullmatch(pattern, argument.lower()))
        if program == "kill" and arguments[1:][-1:] == ["-1"]:
            yield STOPS_THE_PC

        paths = [self._absolute(path) for path in _operands(program, arguments, shell)]
        if program == "popd" or (program, arguments) == ("cd", ["-"]):
            self._folder = self._workspace
        elif program in ("cd", "pushd", "set-location"):
            self._folder = paths[0] if paths else self._absolute("~")
        if program == "tee":
            yield from (harm for path in paths for harm in self._written(path))
        if program in ("cp", "shred") and any(map(_DISK.fullmatch, paths[-1:])):
            yield WIPES_A_DISK
        if any(map(self._is_vital, _destroyed(program, arguments, paths))):
            yield WRECKS_THE_SYSTEM

        for source, inner_shell in _inner_scripts(program, arguments, invocation.fed, shell):
            yield from self.script(source, inner_shell, depth + 1)

    def _absolute(self, argument: str) -> str:
        path = argument.lower().replace("\\", "/")
        if re.match("/(?!/)", path) and (drive := re.match(r"[a-z]:", self._folder)):
            path = drive.group() + path
        for variable, value in _VARIABLES.items():
            path = re.sub(rf"^({variable})(?=/|$)", value, path)
        path = re.sub(r"(^|(?<=/))\.?\*(\.\*)?$", "", path)
        if path.startswith("//./"):
            return path
        joined = path if re.match(r"\w+:", path) else posixpath.join(self._folder, path)
        return posixpath.normpath(re.sub("/+", "/", joined))

    def _is_vital(self, path: str) -> bool:
        return bool(_VITAL.fullmatch(path)) and not f"{path}/".startswith(f"{self._workspace}/")


def _program(word: str) -> str:
    return re.sub(r"\.(exe|com)$", "", re.split(r"[\\/]", word.lower())[-1])


def _unwrapped(invocation: Invocation) -> Invocation:
    """The command behind `sudo`, `env` and their kind."""
    words = list(invocation.words)
    while words and (wrapper := _program(words[0])) in _WRAPPERS:
        del words[0]
        while words and re.fullmatch(r"-.*|\w+=.*|[\d.]+[smhd]?", words[0]):
            if wrapper == "command" and words[0].lower() == "-v":
                return Invocation([])
            if wrapper == "env" and words[0] == "-S":
                return Invocation(["eval", *words[1:]], invocation.fed)
            del words[: 2 if words[0] in _WRAPPERS[wrapper].split() else 1]
        if wrapper == "xargs":
            words += " ".join(invocation.fed).split()
    return Invocation(words, invocation.fed)


def _operands(program: str, arguments: list[str], shell: Shell) -> Iterator[str]:
    """The arguments that may be paths, with `/{a,b}` and PowerShell's `a, b` spelled out."""
    if program == "find":
        starts = (word for word in arguments if word not in ("-H", "-L", "-P"))
        arguments = list(takewhile(lambda word: not word.startswith(("-", "(", "!")), starts))
    for argument in arguments:
        if shell == "powershell":
            yield from (path.strip() for path in argument.split(",") if not re.fullmatch(r"-.*|/[a-zA-Z]|\s*", path))
        elif braces := re.fullmatch(r"([^{]*)\{([^}]*,[^}]*)\}(.*)", argument):
            yield from (braces[1] + choice + braces[3] for choice in braces[2].split(","))
        elif not argument.startswith("-"):
            yield argument


def _destroyed(program: str, arguments: list[str], paths: list[str]) -> list[str]:
    if _DESTROYERS.fullmatch(program):
        return paths
    if _MOVERS.fullmatch(program):
        return paths[:-1]
    if program == "find":
        run = [following for word, following in pairwise(arguments) if word in _FIND_RUNS]
        return paths if "-delete" in arguments or any(_DESTROYERS.fullmatch(_program(word)) for word in run) else []
    return []


def _inner_scripts(program: str, arguments: list[str], fed: list[str], shell: Shell) -> Iterator[tuple[str, Shell]]:
    """Text that this program would itself run as commands."""
    rests = ((word.lower(), arguments[index + 1 :]) for index, word in enumerate(arguments[:-1]))
    if program in ("eval", "iex", "invoke-expression"):
        yield from ((source, shell) for source in (" ".join(arguments), *fed))
    elif program in ("watch", "trap"):
        yield " ".join(dropwhile(lambda word: re.fullmatch(r"-.*|[\d.]+", word), arguments)), shell
    elif program == "find":
        ends = (";", "+", *_FIND_RUNS)
        commands = (takewhile(lambda word: word not in ends, rest) for word, rest in rests if word in _FIND_RUNS)
        yield from ((shlex.join(words), shell) for words in commands)
    elif _POSIX_SHELLS.fullmatch(program):
        rest = next((rest for word, rest in rests if re.fullmatch(r"-\w*c\w*|--command", word)), [])
        yield next((word for word in rest if not word.startswith("-")), ""), "bash"
        yield from ((source, "bash") for source in fed)
    elif _WINDOWS_SHELLS.fullmatch(program):
        yield from ((source, "powershell") for source in (" ".join(arguments), *fed))
        for word, rest in rests:
            if re.fullmatch(r"[-/](c|k|command)", word):
                yield " ".join(rest), "powershell"
                return
            if re.fullmatch(r"-e(c|n\w*)?", word):
                with suppress(ValueError):
                    yield base64.b64decode(rest[0]).decode("utf-16-le"), "powershell"
