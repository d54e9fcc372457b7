"""The tool that runs a shell command."""

from typing import Annotated

from pydantic import Field

from bridge.agent.tool import Plan, Result, tool
from bridge.job import Job
from bridge.language import Text
from bridge.protocol.views import TextView
from bridge.settings.values import Settings
from bridge.traits import Fact, Holds
from bridge.workspace.commands import powershell
from bridge.workspace.commands.action import Run
from bridge.workspace.commands.runner import Finished
from bridge.workspace.errors import CommandsOff
from bridge.workspace.journal.journal import Journal

Command = Annotated[str, Field(min_length=1, max_length=10_000), Holds.COMMAND]


@tool(Text("Run a command", "运行命令"), returns={"exit_code": Fact.PLAIN, "output": Fact.OUTPUT})
def execute_command(journal: Journal, job: Job, settings: Settings, command: Command) -> Plan[Finished]:
    """Run a shell command in the workspace, with no input, and usually with no network and no access outside.

    Prefer the other tools.
    """
    if settings.strict_mode:
        raise CommandsOff
    if powershell.PROGRAM:
        powershell.check_folder(journal.workspace.root)

    def report(finished: Finished) -> Result:
        code = finished.exit_code
        en, zh = (f" · exit code {code}", f" · 退出码 {code}") if code else ("", "")
        facts = {"exit_code": code, "output": finished.output}
        return Result(Text(f"Ran {command}{en}", f"已运行 {command}{zh}"), facts, TextView(text=finished.output))

    return Plan(Run.planned(journal, command, settings.command_seconds, job), report)
