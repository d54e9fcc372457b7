import random
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from filelock import FileLock

from bridge.job import Job, Stopped
from bridge.models.local import errors
from bridge.models.local.catalogue import CATALOGUE, KNOWN_MODELS
from bridge.models.speech.catalogue import PUBLISHED_FILES, SPEECH_MODELS
from bridge.settings import policy
from tests.support.model_server import dead_address

BEST, SMALLER, _ = CATALOGUE
DATA = b"GGUF" + random.Random(0).randbytes(399_996)
HALF = len(DATA) // 2


@pytest.fixture
def said():
    return []


@pytest.fixture
def download(desk, hub, said):
    hub.offer(BEST, {BEST.file_name: DATA})
    return lambda name="", job=None: desk.app.models.download(name, job or Job(), lambda text: said.append(text.en))


def stopping_at(byte_count):
    """Stop comes from another thread, a moment after that much has arrived."""
    job = Job(lambda label, done, total: done >= byte_count and threading.Timer(0.05, job.stop.set).start())
    return job


def kept_bytes(desk):
    return sum(
        path.stat().st_size for path in (desk.home / "models").rglob("*") if path.is_file() and path.name != ".lock"
    )


def test_the_best_model_is_announced_fetched_with_progress_and_not_fetched_again(desk, hub, download, said):
    reports = []
    assert desk.app.models.needs_download()
    assert download(job=Job(lambda label, done, total: reports.append((done, total)))).read_bytes() == DATA
    assert said == [f"Downloading Qwen3-4B (400 kB) from {hub.url.removeprefix('http://')}."]
    assert (sorted(reports), reports[-1]) == (reports, (len(DATA), len(DATA)))
    assert not desk.app.models.needs_download()
    download()
    assert (hub.starts, kept_bytes(desk)) == ([0], len(DATA))


def test_a_download_that_keeps_breaking_off_goes_on_from_where_it_was(hub, download):
    hub.mishaps += ["drop"] * 4
    assert download().read_bytes() == DATA
    assert hub.starts == [0, 200_000, 300_000, 350_000, 375_000]


def test_a_server_that_can_not_resume_still_gives_a_whole_file(hub, download):
    hub.mishaps += ["drop", "ignore range"]
    assert download().read_bytes() == DATA


def test_stop_ends_a_stalled_download_and_the_next_one_resumes_it(desk, hub, download):
    hub.mishaps.append("stall")
    with pytest.raises(Stopped):
        download(job=stopping_at(HALF))
    assert desk.app.models.library.installed() == []
    assert download().read_bytes() == DATA
    assert hub.starts == [0, HALF]


@pytest.mark.parametrize("mishap", [503, "sign-in"])
def test_an_error_page_in_the_middle_costs_nothing_that_had_arrived(desk, hub, download, mishap):
    hub.mishaps += ["drop", mishap]
    with pytest.raises(errors.HubUnreachable):
        download()
    assert kept_bytes(desk) == HALF
    assert download().read_bytes() == DATA


def test_a_file_of_another_release_is_not_resumed_into(desk, hub, download):
    hub.mishaps += ["drop", 503]
    with pytest.raises(errors.HubUnreachable):
        download()
    hub.offer(BEST, {BEST.file_name: b"GGUF, revised"})
    assert download().read_bytes() == b"GGUF, revised"
    assert kept_bytes(desk) == len(b"GGUF, revised")


def test_a_file_that_fails_its_checksum_is_deleted_and_never_installed(desk, hub, download):
    hub.mishaps.append("corrupt")
    with pytest.raises(errors.DownloadDamaged):
        download()
    assert kept_bytes(desk) == 0
    assert download().read_bytes() == DATA


@pytest.mark.parametrize("status", [401, 403, 404])
def test_a_refused_model_is_reported_and_the_next_in_the_catalogue_taken(hub, download, said, status):
    hub.files, hub.refusal = {}, status
    hub.offer(SMALLER, {SMALLER.file_name: DATA})
    assert download().name == SMALLER.file_name
    assert "does not offer Qwen3-4B" in said[0]


def test_a_model_that_only_the_storage_server_refuses_is_passed_over_too(hub, download):
    hub.offer(SMALLER, {SMALLER.file_name: DATA})
    hub.mishaps.append(403)
    assert download().name == SMALLER.file_name


def test_a_hub_that_refuses_everything_leads_to_the_other_ways(hub, download, said):
    hub.files.clear()
    with pytest.raises(errors.HubRefused, match=r"any offline model.*GGUF file"):
        download()
    assert len(said) == len(CATALOGUE)


def test_a_model_that_was_asked_for_by_name_is_not_swapped_for_another(download):
    with pytest.raises(errors.HubRefused, match=SMALLER.name):
        download(SMALLER.name.lower())


def test_a_sign_in_page_is_not_taken_for_a_hub(hub, download):
    hub.files, hub.refusal = {}, 200
    with pytest.raises(errors.HubUnreachable, match="sign-in"):
        download()


def test_a_dead_mirror_is_named_without_its_password(download, monkeypatch):
    address = dead_address()
    monkeypatch.setenv("HF_ENDPOINT", f"http://ann:secret@{address}/")
    with pytest.raises(errors.HubUnreachable, match=address) as raised:
        download()
    assert ("secret" in str(raised.value), "Errno" in str(raised.value)) == (False, False)


def test_a_mirror_may_be_named_in_the_env_file(desk, hub, download, monkeypatch):
    monkeypatch.delenv("HF_ENDPOINT")
    desk.home.mkdir(exist_ok=True)
    (desk.home / ".env").write_text(f"HF_ENDPOINT={hub.url}\n")
    assert download().is_file()


def test_a_mirror_that_was_chosen_in_the_window_is_used(desk, hub, download, monkeypatch):
    monkeypatch.delenv("HF_ENDPOINT")
    desk.app.settings.save({"hf_endpoint": hub.url})
    assert download().is_file()


def test_a_mirror_that_holds_only_the_main_branch_will_do(hub, download):
    hub.files.clear()
    hub.serve(BEST, {BEST.file_name: DATA}, revision="main")
    assert download().read_bytes() == DATA


@pytest.mark.parametrize(
    ("forged", "error"),
    [(DATA[:-1] + b"?", errors.DownloadDamaged), (DATA + b"?", errors.AnotherFile)],
    ids=["same size", "longer"],
)
def test_another_file_is_never_installed_though_the_mirror_vouches_for_it(desk, hub, download, forged, error):
    hub.serve(BEST, {BEST.file_name: forged})
    with pytest.raises(error):
        download(BEST.name)
    assert kept_bytes(desk) == 0


def test_every_model_has_its_files_pinned_in_the_order_that_its_conversion_takes_them():
    for model in KNOWN_MODELS:
        sources = ["config.json", "tokenizer.json", "model.safetensors"]
        assert [file.name for file in model.release.files] == (sources if model.needs_conversion else [model.file_name])
    assert {tuple(file.name for file in model.release.files) for model in SPEECH_MODELS} == {PUBLISHED_FILES}


def test_a_policy_may_forbid_downloads_and_a_model_that_was_copied_in_still_serves(desk, hub, download):
    policy.MACHINE_POLICY.write_text("allow_downloads = false")
    with pytest.raises(policy.DownloadsForbidden):
        download()
    assert hub.starts == []
    (desk.home / "models" / BEST.file_name).write_bytes(DATA)
    assert download().is_file()


def test_a_policy_may_fix_the_mirror(hub, download, monkeypatch):
    policy.MACHINE_POLICY.write_text(f'hf_endpoint = "{hub.url}"')
    monkeypatch.setenv("HF_ENDPOINT", f"http://{dead_address()}")
    assert download().is_file()


def test_room_is_checked_first_and_only_for_what_is_still_to_come(desk, hub, download, monkeypatch):
    hub.mishaps += ["drop", 503]
    with pytest.raises(errors.HubUnreachable):
        download()
    usage = shutil.disk_usage(desk.home)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=150_000))
    with pytest.raises(errors.NoRoom, match=r"needs 200 kB .* has 150 kB"):
        download()
    assert len(hub.starts) == 2


def test_a_second_deskhand_waits_for_the_first_and_uses_its_download(desk, hub):
    folder, waiting = desk.app.models.library.folder, threading.Event()
    folder.mkdir(exist_ok=True)
    with ThreadPoolExecutor() as pool, FileLock(folder / ".lock"):
        second = pool.submit(desk.app.models.download, "", Job(), lambda _: waiting.set())
        assert waiting.wait(30)
        (folder / BEST.file_name).write_bytes(DATA)
    assert (second.result().read_bytes(), hub.starts) == (DATA, [])


def test_an_installed_file_that_was_emptied_is_fetched_again(download):
    download().write_bytes(b"")
    assert download().read_bytes() == DATA


@pytest.mark.parametrize("typed", ["{}", '"{}"'])
def test_a_gguf_file_on_disk_needs_no_hub(hub, download, tmp_path, typed):
    (file := tmp_path / "我的 model.gguf").write_bytes(DATA)
    assert (download(typed.format(file)), hub.starts) == (file, [])


def test_a_file_put_in_the_folder_by_hand_is_used_but_ranks_after_the_catalogue(desk, download):
    library = desk.app.models.library
    library.folder.mkdir(exist_ok=True)
    (file := library.folder / "Mine.gguf").write_bytes(DATA)
    (library.folder / "Broken.gguf").write_text("<html>")
    assert library.find("") == library.find("mine") == file
    assert download(BEST.name) == library.find("")
    assert library.installed() == [BEST.name, "Mine"]


@pytest.mark.parametrize(
    ("name", "error"),
    [
        ("gpt-4o", errors.UnknownModel),
        ("~nobody-of-this-name/model", errors.UnknownModel),
        ("{}/gone.gguf", errors.ModelFileMissing),
        ("{}/page.gguf", errors.NotGguf),
        ("{}", errors.NotGguf),
    ],
)
def test_a_name_that_is_no_offline_model_is_explained(desk, download, name, error):
    desk.write({"page.gguf": "<html>"})
    with pytest.raises(error, match="BASE_URL"):
        download(name.format(desk.root))
