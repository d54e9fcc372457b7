"""The files inside mail and zips, as the tools meet them."""

import json

import pytest

from bridge.job import Job, Stopped
from bridge.mail.message import Mail
from bridge.protocol.entries import ToolRun
from bridge.workspace import attachments, unpacking
from tests.support.locked import files_holding
from tests.support.mail import eml, msg
from tests.support.model_server import calls, says
from tests.support.organizing import zipped
from tests.support.paperwork import merged_workbook


def table(amount):
    return f"部门,金额\n甲,{amount}\n"


def total(desk, name):
    return desk.perform("query_tables", sql=f"SELECT sum(金额) FROM '{name}'")["rows"][0][0]


def save(desk, source="in/*/**/*.csv", destination="out/"):
    return desk.perform("organize_files", steps=[{"action": "copy", "source": source, "destination": destination}])


def saved(desk):
    return {name.removeprefix("out/"): text for name, text in desk.files().items() if name.startswith("out/")}


def copies(desk):
    return sorted(path.name for path in (desk.home / "cache" / "attachments").rglob("*.txt"))


@pytest.fixture
def inbox(desk):
    outlook = msg({0x0C1A: "李四", 0x0037: "补交"}, attachments=[{0x3707: "报表.csv", 0x3701: table(20).encode()}])
    packed = eml({"材料.zip": zipped({"三月/报表.csv": table(300)})}, sender="wang@example.cn", day=5)
    desk.write({"in/a.eml": eml({"报表.csv": table(1)}), "in/b.msg": outlook, "in/c.eml": packed})


@pytest.mark.parametrize(
    "path", ["a.eml/表.xlsx", "a.eml#表.xlsx", "a.eml::表.xlsx", "a.eml\\表.xlsx", "./a.eml!/表.xlsx"]
)
def test_an_attachment_is_read_and_queried_in_any_spelling(desk, path):
    desk.write({"a.eml": eml({"表.xlsx": merged_workbook({"一": [["金额"], [1]], "二": [["金额"], [2]]}, [])})})
    assert desk.perform("read_excel", path=path)
    assert (total(desk, path), total(desk, f"{path}#二")) == (1, 2)


def test_a_wrong_name_is_answered_with_the_right_one(desk, inbox):
    assert "in/a.eml/报表.csv?" in desk.tool("read_file", path="in/a.eml/报表1.csv")["error"]["message"]


def test_a_pattern_says_which_mail_gave_it_nothing(desk, inbox):
    assert [total(desk, name) for name in ("in/*.eml/*.csv", "in/*/*.csv", "in/*/**/*.csv")] == [1, 21, 321]
    assert (total(desk, "in/**/*.csv"), total(desk, "in/*.msg#*.csv")) == (321, 20)
    desk.write({"in/d.msg": b"\xd0\xcf\x11\xe0"})
    result = desk.perform("query_tables", sql="SELECT source_file FROM 'in/*.eml/*.csv'")
    assert result["rows"] == [["in/a.eml/报表.csv"]]
    assert "from in/b.msg, in/c.eml, in/d.msg:" in result["warnings"][0]
    assert "d.msg is damaged" in desk.perform("query_tables", sql="FROM 'in/*/**/*.csv'")["warnings"][0]


def test_a_zip_beside_its_unpacked_files_is_not_counted_again(desk):
    desk.write({"in/a.zip": zipped({"b.csv": table(5)}), "in/a/b.csv": table(5)})
    assert [total(desk, name) for name in ("in/*/*.csv", "in/**/*.csv", "in/*.zip/*.csv", "in/a.zip/b.csv")] == [5] * 4


def test_a_folder_of_mail_is_a_table(desk, inbox):
    assert "'in/*/.headers.csv'" in desk.perform("list_directory", path="in")["notes"][0]
    sql = "SELECT month(date), sender_name, subject, attachments FROM 'in/*/.headers.csv' ORDER BY source_file"
    assert desk.perform("query_tables", sql=sql)["rows"] == [
        [3, "张三", "报表", "报表.csv"],
        [None, "李四", "补交", "报表.csv"],
        [3, "wang@example.cn", "报表", "材料.zip"],
    ]


def test_a_search_looks_inside_and_lists_what_it_could_not_read(desk, inbox):
    desk.write({"in/d.eml": eml({"坏.docx": "PK", "坏.zip": "PK", "passwords.csv": table(300)})})
    result = desk.perform("search_files", text="300")
    assert [match["path"] for match in result["matches"]] == ["in/c.eml/材料.zip/三月/报表.csv"]
    assert {each["path"] for each in result["unreadable"]} == {"in/d.eml/坏.docx", "in/d.eml/坏.zip"}
    [match] = desk.perform("search_files", text="查收", path="in/a.eml")["matches"]
    assert desk.perform("read_file", path="in/a.eml", offset=match["offset"])["text"] == "请查收。\n"


def test_attachments_are_compared_and_converted(desk, inbox):
    assert desk.perform("compare_files", a="in/a.eml/报表.csv", b="in/b.msg/报表.csv")
    desk.perform("convert_file", source="in/*/*.csv", destination="out/*.xlsx")
    assert total(desk, "out/**/*.xlsx") == 21


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("write_file", {"path": "a.eml/new.txt", "content": "x"}),
        ("edit_file", {"path": "a.eml/b.txt", "old": "x", "new": "y"}),
        ("edit_excel", {"path": "a.eml/c.xlsx", "steps": [{"action": "rename_sheet", "to": "z"}]}),
        ("delete_file", {"path": "a.eml/b.txt"}),
        ("move_file", {"source": "a.eml/b.txt", "destination": "b.txt"}),
        ("copy_file", {"source": "a.eml/b.txt", "destination": "a.eml/d.txt"}),
        ("query_tables", {"sql": "SELECT 1", "save_as": "a.eml/c.xlsx#new"}),
        ("organize_files", {"steps": [{"action": "delete", "source": "a.eml/b.txt"}]}),
        ("organize_files", {"steps": [{"action": "move", "source": "*.eml/*", "destination": "out/"}]}),
    ],
)
def test_nothing_inside_a_mail_is_changed(desk, tool, arguments):
    desk.write({"a.eml": eml({"b.txt": "x", "c.xlsx": merged_workbook({"一": [["金额"], [1]]}, [])})})
    before = desk.files()
    assert "is inside a mail" in desk.tool(tool, approve="allow", **arguments)["error"]["message"]
    assert desk.files() == before
    assert desk.perform("read_file", path="a.eml/b.txt")["text"] == "x"


def test_a_pattern_that_moves_files_passes_over_mail(desk):
    desk.write({"a.eml": eml({"b.txt": "x"}), "c/d.txt": "y"})
    desk.perform("organize_files", steps=[{"action": "move", "source": "*/*.txt", "destination": "out/"}])
    assert saved(desk) == {"d.txt": "y"}


def test_like_names_are_told_apart_by_sender_and_saving_can_be_undone(desk, inbox):
    desk.write({"out/报表.csv": "mine"})
    before = desk.files()
    save(desk)
    by_sender = {"报表 (张三).csv": table(1), "报表 (李四).csv": table(20), "报表 (wang@example.cn).csv": table(300)}
    assert saved(desk) == by_sender | {"报表.csv": "mine"}
    assert save(desk)["already_in_place"] == 3
    desk.undo()
    assert desk.files() == before


def test_a_file_sent_twice_is_saved_once_and_a_correction_is_pointed_out(desk):
    sent = {"a": {"报表.csv": table(1)}, "b": {"报表(1).csv": table(1)}, "c": {"报表.csv": table(2)}}
    desk.write({f"in/{name}.eml": eml(files, day=day) for day, (name, files) in enumerate(sent.items(), 4)})
    twice, corrected = save(desk)["notes"]
    assert "in/b.eml/报表(1).csv = in/a.eml/报表.csv" in twice
    assert "merge only the later" in corrected
    assert [text for _, text in sorted(saved(desk).items())] == [table(1), table(2)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "subject", "rows"),
    [("报表.csv", "更正", ""), ("报表-修改版.csv", "Re: 报表", ""), ("报表(1).csv", "报表", "乙,70\n")],
)
def test_a_correction_is_not_added_to_what_it_corrects(desk, name, subject, rows):
    first, second = eml({"报表.csv": table(1) + rows}), eml({name: table(2) + rows}, subject=subject, day=5)
    desk.write(
        {"in/b.eml": first, "in/a.eml": second, "in/c.eml": eml({"报表.csv": table(400)}, sender="li@example.cn")}
    )
    message = desk.tool("query_tables", sql="SELECT sum(金额) FROM 'in/*/*.csv'")["error"]["message"]
    assert f"in/b.eml/报表.csv may have been corrected by in/a.eml/{name}" in message
    assert total(desk, "in/*/*.csv?exclude=in/b.eml/报表.csv") == (472 if rows else 402)
    assert "merge only the later" in save(desk)["notes"][0]
    merged = desk.tool("query_tables", sql="SELECT sum(金额) FROM 'out/*.csv'")
    assert "out/报表 (张三 2025-03-0" in (merged["warnings"][0] if merged["ok"] else merged["error"]["message"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "body", "is_doubted"),
    [
        ("三月.csv", "请查收。", True),
        ("新表.csv", "请以此为准。", True),
        ("四月.csv", "已发 https://a.example/v2", False),
    ],
)
def test_a_later_table_from_one_sender_is_pointed_out_if_it_may_replace_another(desk, name, body, is_doubted):
    desk.write({"a.eml": eml({"三月.csv": table(1)}), "b.eml": eml({name: table(2)}, body=body, day=5)})
    result = desk.perform("query_tables", sql="SELECT sum(金额) FROM '*.eml/*.csv'")
    assert (result["rows"], ["a.eml/三月.csv" in each for each in result["warnings"]]) == ([[3]], [True] * is_doubted)


def test_a_mail_without_a_table_points_to_its_attachments(desk, inbox):
    assert "in/a.eml/*.xlsx" in desk.tool("read_excel", path="in/a.eml")["error"]["message"]


def test_unzipping_a_mail_saves_its_attachments_and_says_what_it_lacks(desk):
    desk.write({"a.eml": eml({"b.txt": "x"}, body="The rest: https://pan.baidu.com/s/1abc")})
    result = desk.perform("organize_files", steps=[{"action": "unzip", "source": "a.eml", "destination": "out"}])
    assert saved(desk) == {"b.txt": "x"}
    assert "a.eml: It links to files in the cloud" in result["notes"][0]


def test_mail_and_attachments_can_be_named_by_sender_and_subject(desk, inbox):
    save(desk, "in/*/*.csv", "out/{sender}/{subject}-{name}")
    save(desk, "in/a.eml", "out/{sender}.eml")
    assert set(saved(desk)) == {"张三/报表-报表.csv", "李四/补交-报表.csv", "张三.eml"}


def test_secrets_and_scripts_are_guarded_as_other_files_are(desk):
    desk.write({"a.eml": eml({"passwords.csv": table(1), "run.bat": "echo"})})
    assert desk.tool("read_file", path="a.eml/passwords.csv")["error"]["code"] == "denied"
    assert desk.tool("query_tables", sql="FROM '*.eml/*.csv'")["error"]["code"] == "refused"
    for name in ("passwords.csv", "run.bat"):
        assert desk.tool("copy_file", source=f"a.eml/{name}", destination=f"b{name[-4:]}")["error"]["code"] == "denied"


def test_no_path_leads_out_through_a_mail_or_straight_to_a_copy(desk):
    desk.write({"a.eml": eml({"b.txt": "x"}), "c.zip": zipped({"../d.txt": "x"})})
    desk.perform("read_file", path="a.eml/b.txt")
    [copy] = (desk.home / "cache").rglob("b.txt")
    for path in (str(copy), "a.eml/../../b.txt", "a.eml#b.txt/../../../c.txt", "c.zip/d.txt"):
        assert desk.tool("read_file", path=path)["error"]["code"] == "refused"


@pytest.mark.slow
def test_private_mode_masks_an_attachment_and_the_record_names_it(desk, model, monkeypatch):
    monkeypatch.setenv("PRIVATE_MODE", "1")
    desk.write({"in/a.eml": eml({"表.csv": "姓名,工资\n欧阳建勋,18765\n"}, sender="司马岚 <lan@example.cn>")})
    model.will(
        calls("query_tables", sql="FROM 'in/*/*.csv'"),
        calls("read_file", path="in/a.eml/表.csv"),
        calls("query_tables", sql="FROM 'in/*/.headers.csv'"),
        calls("read_file", path="in/a.eml"),
        calls("search_files", text="example"),
        calls("organize_files", steps=[{"action": "copy", "source": "in/*/*", "destination": "{sender}/"}]),
        says("Done."),
    )
    desk.turn("Look.", approve="allow")
    assert [run.state for run in desk.entries(ToolRun)] == ["done"] * 6
    assert desk.entries(ToolRun)[1].files_read == ["in/a.eml/表.csv"]
    sent = json.dumps(model.requests, ensure_ascii=False)
    assert [value for value in ("欧阳建勋", "18765", "司马岚", "lan@example.cn", "cache") if value in sent] == []


def test_copies_are_made_once_and_dropped_with_their_mail(desk):
    desk.write({"a.eml": eml({"b.zip": zipped({"c.txt": "old"})})})
    desk.perform("read_file", path="a.eml/b.zip/c.txt")
    [first] = [path.stat() for path in (desk.home / "cache").rglob("c.txt")]
    desk.perform("search_files", text="old")
    assert [path.stat().st_ctime_ns for path in (desk.home / "cache").rglob("c.txt")] == [first.st_ctime_ns]
    desk.write({"a.eml": eml({"d.txt": "new"})})
    assert desk.perform("read_file", path="a.eml/d.txt")["text"] == "new"
    assert copies(desk) == ["d.txt"]
    (desk.root / "a.eml").unlink()
    desk.perform("search_files", text="new")
    assert copies(desk) == []


def test_no_copy_outlasts_a_deleted_mail_or_the_call_that_read_a_secret(desk):
    desk.write({"a.eml": eml({"b.txt": "orchid"}), "c.eml": eml({"密码.txt": "tulip"})})
    assert [desk.perform("read_file", path=path)["text"] for path in ("a.eml/b.txt", "c.eml/密码.txt")] == [
        "orchid",
        "tulip",
    ]
    assert files_holding(desk.home, "orchid", "tulip") == ["b.txt"]
    desk.perform("delete_file", path="a.eml")
    assert copies(desk) == []


def test_stop_ends_a_pattern_that_is_unpacking(desk, inbox, monkeypatch):
    job, unpack = Job(), attachments.contents_of
    monkeypatch.setattr(attachments, "contents_of", lambda source: job.stop.set() or unpack(source))
    with pytest.raises(Stopped):
        desk.tool("query_tables", job=job, sql="FROM 'in/*/*.csv'")
    assert list(desk.home.rglob("*.csv")) == []


def test_nesting_and_unpacked_size_are_limited(desk, monkeypatch):
    content = b"x"
    for _ in range(attachments.DEEPEST + 1):
        content = zipped({"a.zip": content})
    desk.write({"a.zip": content, "b.zip": zipped({"c.txt": "x" * 5000})})
    monkeypatch.setattr(unpacking, "MOST_ZIP_BYTES", 4000)
    reasons = [each["reason"] for each in desk.perform("search_files", text="x")["unreadable"]]
    assert ["organize_files" in reasons[0], "which is the limit" in reasons[1]] == [True, True]
    assert copies(desk) == []


def test_an_attachment_that_was_sent_twice_is_counted_once(desk):
    desk.write({"a.eml": eml({"报表.csv": table(7)}), "b.eml": eml({"报表(1).csv": table(7)}, day=5)})
    result = desk.perform("query_tables", sql="SELECT sum(金额) FROM '*/*.csv'")
    [warning] = result["warnings"]
    assert (result["rows"], "b.eml/报表(1).csv = a.eml/报表.csv" in warning) == ([[7]], True)
    assert total(desk, "*/*.csv?as_is=*") == 14
    listing = desk.perform("query_tables", sql="FROM '*/.headers.csv'")
    assert (listing["total_rows"], listing["warnings"]) == (2, [])
    assert "by this PC's clock" in listing["notes"][0]


def test_a_query_of_the_mail_itself_points_to_its_tables(desk, inbox):
    assert "'in/*/.headers.csv'" in desk.tool("query_tables", sql="FROM 'in/*'")["error"]["message"]


def test_an_at_sign_in_a_name_makes_no_address_of_it():
    senders = ["Ann@Sales (London)", "Ann@Sales (London) <ann@example.com>", "o'hara@example.com"]
    assert [Mail({"From": each}).sender_address for each in senders] == ["", "ann@example.com", "o'hara@example.com"]
