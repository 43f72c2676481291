"""Pages whose people a script would bring."""

from extraction.gaps import Gap, GapKind
from extraction.lists.witness import Witness


def script_gap(witness: Witness) -> Gap | None:
    if any("{{" in line.text for line in witness.outline.lines):
        return Gap(kind=GapKind.NEEDS_BROWSER, url=witness.outline.url, reason="a script fills in the list")
    return None
