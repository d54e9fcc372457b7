"""Calls about recipes."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from bridge.protocol.recipes import Candidate, RecipeSummary, RunChoices, RunPreview

if TYPE_CHECKING:
    from bridge.chats.recipes import Recipes


class RecipeCalls:
    def __init__(self, recipes: Callable[[], "Recipes"]) -> None:
        """Recipes are loaded at first use, since that imports every tool."""
        self._recipes = recipes

    def list_recipes(self) -> list[RecipeSummary]:
        return self._recipes().summaries()

    def recipe_candidates(self, chat_id: str) -> list[Candidate]:
        return self._recipes().candidates(chat_id)

    def save_recipe(self, chat_id: str, name: str, entry_ids: list[str]) -> str:
        return self._recipes().save(name, chat_id, entry_ids).stem

    def preview_recipe(self, chat_id: str, name: str, choices: RunChoices) -> RunPreview:
        return self._recipes().preview(name, choices, chat_id)

    def run_recipe(self, chat_id: str, name: str, choices: RunChoices) -> None:
        self._recipes().run(name, choices.inputs, chat_id, choices.period, choices.names)

    def delete_recipe(self, name: str) -> None:
        self._recipes().store.delete(name)
