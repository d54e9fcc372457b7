from tests.support.table_fixtures import parts, rewrite, text_file, workbook, write

__all__ = ["parts", "rewrite", "text_file", "workbook", "write"]
