import time

from bridge.job import Job
from bridge.privacy.files.headings import Headings
from bridge.privacy.files.sheets import findings_in
from bridge.privacy.text.masker import Masker
from bridge.privacy.text.tokens import Tokens
from bridge.settings.folders import data_folder
from bridge.workspace.folder import Workspace

PROSE = "请核对 the claims of 2025-04-14, which come to 1,234.50 in all. "


def measure(workspace, server):
    few, many = (_knowing(workspace, rows) for rows in (250, 25_000))
    yield f"Learning 100,000 values from a CSV file: {many[1]:.2f} s"
    times = [_masking(masker, lines) for masker, lines in ((few[0], 1000), (many[0], 1000), (many[0], 10_000))]
    yield (
        f"Masking {len(_text(1000)):,} characters with 100,000 known values: {times[1] * 1000:.0f} ms, "
        f"{times[1] / times[0]:.1f}x that with 1,000; 10x the text costs {times[2] / times[1]:.1f}x"
    )


def _person(number):
    name = f"{'赵钱孙李周'[number % 5]}{chr(0x4E00 + number // 400)}{chr(0x6000 + number % 400)}"
    return f"{name},{13_000_000_000 + number * 7919},{10**11 + number * 104_729},{5000 + number}.25"


def _text(lines):
    return "\n".join(PROSE + _person(number % 250) for number in range(lines))


def _knowing(workspace, rows):
    file, masker = workspace / f"staff-{rows}.csv", Masker(Tokens([]))
    file.write_text("\n".join(["姓名,手机,账号,工资", *map(_person, range(rows))]), encoding="utf-8")
    start = time.process_time()
    masker.known.update(findings_in(Workspace(workspace, data_folder()).file(file.name), Headings(), Job()).known)
    return masker, time.process_time() - start


def _masking(masker, lines):
    text, times = _text(lines), []
    for _ in range(3):
        start = time.process_time()
        masker.text(text)
        times.append(time.process_time() - start)
    return min(times)
