import pytest

from tests.support.organizing import date, organize, step, warnings


def rows(desk):
    return [(row.action, row.before, row.after) for row in desk.asked[-1].detail.rows]


def test_a_plan_asks_once_and_shows_each_file(desk):
    desk.write({"a.txt": "a", "b.txt": "b", "old/c.txt": "c", "old/deep/d.txt": "d"})
    result = organize(desk, step("move", "*.txt", "text/"), step("copy", "text/a.txt", "a2.txt"), step("delete", "old"))
    assert (result["moved"], result["copied"], result["deleted"]) == (2, 1, 2)
    assert desk.files() == {"text/a.txt": "a", "text/b.txt": "b", "a2.txt": "a"}
    assert not (desk.root / "old").exists()
    assert [request.command for request in desk.asked] == ["move 2 files, copy 1, delete 2"]
    assert rows(desk) == [
        ("move", "a.txt", "text/a.txt"),
        ("move", "b.txt", "text/b.txt"),
        ("copy", "text/a.txt", "a2.txt"),
        ("delete", "old/c.txt", ""),
        ("delete", "old/deep/d.txt", ""),
    ]


def test_a_denied_plan_changes_nothing(desk):
    desk.write({"a.txt": "a"})
    assert organize(desk, step("move", "a.txt", "new/"), approve="deny")["error"]["code"] == "denied"
    assert [path.name for path in desk.root.iterdir()] == ["a.txt"]


def test_a_fault_in_the_last_step_is_found_before_anything_is_asked(desk):
    desk.write({"a.txt": "a"})
    error = organize(desk, step("move", "a.txt", "b.txt"), step("delete", "a.txt"))["error"]
    assert error["code"] == "not_found"
    assert error["message"].startswith("Step 2: a.txt does not exist. Did you mean b.txt?")
    assert (desk.asked, desk.files()) == ([], {"a.txt": "a"})


def test_a_name_is_free_once_an_earlier_step_has_moved_or_deleted_its_file(desk):
    desk.write({"a": "1", "b": "2", "c": "3", "d": "4"})
    swap = [step("move", "a", "t"), step("move", "b", "a"), step("move", "t", "b")]
    assert organize(desk, *swap, step("delete", "c"), step("move", "d", "c/"))["ok"]
    assert desk.files() == {"a": "2", "b": "1", "c/d": "4"}


@pytest.mark.parametrize(
    ("source", "taken"),
    [
        ("*.pdf", ["B.PDF", "a.pdf"]),
        ("**/*.pdf", ["B.PDF", "[x]/e.pdf", "a.pdf", "s/c.pdf", "s/t/d.pdf"]),
        ("S/**", ["s/c.pdf", "s/t/d.pdf"]),
        ("s\\*\\?.pdf", ["s/t/d.pdf"]),
        ("[x]/*.pdf", ["[x]/e.pdf"]),
        ("[ab].*", ["B.PDF", "a.pdf"]),
        ("*1.{txt,pdf}", ["report 1.txt"]),
        ("report [1].txt", ["report [1].txt"]),
        ("s/*/", ["s/t/d.pdf"]),
        ("*？*", ["谁？.txt"]),
    ],
)
def test_what_a_glob_takes(desk, source, taken):
    names = ["a.pdf", "B.PDF", ".h.pdf", "~$a.pdf", ".git/x.pdf", "s/c.pdf", "s/t/d.pdf", "[x]/e.pdf", "谁？.txt"]
    desk.write(dict.fromkeys([*names, "report [1].txt", "report 1.txt"], ""))
    organize(desk, step("delete", source), approve="deny")
    assert sorted(before for _, before, _ in rows(desk)) == taken


def test_a_glob_that_leaves_out_folders_says_so(desk):
    desk.write({"audit/a.pdf": "a", "audit/bank/b.pdf": "b"})
    assert "leaves out 1 folder" in organize(desk, step("zip", "audit/*", "pack.zip"))["notes"][0]
    assert "audit/bank" in warnings(desk)


@pytest.mark.parametrize(
    ("destination", "landed"),
    [
        ("{year}/{month}/{day}/", "2024/06/03/May.PDF"),
        ("{ext}/", "pdf/May.PDF"),
        ("{folder}-{stem}.{ext}", "scans-May.PDF"),
        ("{stem}_{year}{ext}", "May_2024.PDF"),
        ("scans/old {name}", "scans/old May.PDF"),
        ("kept", "Kept/May.PDF"),
        (".", "May.PDF"),
    ],
)
def test_where_a_destination_puts_a_file(desk, destination, landed):
    desk.write({"scans/May.PDF": "m"})
    (desk.root / "Kept").mkdir()
    date(desk, "scans/May.PDF", "2024-06-03")
    organize(desk, step("move", "scans/*", destination))
    assert desk.files() == {landed: "m"}


def test_files_that_are_in_place_are_skipped_and_nothing_is_asked_twice(desk):
    desk.write({"a.txt": "a", "txt/b.txt": "b", "README": "r"})
    tidy = step("move", "**/*", "{ext}/{stem}.{ext}")
    assert organize(desk, tidy)["already_in_place"] == 2
    assert organize(desk, tidy) == {"ok": True, "already_in_place": 3}
    assert len(desk.asked) == 1
    assert desk.files() == {"txt/a.txt": "a", "txt/b.txt": "b", "README": "r"}


@pytest.mark.parametrize(
    ("wrong", "code", "said"),
    [
        (step("move", "*/*.txt", "all/"), "invalid", "y/A.TXT → all/a.txt, which is also where x/a.txt goes"),
        (step("move", "*.txt", "archive"), "invalid", "a final / means into"),
        (step("copy", "b.txt", "C.txt"), "invalid", "c.txt, which exists"),
        (step("move", "b.txt", "c.txt/"), "invalid", "both a file and a folder"),
        (step("move", "x", "c.txt"), "invalid", "both a file and a folder"),
        (step("move", "x", "x/inner/"), "invalid", "itself"),
        (step("copy", "x", "x"), "invalid", "itself"),
        (step("move", "b.txt"), "invalid", "give a destination"),
        (step("delete", "b.txt", "trash/"), "invalid", "takes no destination"),
        (step("move", "b.txt", "{date}/"), "invalid", "{year}"),
        (step("shred", "b.txt"), "invalid", "'move'"),
        (step("delete", ""), "invalid", "source"),
        (step("delete", "*.doc"), "not_found", "Nothing matches"),
        (step("delete", "."), "refused", "workspace itself"),
        (step("delete", "x/.."), "refused", "workspace itself"),
        (step("delete", "../*"), "refused", "outside"),
        (step("move", "b.txt", "../Office2/"), "refused", "outside"),
        (step("move", "b.txt", "~/b.txt"), "refused", "outside"),
        (step("move", "b.txt", "C:\\b.txt"), "refused", "outside"),
        (step("move", "b.txt", "nul/"), "refused", "Windows"),
        (step("move", "*.txt", "{stem}."), "refused", "Windows"),
    ],
)
def test_a_step_that_cannot_be_done_says_why(desk, wrong, code, said):
    desk.write(files := {"x/a.txt": "1", "y/A.TXT": "2", "b.txt": "3", "c.txt": "4"})
    error = organize(desk, wrong)["error"]
    assert error["code"] == code
    assert said in error["message"]
    assert (desk.asked, desk.files()) == ([], files)


def test_many_collisions_are_counted_and_few_are_named(desk):
    desk.write({f"{number}/a.txt": "" for number in range(100)})
    message = organize(desk, step("move", "*/a.txt", "all/"))["error"]["message"]
    assert "99 in all" in message
    assert len(message) < 700


def test_keep_both_numbers_the_names(desk):
    desk.write({"x/a.txt": "1", "y/A.txt": "2", "all/a.txt": "0", "all/a (2).txt": "00"})
    assert organize(desk, step("move", "?/*", "all", keep_both=True))["numbered"] == 2
    assert desk.files() == {"all/a.txt": "0", "all/a (2).txt": "00", "all/a (3).txt": "1", "all/A (4).txt": "2"}


def test_renames_that_change_only_case(desk):
    desk.write({"content/a.txt": "a"})
    assert organize(desk, step("move", "content", "Content"), step("move", "Content/a.txt", "Content/A.txt"))["ok"]
    assert desk.files() == {"Content/A.txt": "a"}


def test_a_look_alike_name_means_the_one_on_disk(desk):
    desk.write({"my\u00a0notes/cafe\u0301.txt": "c", "b.txt": "b"})
    organize(desk, step("delete", "my notes/café.txt"), step("move", "b.txt", "my notes/"))
    assert desk.files() == {"my\u00a0notes/b.txt": "b"}


def test_folders_are_merged_and_empty_ones_come_along(desk):
    desk.write({"new/photos/a.jpg": "a", "photos/b.jpg": "b"})
    (desk.root / "new/photos/empty").mkdir()
    organize(desk, step("move", "new/photos", "."), step("copy", "photos", "backup"))
    assert desk.files() == {"photos/a.jpg": "a", "photos/b.jpg": "b", "backup/a.jpg": "a", "backup/b.jpg": "b"}
    assert (desk.root / "backup/empty").is_dir()
    assert not (desk.root / "new/photos").exists()


def test_steps_repeat_for_each_row_of_a_query_and_values_stay_names(desk):
    desk.write({"in/a.txt": "a", "in/b.txt": "b", "list.csv": "File,Who,Paid\nin/a.txt,A/B {ext},1.50\nin/b.txt,,2\n"})
    steps = [{"action": "move", "source": "{{file}}", "destination": "out/{{ Who }}-{{paid}}.{ext}"}]

    def organized(sql):
        return desk.tool("organize_files", steps=steps, sql=sql, approve="allow")

    assert "Its columns are: File" in organized("SELECT File FROM 'list.csv'")["error"]["message"]
    assert "Row 1 has no single file" in organized("SELECT * REPLACE ('*' AS File) FROM 'list.csv'")["error"]["message"]
    assert organized("FROM 'list.csv' WHERE Paid > 5")["ok"]
    assert organized("FROM 'list.csv'")["ok"]
    assert (desk.files().keys() - {"list.csv"}, len(desk.asked)) == (
        {"out/A_B _ext_-1.50.txt", "out/(blank)-2.00.txt"},
        1,
    )
