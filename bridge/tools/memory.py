"""The assistant's long-term memory."""

from datetime import date
from typing import Annotated

from pydantic import Field

from bridge.agent.tool import Plan, Result, tool
from bridge.assistant.home import Home
from bridge.assistant.memory import MemoryEdit, on_one_line, plan_forget, plan_remember
from bridge.language import Text
from bridge.traits import Fact
from bridge.workspace.folder import Workspace

_WORDS = Field(pattern=r"[^\s\x00\xad\u200b-\u200d\ufeff]", max_length=1000)


@tool(Text("Remember", "记住"), purpose="remember", returns={"files": Fact.DETAILS})
def remember(workspace: Workspace, text: Annotated[str, "One fact, clear on its own", _WORDS]) -> Plan[list[int]]:
    """Keep a lasting fact or preference of the user's in your memory."""
    edit, fact = plan_remember(Home.of(workspace), text, date.today()), on_one_line(text)
    return Plan(
        edit, lambda _: Result(Text(f"Remembered: {fact}", f"已记住：{fact}"), {"files": edit.files}, edit.view)
    )


@tool(Text("Forget", "忘记"), purpose="remember", returns={"files": Fact.DETAILS})
def forget(
    workspace: Workspace, text: Annotated[str, "Exact words from the line to remove", _WORDS]
) -> Plan[MemoryEdit]:
    """Remove a line from your memory that is unwanted or no longer true."""
    words = on_one_line(text)
    summary = Text(f"Forgot: {words}", f"已忘记：{words}")
    return Plan(plan_forget(Home.of(workspace), text), lambda edit: Result(summary, {"files": edit.files}, edit.view))
