"""Saving, writing and running the recipe Monthly."""

from bridge.protocol.events import Done, Failed
from tests.support.model_server import says


def run(desk, name="Monthly", approve="deny", **inputs):
    desk.app.recipes.run(name, inputs, desk.chat_id)
    return desk.until(Done | Failed, approve)


def write_recipe(desk, text, name="Monthly"):
    (desk.home / "recipes").mkdir(exist_ok=True)
    (desk.home / "recipes" / f"{name}.toml").write_text(text, encoding="utf-8-sig")


def save_from_turn(desk, model, *responses):
    model.will(*responses, says("Done."))
    desk.turn("Do it", approve="allow")
    chosen = [each.entry_id for each in desk.app.recipes.candidates(desk.chat_id) if each.is_chosen]
    desk.app.recipes.save("Monthly", desk.chat_id, chosen)
    return desk.app.recipes.store.open("Monthly")
