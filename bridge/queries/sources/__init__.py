"""From a table's name in a query, to a cached CSV copy of each sheet, to one view over those."""
