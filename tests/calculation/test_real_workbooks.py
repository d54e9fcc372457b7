import pytest

from tests.support.sheetbench import SHEETBENCH, opened, retyped, solved_workbooks

# Its month names are Spanish, from its author's PC.
FROM_ANOTHER_REGION = ["31202.after.xlsx"]


@pytest.mark.slow
@pytest.mark.timeout(600)
@pytest.mark.skipif(not SHEETBENCH.name, reason="DESKHAND_SHEETBENCH is not set")
@pytest.mark.parametrize("way", [opened, retyped])
def test_nearly_all_get_excels_results_and_none_gets_others(desk, way):
    verdicts = {solved.path.name: way(desk, solved).verdict for solved in solved_workbooks()}
    assert [name for name, verdict in verdicts.items() if verdict == "wrong"] == FROM_ANOTHER_REGION
    assert list(verdicts.values()).count("right") >= 0.93 * len(verdicts)
