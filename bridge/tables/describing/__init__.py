"""What a user sees of a workbook, put briefly for a model: its cells by address, its formats and its sheets."""
