"""Rejecting random tracked edits gives the original, and accepting them gives what the same steps make untracked."""

import os
from pathlib import Path

import pytest

from tests.support.contracts import a_contract, a_notice
from tests.support.libreoffice import edited_by_libreoffice, needs_libreoffice, needs_uno
from tests.support.random_edits import Editor
from tests.support.revisions import settled, words_in
from tests.support.schemas import assert_valid
from tests.support.zip_parts import parts_of


def original(seed):
    return (a_contract(), a_contract(is_revised=True), a_notice())[seed % 3]


def check(editor, trial):
    for verdict, expected in (("reject", trial.original), ("accept", trial.untracked)):
        assert settled(trial.tracked, verdict) == settled(expected, verdict), trial.steps
        ours = editor.edit(trial.tracked, [{"action": f"{verdict}_changes"}])
        # The other verdict would show any change that was left.
        assert settled(ours, {"reject": "accept", "accept": "reject"}[verdict]) == settled(expected, verdict), (
            trial.steps
        )
        assert_valid(ours, trial.original)
    assert_valid(trial.tracked, trial.original)
    assert_valid(trial.untracked, trial.original)


@pytest.mark.parametrize("seed", [*range(3), *(pytest.param(n, marks=pytest.mark.slow) for n in range(3, 12))])
def test_tracked_edits_are_undone_by_rejecting_and_made_by_accepting(tmp_path, seed):
    trial = (editor := Editor(tmp_path)).trial(original(seed), seed)
    assert len(trial.steps) == 4
    check(editor, trial)


def check_in_libreoffice(trials, folder):
    """What is expected goes through it too, so that only the changes can differ."""
    jobs = {}
    for number, trial in enumerate(trials):
        for verdict, expected in (("reject", trial.original), ("accept", trial.untracked)):
            for name, content in (("tracked", trial.tracked), ("expected", expected)):
                (path := folder / f"{number}-{verdict}-{name}.docx").write_bytes(content)
                jobs[path] = [{"action": f"{verdict}_changes"}]
    results = edited_by_libreoffice(jobs, folder / "out")
    assert results
    for tracked, expected in zip(results[::2], results[1::2], strict=True):
        assert words_in(tracked) == words_in(expected), (tracked.name, trials[int(tracked.name.split("-")[0])].steps)


@pytest.mark.slow
@needs_libreoffice
@needs_uno
def test_libreoffice_accepts_and_rejects_them_alike(tmp_path):
    """By one author, since it can't hold a row that one inserted and another deleted."""
    editor, originals = Editor(tmp_path), [a_contract(is_revised=each, is_for_libreoffice=True) for each in (0, 1)]
    check_in_libreoffice([editor.trial([*originals, a_notice()][n % 3], 2 * n) for n in range(9)], tmp_path)


@pytest.mark.slow
@needs_libreoffice
@needs_uno
@pytest.mark.skipif(not os.environ.get("DESKHAND_DOCUMENTS"), reason="DESKHAND_DOCUMENTS is not set")
def test_it_holds_for_files_that_others_saved(tmp_path):
    editor, files = Editor(tmp_path), sorted(Path(os.environ["DESKHAND_DOCUMENTS"]).glob("*.docx"))
    unprotected = [file for file in files if b"w:enforcement" not in parts_of(file).get("word/settings.xml", b"")]
    trials = [editor.trial(file.read_bytes(), 2 * number) for number, file in enumerate(unprotected)]
    for trial in trials:
        check(editor, trial)
    check_in_libreoffice(trials, tmp_path)
