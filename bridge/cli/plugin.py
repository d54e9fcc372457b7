"""`deskhand plugin`: what the Extensions page does with plugins."""

from pathlib import Path

import click
from click.core import ParameterSource

from bridge.app import App
from bridge.cli.common import Approval, common_options, print_row, running
from bridge.cli.terminal import Terminal
from bridge.extensions.plugins import errors
from bridge.job import Job
from bridge.language import Text, visible
from bridge.protocol.events import ApprovalRequired
from bridge.protocol.extensions import Listing, Review
from bridge.protocol.views import TextView

_STATES = {
    "on": Text("on", "已开启"),
    "off": Text("off", "已关闭"),
    "changed": Text("changed", "代码已更改"),
    "available": Text("available", "可安装"),
    "installed": Text("installed", "已安装"),
    "outdated": Text("has an update", "有更新"),
}
_NONE = Text(
    "No plugin is installed. `deskhand plugin catalogue` shows some.",
    "尚未安装插件。可用 `deskhand plugin catalogue` 浏览。",
)


@click.group()
def plugin() -> None:
    """List, install, update and remove plugins."""


@plugin.command("list")
@common_options
def list_plugins(workspace: str | None, approve: Approval) -> None:
    """Show each installed plugin, with its state and what it adds."""
    with running(workspace) as app:
        for one in (statuses := app.extensions.plugins.statuses()):
            found = one.manifest
            added = [*(offer.name for offer in found.tools), *found.commands, *found.channels] if found else []
            _print_row(one.name, one.version, _STATES[one.state][app.settings.language], ", ".join(added))
        if not statuses:
            app.warnings.append(_NONE)


@plugin.command()
@common_options
def catalogue(workspace: str | None, approve: Approval) -> None:
    """Show the plugins on offer. They are the built-in ones, and those of the index that PLUGIN_INDEX names."""
    with running(workspace) as app:
        language = app.settings.language
        for one in _listings(app):
            _print_row(one.name, one.version, _STATES[one.state][language], one.description[language])


@plugin.command()
@click.argument("name", metavar="NAME|PATH")
@common_options
def show(name: str, workspace: str | None, approve: Approval) -> None:
    """Print a plugin's source, without running it."""
    with running(workspace) as app:
        plugins, installer = app.extensions.plugins, app.extensions.installer(Job())
        review = plugins.review(plugins.code(name)) if plugins.has(name) else installer.review(_listing(app, name))
        click.echo(review.source)


@plugin.command()
@click.argument("name", metavar="PATH|NAME")
@common_options
def install(name: str, workspace: str | None, approve: Approval) -> None:
    """Install a plugin and turn it on. Name a .py or .whl file, or one in the catalogue."""
    with running(workspace) as app:
        from bridge.extensions.plugins.installed import NOW_BUILT_IN

        if name in NOW_BUILT_IN and not Path(name).exists():
            click.echo(Text(f"{name} is built in now.", f"{name} 现已内置，无需安装。")[app.settings.language])
        else:
            _install(app, _listing(app, name), approve)


@plugin.command()
@click.argument("name", required=False)
@common_options
def update(name: str | None, workspace: str | None, approve: Approval) -> None:
    """Install the catalogue's version of a plugin. With no NAME, of all that differ from it."""
    with running(workspace) as app:
        wanted = name and app.extensions.plugins.code(name).name
        for listing in _listings(app):
            if listing.state == "outdated" and wanted in (None, listing.name):
                _install(app, listing, approve)


@plugin.command()
@click.argument("name")
@common_options
def enable(name: str, workspace: str | None, approve: Approval) -> None:
    """Allow a plugin's present code."""
    with running(workspace) as app:
        plugins = app.extensions.plugins
        _ask_permission(app, review := plugins.review(plugins.code(name)), approve)
        plugins.allow(name, review.sha256, Job())


@plugin.command()
@click.argument("name")
@common_options
def disable(name: str, workspace: str | None, approve: Approval) -> None:
    """Turn a plugin off, and keep it."""
    with running(workspace) as app:
        app.extensions.plugins.adjust(name, is_on=False)


@plugin.command()
@click.argument("name")
@common_options
def remove(name: str, workspace: str | None, approve: Approval) -> None:
    """Remove a plugin. Its code is kept in plugins/.removed."""
    with running(workspace) as app:
        app.extensions.plugins.remove(name)


def _listings(app: App) -> list[Listing]:
    found = app.extensions.installer(Job()).catalogue()
    app.warnings += filter(None, [found.problem])
    return found.listings


def _listing(app: App, name: str) -> Listing:
    if Path(name).exists():
        return app.extensions.installer(Job()).listing_of(Path(name))
    if found := next((listing for listing in _listings(app) if listing.name == name), None):
        return found
    raise errors.NothingToInstall(name=name)


def _install(app: App, listing: Listing, approve: Approval) -> None:
    installer = app.extensions.installer(Job())
    _ask_permission(app, installer.review(listing), approve)
    installer.install(listing)
    click.echo(visible(Text(f"Installed {listing.name}.", f"已安装 {listing.name}。")[app.settings.language]))


def _ask_permission(app: App, review: Review, approve: Approval) -> None:
    """In a script, naming the plugin counts as permission, unless --approve says otherwise."""
    is_default = click.get_current_context().get_parameter_source("approve") is ParameterSource.DEFAULT
    terminal = Terminal(app.settings.language, approve)
    if approve == "all" or (approve == "none" and is_default):
        terminal.say(review.warning, "yellow")
        return
    request = ApprovalRequired(
        approval_id="",
        tool_call_id="",
        command=review.name,
        shown=Text(review.name, review.name),
        assistant_message="",
        title=Text("Allow this plugin?", "允许这个插件？"),
        warnings=[review.warning],
        notes=[],
        detail=TextView(text=review.difference or review.source),
        choices=["deny", "allow"],
    )
    if terminal.approve(request).choice != "allow":
        raise errors.NotAllowed(name=review.name)


def _print_row(name: str, version: str, state: str, rest: str) -> None:
    print_row((name, 18), (version, 7), (state, 13), (rest, 0))
