"""Running a recipe, and asking before it replaces what another run made."""
