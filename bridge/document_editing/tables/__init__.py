"""The figures and totals that are typed in a table, whether it is on a slide or in a Word file."""
