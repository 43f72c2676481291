"""The open list of subjects in `disciplines/`: their names, and which is a part of which."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

from extraction.matching.words import Key, key_of

_MANY_PARTS = 8


@dataclass(eq=False)
class Subject:
    names: list[str]
    broader: list["Subject"] = field(default_factory=list)
    narrower: list["Subject"] = field(default_factory=list)

    @property
    def is_discipline(self) -> bool:
        """Whether it is so wide that to share it says little."""
        return not self.broader and len(self.narrower) >= _MANY_PARTS

    def parts(self) -> Iterator["Subject"]:
        """Yield the narrower subjects, at any depth."""
        for part in self.narrower:
            yield part
            yield from part.parts()


@cache
def subjects() -> dict[Key, list[Subject]]:
    """Return, by each name, the subjects that have it. A line with one name stands for that subject's own line."""
    rows = list(_rows())
    own = {number: Subject(names) for number, (_, names) in enumerate(rows) if len(names) > 1}
    named: dict[Key, list[Subject]] = defaultdict(list)
    for subject in own.values():
        for key in dict.fromkeys(map(key_of, subject.names)):
            named[key].append(subject)
    above: list[Subject] = []
    for number, (depth, names) in enumerate(rows):
        subject = own.get(number) or named.setdefault(key_of(names[0]), [Subject(names)])[0]
        above[depth:] = [subject]
        if depth:
            subject.broader.append(above[-2])
            above[-2].narrower.append(subject)
    return dict(named)


def _rows() -> Iterator[tuple[int, list[str]]]:
    for file in sorted(files(__package__).joinpath("disciplines").iterdir(), key=lambda file: file.name):
        for line in file.read_text(encoding="utf-8").splitlines():
            if line.strip() and not line.startswith("#"):
                yield len(line) - len(line.lstrip()), line.strip().split(", ")
