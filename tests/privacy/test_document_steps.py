"""Every step of edit_document, on files full of personal values. Neither its result nor its error may tell one."""

import pytest

from bridge.document_editing.request import STEPS
from bridge.protocol.entries import ToolRun
from bridge.protocol.events import Done
from tests.privacy.test_planted_values import FOOTERS, TITLES, Planter, found_in_requests, planted_workbook
from tests.support.documents import drawn, word
from tests.support.model_server import calls, says
from tests.support.pdfs import seal


def in_word(pay):
    yield "replace", {"old": "请于", "new": "务必于"}
    yield "replace", {"old": "请于今日到", "new": "x"}
    yield "replace", {"old": "的", "new": "x"}
    yield "fill", {"values": {"电话": "1"}}
    yield "fill", {"values": {"没有": "1"}}
    yield "fill", {"values": {"经办人": "1"}}
    yield "insert", {"sql": f"SELECT \"{pay}\" * 2 AS 两倍 FROM 'a.xlsx'", "after": "请于"}
    yield "insert", {"text": "新", "after": "请于今日到"}
    yield "delete", {"paragraph": "请于"}
    yield "delete", {"table": 9}
    yield "delete", {"section": "请于"}
    yield "delete", {"picture": 1}
    yield "move", {"paragraph": "请于", "after": "end"}
    yield "renumber", {}
    yield "insert_rows", {"sql": "FROM 'a.xlsx'", "table": 1}
    yield "insert_rows", {"rows": [{"没有": "1"}], "table": 1}
    yield "delete_rows", {"row": "螺丝车间"}
    yield "delete_rows", {"row": "螺丝车间", "all": True}
    yield "format", {"paragraph": "请于", "style": "没有"}
    yield "format", {"table": 1, "bold": True}
    yield "restyle", {"style": "gb9704"}
    yield "add_contents", {"before": "请于今日到"}
    yield "comment", {"on": "请于", "text": "核对"}
    yield "comment", {"reply_to": 9, "text": "核对"}
    yield "accept_changes", {"author": "没有"}
    yield "accept_changes", {}
    yield "reject_changes", {"numbers": [9]}
    yield "reject_changes", {}


def in_slides(pay):
    doubled = f"SELECT 部门, sum(\"{pay}\") * 2 AS 两倍 FROM 'a.xlsx' GROUP BY 1"
    yield "replace", {"old": "请于今日到", "new": "x"}
    yield "replace", {"old": "请于", "new": "务必于" * 400}
    yield "fill", {"values": {"没有": "1"}}
    yield "set_slide", {"slide": 2, "title": "新", "notes": "新"}
    yield "set_slide", {"slide": 9, "title": "新"}
    for slide in (2, 3, 4):
        yield "set_data", {"slide": slide, "sql": doubled}
        yield "set_data", {"slide": slide, "sql": "FROM 'a.xlsx'"}
        yield "set_data", {"slide": slide, "rows": [["甲", 1]], "name": "没有"}
    yield "add_slides", {"markdown": "## 新\n\n{{两倍}}\n\n```chart pie\n```", "sql": doubled}
    yield "copy_slide", {"slide": 2}
    yield "move_slides", {"slides": [3], "after": 1}
    yield "delete_slides", {"slides": "2-3"}


def in_pdf():
    yield "fill", {"values": {"没有": "1"}}
    yield "fill", {"values": {"电话": "1"}}
    yield "rotate", {"degrees": 90}
    yield "number_pages", {}
    yield "watermark", {"text": "内部"}
    yield "stamp", {"image": "章.png", "over": "请于今日到"}
    yield "stamp", {"text": "已付", "over": "的"}
    yield "add_pages", {"files": ["章.png", "a.pdf"]}
    yield "delete_pages", {"pages": "2"}
    yield "move_pages", {"pages": "2", "after": 0}


def every_step(pay):
    for file, steps in (("a.docx", in_word(pay)), ("a.pptx", in_slides(pay)), ("a.pdf", in_pdf())):
        yield from ((file, {"action": action, **fields}) for action, fields in steps)


def plant(desk, planter):
    """Gives the heading of the workbook's pay."""
    rows, pay = planter.table()
    for amount in (2 * row[4] for row in rows[2:-2]):
        planter.planted |= {f"{amount:.2f}", f"{amount:,.2f}"}
    lines = [
        f"请于明日到{planter.address()}找{planter.name()}的同事。",
        f"{planter.name()}的月薪是{planter.pay()}元。",
        f"电话：{planter.phone()}",
        f"{planter.name()}的经办人：____ {planter.name()}的经办人：____",
    ]
    people = [["谁", "部门", "数目"], *([planter.name(), "螺丝车间", str(planter.pay())] for _ in range(2))]
    tracked = f'<w:p><w:ins w:id="1" w:author="{planter.name()}"><w:r><w:t>{planter.name()}</w:t></w:r></w:ins></w:p>'

    def page(canvas):
        for at, line in enumerate(lines):
            canvas.drawString(72, 700 - 30 * at, line)
        canvas.acroForm.textfield(name=planter.handle(), tooltip=planter.wording(FOOTERS), x=300, y=100)

    desk.write(
        {
            "a.xlsx": planted_workbook(planter, rows),
            "a.docx": word(planter.wording(TITLES), *lines, people, tracked),
            "a.pdf": drawn(page, page),
            "章.png": seal(),
        }
    )
    table = f"| 谁 | 数目 |\n|---|---|\n| {planter.name()} | {planter.pay()} |\n| 合计 | {planter.pay()} |"
    slides = [
        f"# {planter.wording(TITLES)}",
        f"## {planter.name()}\n\n{lines[0]}\n\nNotes: {lines[1]}",
        f"## {planter.name()}\n\n{table}",
        f"## {planter.name()}\n\n```chart column\ntitle: {planter.name()}\n```",
    ]
    sql = f'SELECT "{rows[1][0]}", "{pay}" AS "{planter.name()}" FROM \'a.xlsx\''
    assert desk.tool("write_document", path="a.pptx", markdown="\n\n".join(slides), sql=sql)["ok"]
    return pay


def test_every_step_is_tried():
    assert {step["action"] for _, step in every_step("a")} == STEPS.keys()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_no_step_tells_a_planted_value(desk, model, monkeypatch, seed):
    monkeypatch.setenv("PRIVATE_MODE", "1")
    monkeypatch.setenv("STEP_LIMIT", "100")
    planter = Planter(seed)
    steps = list(every_step(plant(desk, planter)))
    model.will(calls("read_excel", path="a.xlsx"))
    for number, (file, step) in enumerate(steps):
        model.will(calls("edit_document", path=file, steps=[step], save_as=f"out/{number}{file}"))
    model.will(says("Done"))
    last = desk.turn("请整理", approve="allow")
    assert isinstance(last, Done), last.message
    states = [run.state for run in desk.entries(ToolRun)]
    assert min(states.count("done"), states.count("failed")) > 0.3 * len(steps)
    assert found_in_requests(planter, model) == {}
