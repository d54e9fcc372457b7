"""macOS's sandbox: a profile that denies everything, and then allows what a command needs."""

from pathlib import Path

from bridge.workspace.commands.sandbox_paths import SandboxPaths

_BASE_PROFILE = """
(version 1)
(deny default)
(deny process-info*)
(deny file-link)
(deny file-clone (vnode-type DIRECTORY))
(allow process-exec process-fork ipc-posix-sem)
(allow process-info* (target same-sandbox))
(allow signal (target same-sandbox))
(allow sysctl-read
  (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.") (sysctl-name-prefix "kern.os")
  (sysctl-name "kern.argmax") (sysctl-name "kern.hostname") (sysctl-name "kern.version")
  (sysctl-name "kern.maxfilesperproc") (sysctl-name "kern.usrstack64") (sysctl-name "sysctl.proc_translated"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow file-read*
  (literal "/") (subpath "/usr") (subpath "/bin") (subpath "/sbin") (subpath "/opt/homebrew")
  (subpath "/System/Library") (subpath "/System/Cryptexes") (subpath "/System/Volumes/Preboot/Cryptexes")
  (subpath "/Library/Apple") (subpath "/Library/Developer/CommandLineTools") (subpath "/Library/Frameworks")
  (subpath "/Applications/Xcode.app") (subpath "/private/var/select") (subpath "/private/var/db/timezone")
  (literal "/private/var/db/xcode_select_link") (literal "/private/etc/localtime")
  (literal "/private/etc/passwd") (literal "/private/etc/group") (literal "/dev/random") (literal "/dev/urandom"))
(allow file-read* file-write-data (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))
(allow file-read-metadata
  (literal "/etc") (literal "/tmp") (literal "/var") (literal "/dev") (literal "/opt") (literal "/Applications")
  (path-ancestors "/Library/Developer/CommandLineTools") (path-ancestors "/System/Library"))
"""


def options_for(paths: SandboxPaths, scratch: Path) -> list[str]:
    """The last rule that matches wins. Paths go in as parameters, so that no name can be read as a rule."""
    steps = [
        ("deny file-read* file-write*", "subpath", paths.hidden_outside),
        ("allow file-read-metadata", "path-ancestors", [paths.root, scratch]),
        ("allow file-read* file-write*", "subpath", [paths.root, scratch]),
        ("deny file-read* file-write*", "subpath", paths.hidden_inside),
        ("deny file-write-unlink", "literal", [paths.root, scratch, *paths.pinned]),
    ]
    rules = [(action, match, path) for action, match, folders in steps for path in folders]
    profile, options = _BASE_PROFILE, []
    for number, (action, match, path) in enumerate(rules):
        profile += f'({action} ({match} (param "PATH_{number}")))\n'
        options += ["-D", f"PATH_{number}={path}"]
    return ["-p", profile, *options, "--"]
