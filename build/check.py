"""Lint and type-check everything, test the UI, and check the generated files. `--write` regenerates those first."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from environment import PROJECT, PYTHON, npm, prepare

TYPES = PROJECT / "ui/src/bridge/protocol.ts"
WEB = PROJECT / "bridge/web"
TOOL_REFERENCE = PROJECT / "docs/tools.md"


def passes(*command: str | Path) -> bool:
    return subprocess.run(command, cwd=PROJECT).returncode == 0


def ui_script(name: str, *arguments: str) -> list[str]:
    return [npm(), "--prefix", "ui", "run", "--silent", name, "--", *arguments]


def generated_types() -> bytes:
    schema = subprocess.check_output([PYTHON, PROJECT / "build/protocol_schema.py"])
    return subprocess.check_output(ui_script("types"), input=schema, cwd=PROJECT)


def generated_tool_reference() -> bytes:
    return subprocess.check_output([PYTHON, PROJECT / "build/tool_reference.py"])


def contents(folder: Path) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def built_ui_is_current() -> bool:
    with tempfile.TemporaryDirectory() as fresh:
        return passes(*ui_script("build", "--outDir", fresh)) and contents(Path(fresh)) == contents(WEB)


prepare(for_development=True)
if "--write" in sys.argv:
    TYPES.write_bytes(generated_types())
    TOOL_REFERENCE.write_bytes(generated_tool_reference())
    passes(*ui_script("build"))

checks: dict[str, Callable[[], bool]] = {
    "ruff": partial(passes, PYTHON, "-m", "ruff", "check", "-q"),
    "ruff format": partial(passes, PYTHON, "-m", "ruff", "format", "--check", "-q"),
    "mypy": partial(passes, PYTHON, "-m", "mypy"),
    "import-linter": partial(passes, PYTHON.with_name("lint-imports"), "--no-cache"),
    "ESLint and Prettier": partial(passes, *ui_script("lint")),
    "vue-tsc": partial(passes, *ui_script("typecheck")),
    "Vitest": partial(passes, *ui_script("test")),
    "generated types (--write renews them)": lambda: TYPES.read_bytes() == generated_types(),
    "tool reference (--write renews it)": lambda: TOOL_REFERENCE.read_bytes() == generated_tool_reference(),
    "built UI (--write renews it)": built_ui_is_current,
}
failed = [name for name, check in checks.items() if not check()]
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
