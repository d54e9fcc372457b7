import pytest


@pytest.fixture
def fill(desk):
    """Gives the tool's result. The filled copy is `out` with the form's ending."""

    def fill(content, values, **options):
        ending = "pdf" if content.startswith(b"%PDF") else "docx"
        desk.write({f"form.{ending}": content})
        steps = [{"action": "fill", "values": values}]
        return desk.tool(
            "edit_document", path=f"form.{ending}", steps=steps, save_as=f"out.{ending}", approve="allow", **options
        )

    return fill
