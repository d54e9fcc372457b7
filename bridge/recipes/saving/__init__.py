"""From a chat's calls to a recipe."""
