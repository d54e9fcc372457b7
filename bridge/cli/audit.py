"""`deskhand audit`: the audit log, for export."""

import sys

import click

from bridge.cli.common import Approval, common_options, running


@click.command()
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV for a spreadsheet, instead of one JSON object a line.")
@common_options
def audit(as_csv: bool, workspace: str | None, approve: Approval) -> None:
    """Print the audit log. It holds every workspace's tool calls and approvals, and what went to which provider."""
    with running(workspace) as app:
        app.workspaces.audit.export(sys.stdout.buffer, as_csv=as_csv)
