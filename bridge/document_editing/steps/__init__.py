"""The steps as a model writes them. They load when Deskhand starts, so each imports its work when it is applied."""
