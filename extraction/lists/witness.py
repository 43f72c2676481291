"""Code's own list of who seems to be on the page."""

from dataclasses import dataclass

from extraction.page.names import clean_name, could_be_name
from extraction.page.outline import Outline


@dataclass(frozen=True, slots=True)
class Sighting:
    name: str
    line: int
    record: range
    group: str


@dataclass(slots=True)
class Witness:
    outline: Outline
    sightings: list[Sighting]
    stated_total: int | None = None

    def headings_above(self, line: int) -> tuple[int, ...]:
        return ()

    def sight(self, name: str, line: int) -> Sighting:
        return Sighting(name, line, range(line, line + 1), f"{self.outline.lines[line].path:x}")


def survey(outline: Outline, label: str = "") -> Witness:
    witness = Witness(outline, [])
    witness.sightings = [witness.sight(clean_name(x.text), x.number) for x in outline.lines if could_be_name(x.text)]
    return witness
