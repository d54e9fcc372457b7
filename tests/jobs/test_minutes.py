"""A meeting's recording and notes into minutes. It is right when each action has an owner and a date."""

import re

import pytest

from bridge.protocol.entries import ToolRun
from tests.support.jobs import OfficeJob, results_in
from tests.support.model_server import calls, says
from tests.support.speech import noise, real_whisper, record, silence, spoken
from tests.support.word import opened, rows_of

SAID = [
    ("rms", "Good morning everyone. We have three things to settle today."),
    ("slt", "Mary will send the budget to the board by March 14."),
    ("rms", "Thank you. Peter will sign the contract by March 21."),
    ("awb", "And David will order the printer. We will fix the date after this call."),
]
NOTES = "Weekly meeting, 10 March 2025\nPresent: Mary, Peter, David\nAgreed afterwards: printer by 2 April\n"
ACTIONS = {"budget": ("Mary", "2025-03-14"), "contract": ("Peter", "2025-03-21"), "printer": ("David", "2025-04-02")}
MINUTES = """# Minutes of the weekly meeting, 10 March 2025

| Action | Owner | Date |
|---|---|---|
| Send the budget to the board | Mary | 2025-03-14 |
| Sign the contract | Peter | 2025-03-21 |
| Order the printer | David | 2025-04-02 |
"""


class Minutes(OfficeJob):
    request = (
        "Write the minutes of meeting.m4a and notes.txt to minutes.docx, with one table of the actions: "
        "Action, Owner and Date (as 2025-01-31)."
    )

    def prepare(self, desk):
        desk.app.settings.save({"voice_mode": True, "speech_model": str(real_whisper())})
        samples = noise(2) + silence(1).join(spoken(text, voice) for voice, text in SAID)
        record(desk.root / "meeting.m4a", samples, "-ar", 48_000, "-ac", 2)
        desk.write({"notes.txt": NOTES})

    def script(self):
        return [
            calls("read_file", path="meeting.m4a"),
            calls("read_file", path="notes.txt"),
            calls("write_document", path="minutes.docx", markdown=MINUTES),
            says("The minutes are in minutes.docx. Please check the names and dates against the recording."),
        ]

    def check(self, desk, answer):
        rows = rows_of(opened(desk.root / "minutes.docx").tables[-1])[1:]
        found = {topic: (owner, date) for action, owner, date in rows for topic in ACTIONS if topic in action.lower()}
        assert (found, len(rows)) == (ACTIONS, len(ACTIONS))


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_each_action_has_the_owner_and_the_date_that_were_said_or_noted(desk, model):
    Minutes().attempt(desk, model)
    heard = " ".join(results_in(desk)[0]["text"].split())
    assert re.search(r"Mary.*budget.*March 14.*Peter.*contract.*March 21.*David.*printer", heard)
    assert "misheard" in desk.entries(ToolRun)[0].summary.en


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_the_minutes_are_written_in_private_mode_once_the_transcript_is_allowed(desk, model, monkeypatch):
    monkeypatch.setenv("PRIVATE_MODE", "1")
    Minutes().attempt(desk, model)
    transcript = desk.asked[0].detail.texts[0]
    assert (transcript.source, "budget" in transcript.text, "Mary" in transcript.text) == ("meeting.m4a", True, False)
