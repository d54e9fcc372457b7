"""Rejecting random tracked edits gives the original, and accepting them gives what the same steps make untracked."""

import pytest

from tests.support.agreements import a_contract, a_notice
from tests.support.random_edits import Editor
from tests.support.revisions import settled
from tests.support.schemas import assert_valid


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


@pytest.mark.parametrize("seed", range(12))
def test_tracked_edits_are_undone_by_rejecting_and_made_by_accepting(tmp_path, seed):
    trial = (editor := Editor(tmp_path)).trial(original(seed), seed)
    assert len(trial.steps) == 4
    check(editor, trial)
