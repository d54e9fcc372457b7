import json
from datetime import datetime
from decimal import Decimal

import openpyxl
import pytest

from bridge.extraction.grounding import SourceText
from bridge.job import Job, Stopped
from bridge.protocol.events import Progress
from bridge.tools.registry import TOOLS
from tests.support.documents import answers, drawn, marked_in, pdf, picture, saved, scanned, word
from tests.support.model_server import calls, refuses, says
from tests.support.paperwork import records_in


@pytest.fixture
def extract(desk, model):
    def run(*responses, columns=("n",), files="in", save_as="out.xlsx", approve="allow", **options):
        model.will(*responses)
        return desk.tool("extract_table", files=files, columns=columns, save_as=save_as, approve=approve, **options)

    return run


@pytest.fixture
def three(desk):
    desk.write({f"in/{number}.txt": f"n is {number}" for number in (1, 2, 3)})
    return [answers(n=number) for number in (1, 2, 3)]


def reasons(result):
    return {one["path"]: one["reason"] for one in result["unreadable"]}


def test_ids_stay_text_and_amounts_and_dates_are_exact(desk, extract):
    desk.write({"in/a.pdf": pdf("发票号码 20250414 日期 2025年4月14日 合计 ¥123,456,789.10 税率 13% =SUM(A1)")})
    desk.write({"in/sub/b.docx": word("发票号码 00000007", "1 May 2025, 0.10, 6%, x"), "in/Thumbs.db": b"\0"})
    columns = ["发票号码", "日期", "合计", "税率", "备注"]
    first = '{"发票号码": 20250414, "日期": "2025-04-14", "合计": 123456789.10, "税率": "13%", "备注": "=SUM(A1)"}'
    second = json.dumps({"row": dict(zip(columns, ["00000007", "1 May 2025", "¥0.10", "6%", None], strict=True))})
    result = extract(says("Here {it} is:\n```json\n", first, "\n```"), says(second), columns=columns)
    assert (result["unreadable"], result["doubtful"]) == ([], [])
    assert [list(row.values()) for row in records_in(desk.root / "out.xlsx")] == [
        ["in/a.pdf", "20250414", datetime(2025, 4, 14), Decimal("123456789.1"), Decimal("0.13"), "=SUM(A1)", None],
        ["in/sub/b.docx", "00000007", datetime(2025, 5, 1), Decimal("0.1"), Decimal("0.06"), None, None],
    ]
    assert openpyxl.load_workbook(desk.root / "out.xlsx").active["F2"].data_type == "s"


def test_it_asks_once_with_the_number_of_calls_and_a_denial_sends_nothing(desk, model, extract, three):
    desk.write({"in/old.doc": b"{\\rtf1}"})
    assert extract(approve="deny")["error"]["code"] == "denied"
    [card] = desk.asked
    assert ("3 model calls" in card.command, "1 other file can't be read." in [note.en for note in card.notes]) == (
        True,
    ) * 2
    assert (model.requests, (desk.root / "out.xlsx").exists()) == ([], False)


def test_a_doubtful_cell_is_yellow_named_in_its_row_and_listed(desk, extract):
    desk.write({f"in/{name}.txt": "Ada, total 1,200.50" for name in "abcd"})
    result = extract(
        *(answers(name="Ada", total="1200.5"), answers(name="Ada", total="200.50")),
        *(answers(name="Ada", total="1200.50", _unsure=["name"]), answers(total=1200.5)),
        columns=["name", "total"],
    )
    assert [tuple(one.values()) for one in result["doubtful"]] == [
        ("in/b.txt", "total", "not in the document's text"),
        ("in/c.txt", "name", "the model was unsure"),
        ("in/d.txt", "name", "the model did not answer"),
    ]
    assert marked_in(desk.root / "out.xlsx") == {("in/b.txt", "total"), ("in/c.txt", "name"), ("in/d.txt", "name")}
    row = records_in(desk.root / "out.xlsx")[1]
    assert (row["total"], row["to_check"]) == (Decimal("200.5"), "total: not in the document's text")


@pytest.mark.parametrize(
    ("text", "value", "is_there"),
    [
        ("合计￥１，２００．５０", "1200.50", True),
        ("Summe 1.200,50 €", "1200.50", True),
        ("1 200,50", "1200.5", True),
        ("合同额3.5万元", "35000", True),
        ("refund (300.00)", "-300", True),
        ("balance -300.00", "300.00", False),
        ("total 1,200.50", "1200", False),
        ("total 1200.50", "120050", False),
        ("[Page 7]\n¶12 text", "7", False),
        ("No. 00123", "123", False),
        ("No. 1000123", "00123", False),
        ("ref INV-2025-001", "INV-2025-00", False),
        ("电话 138-0013-8001", "13800138001", True),
        ("电话 13800138001", "1380013800", False),
        ("due April 14th, 2025", "2025-04-14", True),
        ("2025年04月14日", "2025-04-15", False),
        ("Python, 财务分析 and SQL", "SQL; 财务分析", True),
        ("Python and SQL", "SQL; Java", False),
        ("Female", "Male", False),
        ("北京某某\n有限公司", "北京某某有限公司", True),
    ],
)
def test_whether_a_value_is_in_the_text(text, value, is_there):
    assert SourceText(text).contains(value) == is_there


@pytest.mark.parametrize(
    ("values", "cells", "doubts"),
    [
        (["$5.00", "€6.00"], ["$5.00", "€6.00"], []),
        (["1,500", "面议"], [1500, "面议"], ["not a clear number"]),
        (["2025-01-13", "01/02/2025"], ["2025-01-13", "01/02/2025"], ["not a clear date"]),
        (["12345678", "12345679"], ["12345678", "12345679"], []),
    ],
)
def test_nothing_is_converted_by_guess(desk, extract, values, cells, doubts):
    desk.write({f"in/{at}.txt": value for at, value in enumerate(values)})
    result = extract(*(answers(n=value) for value in values))
    assert ([row[1] for row in result["rows"]], [one["reason"] for one in result["doubtful"]]) == (cells, doubts)


def test_failing_files_and_calls_are_listed_and_the_rest_is_saved(desk, model, extract, three):
    desk.write({"in/locked.pdf": pdf("x", encrypt="1"), "in/secrets.txt": "hunter2", "in/blank.docx": word()})
    result = extract(refuses(500, "Out of order"), says("I'd rather not"), three[2])
    assert [row[:2] for row in result["rows"]] == [["in/3.txt", 3]]
    words = {"1.txt": "Out of order", "2.txt": "did not answer", "locked.pdf": "password", "blank.docx": "no text"}
    assert all(said in reasons(result)[f"in/{name}"] for name, said in (words | {"secrets.txt": "keys"}).items())
    assert "hunter2" not in str(model.requests)


def test_a_provider_that_keeps_failing_is_not_asked_for_every_file(desk, model, extract):
    desk.write({f"in/{number}.txt": "1" for number in range(9)})
    result = extract(answers(n=1), *[refuses(402, "No credit")] * 8)
    assert (len(model.requests), result["total_rows"], len(result["unreadable"])) == (6, 1, 8)


def test_with_nothing_read_no_file_is_written_and_the_message_says_why(desk, extract):
    desk.write({"in/a.pdf": pdf("x", encrypt="1")})
    assert "password" in extract()["error"]["message"]
    assert (desk.asked, list(desk.files())) == ([], ["in/a.pdf"])


def test_a_picture_is_never_answered_for_unseen(desk, model, extract):
    mixed = drawn([(50, y, "n 5") for y in (300, 400, 500)], scanned)
    desk.write({"in/a.png": saved(picture(), "PNG"), "in/b.pdf": mixed})
    no_images = refuses(400, "image input is not supported")
    result = extract(no_images, no_images, answers(n=5, m=None), columns=["n", "m"])
    assert "would not take pictures" in reasons(result)["in/a.png"]
    assert result["rows"] == [["in/b.pdf", 5, None, "m: not found, but the file was only partly read"]]
    assert ["image_url" in str(request) for request in model.requests] == [True, True, False]


def test_stop_ends_the_calls_and_writes_nothing(desk, model, extract, three):
    job = Job(lambda label, done, total: "model" in label.en and done == 1 and job.stop.set())
    with pytest.raises(Stopped):
        extract(*three, job=job)
    assert (len(model.requests), (desk.root / "out.xlsx").exists()) == (1, False)


def test_a_target_that_is_changed_meanwhile_stays_and_the_answers_go_beside_it(desk, extract, three):
    job = Job(lambda label, done, total: "model" in label.en and desk.write({"out.csv": "mine"}))
    result = extract(*three, save_as="out.csv", job=job)
    assert (result["path"], desk.files()["out.csv"], desk.files()["out (2).csv"].count("\n")) == (
        "out (2).csv",
        "mine",
        4,
    )


def test_a_second_run_leaves_its_own_table_out_and_can_be_undone(desk, extract, three):
    extract(*three, save_as="in/out.xlsx")
    before = desk.tree()
    result = extract(*three, files=["in/*", "in/1.txt"], save_as="in/out.xlsx")
    assert (result["total_rows"], desk.asked[1].warnings) == (3, [])
    desk.undo()
    assert desk.tree() == before


@pytest.mark.parametrize(
    "arguments",
    [
        {"columns": []},
        {"columns": ["a", " A"]},
        {"save_as": "out.docx"},
        {"save_as": "o.xlsx#a:b"},
        {"files": "../*"},
        {"files": "x"},
    ],
)
def test_wrong_arguments_cost_no_call(desk, model, extract, three, arguments):
    assert extract(*three, **arguments)["error"]["code"] in ("invalid", "refused", "not_found")
    assert model.requests == []


def test_in_a_turn_it_shows_progress_and_each_call_is_in_the_audit_log(desk, model, three):
    model.will(calls("extract_table", files=["in"], columns=["n"], save_as="out.xlsx"), *three, says("Done"))
    desk.turn("Go", approve="allow")
    assert [event.done for event in desk.events if isinstance(event, Progress) and "model" in event.label.en] == [
        0,
        1,
        2,
    ]
    log = map(json.loads, next((desk.home / "audit").iterdir()).read_text().splitlines())
    assert [entry["files"] for entry in log if entry["event"] == "sent"][1:4] == [[f"in/{n}.txt"] for n in (1, 2, 3)]
    assert [name for name, tool in TOOLS.items() if tool.needs_model] == ["extract_table"]


def test_it_works_from_the_command_line(desk, model, three):
    model.will(*three)
    done = desk.command(
        "tool", "extract_table", '{"files": "in", "columns": ["n"], "save_as": "o.csv"}', "--approve", "all"
    )
    assert (done.returncode, json.loads(done.stdout)["total_rows"]) == (0, 3), done.stderr
