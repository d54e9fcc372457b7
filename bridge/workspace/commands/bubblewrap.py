"""Linux's sandbox: a file system of the system's programs, the workspace and a scratch folder, with no network."""

from pathlib import Path

from bridge.workspace.commands.sandbox_paths import SandboxPaths, outermost

_PROGRAMS = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
# Named one by one, because root owns /etc/shadow and needs no capability to read it.
_SETTINGS = (
    "alternatives ld.so.cache passwd group nsswitch.conf os-release localtime timezone locale.alias "
    "fonts magic mime.types papersize python3* perl ImageMagick-* java-* libreoffice"
)
SCRATCH = "/.scratch"


def options_for(paths: SandboxPaths) -> list[str]:
    root = paths.root
    programs = [folder for folder in map(Path, _PROGRAMS) if folder.exists()]
    settings = [path for pattern in _SETTINGS.split() for path in Path("/etc").glob(pattern)]
    in_programs = [folder for folder in paths.hidden_outside if not set(programs).isdisjoint(folder.parents)]
    hidden = [folder for folder in outermost([*in_programs, *paths.hidden_inside]) if folder.is_dir()]

    options: list[str | Path] = ["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    for path in programs + settings:
        # A link stays a link: programs read the time zone's name from /etc/localtime.
        stays_in_reach = path.is_symlink() and path.resolve().is_relative_to("/usr")
        options += ["--symlink", path.resolve(), path] if stays_in_reach else ["--ro-bind-try", path, path]
    options += ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--tmpfs", SCRATCH]
    if paths.pinned:
        # A mount point can't be renamed, even under a later mount. Left on top, these would make moves cross devices.
        options += ["--bind", root, root]
        for folder in paths.pinned:
            options += ["--tmpfs", folder]
    options += ["--bind", root, root]
    for folder in hidden:
        options += ["--tmpfs", folder]
    # Root needs no capability to change the kernel's settings in /proc/sys.
    for folder in (*hidden, Path("/proc"), Path("/")):
        options += ["--remount-ro", folder]
    return [*map(str, options), "--chdir", str(root), "--"]
