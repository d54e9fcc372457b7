"""Pictures of the Extensions page and of roles at work. Run it by name, as screenshots.py is."""

from bridge.language import Text
from tests.support.extensions import TIME_SERVER, TOKYO, add_servers, from_the_docs, install, install_shipped, unruly
from tests.support.model_server import calls, says

TOTAL = "SELECT sum(cost) AS total FROM 'costs.csv'"


def test_the_page(desk, look, model, open_window):
    _, shoot = look
    install_shipped(desk, "mail_drafts")
    install(desk, source := from_the_docs("Writing a plugin"), "word_count")
    (desk.home / "plugins/word_count.py").write_text(source.replace(" words", " word(s)"))
    (desk.home / "plugins/payroll.py").write_text(source)
    add_servers(desk, time=TIME_SERVER, ledger=unruly("dead"))
    page = open_window()
    page.click(".open-extensions")
    page.sees("draft_mail")
    shoot(page, "plugins")
    page.click(".look")
    page.sees("SHA-256")
    shoot(page, "plugin-review")
    page.press("Escape")
    for at, name, sign in [(2, "catalogue", "1.0"), (3, "servers", "convert_time"), (4, "roles", "Markdown")]:
        page.click(f"[role=tab]:nth-child({at})")
        page.sees(sign)
        shoot(page, name)


def test_roles_at_work(desk, look, model, open_window):
    language, shoot = look
    desk.write({"costs.csv": "item,cost\nrent,41200.25\nfuel,7013.45\n"})
    desk.app.settings.save({"use_roles": True})
    add_servers(desk, time=TIME_SERVER)
    answer = Text("The costs come to **48,213.70**.", "费用合计 **48,213.70**。")[language]
    for role, task in [
        ("analyst", Text("Sum costs.csv", "汇总 costs.csv")),
        ("checker", Text("Check the sum", "核对合计")),
    ]:
        model.will(calls("delegate", role=role, task=task[language]), calls("query_tables", sql=TOTAL), says(answer))
    model.will(calls("time__convert_time", **TOKYO), says(answer))
    page = open_window()
    page.send(Text("What are the costs? Have it checked.", "费用是多少？请核对一遍。")[language])
    page.sees(within=".approval")
    shoot(page, "server-asks")
    page.click(".approval .allow")
    page.finishes()
    page.click(".reply .figure")
    page.click(".role")
    shoot(page, "role-run")
