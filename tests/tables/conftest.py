from tests.support.table_fixtures import parts, read_csv, rewrite, text_file, workbook, write

__all__ = ["parts", "read_csv", "rewrite", "text_file", "workbook", "write"]
