"""Pictures of the card that asks for a password. Run it as screenshots.py is run."""

from tests.support.locked import payroll
from tests.support.model_server import calls


def test_asking_for_a_password(desk, model, look, open_window):
    language, take = look
    name, request = {
        "en": ("Payroll/March 2025.xlsx", "Total the March payroll"),
        "zh": ("工资/2025年3月工资表.xlsx", "汇总三月的工资"),
    }[language]
    desk.write({name: payroll()})
    model.will(calls("read_excel", path=name))
    page = open_window()
    page.send(request)
    page.sees(name, within=".password")
    take(page, "password")
    page.type("orchid\n")
    page.sees(within=".password [role=alert]")
    take(page, "password-wrong")
