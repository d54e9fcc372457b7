"""How a sheet looks: each cell's style, and the colours that a user sees."""
