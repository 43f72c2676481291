"""Every folder in fixtures/ is a case, so a new one needs no code."""

import subprocess
import sys
from pathlib import Path

import pytest

FIXTURES = Path(__file__).parent.parent / "fixtures"


@pytest.fixture(scope="module")
def verdicts():
    """One replay of them all, since starting a process costs more than a case does."""
    command = [sys.executable, "-X", "utf8", "-m", "scraper", "replay", "."]
    replay = subprocess.run(command, cwd=FIXTURES, capture_output=True, encoding="utf-8", check=False)
    assert "Traceback" not in replay.stderr, replay.stderr
    verdicts = {}
    for line in replay.stdout.splitlines():
        if line.startswith(("ok   ", "FAIL ")):
            differences = verdicts[line[5:]] = []
        elif line.startswith("  "):
            differences.append(line.strip())
    return verdicts


@pytest.mark.parametrize("case", sorted(folder.name for folder in FIXTURES.iterdir() if folder.is_dir()))
def test_case_replays_with_no_difference(case, verdicts):
    assert verdicts[case] == []
