"""What a sheet has besides its cells: rules, comments, Excel tables, filters, page setup and the like."""
