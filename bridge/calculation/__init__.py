"""Results for formulas, from a library's engine."""
