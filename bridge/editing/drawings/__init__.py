"""Adding charts and pictures above a sheet's cells, and removing them."""
