"""Keep what this release stores, for every later one to open: python -m tests.releases.keep FOLDER [NAME]

FOLDER must not exist yet. Its path is stored, so choose one that says nothing of your machine, such as /srv/example.
"""

import json
import os
import shutil
import sys
import tarfile
from pathlib import Path

from bridge import __version__
from bridge.job import Job
from bridge.settings.encrypted_keys import EncryptedKeys
from bridge.workspace.transfers import copy_in
from tests.support.desk import Desk
from tests.support.extensions import add_servers, from_the_docs, install
from tests.support.model_server import ModelServer, calls, says


def set_up(desk):
    desk.app.settings.save({"theme": "dark", "use_roles": True, "private_mode": True})
    install(desk, from_the_docs("Writing a plugin"), "word_count")
    add_servers(desk, time={"command": "mcp-server-time", "disabled": True})
    (desk.home / "roles").mkdir()
    (desk.home / "roles/translator.md").write_text(from_the_docs("Roles"))
    keys = EncryptedKeys(desk.home)
    keys.set("https://example.com/v1", "sk-example")
    keys.enter("tea at four")


def save_recipe(desk, name):
    steps = [step.entry_id for step in desk.app.recipes.candidates(desk.chat_id)[:1]]
    desk.app.recipes.save(name, desk.chat_id, steps)


def a_chat_with_every_kind_of_entry(desk, model):
    rows = "".join(f"{number},{number}.25\n" for number in range(1, 301))
    desk.write({"费用.csv": f"序号,金额\n{rows}", "old.txt": "Phone 13800138001"})
    total = calls("query_tables", sql="SELECT sum(金额) AS 合计 FROM '费用.csv'", save_as="合计.csv")
    model.will(calls("delegate", role="analyst", task="Sum"), total, says("45,225.00"))
    model.will(calls("query_tables", sql="FROM '费用.csv'"), calls("read_file", path="old.txt"))
    model.will(calls("make_chart", sql="FROM '费用.csv' LIMIT 3", kind="line"))
    model.will(calls("delete_file", path="old.txt"), says("合计 45,225.00。"))
    desk.turn("汇总费用", approve="allow")
    save_recipe(desk, "Monthly")
    desk.app.chats.store.set_role(desk.chat_id, "translator")


def a_history_with_every_kind_of_change(desk, model):
    """Return the files as they were before each change that stands."""
    desk.write({"4月.csv": "日期,金额\n2025-04-01,5\n2025-04-02,7\n", "a.txt": "A", "b.txt": "B", "may/c.txt": "C"})
    april = "SELECT sum(金额) AS 合计 FROM '4月.csv' WHERE month(日期) = 4"
    turns = {
        "Total April": calls("query_tables", sql=april, save_as="4月合计.csv"),
        "Edit": calls("edit_file", path="a.txt", old="A", new="edited"),
        "Move": calls("move_file", source="may", destination="2025/may"),
        "Run": calls("execute_command", command="rm b.txt; echo D > 2025/may/c.txt"),
        "Write": calls("write_file", path="undone.txt", content="U"),
    }
    before = [desk.files()]
    (attached := desk.root.parent / "attached.txt").write_text("mine")
    with desk.history() as history:
        copy_in(attached, history.begin("attaching", attached.name), Job())
    for request, call in turns.items():
        before.append(desk.files())
        model.will(call, says("Done."))
        desk.turn(request, approve="allow")
    desk.undo()
    save_recipe(desk, "April")
    return before[:-1]


def as_shown(desk):
    shown = {"entries": desk.entries(), "changes": desk.changes()}
    return {name: [each.model_dump(mode="json") for each in records] for name, records in shown.items()}


def anonymous(member):
    return None if "data/cache" in member.name else member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def keep(top, archive_name):
    office, ledgers = (Desk(top / name, top / "data") for name in ("Office", "Ledgers"))
    office.root.mkdir()
    ledgers.root.mkdir()
    with ModelServer() as model:
        os.environ.update(DESKHAND_HOME=str(office.home), BASE_URL=model.url, MODEL="scripted", LOGNAME="user")
        set_up(office)
        a_chat_with_every_kind_of_entry(office, model)
        shown = {"Office": as_shown(office)}
        office.close()
        before = a_history_with_every_kind_of_change(ledgers, model)
        shown["Ledgers"] = as_shown(ledgers) | {"before": before}
        ledgers.close()
    (top / "shown.json").write_text(json.dumps(shown))
    with tarfile.open(Path(__file__).with_name(f"{archive_name}.tar.gz"), "x:gz") as archive:
        for name in ("Office", "Ledgers", "data", "shown.json"):
            archive.add(top / name, name, filter=anonymous)


if __name__ == "__main__":
    (folder := Path(sys.argv[1]).resolve()).mkdir()
    try:
        keep(folder, sys.argv[2] if sys.argv[2:] else __version__)
    finally:
        shutil.rmtree(folder)
