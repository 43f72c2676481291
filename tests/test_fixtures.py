"""Every folder in fixtures/ is a case, so a new one needs no code."""

from pathlib import Path

import pytest

FIXTURES = Path(__file__).parent.parent / "fixtures"


@pytest.mark.parametrize("case", sorted(folder.name for folder in FIXTURES.iterdir() if folder.is_dir()))
def test_case_replays_with_no_difference(faculty, case):
    assert faculty("replay", FIXTURES / case).endswith("1 of 1 case matches.\n")
