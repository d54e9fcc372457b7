from tests.support.stored import cells_in


class EditedWorkbook:
    """a.xlsx in the workspace."""

    def __init__(self, desk):
        self.desk, self.path = desk, desk.root / "a.xlsx"

    def holding(self, content):
        self.original = content
        self.path.write_bytes(content)
        return self

    def edit(self, **arguments):
        result = self.desk.tool("edit_excel", path="a.xlsx", **arguments)
        assert result["ok"], result
        return result

    def refuses(self, **arguments):
        """The message, once the file has proved untouched."""
        before = self.desk.tree()
        result = self.desk.tool("edit_excel", path="a.xlsx", **arguments)
        assert (result["ok"], self.desk.tree()) == (False, before)
        return result["error"]["message"]

    def read(self, cells):
        return self.desk.tool("read_excel", path="a.xlsx", range=cells)["cells"]

    def cells(self, sheet=None, **options):
        return cells_in(self.path, sheet, **options)
