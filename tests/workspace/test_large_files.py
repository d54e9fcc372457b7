import filecmp
import shutil
import tracemalloc

import pytest

from bridge.job import Job, Stopped

pytestmark = pytest.mark.costly

LINE = "季度报告 " + "x" * 985 + "\n"  # 999 bytes.
FLAT_BYTES = 30 * 10**6


@pytest.fixture
def log(desk):
    def write(thousands):
        with (desk.root / "log.txt").open("wb") as file:
            file.writelines([LINE.encode() * 1000] * thousands + [b"total: 100\n"])
        return desk.root / "log.txt"

    yield write
    for large in (desk.root, desk.home / "replaced"):
        shutil.rmtree(large, ignore_errors=True)


def in_flat_memory(desk, tool, **arguments):
    desk.write({"warm.txt": LINE})
    desk.tool("read_file", path="warm.txt")
    tracemalloc.start()
    try:
        result = desk.tool(tool, **arguments)
        assert tracemalloc.get_traced_memory()[1] < FLAT_BYTES
    finally:
        tracemalloc.stop()
    return result


@pytest.mark.parametrize("thousands", [50, 105])
def test_the_end_of_a_large_file_is_read(desk, log, thousands):
    log(thousands)
    result = in_flat_memory(desk, "read_file", path="log.txt", offset=thousands * 1000 - 1)
    assert (result["text"], result["truncated"]) == (LINE + "total: 100\n", False)


def test_a_file_over_100_mb_is_edited(desk, log):
    size = (path := log(105)).stat().st_size
    assert in_flat_memory(desk, "edit_file", path="log.txt", old="total: 100", new="total: 2000")["ok"]
    with path.open("rb") as file:
        file.seek(size - 13)
        assert file.read() == b"x\ntotal: 2000\n"


def test_a_file_over_100_mb_is_copied(desk, log):
    path = log(105)
    assert in_flat_memory(desk, "copy_file", source="log.txt", destination="copy.txt")["ok"]
    assert filecmp.cmp(path, desk.root / "copy.txt", shallow=False)


def test_a_long_edit_can_be_stopped_while_it_writes(desk, log):
    before = log(5).read_bytes()
    job = Job(lambda label, *_: label.en.startswith("Writing") and job.stop.set())
    with pytest.raises(Stopped):
        desk.tool("edit_file", job=job, path="log.txt", old="total: 100", new="")
    assert [path.read_bytes() == before for path in desk.root.iterdir()] == [True]
