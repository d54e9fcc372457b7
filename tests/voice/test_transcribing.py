"""read_file on recordings, with the real Whisper."""

import json
import re
import shutil

import pytest

from bridge.job import Job, Stopped
from tests.support.model_server import calls, says
from tests.support.speech import REQUEST, REQUEST_IN_CHINESE, helpers_of, noise, real_whisper, record, silence, spoken

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("whisper"), pytest.mark.timeout(900)]

THINGS = "budget contract invoice schedule report payment meeting printer kitchen window garden ticket".split()  # noqa: SIM905


def second_of(word, text):
    minutes, seconds = re.search(rf"(?im)^\[(\d+):(\d\d)\] .*{word}", text).groups()
    return 60 * int(minutes) + int(seconds)


def test_a_long_recording_has_every_sentence_once_at_its_time_and_is_transcribed_once(desk):
    samples, starts = noise(3), {}
    for at, thing in enumerate(THINGS):
        starts[thing] = len(samples) / 32_000
        samples += spoken(f"The next thing that we have to talk about today is the {thing}.")
        samples += silence(70 if at == 4 else 1)
    record(desk.root / "周会.m4a", samples, "-ar", 44_100, "-ac", 2)
    shares = []
    job = Job(lambda label, done, total: shares.append(done / total))
    whole = desk.tool("read_file", path="周会.m4a", job=job)
    assert [word for word in re.findall(r"\w+", whole["text"].lower()) if word in THINGS] == THINGS
    for thing in ("budget", "payment"):
        assert second_of(thing, whole["text"]) == pytest.approx(starts[thing], abs=1.5)
    assert "misheard" in whole["notes"][1]
    assert (shares == sorted(shares), len(set(shares)) > 3, shares[-1]) == (True, True, 1)

    shares.clear()
    later = desk.tool("read_file", path="周会.m4a", offset=2, limit=1, job=job)
    assert (later["text"], later["next_offset"], shares) == (whole["text"].splitlines(True)[2], 3, [])


def test_chinese_comes_out_simplified_and_a_better_model_transcribes_again(desk, monkeypatch):
    record(desk.root / "a.mp3", spoken(REQUEST_IN_CHINESE))
    desk.tool("read_file", path="a.mp3")
    desk.close()
    monkeypatch.setenv("SPEECH_MODEL", str(real_whisper("whisper-small")))
    assert desk.tool("read_file", path="a.mp3")["text"] == f"[0:00] {REQUEST_IN_CHINESE}\n"


def test_a_folder_that_was_copied_from_another_pc_works_whatever_its_name(desk, whisper, tmp_path, monkeypatch):
    monkeypatch.setenv("SPEECH_MODEL", f'"{shutil.copytree(whisper, tmp_path / "语音 模型")}"')
    record(desk.root / "a.wav", spoken(REQUEST))
    assert desk.tool("read_file", path="a.wav")["text"] == f"[0:00] {REQUEST}\n"


def test_a_faint_recording_is_heard(desk):
    record(desk.root / "a.wav", spoken(REQUEST), "-af", "volume=-30dB")
    assert "budget report" in desk.tool("read_file", path="a.wav")["text"]


def test_silence_and_noise_give_a_message_and_no_words(desk):
    record(desk.root / "a.wav", silence(20) + noise(20) + noise(20, "white") + noise(5, "brown"))
    assert "No speech was heard in a.wav, which lasts 1:04" in desk.tool("read_file", path="a.wav")["error"]["message"]


@pytest.mark.parametrize(("content", "cause"), [(b"", "damaged"), (b"<html>", "damaged"), (b"#!AMR\n", "as AMR")])
def test_what_cannot_be_read_names_its_cause(desk, content, cause):
    desk.write({"a.mp3": content})
    error = desk.tool("read_file", path="a.mp3")["error"]
    assert (error["code"], cause in error["message"], helpers_of()) == ("invalid", True, [])


def test_stop_ends_the_worker(desk):
    record(desk.root / "a.wav", spoken(REQUEST) * 100)
    job = Job(lambda label, done, total: done and job.stop.set())
    with pytest.raises(Stopped):
        desk.tool("read_file", path="a.wav", job=job)
    assert helpers_of() == []


def test_a_worker_that_dies_is_reported_and_no_part_is_kept_as_the_whole(desk):
    record(desk.root / "a.wav", spoken(REQUEST) * 100)
    job = Job(lambda label, done, total: done and [worker.kill() for worker in helpers_of()])
    for _ in range(2):
        assert "stopped unexpectedly" in desk.tool("read_file", path="a.wav", job=job)["error"]["message"]


def test_private_mode_masks_a_transcript(desk, model, monkeypatch):
    monkeypatch.setenv("PRIVATE_MODE", "1")
    desk.write({"staff.csv": "Name,Team\nMary Johnson,Sales\nTom Baker,Legal\n"})
    record(desk.root / "a.wav", spoken("Please send the budget report to Mary Johnson before Friday."))
    model.will(calls("read_file", path="a.wav"), says("Done"))
    desk.turn("What was said?", approve="allow")
    assert "report to [NAME#1]" in model.last_tool_result()["text"]
    assert "Johnson" not in json.dumps(model.requests)
