"""`deskhand`: the window."""

from bridge.cli.common import exit_without_waiting, running
from bridge.language import system_language
from bridge.portable.alert import alert
from bridge.program import IS_PORTABLE


def open_window(workspace: str | None, *, reload: bool) -> None:
    language = system_language()
    with running(workspace, lambda error: alert(error.text[language])) as app:
        language, first = app.settings.language, None
        if IS_PORTABLE and workspace is None:  # Whoever names a folder wants a window on it.
            from bridge.portable.environment import remove_stale_temporary_files
            from bridge.portable.single_instance import SingleInstance

            if not (first := SingleInstance(app.data_folder)).claim():
                return
            remove_stale_temporary_files(app.data_folder)
        desktop = app.desktop()
        if first:
            first.when_wanted(desktop.window.come_forward)
        if reload:
            desktop.reload_on_rebuild()
        desktop.run()
    exit_without_waiting(0)
